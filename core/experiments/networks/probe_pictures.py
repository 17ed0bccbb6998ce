"""Ways to look at what a probe finds: along one walk, and as a cloud of beliefs."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, stream
from ...evidence.readable import examples, r_squared, read_beliefs
from ...networks.loss import total_variation
from ...networks.readout import activations
from ...runtime.progress import ProgressCallback, silent
from .probing import ProbeResult
from .training import TrainingRun, observed, scoring_walks

N_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Playback:
    tokens: tuple[str, ...]
    states: Ints  # (R,)
    beliefs: Floats  # (R, S) the probe's
    posterior: Floats  # (R, S)
    distance: Floats  # (R,) between the two


def play_walk(result: ProbeResult, layer: int | None, number: int) -> Playback:
    """One of the scoring walks, counted from 1."""
    trained, task, probe = result.trained, result.trained.task, result.readings["trained"].probe
    assert probe is not None
    walk = scoring_walks(task, trained.settings.seed)[number - 1 : number]
    held = activations(trained.network, task, walk.tokens)[trained.layer(layer), 0]
    beliefs = probe.probabilities(held)
    posterior = task.follow(walk.tokens).beliefs[0]
    tokens = tuple(task.tokens[token] for token in walk.tokens[0])
    return Playback(tokens, walk.states[0], beliefs, posterior, total_variation(beliefs, posterior))


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The Bayes filter's beliefs at some reads, and those read from each of C checkpoints."""

    steps: list[int]
    true: Floats  # (N, S)
    read: Floats  # (C, N, S)
    r_squared: list[float]


def beliefs_in_training(trained: TrainingRun, report: ProgressCallback = silent) -> Beliefs:
    """By the probe of `examine`, on its walks."""
    read: list[Floats] = []
    scores = []
    for network in trained.checkpoints.values():
        report(len(read) / len(trained.checkpoints))
        fitting, scoring = (examples(trained.task, seen) for seen in observed(trained, network))
        found = read_beliefs("model", fitting, scoring, fitting.labels)
        distinct = np.unique(scoring.beliefs.round(3), axis=0, return_index=True)[1]
        rows = stream(0, "beliefs shown").permutation(len(found))
        shown = rows[np.argsort(~np.isin(rows, distinct), kind="stable")[:N_POINTS]]  # rare first
        read.append(found[shown])
        scores.append(r_squared(found, scoring).value)
    return Beliefs(list(trained.checkpoints), scoring.beliefs[shown], np.array(read), scores)
