"""A world: states, actions, and the chance of each next state. It comes from a grid or a log.

An *episode* is one run, from a start to a terminal state. A *pair* is a state with an action.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from .grid import DOWN, GOAL, HOLE, LEFT, MOVES, RIGHT, UP, WALL, Cell, Grid

MAX_STATES = 5_000
MAX_ACTIONS = 64


@dataclass(frozen=True, eq=False)
class Transitions:
    """Experience: in `state[i]`, `action[i]` led to `next_state[i]`, with `weight[i]`."""

    state: Ints  # (N,)
    action: Ints  # (N,)
    next_state: Ints  # (N,)
    weight: Floats  # (N,) a count, or a chance

    def __len__(self) -> int:
        return len(self.state)

    def __getitem__(self, rows: slice | Bools | Ints) -> "Transitions":
        return Transitions(
            self.state[rows], self.action[rows], self.next_state[rows], self.weight[rows]
        )

    def counts(self, n_states: int, n_actions: int) -> sparse.csr_array:
        """Total weight of each outcome, (S·A, S). Row `s·A + a` is the pair (s, a)."""
        pair = self.state * n_actions + self.action
        shape = (n_states * n_actions, n_states)
        counts = sparse.csr_array((self.weight, (pair, self.next_state)), shape=shape)
        counts.eliminate_zeros()
        return counts


@dataclass(frozen=True, eq=False)
class Log:
    """A table of transitions, in its own order, with labels replaced by indices."""

    states: tuple[str, ...]
    actions: tuple[str, ...]
    rows: Transitions
    done: Bools  # (N,) the row ended its episode
    sampled: bool  # rows are samples of experience, not a table of probabilities or edges
    start: int | None = None  # the state where every walk begins, as in an automaton
    # Only a hidden Markov world has these chances of each first state. It picks its own actions,
    # so a row's weight is the chance of its action and its next state together.
    hidden_start: tuple[float, ...] | None = None

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Log):
            return self is other
        mine, theirs = ((*vars(log.rows).values(), log.done) for log in (self, other))
        plain = ("states", "actions", "sampled", "start", "hidden_start")
        same = all(getattr(self, name) == getattr(other, name) for name in plain)
        return same and all(map(np.array_equal, mine, theirs))

    def __hash__(self) -> int:
        return hash((self.states, self.actions, len(self.rows)))


@dataclass(frozen=True, eq=False)
class World:
    """States, actions, and where each action may lead. Build one with `grid_world`.

    `outcomes` is sparse, with row p = s·A + a for the pair (s, a). That pair's next states are
    `indices[indptr[p] : indptr[p + 1]]`, and their chances are the same slice of `data`.
    """

    states: tuple[str, ...]
    actions: tuple[str, ...]
    outcomes: sparse.csr_array  # (S·A, S) probabilities; an empty row is an action not on offer
    terminal: Bools  # (S,) entering one ends the episode, so it offers no action
    start: Floats  # (S,) probabilities
    grid: Grid | None = None
    log: Log | None = None

    @property
    def n_states(self) -> int:
        return len(self.states)

    @property
    def n_actions(self) -> int:
        return len(self.actions)

    @property
    def hidden_markov(self) -> bool:
        return bool(self.log and self.log.hidden_start)

    @cached_property
    def available(self) -> Bools:
        """(S, A): which state–action pairs exist."""
        return np.diff(self.outcomes.indptr).reshape(self.n_states, self.n_actions) > 0

    @cached_property
    def deterministic(self) -> bool:
        return bool(self.outcomes.nnz == self.available.sum())  # one nonzero chance to a pair

    @cached_property
    def successor(self) -> Ints:
        """(S, A): the likeliest next state, or -1 where the pair does not exist."""
        likeliest = np.asarray(self.outcomes.argmax(axis=1)).reshape(self.available.shape)
        return np.where(self.available, likeliest, -1).astype(np.int64)

    @cached_property
    def arrivals(self) -> list[sparse.csc_array]:
        """For each action, (S, S): the chance of arriving in a row's state from a column's."""
        return [self.outcomes[action :: self.n_actions].T for action in range(self.n_actions)]

    @cached_property
    def graph(self) -> sparse.csr_array:
        """(S, S): nonzero where some action can lead from one state to the other."""
        pair, next_state = self.outcomes.nonzero()
        edges = (np.ones(len(pair)), (pair // self.n_actions, next_state))
        return sparse.csr_array(edges, shape=(self.n_states, self.n_states))

    @cached_property
    def reachable(self) -> Bools:
        """(S,): the states that some walk from a start can visit."""
        starts = np.flatnonzero(self.start)
        return np.isfinite(csgraph.dijkstra(self.graph, indices=starts, min_only=True))

    @cached_property
    def absorbing(self) -> Bools:
        """(S,): the states that offer actions, all of which stay put."""
        return (np.diff(self.graph.indptr) == 1) & (self.graph.diagonal() > 0)

    @cached_property
    def regions(self) -> Ints:
        """(S,): a number shared by the states that are connected, ignoring direction."""
        return csgraph.connected_components(self.graph, directed=False)[1]

    @cached_property
    def cells(self) -> Ints:
        """(S, 2): each state's row and column. Only a grid world has them."""
        if self.grid is None:
            raise InputError("This needs a grid, and this world has none.")
        return np.array(open_cells(self.grid))

    def state_at(self, cell: Cell) -> int:
        found = np.flatnonzero((self.cells == cell).all(axis=1))
        if not len(found):
            raise InputError(f"The cell {tuple(cell)} is a wall or lies outside the grid.")
        return int(found[0])

    def cell_of(self, state: int) -> Cell:
        return int(self.cells[state, 0]), int(self.cells[state, 1])

    def next_distribution(self, state: int, action: int) -> Floats:
        """(S,): the chance of each next state. A terminal state stays where it is."""
        chances = self.outcomes[[state * self.n_actions + action]].toarray()[0]
        if self.terminal[state]:
            chances[state] = 1
        return chances


