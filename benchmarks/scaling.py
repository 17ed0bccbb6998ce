"""How one seed's time and the process's peak memory grow with states and with D.

Name world files as arguments to measure those instead, with every transition written.
"""

import multiprocessing
import resource
import sys
import time

from threadpoolctl import threadpool_limits

from core import Grid, RolloutSettings, grid_world, load_world, run_rollouts


def measure(source: int | str, dim: int) -> str:
    threadpool_limits(1)
    world = (
        load_world(source)
        if isinstance(source, str)
        else grid_world(Grid(("." * source,) * source))
    )
    settings = RolloutSettings(dim=dim, repeats=1, budget=None if isinstance(source, str) else 4000)
    times = []
    for _ in range(3):
        began = time.process_time()
        run_rollouts(world, settings)
        times.append(time.process_time() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    return f"{world.n_states:6} {dim:5} {1000 * min(times):9.0f} {peak:8.0f}"


def main() -> None:
    cases: list[tuple[int | str, int]] = [(path, 1024) for path in sys.argv[1:]]
    cases = cases or [(side, dim) for side in (5, 9, 16, 32) for dim in (128, 1024, 8192)]
    print("states     D        ms  peak MB")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for case in cases:
            print(pool.apply(measure, case))


if __name__ == "__main__":
    main()
