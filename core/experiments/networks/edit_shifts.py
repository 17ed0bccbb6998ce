"""What each kind of edit adds to the activations. All that it knows is from other walks."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, stream
from ...evidence.edits import probe_shift, random_shift
from ...evidence.probes import fit_ridge
from ...networks.network import Network
from ...networks.readout import activations
from ...tasks.task import Sequences
from ...tasks.walks import WalkTask
from ...worlds.world import World
from .edit_cases import certainties, nearest_in_time, visits_to
from .edit_result import ARMS
from .training import fitting_walks


@dataclass(frozen=True, eq=False)
class Usual:
    """A network on the fitting walks."""

    task: WalkTask
    seed: int
    walks: Sequences
    certainty: Floats  # (N, R)
    layers: Floats  # (L, N, R, H)

    def shifts(
        self, pairs: list[tuple[int, int]], pair: Ints, reads: Ints, held: Floats, ridge: float
    ) -> dict[str, Floats]:
        """By arm, for activations `held` (L, n, H) at `reads` (n,), each of one `pair` (n,)."""
        task, usual, rng = self.task, self.layers, stream(self.seed, "edit directions")
        shifts = {name: np.zeros_like(held) for name in ARMS}

        code, targets = _code(task.world, pairs), np.array(pairs)[:, 1]
        for layer, features in enumerate(usual.reshape(len(usual), self.certainty.size, -1)):
            probe = fit_ridge(features, code[self.walks.states.ravel()], ridge)
            shifts["probe"][layer] = probe_shift(held[layer], *probe, code[targets[pair]])
        shifts["random"][:] = random_shift(shifts["probe"], rng)

        for index, ends in enumerate(pairs):
            here, there = (
                visits_to(task, s, self.walks, self.certainty, task.n_reads) for s in ends
            )
            own, real = pair == index, usual[:, there.walk, there.read]  # (L, visits, H)
            difference = real.mean(axis=1) - usual[:, here.walk, here.read].mean(axis=1)
            shifts["mean_difference"][:, own] = difference[:, None]
            shifts["patch"][:, own] = (
                real[:, nearest_in_time(reads[own], there, rng)] - held[:, own]
            )
        return shifts


def usual_activations(network: Network, task: WalkTask, seed: int) -> Usual:
    walks = fitting_walks(task, seed)
    layers = activations(network, task, walks.tokens)
    return Usual(task, seed, walks, certainties(task, walks), layers)


def _code(world: World, pairs: list[tuple[int, int]]) -> Floats:
    """(S, K): the numbers that the edit's probe reads in each state.

    On a grid they are the row and the column, less one that the edit leaves alone, as in the
    article. Other worlds have no coordinates, so they say "in the true state" and "in the other".
    """
    if world.grid is None:
        return np.eye(world.n_states)[:, np.unique(pairs)]
    before, after = world.cells[np.array(pairs).T]
    return world.cells[:, (before != after).any(axis=0)].astype(float)
