"""How far ahead can the memory be trusted? Both arms against the truth, step by step."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, stream
from ..memory.fast import Reader, cleanup_rollouts, raw_rollouts, tables_pay
from ..memory.memory import NOTHING
from ..worlds.grid import Cell
from ..worlds.wander import Paths, best_possible, sample_paths
from ..worlds.world import Transitions, World
from .cache import NO_CACHE, Cache
from .experiment import Experiment, Report, Table, silent
from .held_out import HeldOut, score_held_out
from .settings import cell, integers, number
from .writing import MemorySettings, check_codebook, wander_loops, write_reader

ARMS = ("cleanup", "raw", "stay_put", "best_possible")
CAUSES = ("never_written", "interference", "chance")


@dataclass(frozen=True, kw_only=True)
class RolloutSettings(MemorySettings):
    horizon: int = number(
        32, 1, 128, "Horizon", "How many steps ahead to predict.", (1, 2, 4, 8, 16, 32, 64, 128)
    )
    rollouts: int = number(
        400, 1, 2000, "Rollouts", "How many random paths score each seed.",
        (25, 50, 100, 200, 400, 1000, 2000),
    )  # fmt: skip
    repeats: int = number(
        5, 1, 100, "Seeds", "Independent repeats, each with its own codes, wander and paths.",
        (1, 2, 3, 5, 10, 20, 30),
    )  # fmt: skip
    start: Cell | None = cell("Start", "Where the rollout played on the page begins.")
    moves: tuple[int, ...] | None = integers(
        None, 128, 3, "Moves", "The moves of the rollout played on the page.", word="auto"
    )


@dataclass(frozen=True, eq=False)
class RolloutResult:
    """Accuracy by seed and step. Steps that no path lived to take are cut off the end."""

    accuracy: dict[str, Floats]  # arm: (K, H); NaN where that seed has no live path
    alive: Floats  # (H,) the share of paths that take each step
    horizon: int
    pairs: int  # state–action pairs of the reachable states
    written: Ints  # (K,) how many of them each seed wrote
    causes: Floats  # (K, 3) share of cleanup rollouts whose first error had each of CAUSES
    visits: Floats  # (S,) writes from each state, first seed
    unwritten: Bools  # (S, A) first seed
    first_errors: Ints  # (3, S) where the first seed's rollouts first went wrong, by cause
    held_out: HeldOut | None

    def mean(self, arm: str) -> Floats:
        return np.nanmean(self.accuracy[arm], axis=0)

    def band(self, arm: str) -> tuple[Floats, Floats]:
        """The worst and the best seed at each step."""
        return np.fmin.reduce(self.accuracy[arm]), np.fmax.reduce(self.accuracy[arm])

    @property
    def final_step(self) -> int:
        """The horizon, or where paths end early, the last step that a tenth of them take."""
        return int(np.count_nonzero(self.alive >= 0.1))

    def final(self, arm: str) -> float:
        return float(self.mean(arm)[self.final_step - 1])

    def usable_horizon(self, arm: str) -> int:
        return usable_horizon(self.mean(arm), self.mean("stay_put"))

    def summary(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "written": float(self.written.mean()),
            **{arm: self._to_horizon(arm) for arm in ARMS},
            "usable_horizon": {arm: self.usable_horizon(arm) for arm in ("cleanup", "raw")},
            "first_error": dict(zip(CAUSES, self.causes.mean(axis=0).tolist(), strict=True)),
            **({"held_out": self.held_out.summary()} if self.held_out else {}),
        }

    def table(self) -> Table:
        means = {arm: self._to_horizon(arm) for arm in ARMS}
        return {"step": list(range(1, self.horizon + 1)), **means}

    def _to_horizon(self, arm: str) -> list[float | None]:
        return [*self.mean(arm).tolist(), *[None] * (self.horizon - len(self.alive))]


def usable_horizon(accuracy: Floats, stay_put: Floats) -> int:
    """The last step up to which accuracy stays above both 50% and stay-put."""
    return int(np.logical_and.accumulate(accuracy > np.maximum(stay_put, 0.5)).sum())


def run_rollouts(
    world: World, settings: RolloutSettings, report: Report = silent, cache: Cache = NO_CACHE
) -> RolloutResult:
    """Write a memory and score both arms, once per seed. A `cache` skips unchanged stages."""
    trials = score_repeats(world, settings, range(settings.repeats), report, cache)
    return gather(world, settings, trials, cache)


@dataclass(frozen=True, eq=False)
class Trial:
    """One seed's scores."""

    accuracy: dict[str, Floats]  # arm: (H,)
    alive: Floats  # (H,)
    writes: Floats  # (S, A)
    first_errors: Ints  # (3, S)


