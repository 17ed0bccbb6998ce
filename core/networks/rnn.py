"""An Elman network (Elman 1990), with backpropagation through time written out by hand.

    state[t]  = tanh(embedding[input[t]] + state[t − 1] @ recurrent)
    logits[t] = state[t] @ readout + bias

Inside, arrays are time-major, (T, B, H), so that each step works on one contiguous block.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from .network import Edit, Output, Weights


@dataclass(frozen=True, eq=False)
class RNN:
    weights: Weights  # embedding (V + 1, H), recurrent (H, H), readout (H, V), bias (V,)

    @property
    def orthogonalized(self) -> tuple[str, ...]:
        return ("recurrent",)

    def with_weights(self, weights: Weights) -> "RNN":
        return RNN(weights)

    def forward(
        self, inputs: Ints, edit: Edit | None = None, past: tuple[Any, ...] | None = None
    ) -> Output:
        states = self._states(inputs, edit, None if past is None else past[0])
        logits = states @ self.weights["readout"] + self.weights["bias"]  # (T, B, V)
        return Output(logits.swapaxes(0, 1), states.swapaxes(0, 1)[None], (states[-1].copy(),))

    def _states(self, inputs: Ints, edit: Edit | None = None, last: Floats | None = None) -> Floats:
        states = self.weights["embedding"].take(inputs.T, axis=0)  # (T, B, H), updated in place
        recurrent = self.weights["recurrent"]
        for position, state in enumerate(states):
            if last is not None:
                state += np.dot(last, recurrent)
            np.tanh(state, out=state)
            if edit is not None:
                state[:] = edit(0, position, state)
            last = state
        return states

    def loss_and_gradients(self, inputs: Ints, targets: Ints) -> tuple[float, Weights]:
        embedding, readout = self.weights["embedding"], self.weights["readout"]
        n_sequences, hidden = len(inputs), len(readout)

        # Forward. N = T·B. The V logits go on the first axis, where numpy sums so few fastest.
        states = self._states(inputs)
        flat = states.reshape(-1, hidden)  # (N, H)
        logits = readout.T @ flat.T + self.weights["bias"][:, None]  # (V, N)
        loss, d_logits = _cross_entropy(logits, targets.T.ravel())

        # Backward. A state matters twice: to its own logits, and to the next state.
        d_sums = d_logits.T @ readout.T  # (N, H); becomes the gradient of what tanh is given
        slopes = np.square(states)
        np.subtract(1, slopes, out=slopes)  # tanh′ = 1 − tanh²
        backward = np.ascontiguousarray(self.weights["recurrent"].T)
        later = None
        for d_sum, slope in zip(d_sums.reshape(states.shape)[::-1], slopes[::-1], strict=True):
            if later is not None:
                d_sum += np.dot(later, backward)
            d_sum *= slope
            later = d_sum

        # Each weight's gradient is its input times its output's gradient, summed over the rows.
        # Rows B apart are one position apart, which pairs state[t − 1] with d_sum[t].
        was_input = np.arange(len(embedding))[:, None] == inputs.T.ravel()  # (V + 1, N)
        return loss, {
            "embedding": was_input.astype(flat.dtype) @ d_sums,
            "recurrent": flat[:-n_sequences].T @ d_sums[n_sequences:],
            "readout": (d_logits @ flat).T,
            "bias": d_logits.sum(axis=1),
        }


def _cross_entropy(logits: Floats, targets: Ints) -> tuple[float, Floats]:
    """The mean loss of `logits` (V, N) where the target is not -1, and its gradient.

    One-hot products suit a handful of tokens. `layers.cross_entropy` indexes, which suits many.
    """
    wanted = (np.arange(len(logits))[:, None] == targets).astype(logits.dtype)  # one-hot
    share = (targets >= 0).astype(logits.dtype)
    share /= max(share.sum(), 1)
    shifted = logits - logits.max(axis=0)
    odds = np.exp(shifted)
    total = odds.sum(axis=0)
    loss = (np.log(total) - (shifted * wanted).sum(axis=0)) @ share
    return float(loss), (odds / total - wanted) * share


def random_rnn(n_tokens: int, hidden: int, rng: np.random.Generator) -> RNN:
    """An untrained network. Its recurrence rotates and shrinks by 0.9, so inputs fade slowly."""
    rotation = np.linalg.qr(rng.standard_normal((hidden, hidden)))[0]
    weights = {
        "embedding": 0.5 * rng.standard_normal((n_tokens + 1, hidden)),
        "recurrent": 0.9 * rotation,
        "readout": 0.1 * rng.standard_normal((hidden, n_tokens)),
        "bias": np.zeros(n_tokens),
    }
    return RNN({name: array.astype(np.float32) for name, array in weights.items()})
