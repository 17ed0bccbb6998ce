"""A training step of each plain network beside its fast twin's. A twin must save a fifth.

python -m benchmarks.networks.twins
"""

import statistics
import time

from threadpoolctl import threadpool_limits

from core.arrays import stream
from core.networks.models import KINDS
from core.networks.training import train
from core.tasks.make_task import make_task
from core.tasks.task import fresh_batches
from core.worlds.presets import preset


def main() -> None:
    task, earned = make_task(preset("world-b")), True
    for kind in KINDS.values():
        hidden, steps = kind.size(task)
        medians = []
        for build in (kind.random, kind.untrained):  # plain first: a twin leaves the heap changed
            network = build(task, hidden, stream(0, "weights"))
            run = train(network, fresh_batches(task, kind.batch, 0), kind.recipe(hidden, steps))
            clock = [time.process_time() for _ in zip(range(100), run, strict=False)]
            medians.append(1000 * statistics.median(map(float.__sub__, clock[1:], clock)))
        plain, fast = medians
        print(f"{kind.label}: plain {plain:.2f} ms, fast {fast:.2f} ms, {plain / fast:.1f} times")
        earned &= kind.network is type(kind.random(task, 4, stream(0, ""))) or fast < 0.8 * plain
    raise SystemExit(not earned)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
