"""The training loop, for any network on any task."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from ..errors import InputError
from ..tasks.task import Batches
from .network import Network
from .optimizer import OptimizerState, Recipe, gradient_norm, initial_state, update

N = TypeVar("N", bound=Network)
MAX_LOSS = 30  # nats. Guessing blindly among a million tokens costs 14


class DivergedError(InputError):
    """The loss ran away, or its gradient stopped being a number."""


@dataclass(frozen=True, eq=False)
class TrainingStep(Generic[N]):
    network: N
    optimizer: OptimizerState
    loss: float  # on the batch just used, before the update

    @property
    def step(self) -> int:
        return self.optimizer.step


def train(
    network: N, batches: Batches, recipe: Recipe, optimizer: OptimizerState | None = None
) -> Iterator[TrainingStep[N]]:
    """Yield after every update. To resume, pass an earlier yield's network and optimizer.

    Nothing is changed in place, so any yield can be kept as a checkpoint.
    """
    optimizer = optimizer or initial_state(network.weights, network.orthogonalized)
    while optimizer.step < recipe.steps:
        with np.errstate(over="ignore", invalid="ignore"):  # reported below, in plain words
            loss, gradients = network.loss_and_gradients(*batches(optimizer.step))
            sane = loss < MAX_LOSS and math.isfinite(gradient_norm(gradients))
        if not sane:
            raise DivergedError(
                f"Training diverged at step {optimizer.step + 1:,}: its numbers grew without "
                "bound. Try another seed, or a smaller network."
            )
        weights, optimizer = update(network.weights, gradients, optimizer, recipe)
        network = network.with_weights(weights)
        yield TrainingStep(network, optimizer, loss)
