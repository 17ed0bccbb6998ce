"""Features made from the tokens alone, with no network: what a probe's score has to beat."""

import numpy as np

from ..arrays import Floats, Ints


def token_counts(inputs: Ints, n_tokens: int) -> Floats:
    """(N, T, V): how often each token has been read so far."""
    return np.cumsum(_one_hot(inputs, n_tokens), axis=1)


def recent_tokens(inputs: Ints, n_tokens: int, count: int = 3) -> Floats:
    """(N, T, count·V): the last few tokens read, newest first; zeros before the walk began."""
    padded = np.pad(_one_hot(inputs, n_tokens), ((0, 0), (count - 1, 0), (0, 0)))
    length = inputs.shape[1]
    return np.concatenate([padded[:, i : i + length] for i in reversed(range(count))], axis=-1)


def _one_hot(inputs: Ints, n_tokens: int) -> Floats:
    return (inputs[..., None] == np.arange(n_tokens)).astype(np.float32)  # the start token is 0s
