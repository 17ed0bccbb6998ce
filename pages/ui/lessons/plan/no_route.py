"""Why a planner finds no route where a real one exists, and how far it can plan instead."""

import numpy as np
from scipy.sparse import csgraph

from core.experiments.memory.one_trip import Trip
from core.experiments.memory.plans import goal_states
from core.memory.memory import NOTHING
from core.memory.planning import graph_of
from core.worlds.paths import ENDED
from core.worlds.world import World


def farthest_goal(world: World, trip: Trip) -> int | None:
    """Of the goals that the planner has a plan for, the one that really lies farthest away."""
    planned = csgraph.breadth_first_order(graph_of(trip.model), trip.start)[0][1:]
    nearest_first = csgraph.breadth_first_order(world.graph, trip.start)[0]
    goals = nearest_first[goal_states(world)[nearest_first] & np.isin(nearest_first, planned)]
    return int(goals[-1]) if len(goals) else None


def missing_step(world: World, trip: Trip) -> tuple[int, int, int]:
    """On a shortest real route, the last step that starts where the planner knows no route."""
    before = csgraph.breadth_first_order(world.graph, trip.start)[1]
    landing = trip.goal
    while trip.first_moves[before[landing]] != ENDED:
        landing = int(before[landing])
    state = int(before[landing])
    action = max(range(world.n_actions), key=lambda a: world.next_distribution(state, a)[landing])
    return state, action, landing


def reason(world: World, trip: Trip) -> str:
    state, action, landing = missing_step(world, trip)
    believed = trip.model[state, action]
    if trip.unwritten[state, action]:
        cause = "the wanderer never made that move"
    elif believed == NOTHING:
        cause = "the memory of that move is too faint to trust"
    elif trip.false[state, action]:
        cause = f"the memory wrongly says that this move leads to {world.states[believed]}"
    else:
        cause = (
            "on ice that move can end in several cells, and the planner counts only on the one "
            f"that it remembers best, {world.states[believed]}"
        )
    step = f"{world.actions[action]} from {world.states[state]} to {world.states[landing]}"
    return f"The real route goes {step}, but {cause}."
