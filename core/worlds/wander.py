"""Moving through a world at random: the experience to write, and the paths to score on."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from .world import Transitions, World

ENDED = -1  # the state and the action of a path that has run out


def wander(world: World, budget: int, rng: np.random.Generator) -> Transitions:
    """Take `budget` uniform actions, restarting wherever none is on offer.

    A larger budget from the same generator extends the same walk.
    """
    draws = rng.random((budget, 3))  # per step: the action, its outcome, the restart
    if world.deterministic and world.available.all():  # the same walk, by a shorter loop
        action, successor = (draws[:, 0] * world.n_actions).astype(int), world.successor.tolist()
        here = int(_pick(world.start, draws[:1, 2]).sum())
        visited = np.array([here] + [here := successor[here][move] for move in action.tolist()])
        return Transitions(visited[:-1], action, visited[1:], np.ones(budget))

    restarts = _pick(world.start, draws[:, 2]).tolist()
    # Plain lists, because a loop reads them many times faster than arrays.
    offered: list[list[int]] = [[] for _ in world.states]
    for pair in np.flatnonzero(world.available).tolist():
        offered[pair // world.n_actions].append(pair)
    first, lands = world.outcomes.indptr.tolist(), world.outcomes.indices.tolist()
    below = [0.0, *np.cumsum(world.outcomes.data).tolist()]  # total chance before each outcome

    pairs, next_states = [], []
    options: list[int] = []
    for choice, luck, restart in zip(*draws.T[:2].tolist(), restarts, strict=True):
        options = options or offered[restart]
        pair = options[int(choice * len(options))]
        outcome, end = first[pair], first[pair + 1]
        if end - outcome > 1:
            outcome = bisect_right(below, below[outcome] + luck, outcome, end) - 1
        pairs.append(pair)
        next_states.append(lands[outcome])
        options = offered[lands[outcome]]
    state, action = np.divmod(np.array(pairs, dtype=int), world.n_actions)
    return Transitions(state, action, np.array(next_states, dtype=int), np.ones(budget))


def every_transition(world: World) -> Transitions:
    """Each transition out of a reachable state exactly once, weighted by its chance."""
    table = world.outcomes.tocoo()
    state, action = np.divmod(table.row.astype(int), world.n_actions)
    return Transitions(state, action, table.col.astype(int), table.data)[world.reachable[state]]


@dataclass(frozen=True, eq=False)
class Paths:
    """N true paths of H steps. `actions[t]` leads from `states[t]` to `states[t + 1]`."""

    states: Ints  # (H + 1, N)
    actions: Ints  # (H, N)

    @property
    def alive(self) -> Bools:
        """(H, N): the steps that were taken, and so count toward a score."""
        return self.actions != ENDED

    def share(self, values: Floats | Bools) -> Floats:
        """(H,): the mean of `values` (H, N) over live paths; NaN where none is left."""
        alive = self.alive.sum(axis=1)
        return (values * self.alive).sum(axis=1) / np.where(alive > 0, alive, np.nan)


def sample_paths(world: World, count: int, horizon: int, rng: np.random.Generator) -> Paths:
    """Paths with uniform actions from uniform reachable starts. A longer horizon extends them."""
    states = np.full((horizon + 1, count), ENDED)
    actions = np.full((horizon, count), ENDED)
    states[0] = _pick(scored_starts(world), rng.random(count))
    n_offered = world.available.sum(axis=1)
    offered = np.argsort(~world.available, axis=1, kind="stable")  # (S, A), those on offer first
    for t, (choice, luck) in enumerate(rng.random((horizon, 2, count))):
        live = np.flatnonzero((states[t] != ENDED) & (n_offered[states[t]] > 0))
        here = states[t, live]
        actions[t, live] = offered[here, (choice[live] * n_offered[here]).astype(int)]
        states[t + 1, live] = take_step(world, here, actions[t, live], luck[live])
    return Paths(states, actions)


def take_step(world: World, states: Ints, actions: Ints, luck: Floats) -> Ints:
    """The next state of each pair, with `luck` in [0, 1) choosing among its outcomes."""
    first, pairs = world.outcomes.indptr, states * world.n_actions + actions
    if world.deterministic:
        return world.outcomes.indices[first[pairs]]
    below = np.concatenate([[0], np.cumsum(world.outcomes.data)])
    outcome = np.searchsorted(below, below[first[pairs]] + luck, side="right") - 1
    return world.outcomes.indices[np.minimum(outcome, first[pairs + 1] - 1)]


def scored_starts(world: World) -> Floats:
    """(S,): uniform over the reachable states that offer an action."""
    starts = world.reachable & world.available.any(axis=1)
    return starts / starts.sum()


def best_possible(world: World, paths: Paths) -> Floats:
    """(H,): the accuracy of the best prediction from a path's start and actions alone.

    That is the mean probability of the likeliest state, under the exact posterior.
    """
    likeliest = np.ones(paths.actions.shape)
    if world.deterministic:
        return paths.share(likeliest)
    # That an action was taken is evidence too: it was on offer, among so many others.
    taken = world.available / np.maximum(world.available.sum(axis=1, keepdims=True), 1)
    forward = [
        (world.outcomes[action :: world.n_actions] * taken[:, [action]]).T.tocsr()
        for action in range(world.n_actions)
    ]
    belief = np.zeros((paths.states.shape[1], world.n_states))
    belief[np.arange(len(belief)), paths.states[0]] = 1
    for t, actions in enumerate(paths.actions):
        for action in np.unique(actions[actions != ENDED]):
            moved = (forward[action] @ belief[actions == action].T).T
            belief[actions == action] = moved / moved.sum(axis=1, keepdims=True)
        likeliest[t] = belief.max(axis=1)
    return paths.share(likeliest)


def _pick(chances: Floats, luck: Floats) -> Ints:
    possible = np.flatnonzero(chances)
    found = np.searchsorted(np.cumsum(chances[possible]), luck, side="right")
    return possible[np.minimum(found, len(possible) - 1)]
