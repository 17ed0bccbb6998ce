"""The exact Bayes filter: all that the tokens reveal about the cell.

It knows the map, so no network can have a lower expected loss, and no probe a higher expected
accuracy. It gives the floor for the one and the ceiling for the other.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .tasks import N_MOVES, Task


@dataclass(frozen=True, eq=False)
class Filtered:
    beliefs: Floats  # (N, R, S) the posterior over cells at each read
    predictions: Floats  # (N, R, V) the true distribution of the token that follows it


def condition(belief: Floats, likelihood: Floats) -> Floats:
    """Bayes' rule: weigh each cell (N, S) by the chance that it gives what was seen."""
    joint = belief * likelihood
    return joint / joint.sum(axis=1, keepdims=True)


def predict(task: Task, belief: Floats, moves: Ints) -> Floats:
    """Carry each belief (N, S) through its move (N,)."""
    moved = np.empty_like(belief)
    for move, transition in enumerate(task.transition):
        moved[moves == move] = belief[moves == move] @ transition
    return moved


def bayes_filter(task: Task, tokens: Ints, at: Ints | None = None) -> Filtered:
    """Follow `tokens` (N, T) from the start of a walk, or from a read in the known cells `at`."""
    n_states = task.world.n_states
    belief = np.tile(task.world.start, (len(tokens), 1)) if at is None else np.eye(n_states)[at]
    first_read = task.reads.start if at is None else 0
    reads = range(first_read, tokens.shape[1], task.stride)
    beliefs = np.empty((len(tokens), len(reads), n_states), np.float32)
    predictions = np.empty((len(tokens), len(reads), len(task.tokens)))
    for position, token in enumerate(tokens.T):
        if position in reads:
            beliefs[:, reads.index(position)] = belief
            predictions[:, reads.index(position)] = belief @ task.emission
            belief = condition(belief, task.emission.T[token])
        if token[0] < N_MOVES:  # moves and colors alternate alike in every walk
            belief = predict(task, belief, token)
    return Filtered(beliefs, predictions)


def cross_entropy(predictions: Floats, targets: Ints) -> float:
    """The mean surprise, in nats, of `predictions` (..., V) at `targets` (...)."""
    chances = np.take_along_axis(predictions, targets[..., None], axis=-1)
    return _mean_surprise(chances)


def frequency_loss(targets: Ints) -> float:
    """The loss of guessing from how often each token occurs, with no idea of place."""
    shares = np.bincount(targets.ravel()) / targets.size
    return _mean_surprise(shares[targets])


def _mean_surprise(chances: Floats) -> float:
    return 0.0 - float(np.log(np.maximum(chances, 1e-30)).mean(dtype=np.float64))  # never −0.0


def total_variation(first: Floats, second: Floats) -> Floats:
    """The share of probability that must move to turn one distribution into the other."""
    return np.abs(first - second).sum(axis=-1) / 2
