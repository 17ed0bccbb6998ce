"""Carry or rebuild: does a network keep track of the ball in the shell game?

Its belief needs no probe. It is the chances that the network gives to the three looks.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, softmax, stream
from ...networks.network import Model
from ...networks.readout import outputs
from ...runtime.progress import ProgressCallback, silent
from ...tasks.make_task import make_task
from ...worlds.presets import preset
from .settings import MOST_SWAPS

SHELL_GAME = preset("shell-game")
N_SWAPS, N_CUPS, SHUFFLES = 3, 3, 300  # its first tokens are the swaps, and the rest the looks


@dataclass(frozen=True, eq=False)
class Tracking:
    """Each array is by the number of swaps, from 0."""

    right: Floats  # the share of shuffles in which the likeliest cup holds the ball
    error: Floats  # its standard error

    @classmethod
    def of(cls, beliefs: Floats, swaps: Ints) -> "Tracking":
        right = (beliefs.argmax(axis=-1) == ball_places(swaps)).mean(axis=0)
        return cls(right, np.sqrt(right * (1 - right) / len(swaps)))

    @property
    def reach(self) -> int:
        """For how many swaps it is right nine times in ten; -1 if not even with none."""
        return int(np.cumprod(self.right >= 0.9).sum()) - 1


def shuffles(count: int, length: int, seed: int) -> Ints:
    """(count, length) swaps. None undoes the one before it, which would make a shuffle shorter."""
    steps = stream(seed, "shuffles").integers(1, N_SWAPS, size=(count, length + 1))
    steps[:, 0] = stream(seed, "first swaps").integers(N_SWAPS, size=count)
    return steps.cumsum(axis=1)[:, :length] % N_SWAPS


def ball_places(swaps: Ints) -> Ints:
    """(N, T + 1): the ball's cup before the `swaps` (N, T), and after each."""
    places = [np.zeros(len(swaps), int)]
    for swap in swaps.T:
        places.append(SHELL_GAME.successor[places[-1], swap])
    return np.array(places).T


def ball_beliefs(model: Model, swaps: Ints) -> Floats:
    """(N, T + 1, cups)."""
    inputs = make_task(SHELL_GAME).inputs(np.pad(swaps, ((0, 0), (0, 1))))
    looks = [out.logits[..., N_SWAPS : N_SWAPS + N_CUPS] for _, out in outputs(model, inputs)]
    return softmax(np.concatenate(looks))


def track_ball(model: Model, seed: int, report: ProgressCallback = silent) -> Tracking:
    swaps = shuffles(SHUFFLES, MOST_SWAPS, seed)
    return Tracking.of(ball_beliefs(model, swaps), swaps)
