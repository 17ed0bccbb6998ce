"""What training, probes, edits and coherence tests need from a next-token network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self

from ..arrays import Floats, Ints

Weights = dict[str, Floats]

# edit(layer, position, activations (B, H)) gives the activations to go on with. It is called
# once for each layer and position, so it returns its input wherever it changes nothing.
Edit = Callable[[int, int, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Output:
    logits: Floats  # (B, T, V) scores for the token after each input
    activations: Floats  # (L, B, T, H) each layer's output; an RNN has one layer
    # What the network remembers of its inputs: a tuple of arrays with the batch axis first,
    # so that `tuple(part[rows] for part in past)` picks or repeats sequences.
    past: tuple[Any, ...]


class Network(Protocol):
    """Inputs are token numbers below V, or V itself, the start token."""

    @property
    def weights(self) -> Weights: ...

    @property
    def orthogonalized(self) -> tuple[str, ...]:
        """The matrices that the optimizer updates by Muon. The rest get Adam."""

    def with_weights(self, weights: Weights) -> Self: ...

    def forward(
        self, inputs: Ints, edit: Edit | None = None, past: tuple[Any, ...] | None = None
    ) -> Output:
        """Read `inputs` (B, T), going on from `past` if given. Edit positions index `inputs`."""

    def loss_and_gradients(self, inputs: Ints, targets: Ints) -> tuple[float, Weights]:
        """Mean cross-entropy over the `targets` (B, T) that are not -1, and its gradients."""
