"""The map in a network's head: the moves that it allows in each state, and where they lead.

Both are read along real walks, since a transformer has no state that it could be put in. A move is
allowed if the network gives it at least half the chance of the world's rarest legal move. It leads
to the state that a probe most often reads after it.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints, stream
from ...evidence.observed import SURE
from ...evidence.probes import fit_probe
from ...networks.network import Network
from ...networks.readout import activations, predictions
from ...runtime.progress import ProgressCallback, silent
from ...tasks.task import Sequences
from ...tasks.walks import WalkTask
from .training import TrainingRun, fitting_walks, scoring_walks

UNKNOWN = -1
PROBE_WALKS, PROBE_STEPS = 400, 100
FEWEST_VISITS = 3


@dataclass(frozen=True, eq=False)
class InnerMap:
    """Each array is (S, A). A state or a move that walks hardly ever reach is not judged."""

    judged: Bools
    allowed: Bools
    possible: Bools  # in the world: the move is legal, and is no bump
    leads_to: Ints  # or UNKNOWN
    wrong_turns: Bools

    @property
    def false_walls(self) -> Bools:
        return self.judged & self.possible & ~self.allowed

    @property
    def missed_walls(self) -> Bools:
        return self.judged & self.allowed & ~self.possible

    @property
    def mistakes(self) -> int:
        return int((self.false_walls | self.missed_walls | self.wrong_turns).sum())


def inner_map(
    network: Network, task: WalkTask, seed: int, report: ProgressCallback = silent
) -> InnerMap:
    walks, world = scoring_walks(task, seed), task.world
    shape = world.n_states, world.n_actions
    beliefs = task.follow(walks.tokens).beliefs  # the network can know no more than these
    states, read = beliefs.argmax(axis=-1), _probed_states(network, task, walks, seed)
    sure = beliefs.max(axis=-1) >= SURE
    sure |= np.bincount(states[sure], minlength=shape[0])[states] < FEWEST_VISITS
    visits = np.bincount(states[sure], minlength=shape[0])

    # In the colors task, the move after a read comes after that read's color.
    moves, on = walks.tokens[:, 2 * (task.stride - 1) :: task.stride], sure[:, :-1]
    before = states[:, :-1][on], moves[:, : on.shape[1]][on]
    arrivals = np.zeros((*shape, shape[0]), int)  # (S, A, S) where the probe reads it next
    np.add.at(arrivals, (*before, read[:, 1:][on]), 1)
    tried = arrivals.sum(axis=-1) >= FEWEST_VISITS
    leads_to = np.where(tried, arrivals.argmax(axis=-1), UNKNOWN)
    right = np.take_along_axis(task.transition.swapaxes(0, 1), leads_to[..., None], -1)[..., 0] > 0

    if task.kind == "colors":  # every move is legal, so a wall is where it stays put
        stays = np.arange(shape[0])[:, None]
        possible, allowed = world.successor != stays, leads_to != stays
        return InnerMap(tried, allowed, possible, leads_to, tried & allowed & possible & ~right)
    chances = np.zeros(shape)
    np.add.at(chances, states[sure], predictions(network, task, walks.tokens)[sure])
    allowed = chances / np.maximum(visits, 1)[:, None] >= task.policy[task.policy > 0].min() / 2
    judged = np.broadcast_to(visits[:, None] >= FEWEST_VISITS, shape)
    return InnerMap(judged, allowed, task.policy > 0, leads_to, tried & ~right)


def _probed_states(network: Network, task: WalkTask, walks: Sequences, seed: int) -> Ints:
    """(N, R): what a linear probe on all the layers, fitted on other walks, reads along `walks`."""
    fitting = fitting_walks(task, seed)[:PROBE_WALKS]
    known, unseen = (
        np.concatenate(activations(network, task, each.tokens), axis=-1)
        for each in (fitting, walks)
    )
    rows, rng = np.vstack(list(known)), stream(seed, "probe")
    probe = fit_probe(rows, fitting.states.ravel(), task.n_states, rng, steps=PROBE_STEPS)
    return probe.predict(unseen)


def inner_maps(trained: TrainingRun, report: ProgressCallback = silent) -> dict[int, InnerMap]:
    """By training step."""
    maps: dict[int, InnerMap] = {}
    for step, network in trained.checkpoints.items():
        report(len(maps) / len(trained.checkpoints))
        maps[step] = inner_map(network, trained.task, trained.settings.seed)
    return maps