def score_repeats(
    world: World, settings: RolloutSettings, repeats: range, report: Report, cache: Cache
) -> list[Trial]:
    # Only the raw arm depends on β, so all that comes before it is shared between βs.
    before_beta = replace(settings, beta=1, repeats=1, start=None, moves=None)
    trials = []
    for done, repeat in enumerate(repeats):
        report(done / len(repeats))
        reader, paths, trial = cache(_before_raw, world, before_beta, repeat, cache)
        report((done + 0.3) / len(repeats))
        right = raw_rollouts(reader, paths, world.n_states, settings.beta) == paths.states[1:]
        trials.append(replace(trial, accuracy=trial.accuracy | {"raw": paths.share(right)}))
        del reader  # a large world's should not outlive its turn
    return trials


def gather(
    world: World, settings: RolloutSettings, trials: list[Trial], cache: Cache
) -> RolloutResult:
    alive = np.mean([trial.alive for trial in trials], axis=0)
    offered = world.available & world.reachable[:, None]
    return RolloutResult(
        accuracy={arm: np.array([t.accuracy[arm][alive > 0] for t in trials]) for arm in ARMS},
        alive=alive[alive > 0],
        horizon=settings.horizon,
        pairs=int(offered.sum()),
        written=np.array([np.count_nonzero(t.writes) for t in trials]),
        causes=np.array([t.first_errors.sum(axis=1) for t in trials]) / settings.rollouts,
        visits=trials[0].writes.sum(axis=1),
        unwritten=offered & (trials[0].writes == 0),
        first_errors=trials[0].first_errors,
        held_out=cache(score_held_out, world, settings.dim, settings.roles, settings.seed),
    )


def _before_raw(
    world: World, settings: RolloutSettings, repeat: int, cache: Cache
) -> tuple[Reader, Paths, Trial]:
    paths = cache(true_paths, world, settings.rollouts, settings.horizon, settings.seed, repeat)
    reader, written = write_reader(world, settings, repeat, paths.actions.size, cache)
    predicted = cleanup_rollouts(reader, paths, world.n_states, world.n_actions)
    accuracy = {
        "cleanup": paths.share(predicted == paths.states[1:]),
        "stay_put": paths.share(paths.states[0] == paths.states[1:]),
        "best_possible": cache(best_possible, world, paths),
    }
    writes = np.zeros(world.available.shape)
    np.add.at(writes, (written.state, written.action), written.weight)
    errors = first_errors(paths, predicted, written, writes > 0)
    return reader, paths, Trial(accuracy, paths.alive.mean(axis=1), writes, errors)


def true_paths(world: World, count: int, horizon: int, seed: int, repeat: int) -> Paths:
    paths = sample_paths(world, count, horizon, stream(seed, "paths", repeat))
    return Paths(paths.states.astype(np.int32), paths.actions.astype(np.int16))  # for the cache


def first_errors(paths: Paths, predicted: Ints, written: Transitions, known: Bools) -> Ints:
    """(3, S): rollouts by the cause and the place of their first wrong step.

    The pair was never written; or the memory answered with something that was never written
    for it (interference); or it gave an outcome that it had seen, and the world chose another.
    """
    n_states, n_actions = known.shape
    wrong = (predicted != paths.states[1:]) & paths.alive
    rollout = np.flatnonzero(wrong.any(axis=0))
    step = wrong.argmax(axis=0)[rollout]
    state, action = paths.states[step, rollout].astype(int), paths.actions[step, rollout]
    answer = predicted[step, rollout]
    seen = (written.state * n_actions + written.action) * n_states + written.next_state
    recalled = np.isin((state * n_actions + action) * n_states + answer, seen) & (answer != NOTHING)
    cause = np.where(known[state, action], 1 + recalled, 0)
    return np.bincount(cause * n_states + state, minlength=3 * n_states).reshape(3, n_states)


def rollout_seconds(world: World, settings: RolloutSettings) -> float:
    """A rough one-core time, from counts of multiplications and of elementwise steps."""
    check_codebook(world, settings.dim)
    states, actions, dim = world.n_states, world.n_actions, settings.dim
    reads = settings.rollouts * settings.horizon
    products: float
    elements: float
    if tables_pay(states, actions, dim, reads):
        products = (actions * dim + reads) * states**2
        elements = 4 * (actions + 4) * states * dim + 3 * reads * states
    else:
        products = (reads + min(reads, states * actions) / 2) * states * dim
        elements = 4 * (actions + 4) * states * dim + reads * (3 * states + 10 * dim)
    if not world.deterministic:
        elements += reads * (10 * states + world.outcomes.nnz / actions)
    loops = wander_loops(world, settings.budget) + 80 * settings.horizon + world.outcomes.nnz
    return settings.repeats * (products / 2e10 + elements / 1.5e9 + loops / 2e6)


ROLLOUT = Experiment(
    "rollout", "Score the memory's rollouts with and without cleanup.",
    run_rollouts, RolloutSettings, "open-9x9",
)  # fmt: skip
