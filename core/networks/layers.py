"""The parts of a transformer. Each returns its output and its own backward pass.

A backward pass takes the gradient of the loss with respect to the output, which it may overwrite,
and gives the gradients with respect to the inputs, in their order. Rows are tokens: N = B·T.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints

Backward = Callable[[Floats], Floats]
Backward2 = Callable[[Floats], tuple[Floats, Floats]]
Backward3 = Callable[[Floats], tuple[Floats, Floats, Floats]]


def linear(x: Floats, matrix: Floats) -> tuple[Floats, Backward2]:
    def backward(d_y: Floats) -> tuple[Floats, Floats]:
        return d_y @ matrix.T, x.T @ d_y

    return x @ matrix, backward


def normalize(x: Floats) -> tuple[Floats, Backward]:
    """Scale each row to a root mean square of 1 (RMSNorm; Zhang and Sennrich 2019)."""
    width = x.shape[-1]
    scale = 1 / np.sqrt(np.vecdot(x, x) / width + 1e-6)[:, None]
    y = x * scale

    def backward(d_y: Floats) -> Floats:
        d_y -= y * (np.vecdot(d_y, y) / width)[:, None]  # a change along y is scaled away
        d_y *= scale
        return d_y

    return y, backward


def squared_relu(x: Floats) -> tuple[Floats, Backward]:
    """max(x, 0)² / 2, whose slope is max(x, 0)."""
    slope = np.maximum(x, np.zeros(x.shape[-1], x.dtype))  # a row of zeros is faster than a 0
    y = np.square(slope)
    y *= 0.5

    def backward(d_y: Floats) -> Floats:
        d_y *= slope
        return d_y

    return y, backward


def attend(queries: Floats, keys: Floats, values: Floats) -> tuple[Floats, Backward3]:
    """Each position averages the values up to its own, weighted by softmax(query · key / √C).

    Queries are (B, Q, heads, C), keys and values (B, K, heads, C), with C numbers to a head. The
    queries belong to the last Q of the K positions.
    """
    q, k, v = (array.swapaxes(1, 2) for array in (queries, keys, values))  # (B, heads, ·, C)
    n_queries, n_keys, scale = q.shape[2], k.shape[2], q.shape[3] ** -0.5
    future = np.arange(n_keys)[:, None] > np.arange(n_keys - n_queries, n_keys)  # (K, Q)

    shares = k @ _transposed(q)  # (B, heads, K, Q)
    shares *= scale
    shares += np.where(future, -np.inf, 0).astype(q.dtype)
    shares -= _largest(shares)
    np.exp(shares, out=shares)
    ones = np.ones((1, n_keys), q.dtype)  # a product with ones is the fastest sum over keys
    shares /= ones @ shares
    mixed = _join_heads(shares.swapaxes(2, 3), v)

    def backward(d_mixed: Floats) -> tuple[Floats, Floats, Floats]:
        d_heads = d_mixed.swapaxes(1, 2)  # (B, heads, Q, C)
        d_scores = v @ _transposed(d_heads)  # so far, the gradient of the shares
        d_scores -= ones @ (d_scores * shares)  # shares sum to 1: one's gain is the others' loss
        d_scores *= shares
        d_scores *= scale
        d_queries = _join_heads(d_scores.swapaxes(2, 3), k)
        return d_queries, _join_heads(d_scores, q), _join_heads(shares, d_heads)

    return mixed, backward


def _transposed(stack: Floats) -> Floats:
    return np.ascontiguousarray(stack.swapaxes(2, 3))  # BLAS is quicker on the copy


def _largest(scores: Floats) -> Floats:
    """The maximum over keys. numpy finds it far sooner along the first axis."""
    return np.ascontiguousarray(np.moveaxis(scores, 2, 0)).max(axis=0)[:, :, None]


def _join_heads(left: Floats, right: Floats) -> Floats:
    """left @ right, which is (B, heads, T, C), written straight into the order (B, T, heads, C)."""
    n_sequences, heads, length, _ = left.shape
    joined = np.empty((n_sequences, length, heads, right.shape[3]), left.dtype)
    np.matmul(left, right, out=joined.swapaxes(1, 2))
    return joined


def cross_entropy(logits: Floats, targets: Ints) -> tuple[float, Floats]:
    """The summed loss of `logits` (N, V) where the target is not -1, and its gradient."""
    rows, counted = np.arange(len(logits)), targets >= 0
    shifted = logits - logits.max(axis=1, keepdims=True)
    odds = np.exp(shifted)
    total = odds.sum(axis=1)
    loss = (np.log(total) - shifted[rows, targets])[counted].sum()
    d_logits = odds / total[:, None]
    d_logits[rows, targets] -= 1
    d_logits[~counted] = 0
    return float(loss), d_logits
