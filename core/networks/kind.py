"""One description of a kind of model: how to build, size, train and save it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..tasks.task import Task
from .network import Network
from .optimizer import Recipe


@dataclass(frozen=True)
class ModelKind:
    label: str  # its name, as it is written inside a sentence
    # A weights file holds this class's fields, which besides the weights must be whole numbers.
    network: type[Network]
    random: Callable[[Task, int, np.random.Generator], Network]  # given the hidden units
    size: Callable[[Task], tuple[int, int]]  # the hidden units and steps that suit a task
    recipe: Callable[[int, int], Recipe]  # given those two
    equations: str  # how it computes its state h from the token x, in Markdown
    batch: int = 64  # walks to a step
    layers: int = 1
    recurrent: bool = True  # its past is one vector, so it reads walks of any length

    def untrained(self, task: Task, hidden: int, rng: np.random.Generator) -> Network:
        """The weights of `random`, in the class `network`, which may be a faster twin."""
        return self.network(**vars(self.random(task, hidden, rng)))


def by_world_size(task: Task, *sizes: tuple[int, int]) -> tuple[int, int]:
    """The first of three `sizes` for up to 30 states, the second for up to 60, or the third."""
    return sizes[int(np.searchsorted([30, 60], task.n_states))]
