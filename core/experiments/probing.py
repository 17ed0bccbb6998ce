"""Is the cell readable? A probe on the network, beside the same probe on things that are not it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, stream
from ..evidence.features import recent_tokens, token_counts
from ..evidence.probes import Probe, constant_probe, fit_linear_probe, fit_mlp_probe
from ..networks.bayes import bayes_filter, total_variation
from ..networks.models import LAYERS, activations, chunks
from ..worlds.world import World
from .experiment import Experiment, Report, Table, silent
from .settings import choice, number
from .training import (
    N_WALKS,
    Trained,
    TrainSettings,
    fitting_walks,
    forward_seconds,
    run_training,
    scoring_walks,
)

FEATURES = {
    "trained": "Trained network",
    "counts": "Token counts",
    "untrained": "Untrained network",
    "last3": "Last three tokens",
    "shuffled": "Shuffled labels",
    "majority": "Commonest cell",
}


@dataclass(frozen=True, kw_only=True)
class ProbeSettings(TrainSettings):
    probe: str = choice(
        "linear", {"linear": "Linear", "mlp": "MLP"}, "Probe",
        "A linear probe only weighs and adds what it is given. An MLP can compute for itself.",
    )  # fmt: skip
    layer: int | None = number(
        None, 1, max(LAYERS.values()), "Layer", "Which layer is read. An RNN has only one.",
        range(1, max(LAYERS.values()) + 1), word="last",
    )  # fmt: skip
    walk: int = number(1, 1, N_WALKS, "Walk", "Which of the unseen walks the page plays back.")
    baselines: str = choice(
        "main", {"main": "Main two", "all": "All five"}, "Baselines",
        "What else the same probe is tried on. Tables always hold all five.",
    )  # fmt: skip


@dataclass(frozen=True)
class Question:
    """What one probe is given to read. Build one with `question`."""

    features: str  # a key of FEATURES
    probe: str
    layer: int  # from 0
    step: int  # the checkpoint


def question(
    trained: Trained,
    features: str,
    probe: str = "linear",
    layer: int | None = None,
    step: int | None = None,
) -> Question:
    """`layer` counts from 1. What makes no difference is dropped, so equal probes share a job."""
    depth = LAYERS[trained.settings.model]
    if features == "untrained":
        features, step = "trained", 0
    if features not in ("trained", "shuffled"):
        return Question(features, probe, 0, 0)
    last = trained.curve.steps[-1]
    return Question(features, probe, min(layer or depth, depth) - 1, last if step is None else step)


@dataclass(frozen=True, eq=False)
class Reading:
    """How well the cell was read on the scoring walks."""

    accuracy: float
    interval: tuple[float, float]  # 95%, over walks: the reads of one walk are not independent
    by_move: Floats  # (R,) accuracy
    distance: Floats  # (R,) mean total variation from the Bayes posterior
    probe: Probe | None  # None for the filter


def features_of(trained: Trained, asked: Question, tokens: Ints) -> Floats:
    """(N, R, F)."""
    task = trained.task
    if asked.features in ("trained", "shuffled"):
        layers = slice(asked.layer, asked.layer + 1)
        return activations(trained.checkpoints[asked.step], task, tokens, layers)[0]
    summarize = recent_tokens if asked.features == "last3" else token_counts
    return summarize(task.inputs(tokens), len(task.tokens))[:, task.reads]


def run_probe(trained: Trained, asked: Question, report: Report = silent) -> Reading:
    """Fit a probe on some walks, and score it on others."""
    task, seed = trained.task, trained.settings.seed
    probe = _fit(trained, asked, report)
    walks = scoring_walks(task, seed)
    hits, distances = [], []
    for rows in chunks(len(walks), 250):
        report(0.8 + 0.2 * rows.start / len(walks))
        beliefs = probe.probabilities(features_of(trained, asked, walks.tokens[rows]))
        hits.append(beliefs.argmax(axis=-1) == walks.states[rows])
        distances.append(total_variation(beliefs, bayes_filter(task, walks.tokens[rows]).beliefs))
    return _reading(np.concatenate(hits), np.concatenate(distances), probe)


def _fit(trained: Trained, asked: Question, report: Report) -> Probe:
    walks, n_cells = fitting_walks(trained.task, trained.settings.seed), trained.task.world.n_states
    labels, rng = walks.states.ravel(), stream(trained.settings.seed, "probe")
    features = features_of(trained, asked, walks.tokens).reshape(len(labels), -1)
    report(0.1)
    if asked.features == "majority":
        return constant_probe(features.shape[1], labels, n_cells)
    if asked.features == "shuffled":
        labels = rng.permutation(labels)
    if asked.probe == "mlp":
        return fit_mlp_probe(features, labels, n_cells, rng)
    return fit_linear_probe(features, labels, n_cells, iterations=12 + n_cells // 10)


def run_ceiling(trained: Trained, report: Report = silent) -> Reading:
    """The filter's own best guess. Its `distance` is that of betting everything on that guess."""
    walks = scoring_walks(trained.task, trained.settings.seed)
    beliefs = bayes_filter(trained.task, walks.tokens).beliefs
    return _reading(beliefs.argmax(axis=-1) == walks.states, 1 - beliefs.max(axis=-1), None)


