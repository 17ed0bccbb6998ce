"""Planning with the memory: search its imagined moves for a shortest route, then walk that route.

A move that was never written unbinds to noise, and cleanup snaps the noise to some far state. To a
search for the shortest route that is a shortcut, so a planner seeks out its model's errors.

A *model* here is a table (S, A) of next states, with NOTHING for a move that it will not use. A
*trip* is a start and a goal.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..arrays import Bools, Floats, Ints
from ..worlds.paths import ENDED, Paths
from ..worlds.wander import take_step
from ..worlds.world import World
from .algebra import length, unbind
from .memory import NOTHING, Memory

BLOCK = 512  # pairs imagined at once, which bounds the memory that a large world takes


@dataclass(frozen=True, eq=False)
class Imagined:
    """What cleanup answers for every state and action, and how well the answer matched."""

    successor: Ints  # (S, A) the model that trusts every answer
    clearance: Floats  # (S, A) the answer's cosine, in units of the noise, 1/√D

    def wary(self, caution: float) -> Ints:
        """The model with only those moves whose cosine stands clear of the noise."""
        return np.where(self.clearance > caution, self.successor, NOTHING)


def imagine(memory: Memory, offered: Bools) -> Imagined:
    """One cleanup for each pair that is `offered` (S, A). An empty map imagines nothing."""
    successor, cosine = np.full(offered.shape, NOTHING), np.zeros(offered.shape)
    for action, role in enumerate(memory.roles):
        asked = np.flatnonzero(offered[:, action] & memory.maps.any(axis=1))
        for states in np.split(asked, range(BLOCK, len(asked), BLOCK)):
            residuals = unbind(memory.maps[states], role)
            dots = residuals @ memory.codes.T
            successor[states, action] = dots.argmax(axis=1)
            cosine[states, action] = dots.max(axis=1) / length(residuals)
    return Imagined(successor, cosine * np.sqrt(memory.codes.shape[1]))


@dataclass(frozen=True, eq=False)
class Planner:
    """A model, searched for the goals of N trips."""

    model: Ints  # (S, A)
    goals: Ints  # (N,)
    distance: Floats  # (N, S + 1) moves to each trip's goal; the last column is NOTHING's, ∞

    def first_move(self, trips: Ints, states: Ints) -> Ints:
        """The first action of a shortest route from each state, or ENDED if there is none."""
        after = self.distance[trips[:, None], self.model[states]]  # (trips, A) moves left
        return np.where(np.isfinite(self.distance[trips, states]), after.argmin(axis=1), ENDED)


def graph_of(model: Ints) -> sparse.csr_array:
    """(S + 1, S + 1): nonzero where the model leads from one state to the other."""
    state, action = np.nonzero(model != NOTHING)
    edges = np.ones(len(state)), (state, model[state, action])
    return sparse.csr_array(edges, shape=(len(model) + 1,) * 2)


def search(model: Ints, goals: Ints) -> Planner:
    """Breadth first, backward from each goal."""
    backward = graph_of(model).T
    distinct, goal_of_trip = np.unique(goals, return_inverse=True)
    distance = csgraph.dijkstra(backward, indices=distinct, unweighted=True).astype(np.float32)
    return Planner(model, goals, distance[goal_of_trip])


def plan(planner: Planner, starts: Ints) -> Paths:
    """Each trip's route as the model imagines it. It has no step where the model knows none."""
    return _travel(
        starts,
        planner.goals,
        choose=lambda _, trips, states: planner.first_move(trips, states),
        move=lambda _, states, actions: planner.model[states, actions],
    )


def walk(world: World, plans: Paths, goals: Ints, rng: np.random.Generator) -> Paths:
    """Take each plan's actions in the real world, eyes shut, until they run out."""
    actions = np.vstack([plans.actions, np.full(len(goals), ENDED)])
    return _travel_in(world, plans.states[0], goals, lambda t, trips, _: actions[t, trips], rng)


def replan(
    world: World, planner: Planner, starts: Ints, patience: Ints, rng: np.random.Generator
) -> Paths:
    """Look after every step, and plan again from where it really led, for `patience` (N,) steps.

    The model stays as it is. So without chance, a state reached twice is a loop that never ends.
    """
    visited = np.zeros((len(starts), world.n_states), bool)

    def choose(t: int, trips: Ints, states: Ints) -> Ints:
        looping = visited[trips, states] & world.deterministic
        visited[trips, states] = True
        return np.where(looping | (t >= patience[trips]), ENDED, planner.first_move(trips, states))

    return _travel_in(world, starts, planner.goals, choose, rng)


def arrived(paths: Paths, goals: Ints) -> Bools:
    """(N,): which trips reached their goal."""
    return np.any(paths.states == goals, axis=0)


Choose = Callable[[int, Ints, Ints], Ints]  # step, trips, their states: an action each, or ENDED
Move = Callable[[Ints, Ints, Ints], Ints]  # trips, their states, their actions: the next states


def _travel_in(
    world: World, starts: Ints, goals: Ints, choose: Choose, rng: np.random.Generator
) -> Paths:
    """Travel in the real world, where a trip also ends at an action that is not on offer."""

    def if_offered(t: int, trips: Ints, states: Ints) -> Ints:
        actions = choose(t, trips, states)
        return np.where(world.available[states, actions], actions, ENDED)

    def move(trips: Ints, states: Ints, actions: Ints) -> Ints:
        return take_step(world, states, actions, rng.random(len(starts))[trips])

    return _travel(starts, goals, if_offered, move)


def _travel(starts: Ints, goals: Ints, choose: Choose, move: Move) -> Paths:
    """Choose and move, in all trips at once, until each is at its goal or has no action."""
    states: list[Ints] = [starts]
    actions: list[Ints] = []
    going = np.flatnonzero(starts != goals)
    while True:
        chosen = choose(len(actions), going, states[-1][going])
        going, chosen = going[chosen != ENDED], chosen[chosen != ENDED]
        if not len(going):
            return Paths(np.array(states), np.array(actions, np.int64).reshape(-1, len(starts)))
        action, state = np.full((2, len(starts)), ENDED)
        action[going], state[going] = chosen, move(going, states[-1][going], chosen)
        actions.append(action)
        states.append(state)
        going = going[state[going] != goals[going]]
