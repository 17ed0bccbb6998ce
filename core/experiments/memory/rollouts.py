"""How far ahead can the memory be trusted?

For each seed: wander, write a memory, sample true paths, predict them, and compare. An *arm* is one
way to predict. `cleanup` and `raw` are the memory's, `stay_put` guesses that nothing moves, and
`best_possible` knows the world. `report` only moves a progress bar.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, stream
from ...memory.fast import Reader, cleanup_rollouts, raw_rollouts
from ...memory.memory import NOTHING
from ...runtime.cache import NO_CACHE, Cache
from ...runtime.progress import ProgressCallback, silent
from ...worlds.paths import Paths, best_possible, sample_paths
from ...worlds.world import Transitions, World
from ..experiment import Experiment, by_seed
from .held_out import score_held_out
from .rollout_result import RolloutResult
from .settings import MemorySettings, RolloutSettings, narrowed
from .writing import write_reader, writes_of


@dataclass(frozen=True, eq=False)
class Trial:
    """One seed's scores."""

    accuracy: dict[str, Floats]  # arm: (H,)
    alive: Floats  # (H,) the share of paths that are still going
    writes: Floats  # (S, A) the weight written for each pair
    first_errors: Ints  # (3, S) rollouts, by the cause and the state of their first error


def run_rollouts(
    world: World,
    settings: RolloutSettings,
    report: ProgressCallback = silent,
    cache: Cache = NO_CACHE,
) -> RolloutResult:
    """Write a memory and score both arms, once per seed. A `cache` skips unchanged stages."""
    trials = score_repeats(world, settings, range(settings.repeats), report, cache)
    # None, unless the world is a log of samples: then its last rows are scored too.
    held_out = cache(score_held_out, world, settings.dim, settings.roles, settings.seed)
    return gather(world, settings, trials, held_out)


def score_repeats(
    world: World, settings: RolloutSettings, repeats: range, report: ProgressCallback, cache: Cache
) -> list[Trial]:
    trials = []
    writing = narrowed(settings, MemorySettings, beta=1)  # every β shares one cached memory
    for done, repeat in enumerate(repeats):
        report(done / len(repeats))
        paths = cache(true_paths, world, settings.rollouts, settings.horizon, settings.seed, repeat)
        reader, written = cache(write_reader, world, writing, repeat, paths.actions.size, cache)
        report((done + 0.3) / len(repeats))
        cleanup, errors = cache(score_cleanup, world, reader, written, paths)
        raw = raw_rollouts(reader, paths, world.n_states, settings.beta)
        accuracy = {
            "cleanup": cleanup,
            "raw": paths.share(raw == paths.states[1:]),
            "stay_put": paths.share(paths.states[0] == paths.states[1:]),
            "best_possible": cache(best_possible, world, paths),
        }
        trials.append(Trial(accuracy, paths.alive.mean(axis=1), writes_of(world, written), errors))
    return trials


def true_paths(world: World, count: int, horizon: int, seed: int, repeat: int) -> Paths:
    paths = sample_paths(world, count, horizon, stream(seed, "paths", repeat))
    return Paths(paths.states.astype(np.int32), paths.actions.astype(np.int16))  # for the cache


def score_cleanup(
    world: World, reader: Reader, written: Transitions, paths: Paths
) -> tuple[Floats, Ints]:
    """Accuracy by step (H,), and rollouts by the cause and place of their first error (3, S).

    Cause 0: the pair was never written. 1: the memory answered with something that was never
    written for it (interference). 2: it gave an outcome that it had seen, and chance gave another.
    """
    n_states, n_actions = world.available.shape
    predicted = cleanup_rollouts(reader, paths, n_states, n_actions)
    wrong = (predicted != paths.states[1:]) & paths.alive
    rollout = np.flatnonzero(wrong.any(axis=0))
    step = wrong.argmax(axis=0)[rollout]
    state, action = paths.states[step, rollout].astype(int), paths.actions[step, rollout]
    answer = predicted[step, rollout]
    # Each (state, action, next state) as one number, so that `isin` can look it up.
    seen = (written.state * n_actions + written.action) * n_states + written.next_state
    recalled = np.isin((state * n_actions + action) * n_states + answer, seen) & (answer != NOTHING)
    cause = np.where(writes_of(world, written)[state, action] > 0, 1 + recalled, 0)
    errors = np.bincount(cause * n_states + state, minlength=3 * n_states)
    return paths.share(~wrong), errors.reshape(3, n_states)


def gather(
    world: World, settings: RolloutSettings, trials: list[Trial], held_out: dict[str, float] | None
) -> RolloutResult:
    """The seeds' scores, side by side."""
    alive = np.mean([trial.alive for trial in trials], axis=0)
    accuracy = by_seed([trial.accuracy for trial in trials])
    offered = world.available & world.reachable[:, None]
    return RolloutResult(
        accuracy={arm: seeds[:, alive > 0] for arm, seeds in accuracy.items()},
        alive=alive[alive > 0],
        horizon=settings.horizon,
        pairs=int(offered.sum()),
        written=np.array([np.count_nonzero(t.writes) for t in trials]),
        causes=np.array([t.first_errors.sum(axis=1) for t in trials]) / settings.rollouts,
        visits=trials[0].writes.sum(axis=1),
        unwritten=offered & (trials[0].writes == 0),
        first_errors=np.sum([t.first_errors for t in trials], axis=0),
        held_out=held_out,
    )


ROLLOUT = Experiment(
    "rollout", "Score the memory's rollouts with and without cleanup.",
    run_rollouts, RolloutSettings, "open-9x9",
)  # fmt: skip
