"""What the lab asks of a model: a forward pass to test it, and gradients to train it.

A layer's *activations* are the H numbers that it gives at one position. An *edit* changes them
during a forward pass. A *black box* is a model that shows only its logits.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from ..arrays import Bools, Floats, Ints
from .checks import checked

Weights = dict[str, Floats]
Past = tuple[Any, ...]  # what a model remembers of its inputs; each part has the batch axis first
# edit(layer, position, activations (B, H)) gives the activations to go on with. It is called
# once for each layer and position, so it returns its input wherever it changes nothing.
Edit = Callable[[int, int, Floats], Floats]


class Model(Protocol):
    """All that the tests in `evidence/` need."""

    def forward(self, inputs: Ints, edit: Edit | None = None) -> Any:
        """Logits (B, T, V) and activations (L, B, T, H), or None for those of a black box.

        `inputs` (B, T) are token numbers below V, or V itself, the start token.
        """


@dataclass(frozen=True, eq=False)
class Output:
    logits: Floats  # (B, T, V) scores for the token after each input
    activations: Floats  # (L, B, T, H) each layer's output. An RNN has L = 1, a black box L = 0
    past: Past

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.logits, self.activations))


@dataclass(frozen=True, eq=False)
class Network:
    """One of the lab's own models, which can also be trained and go on from a saved past."""

    weights: Weights
    resumes: ClassVar[bool] = True  # `forward` takes a past
    orthogonalized: ClassVar[tuple[str, ...]]  # the matrices that optimizer.py gives to Muon

    def with_weights(self, weights: Weights) -> Self:
        return replace(self, weights=weights)

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        """Read `inputs` (B, T), going on from `past` if given. Edit positions index `inputs`."""
        raise NotImplementedError

    def loss_and_gradients(self, inputs: Ints, targets: Ints) -> tuple[float, Weights]:
        """Mean cross-entropy over the `targets` (B, T) that are not -1, and its gradients."""
        raise NotImplementedError


def pick(past: Past, rows: Ints | Bools | slice) -> Past:
    """What a model remembers of some of its sequences, which may be repeated."""
    return tuple(part[rows] for part in past)


def run(model: Any, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
    """`Network.forward` for any `Model`. One that cannot resume reads its earlier inputs again."""
    if getattr(model, "resumes", False):
        return model.forward(inputs, edit, past)
    whole = inputs if past is None else np.hstack([past[0], inputs])
    old = whole.shape[1] - inputs.shape[1]  # positions that are only being read again
    if edit is None:
        returned = model.forward(whole)
    else:
        returned = model.forward(whole, lambda n, t, h: edit(n, t - old, h) if t >= old else h)
    logits, activations = checked(returned, *whole.shape)  # as arrays of the right shapes
    return Output(logits[:, old:], activations[:, :, old:], (whole,))
