"""One trip in full, with its memory's false shortcuts, to be drawn on the grid."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from ...arrays import Bools, Floats, Ints, stream
from ...memory.planning import plan, replan, search, walk
from ...runtime.cache import NO_CACHE, Cache
from ...runtime.progress import ProgressCallback, silent
from ...worlds.paths import Paths
from ...worlds.world import World
from .plans import Trips, false_moves, goal_states, models_of, sample_trips, trip_starts, uses
from .settings import OneTripSettings
from .trace import standing_state
from .writing import experience, writes_of


@dataclass(frozen=True)
class Route:
    states: list[int]  # (T + 1,)
    actions: list[int]  # (T,)

    @property
    def steps(self) -> list[tuple[int, int, int]]:
        """Each step's state, action and next state."""
        return list(zip(self.states, self.actions, self.states[1:], strict=False))


@dataclass(frozen=True, eq=False)
class Trip:
    """With the first seed's memory, and the planner that the settings name."""

    start: int
    goal: int
    shortest: int  # moves in the real world, or 0 where no route exists
    imagined: Route  # with no step if the planner found no plan
    walked: Route
    replanned: Route
    first_moves: Ints  # (S,) of the plan that it would make from each state, or ENDED
    model: Ints  # (S, A)
    false: Bools  # (S, A) where the model names a next state that cannot happen
    unwritten: Bools  # (S, A)
    uses: Floats  # (S, A) the share of random trips whose plan makes each move


def plan_trip(
    world: World,
    settings: OneTripSettings,
    report: ProgressCallback = silent,
    cache: Cache = NO_CACHE,
) -> Trip:
    trip = _chosen_trip(world, settings)
    model = models_of(world, settings, 0, cache)[settings.planner]
    planner = search(model, trip.goals)
    imagined = plan(planner, trip.starts)
    walked = walk(world, imagined, trip.goals, stream(settings.seed, "slips"))
    replanned = replan(world, planner, trip.starts, trip.patience, stream(settings.seed, "slips"))
    first_moves = planner.first_move(np.zeros(world.n_states, int), np.arange(world.n_states))
    others = cache(sample_trips, world, settings.trips, settings.seed, 0)
    written = cache(experience, world, settings.budget, settings.seed, 0)
    return Trip(
        start=int(trip.starts[0]),
        goal=int(trip.goals[0]),
        shortest=int(trip.shortest[0]),
        imagined=_only_route(imagined),
        walked=_only_route(walked),
        replanned=_only_route(replanned),
        first_moves=first_moves,
        model=model,
        false=false_moves(world, model),
        unwritten=world.available & (writes_of(world, written) == 0),
        uses=uses(plan(search(model, others.goals), others.starts), model) / settings.trips,
    )


def _only_route(paths: Paths) -> Route:
    return Route(paths.states[:, 0].tolist(), paths.actions[:, 0].tolist())


def _chosen_trip(world: World, settings: OneTripSettings) -> Trips:
    """Unless told, from the start, or else the bottom left, to the nearest flag or farthest cell.

    That does not depend on the memory, so the trip holds still while a slider moves.
    """
    starts = trip_starts(world)
    rows, columns = world.cells[starts].T
    usual = starts[np.lexsort((columns - rows, -world.start[starts]))[0]]
    start = standing_state(world, settings.start, int(usual))
    distance = csgraph.dijkstra(world.graph, indices=start, unweighted=True)
    shortest = np.where(np.isfinite(distance), distance, 0).astype(int)
    goals = goal_states(world) & (np.arange(world.n_states) != start)
    chosen = goals & np.all(world.cells == (settings.goal or (-1, -1)), axis=1)
    flags = goals & world.terminal & (shortest > 0)
    if chosen.any():
        goal = chosen.argmax()
    elif flags.any():
        goal = np.where(flags, shortest, np.inf).argmin()
    else:
        goal = np.where(goals, shortest, -1).argmax()
    return Trips(np.array([start]), np.array([goal]), shortest[[goal]])
