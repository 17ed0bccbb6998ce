"""Can the memory plan? For each seed: write it, plan random trips with it, and walk them.

The `trusting` planner uses every move that the memory imagines, and the `wary` one only those that
stand clear of the noise. The `true` planner has each move's likeliest outcome from the world.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from ...arrays import Bools, Floats, Ints, stream
from ...errors import InputError
from ...memory.memory import NOTHING
from ...memory.planning import Imagined, arrived, imagine, plan, replan, search, walk
from ...runtime.cache import NO_CACHE, Cache
from ...runtime.progress import ProgressCallback, silent, stage
from ...worlds.grid import HOLE
from ...worlds.paths import Paths
from ...worlds.world import World
from ..experiment import Columns, Drawable, Experiment, Table, by_seed, means, table_of
from .settings import MemorySettings, OneTripSettings, PlanSettings, narrowed
from .writing import write_memory

SWEPT_BUDGETS = (25, 100, 240, 400, 650, 1000, 1500, 2500, 4000, 10_000, None)


@dataclass(frozen=True, eq=False)
class Trips:
    starts: Ints  # (N,)
    goals: Ints  # (N,)
    shortest: Ints  # (N,) moves in the real world, or 0 where no route exists

    @property
    def patience(self) -> Ints:
        """(N,): the steps after which an agent that replans gives up."""
        return 20 + 4 * self.shortest


@dataclass(frozen=True, eq=False)
class PlanResult(Drawable):
    one_step: Floats  # (K,) the chance that a move ends where the memory says, over all moves
    true_one_step: float  # the same for its likeliest outcome: 1 unless moves can slip
    scores: dict[str, dict[str, Floats]]  # planner: each score of `score_planner`: (K,)

    def mean(self, planner: str, score: str = "arrived") -> float:
        return float(self.scores[planner][score].mean())

    def summary(self) -> dict[str, Any]:
        planners = means(self.scores)
        planners["true"]["one_step"] = self.true_one_step
        return {"one_step": means(self.one_step), **planners}

    def table(self) -> Table:
        return table_of("planner", means(self.scores))


def run_plan(
    world: World, settings: PlanSettings, report: ProgressCallback = silent, cache: Cache = NO_CACHE
) -> PlanResult:
    """Score three planners on the same random trips, each of which the real world allows."""
    one_step, scores = [], []
    for repeat in range(settings.repeats):
        report(repeat / settings.repeats)
        trips = cache(sample_trips, world, settings.trips, settings.seed, repeat)
        models = models_of(world, settings, repeat, cache)
        one_step.append(one_step_accuracy(world, models["trusting"]))
        alike = trips, settings.seed, repeat
        scores.append({name: cache(score_planner, world, m, *alike) for name, m in models.items()})
    return PlanResult(by_seed(one_step), one_step_accuracy(world, world.successor), by_seed(scores))


def sample_trips(world: World, count: int, seed: int, repeat: int) -> Trips:
    """A start among the reachable states, then a goal among those that it can reach: no hole."""
    rng = stream(seed, "trips", repeat)
    starts = rng.choice(trip_starts(world), count)
    distinct, row = np.unique(starts, return_inverse=True)
    distance = csgraph.dijkstra(world.graph, indices=distinct, unweighted=True)
    allowed = (np.isfinite(distance) & (distance > 0) & goal_states(world))[row]  # (N, S)
    place = (rng.random(count) * allowed.sum(axis=1)).astype(int)
    goals = (allowed.cumsum(axis=1, dtype=np.int16) > place[:, None]).argmax(axis=1)
    return Trips(starts, goals, distance[row, goals].astype(int))


def trip_starts(world: World) -> Ints:
    """The reachable states from which one step can lead to a goal other than themselves."""
    goals = goal_states(world)
    leads_on = world.graph @ goals > world.graph.diagonal() * goals
    if not (world.reachable & leads_on).any():
        raise InputError("There is no trip to plan here: no start can reach a second place.")
    return np.flatnonzero(world.reachable & leads_on)


def goal_states(world: World) -> Bools:
    """(S,): all but the holes."""
    if world.grid is None:
        return np.ones(world.n_states, bool)
    return np.array([world.grid.tile(cell) != HOLE for cell in world.cells.tolist()])


def models_of(world: World, settings: PlanSettings, repeat: int, cache: Cache) -> dict[str, Ints]:
    """Each planner's table of next states."""
    imagined = cache(_imagined, world, narrowed(settings, MemorySettings), repeat, cache)
    wary = imagined.wary(settings.caution)
    return {"trusting": imagined.successor, "wary": wary, "true": world.successor}