def check_size(n_states: int, n_actions: int) -> None:
    if n_states > MAX_STATES:
        raise InputError(f"The world has {n_states:,} states; the limit is {MAX_STATES:,}.")
    if n_actions > MAX_ACTIONS:
        raise InputError(f"The world has {n_actions:,} actions; the limit is {MAX_ACTIONS}.")


def open_cells(grid: Grid) -> list[Cell]:
    """Every cell that is not a wall, in reading order, which is the order of the states."""
    return [(r, c) for r, row in enumerate(grid.rows) for c, tile in enumerate(row) if tile != WALL]


def grid_world(grid: Grid) -> World:
    """The world of a drawing: one state per open cell, and four moves."""
    cells = open_cells(grid)
    check_size(len(cells), len(MOVES))
    terminal = np.array([grid.tile(cell) in HOLE + GOAL for cell in cells], dtype=bool)
    if terminal.all():
        raise InputError("This world has no floor to stand on. Paint at least one floor cell.")

    index = {cell: state for state, cell in enumerate(cells)}
    rows = []
    for state in np.flatnonzero(~terminal):
        lands = [index[grid.neighbor(cells[state], move)] for move in range(len(MOVES))]
        for move in range(len(MOVES)):
            sideways = (LEFT, RIGHT) if move in (UP, DOWN) else (UP, DOWN)
            rows.append((state, move, lands[move], 1 - grid.slip))
            rows += [(state, move, lands[side], grid.slip / 2) for side in sideways]
    table = Transitions(*map(np.array, zip(*rows, strict=True)))

    start = ~terminal if grid.start is None else np.array([cell == grid.start for cell in cells])
    labels = tuple(str(cell) for cell in cells)
    outcomes = table.counts(len(cells), len(MOVES))
    return World(labels, MOVES, outcomes, terminal, start / start.sum(), grid=grid)


def labeled_log(rows: list[tuple[str, str, str]]) -> Log:
    """A table of (state, action, next state). Labels are numbered as they first appear."""
    state, action, next_state = zip(*rows, strict=True)
    states, actions = tuple(dict.fromkeys(state + next_state)), tuple(dict.fromkeys(action))
    indices = np.array([(states.index(s), actions.index(a), states.index(n)) for s, a, n in rows])
    table = Transitions(indices[:, 0], indices[:, 1], indices[:, 2], np.ones(len(rows)))
    return Log(states, actions, table, np.zeros(len(rows), bool), sampled=False)


def build_world(source: Grid | Log) -> World:
    return grid_world(source) if isinstance(source, Grid) else log_world(source)


def log_world(log: Log) -> World:
    """The world that a log describes, with each pair's outcomes in proportion to their weight.

    A state is terminal if every row that enters it is `done`, and no episode goes on from it. Any
    other end of an episode was a time limit, or a choice to stop where the agent stood.
    """
    n_states, n_actions = len(log.states), len(log.actions)
    check_size(n_states, n_actions)
    state, action, next_state = log.rows.state, log.rows.action, log.rows.next_state

    def among(states: Ints) -> Bools:
        """(S,): which states occur in `states`."""
        return np.bincount(states, minlength=n_states) > 0

    moved = state != next_state
    live = among(next_state[~log.done]) | among(state[~log.done | moved])  # an episode went on
    stops = np.zeros((n_states, n_actions), bool)  # the pairs that ended an episode
    stops[state[log.done], action[log.done]] = True
    terminal = ~live & (among(next_state[moved]) | (stops.all(axis=1) & (n_actions > 1)))

    outcomes = log.rows[~terminal[log.rows.state]].counts(n_states, n_actions)
    if outcomes.nnz == 0:
        raise InputError("The log has no transition with a weight above 0 out of a live state.")
    outcomes.data = outcomes.data / np.repeat(outcomes.sum(axis=1), np.diff(outcomes.indptr))
    offers_an_action = np.diff(outcomes.indptr[::n_actions]) > 0
    start = np.array(log.hidden_start or offers_an_action)
    if log.start is not None and offers_an_action[log.start]:
        start = np.arange(n_states) == log.start
    return World(log.states, log.actions, outcomes, terminal, start / start.sum(), log=log)
