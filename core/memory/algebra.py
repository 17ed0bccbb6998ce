"""Holographic reduced representations (Plate 1995): the algebra that the memory is made of.

A vector lies along the last axis, and any axes before it are a batch.
"""

import numpy as np
from scipy.fft import irfft, rfft

from ..arrays import Floats


def length(vectors: Floats) -> Floats:
    return np.sqrt(np.vecdot(vectors, vectors))


def normalize(vectors: Floats) -> Floats:
    """Scale to unit length. A zero vector stays zero."""
    lengths = length(vectors)[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def random_vectors(count: int, dim: int, rng: np.random.Generator) -> Floats:
    """(count, D) Gaussian unit vectors. Any two have a cosine of about ±1/√D."""
    return normalize(rng.standard_normal((count, dim), dtype=np.float32))


def bind(a: Floats, b: Floats) -> Floats:
    """Circular convolution, c[k] = Σⱼ a[j]·b[k − j]: a vector unlike both a and b."""
    return irfft(rfft(a) * rfft(b), n=a.shape[-1])  # without n, an odd D comes back one short


def unbind(bound: Floats, key: Floats) -> Floats:
    """Circular correlation, which roughly undoes a binding: unbind(bind(key, b), key) ≈ b.

    The cosine to b is about 0.71 for a Gaussian key, and 1 for a unitary one.
    """
    return irfft(rfft(bound) * np.conj(rfft(key)), n=bound.shape[-1])


def unitary(vectors: Floats) -> Floats:
    """Keep each frequency's phase and set its size to 1, which makes unbinding exact."""
    return irfft(np.exp(1j * np.angle(rfft(vectors))), n=vectors.shape[-1])
