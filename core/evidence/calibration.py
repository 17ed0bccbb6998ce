"""A model's habits, taken out before its predictions are set against the truth.

    logits′ = scale · logits + bias

A model may know just what is legal, and yet favor some tokens or hedge its bets. It is then far
from the truth with or without an edit, which hides what the edit does. The scale and the bias are
the same in every state, so they add no knowledge of it.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from ..arrays import Floats, Ints, softmax
from ..networks.loss import total_variation
from ..networks.network import Edit, Model, Output, Past, run
from .observed import Observed

NEGLIGIBLE = 0.05  # of distance from the truth
ROWS = 2000


@dataclass(frozen=True, eq=False)
class Calibrated:
    model: Model
    scale: float
    bias: Floats  # (V,)
    at_once: int
    resumes = True

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        output = run(self.model, inputs, edit, past)
        return replace(output, logits=self._corrected(softmax(output.logits)))

    def on(self, seen: Observed) -> Observed:
        return replace(seen, answers=softmax(self._corrected(seen.answers)))

    def _corrected(self, chances: Floats) -> Floats:
        return self.scale * _logarithm(chances) + self.bias


def calibrated(model: Model, seen: Observed) -> Calibrated | None:
    """Fitted for a low cross-entropy. None unless habits are most of the model's error."""
    error = total_variation(seen.answers, seen.truth).mean()
    if error < NEGLIGIBLE:
        return None
    from scipy.optimize import minimize  # 13 MB, which most processes can do without

    rows = np.random.default_rng(0).permutation(len(seen.truth))[:ROWS]
    logits, truth = _logarithm(seen.answers[rows]), seen.truth[rows]

    def loss_and_gradient(numbers: Floats) -> tuple[float, Floats]:
        logs = log_softmax(numbers[0] * logits + numbers[1:], axis=1)
        d_logits = np.exp(logs) - truth
        return -np.vdot(truth, logs), np.append(np.vdot(d_logits, logits), d_logits.sum(axis=0))

    unchanged = np.append(1.0, np.zeros(truth.shape[1]))
    best = minimize(loss_and_gradient, unchanged, jac=True, method="L-BFGS-B").x
    found = Calibrated(model, best[0], best[1:], getattr(model, "at_once", 50))
    halves = total_variation(found.on(seen).answers, seen.truth).mean() < error / 2
    return found if halves and found.scale > 0 else None


def _logarithm(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, 1e-20), dtype=float)
