"""A task: a world told as sequences of tokens, in which the state is never shown.

A *token* is a number below V, such as a move. A network sees a walk's tokens one at a time, and
predicts the next. Token V is the start token, which is never predicted.

    position    0      1      2      3
    input       start  up     left   up
    target      up     left   up     down

A *read* is a position whose target depends on the state. In most tasks every position is one.
Training uses every position, and every score uses the reads.

A task never lists its states, so a world may have any number of them. An array of states has one
hashable entry for each: a number, a board's bytes, or any Python object.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, draw, stream
from ..errors import InputError
from .features import recent_tokens, token_counts

States = NDArray[Any]
# batches(step) gives inputs and targets, both (B, T), for the update after `step` earlier ones.
Batches = Callable[[int], tuple[Ints, Ints]]


@dataclass(frozen=True, eq=False)
class Sequences:
    tokens: Ints  # (N, T)
    states: States  # (N, R) the true state at each read

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, rows: slice | Ints) -> "Sequences":
        return Sequences(self.tokens[rows], self.states[rows])


@dataclass(frozen=True, eq=False)
class Filtered:
    """All that the tokens reveal. On average no model can do better, so it gives every ceiling."""

    beliefs: Any  # (N, R, S) the chance of each state at each read; None if tokens always tell it
    predictions: Floats  # (N, R, V) the true distribution of the token that follows


class Task(ABC):
    """Four methods say what the world does. The others are defaults, which a task may replace."""

    tokens: tuple[str, ...]
    n_reads: int  # R, the length of a walk
    n_states: int  # at least; it only sizes a network
    kind = "moves"
    stride = 1  # tokens from one read to the next
    deterministic = True  # a state and a token lead to one state
    hidden_markov = False  # what there is to know is the belief, and not the state

    @abstractmethod
    def start(self, count: int, rng: np.random.Generator) -> States:
        """(count,): where walks begin."""

    @abstractmethod
    def truth(self, states: States) -> Floats:
        """(N, V): the chance of each next token. A token is *legal* where that is above 0."""

    @abstractmethod
    def step(self, states: States, tokens: Ints) -> States:
        """(N,): the states after one legal token each."""

    @abstractmethod
    def labels(self, states: States) -> Ints:
        """(N, K): what a probe should read. Each of the K is a *part* of the state."""

    @property
    def reads(self) -> slice:
        """Which of the T positions are the R reads."""
        return slice(self.stride - 1, None, self.stride)

    def inputs(self, tokens: Ints) -> Ints:
        """What a network reads in order to predict `tokens` (N, T)."""
        start = np.full((len(tokens), 1), len(self.tokens), tokens.dtype)
        return np.concatenate([start, tokens[:, :-1]], axis=1)

    def sample(self, count: int, rng: np.random.Generator) -> Sequences:
        return self.walk(self.start(count, rng), self.n_reads, rng)

    def walk(self, states: States, n_reads: int, rng: np.random.Generator) -> Sequences:
        """Go on from a read in each of `states` (N,)."""
        tokens, trail = [], []
        for uniform in rng.random((n_reads, len(states))):
            tokens.append(draw(self.truth(states), uniform))
            trail.append(states)
            states = self.step(states, tokens[-1])
        return Sequences(np.stack(tokens, axis=1), np.stack(trail, axis=1))

    def follow(self, tokens: Ints, at: States | None = None) -> Filtered:
        """Follow `tokens` (N, T) from the start, or from a read in the known states `at`."""
        states = self.start(len(tokens), np.random.default_rng(0)) if at is None else at
        predictions = []
        for token in tokens.T:
            predictions.append(self.truth(states))
            if len(lost := np.flatnonzero(predictions[-1][np.arange(len(token)), token] == 0)):
                raise no_such_walk(lost[0])
            states = self.step(states, token)
        return Filtered(None, np.stack(predictions, axis=1))

    def baselines(self, inputs: Ints) -> dict[str, Floats]:
        """(N, T, F) each: features that take no network, and so show what comes for free."""
        n_tokens = len(self.tokens)
        return {"counts": token_counts(inputs, n_tokens), "last3": recent_tokens(inputs, n_tokens)}

    def altered(self, states: States, rng: np.random.Generator) -> States | None:
        """`states` with one part changed, for an edit to aim at. Without, it aims at seen ones."""
        return None


def no_such_walk(row: int) -> InputError:
    return InputError(f"Row {row} of the tokens is no walk that this task can make.")


def sample_walks(task: Task, count: int, rng: np.random.Generator) -> Sequences:
    return task.sample(count, rng)


def bayes_filter(task: Task, tokens: Ints, at: States | None = None) -> Filtered:
    """What `tokens` (N, T) reveal, from the start of a walk or from a read in the states `at`."""
    return task.follow(tokens, at)


def numbered(states: States) -> Ints:
    """A number for each of `states` (N,), which equal states share."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(state, len(numbers)) for state in states.tolist()], int)


def fresh_batches(task: Task, size: int, seed: int) -> Batches:
    """New walks at every step. They are drawn fifty batches at a time, which is much faster."""

    @lru_cache(1)
    def block(number: int) -> tuple[Ints, Ints]:
        tokens = task.sample(50 * size, stream(seed, "training walks", number)).tokens
        return task.inputs(tokens), tokens

    def batch(step: int) -> tuple[Ints, Ints]:
        number, place = divmod(step, 50)
        inputs, targets = block(number)
        rows = slice(place * size, (place + 1) * size)
        return inputs[rows], targets[rows]

    return batch
