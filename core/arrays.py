"""Array aliases, seeded random streams, and two ways to choose: softmax and a weighted draw."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def stream(seed: int, purpose: str, repeat: int = 0) -> np.random.Generator:
    """An independent generator for each purpose, so that more draws for one change no other."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), repeat])


def chunks(count: int, size: int = 50) -> Iterator[slice]:
    """Rows to work on at a time."""
    return (slice(first, first + size) for first in range(0, count, size))


def softmax(scores: Floats, axis: int = -1) -> Floats:
    """Positive weights that sum to 1 along an axis."""
    weights = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return weights / weights.sum(axis=axis, keepdims=True)


def draw(weights: Floats | Bools, uniform: Floats) -> Ints:
    """One index per row of `weights` (N, K), in proportion, by `uniform` (N,) in [0, 1)."""
    cumulative = np.cumsum(weights, axis=-1, dtype=np.float64)
    return (cumulative > uniform[:, None] * cumulative[:, -1:]).argmax(axis=-1)
