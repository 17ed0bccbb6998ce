"""Walks in a world that lists its states. The start may be unknown, and moves may slip.

moves:  the agent picks evenly among the moves that do not bump, and only the moves are seen.
        In a world with no grid, the moves are the actions that its state has. A hidden Markov
        world picks them with its own chances.
colors: it picks any of the four moves, a bump does nothing, and each move is followed by the
        color of the tile underfoot. Only the color depends on the cell, so the reads are the
        positions after a move:

    position    0      1      2      3
    input       start  up     blue   left
    target      up     blue   left   pink
    read               yes           yes
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..worlds.bayes import beliefs
from ..worlds.grid import MOVES
from ..worlds.wander import take_step
from ..worlds.world import World
from .task import Filtered, Sequences, States, Task, no_such_walk

N_READS = {"moves": 22, "colors": 16}  # on a grid
N_READS_OFF_GRID = 40  # longer, since a puzzle has fewer short cuts between its states
N_READS_HIDDEN = 24
N_MOVES = len(MOVES)


@dataclass(eq=False)
class WalkTask(Task):
    """Build one with `make_task`. A state is its number s, or S + s once its color is seen."""

    world: World  # the states that a walk can stand on; on a grid, all else is wall
    tokens: tuple[str, ...]  # the moves, then the colors that are present
    policy: Floats  # (S, A) the chance of each move
    color: Ints | None = None  # (S,) the token of each cell's color

    def __post_init__(self) -> None:
        world = self.world
        self.kind, self.stride = ("moves", 1) if self.color is None else ("colors", 2)
        self.n_states, self.deterministic = world.n_states, world.deterministic
        self.hidden_markov = world.hidden_markov
        off_grid = N_READS_HIDDEN if self.hidden_markov else N_READS_OFF_GRID
        self.n_reads = N_READS[self.kind] if world.grid else off_grid

    @cached_property
    def emission(self) -> Floats:
        """(S, V): the true next-token distribution at a read, in each state."""
        return self.policy if self.color is None else np.eye(len(self.tokens))[self.color]

    def start(self, count: int, rng: np.random.Generator) -> States:
        return rng.choice(self.n_states, count, p=self.world.start)

    def truth(self, states: States) -> Floats:
        moves = np.pad(self.policy, ((0, 0), (0, len(self.tokens) - self.world.n_actions)))
        return np.vstack([self.emission, moves])[states]

    def step(self, states: States, tokens: Ints) -> States:
        is_move, cells = tokens < self.world.n_actions, states % self.n_states
        moved = self.world.successor[cells, np.where(is_move, tokens, 0)]
        return np.where(is_move, moved, self.n_states + cells)

    def labels(self, states: States) -> Ints:
        return states[:, None]

    def sample(self, count: int, rng: np.random.Generator) -> Sequences:
        if self.color is None:
            return super().sample(count, rng)
        states = self.start(count, rng)
        moves = rng.integers(N_MOVES, size=count)  # the one token that comes before the first read
        rest = self.walk(take_step(self.world, states, moves, rng.random(count)), self.n_reads, rng)
        return Sequences(np.column_stack([moves, rest.tokens[:, :-1]]), rest.states)

    def walk(
        self, states: States, n_reads: int, rng: np.random.Generator, first: Floats | None = None
    ) -> Sequences:
        """`first` (N, A) is the first move's policy, if it has one of its own."""
        # (A − 1, S) cumulative chances. A move's number is how many of them a uniform one passes.
        below = np.cumsum(self.policy, axis=1)[:, :-1].T
        tokens, trail = [], []
        for read, (choice, uniform) in enumerate(rng.random((n_reads, 2, len(states)))):
            limits = below[:, states] if read or first is None else first.cumsum(axis=1)[:, :-1].T
            moves = (choice >= limits).sum(axis=0)
            tokens += [moves] if self.color is None else [self.color[states], moves]
            trail.append(states)
            states = take_step(self.world, states, moves, uniform)
        return Sequences(np.array(tokens).T, np.array(trail).T)

    def follow(self, tokens: Ints, at: States | None = None) -> Filtered:
        """By the Bayes filter of worlds/bayes.py."""
        world = self.world
        start = np.tile(world.start, (len(tokens), 1)) if at is None else np.eye(self.n_states)[at]
        if at is None and self.color is not None:  # a move comes before the first read
            _, start = beliefs(world, start, [(np.ones(1), tokens[:, 0])])  # nothing is seen yet
            tokens = tokens[:, 1:]
        seen = tokens[:, :: self.stride].T  # (R, N) the token after each read
        moves = tokens[:, self.reads].T  # the same tokens, in the moves task
        steps = zip((self.emission.T[token] for token in seen[:-1]), moves, strict=False)
        found = Filtered(
            np.empty((len(tokens), len(seen), self.n_states), np.float32),
            np.empty((len(tokens), len(seen), len(self.tokens))),
        )
        with np.errstate(invalid="ignore"):  # 0 / 0, where no state could have given a token
            for read, belief in enumerate(beliefs(world, start, steps)):
                found.beliefs[:, read], found.predictions[:, read] = belief, belief @ self.emission
        if len(lost := np.flatnonzero(~(belief.sum(axis=1) > 0))):
            raise no_such_walk(lost[0])
        return found

    @property
    def move_numbers(self) -> Ints:
        """(R,): how many moves have been made at each read."""
        return np.arange(self.n_reads) + self.stride - 1

    @cached_property
    def transition(self) -> Floats:
        """(A, S, S): the chance that a move leads from a row's state to a column's."""
        by_state = self.world.outcomes.toarray().reshape(self.n_states, -1, self.n_states)
        return by_state.swapaxes(0, 1)

    @cached_property
    def occupancy(self) -> Floats:
        """(R, S): the chance of being in each state at each read."""
        step = np.einsum("sa,ast->st", self.policy, self.transition)  # (S, S), over all moves
        chances = [self.world.start]
        for _ in range(self.n_reads):
            chances.append(chances[-1] @ step)
        return np.array(chances)[self.move_numbers]