def _imagined(world: World, settings: MemorySettings, repeat: int, cache: Cache) -> Imagined:
    return imagine(write_memory(world, settings, repeat, cache)[0], world.available)


def chance_of(world: World, model: Ints) -> Floats:
    """(S, A): the real chance of each next state that a model names."""
    table = world.outcomes.tocoo()
    chances = np.bincount(table.row, table.data * (table.col == model.flat[table.row]), model.size)
    return chances.reshape(model.shape).astype(float)


def one_step_accuracy(world: World, model: Ints) -> float:
    return float(chance_of(world, model)[world.available & world.reachable[:, None]].mean())


def false_moves(world: World, model: Ints) -> Bools:
    """(S, A): where a model names a next state that cannot happen."""
    return (model != NOTHING) & (chance_of(world, model) == 0)


def uses(plans: Paths, model: Ints) -> Ints:
    """(S, A): how many of the plans make each move."""
    pairs = (plans.states[:-1] * model.shape[1] + plans.actions)[plans.alive]
    return np.bincount(pairs, minlength=model.size).reshape(model.shape)


def score_planner(
    world: World, model: Ints, trips: Trips, seed: int, repeat: int
) -> dict[str, float]:
    """Every planner meets the same slips, since each draws them from the same stream."""
    planner = search(model, trips.goals)
    plans = plan(planner, trips.starts)
    walked = walk(world, plans, trips.goals, stream(seed, "slips", repeat))
    rewalked = replan(world, planner, trips.starts, trips.patience, stream(seed, "slips", repeat))
    false, used = false_moves(world, model), uses(plans, model)
    found = arrived(plans, trips.goals)
    spoiled = (false[plans.states[:-1], plans.actions] & plans.alive).any(axis=0)
    return {
        "found": found.mean(),  # this and the next two are shares of all trips
        "arrived": arrived(walked, trips.goals).mean(),
        "arrived_replanning": arrived(rewalked, trips.goals).mean(),
        "false_in_model": false.sum() / max(np.count_nonzero(model != NOTHING), 1),
        "false_in_plans": used[false].sum() / max(used.sum(), 1),
        "plans_with_false": spoiled.sum() / max(found.sum(), 1),
    }


@dataclass(frozen=True, eq=False)
class PlanSweepResult(Columns):
    budgets: tuple[int | None, ...]
    points: list[PlanResult]

    def table(self) -> Table:
        planners = self.points[0].scores
        return {
            "budget": ["all" if budget is None else budget for budget in self.budgets],
            "one_step": [means(point.one_step) for point in self.points],
            **{f"{name}_arrived": [p.mean(name) for p in self.points] for name in planners},
        }


def run_plan_sweep(
    world: World, settings: PlanSettings, report: ProgressCallback = silent, cache: Cache = NO_CACHE
) -> PlanSweepResult:
    """`run_plan` at each budget, from a few steps to every transition."""
    points = []
    for done, budget in enumerate(SWEPT_BUDGETS):
        within = stage(report, done, len(SWEPT_BUDGETS))
        points.append(run_plan(world, replace(settings, budget=budget), within, cache))
    return PlanSweepResult(SWEPT_BUDGETS, points)


PLAN = Experiment(
    "plan", "Plan trips with the memory, and walk them.",
    run_plan, PlanSettings, "four-rooms", OneTripSettings,
)  # fmt: skip
PLAN_SWEEP = Experiment(
    "plan-sweep", "Set arrivals against one-step accuracy, at every budget.",
    run_plan_sweep, PlanSettings, "four-rooms", OneTripSettings,
)  # fmt: skip
