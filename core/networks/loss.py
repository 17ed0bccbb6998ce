"""How wrong a prediction is: the cross-entropy, or mean surprise.

A network gives *logits*, one score for each token. Logarithms are natural, so the unit is the nat.

chances = softmax(logits)
surprise = −log chances[target]
∂surprise/∂logits = chances − one-hot(target)
"""

import numpy as np

from ..arrays import Bools, Floats, Ints


def cross_entropy(chances: Floats, targets: Ints) -> float:
    """The mean surprise, in nats, of `chances` (..., V) at the `targets` (...) that are not -1."""
    given = np.take_along_axis(chances, targets[..., None], axis=-1)[targets >= 0]
    surprise = 0.0 - np.log(np.maximum(given, 1e-30)).sum(dtype=np.float64)  # never −0.0
    return float(surprise / n_counted(targets))


def logit_gradient(chances: Floats, targets: Ints) -> Floats:
    """(..., V): the gradient of each surprise, with respect to the logits behind `chances`."""
    gradient = chances.copy("K")  # "K" keeps the order in memory
    gradient[*np.indices(targets.shape, sparse=True), targets] -= 1
    gradient[targets < 0] = 0
    return gradient


def n_counted(targets: Ints) -> int:
    """What a sum over `targets` is divided by to give a mean."""
    return max(int(np.count_nonzero(targets >= 0)), 1)


def frequency_loss(targets: Ints) -> float:
    """The loss of guessing from how often each token occurs, with no idea of place."""
    frequencies = np.bincount(targets.ravel()) / targets.size
    return cross_entropy(np.tile(frequencies, (*targets.shape, 1)), targets)


def total_variation(first: Floats, second: Floats) -> Floats:
    """The share of probability that must move to turn one distribution into the other."""
    return np.abs(first - second).sum(axis=-1) / 2


def top_tokens(scores: Floats, legal: Bools) -> Bools:
    """The highest-scoring tokens, as many as there are legal ones."""
    ranks = np.argsort(np.argsort(-scores, axis=-1), axis=-1)
    return ranks < legal.sum(axis=-1, keepdims=True)


def wrong_predictions(scores: Floats, legal: Bools) -> Ints:
    """Top tokens that are illegal, plus legal ones that are not among the top (Li et al. 2023)."""
    return (top_tokens(scores, legal) != legal).sum(axis=-1)