def _reading(hits: Floats, distances: Floats, probe: Probe | None) -> Reading:
    by_walk = hits.mean(axis=1)
    mean, error = float(by_walk.mean()), float(by_walk.std(ddof=1) / np.sqrt(len(by_walk)))
    interval = max(mean - 1.96 * error, 0), min(mean + 1.96 * error, 1)
    return Reading(mean, interval, hits.mean(axis=0), distances.mean(axis=0, dtype=float), probe)


def probe_seconds(trained: Trained, asked: Question) -> float:
    """A rough one-core time for one probe."""
    task = trained.task
    per_row = (3e-5 if asked.probe == "mlp" else 4e-6) + 6e-7 * task.world.n_states
    return (
        0.2
        + N_WALKS * task.n_reads * per_row
        + forward_seconds(task, trained.settings, 2 * N_WALKS)
    )


@dataclass(frozen=True, eq=False)
class ProbeResult:
    trained: Trained
    readings: dict[str, Reading]  # by the keys of FEATURES, and "ceiling"
    layers: tuple[Reading, ...]  # the trained network's, from the first layer up

    def summary(self) -> dict[str, Any]:
        readings = self.readings
        return {
            **self.trained.summary(),
            "accuracy": {name: reading.accuracy for name, reading in readings.items()},
            "interval": {name: list(reading.interval) for name, reading in readings.items()},
            "by_move": {name: reading.by_move.tolist() for name, reading in readings.items()},
            "by_layer": [reading.accuracy for reading in self.layers],
            "distance_to_posterior": float(readings["trained"].distance.mean()),
        }

    def table(self) -> Table:
        rows = dict(self.readings)
        if len(self.layers) > 1:
            rows |= {f"trained, layer {n}": reading for n, reading in enumerate(self.layers, 1)}
        return {
            "features": list(rows),
            "accuracy": [reading.accuracy for reading in rows.values()],
            "low": [reading.interval[0] for reading in rows.values()],
            "high": [reading.interval[1] for reading in rows.values()],
        }


def table_questions(trained: Trained, settings: ProbeSettings) -> list[Question]:
    """One for each of FEATURES, and then one for each layer."""
    layers = range(1, LAYERS[trained.settings.model] + 1)
    return [question(trained, name, settings.probe, settings.layer) for name in FEATURES] + [
        question(trained, "trained", settings.probe, layer) for layer in layers
    ]


def probe_result(trained: Trained, readings: list[Reading], ceiling: Reading) -> ProbeResult:
    """Gather the answers to `table_questions`."""
    named = dict(zip(FEATURES, readings, strict=False)) | {"ceiling": ceiling}
    return ProbeResult(trained, named, tuple(readings[len(FEATURES) :]))


def probe_table(trained: Trained, settings: ProbeSettings) -> ProbeResult:
    questions = table_questions(trained, settings)
    answers = {asked: run_probe(trained, asked) for asked in dict.fromkeys(questions)}
    return probe_result(trained, [answers[asked] for asked in questions], run_ceiling(trained))


def run_probes(world: World, settings: ProbeSettings, report: Report = silent) -> ProbeResult:
    """Train a network, then probe it and every baseline."""
    return probe_table(run_training(world, settings, report), settings)


def is_readable(trained: Reading, untrained: Reading, ceiling: Reading) -> bool:
    """Near the ceiling, and clearly better than before training."""
    return (
        trained.accuracy >= 0.8 * ceiling.accuracy and trained.interval[0] > untrained.interval[1]
    )


PROBE = Experiment(
    "probe", "Train a network, and read the agent's cell from it and from baselines.",
    run_probes, ProbeSettings, "world-a",
)  # fmt: skip
