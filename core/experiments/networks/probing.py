"""Is the cell readable? A probe on the network, beside the same probe on things that are not it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, chunks, stream
from ...evidence.estimates import Estimate, by_group
from ...evidence.observed import Observed
from ...evidence.probe_tuning import Reader, numbered_labels
from ...evidence.probes import NEVER, Probe, fit_probe
from ...evidence.readable import examples, fit_readers, readable
from ...evidence.verdicts import BASELINES, Finding
from ...networks.loss import total_variation
from ...runtime.progress import ProgressCallback, silent, stage
from ...worlds.world import World
from ..experiment import Drawable, Experiment, Table
from .settings import ProbeSettings
from .training import TrainingRun, observed, run_training

FEATURES = {
    "trained": "Trained network",
    "counts": "Token counts",
    "untrained": "Untrained network",
    "last3": "Last three tokens",
    "shuffled": "Shuffled labels",
    "majority": "Commonest state",
}


@dataclass(frozen=True, eq=False)
class ProbeScore:
    """How well the cell was read on the scoring walks."""

    estimate: Estimate  # of accuracy
    by_move: Floats  # (R,) accuracy
    distance: Floats  # (R,) mean total variation from the Bayes posterior
    probe: Probe | None  # None for the filter

    @property
    def accuracy(self) -> float:
        return self.estimate.mean or 0.0

    @property
    def interval(self) -> tuple[float, float]:
        return self.estimate.interval or (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class ProbeResult(Drawable):
    trained: TrainingRun
    readings: dict[str, ProbeScore]  # by the keys of FEATURES, and "ceiling"
    layers: tuple[ProbeScore, ...]  # the trained network's, from the first layer up
    untrained_layers: tuple[ProbeScore, ...]
    finding: Finding  # the one that `examine` gives

    @property
    def rival(self) -> str:
        """The baseline that scores best."""
        tried = (name for name in BASELINES if name in self.readings)
        return max(tried, key=lambda name: self.readings[name].accuracy)

    def summary(self) -> dict[str, Any]:
        readings = self.readings
        return {
            **self.trained.summary(),
            "accuracy": {name: reading.accuracy for name, reading in readings.items()},
            "interval": {name: list(reading.interval) for name, reading in readings.items()},
            "by_move": {name: reading.by_move.tolist() for name, reading in readings.items()},
            "by_layer": [reading.accuracy for reading in self.layers],
            "readable": self.finding.verdict,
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


def run_probes(
    world: World, settings: ProbeSettings, report: ProgressCallback = silent
) -> ProbeResult:
    """Make the task and train a network on it. Then probe that network, and every baseline."""
    return probe_table(run_training(world, settings, report), settings)


def probe_table(
    trained: TrainingRun, settings: ProbeSettings, report: ProgressCallback = silent
) -> ProbeResult:
    """The same probe on each of FEATURES, and on each layer."""
    task, seed = trained.task, trained.settings.seed
    seen = observed(trained, trained.network)
    fitting, scoring = (examples(task, each, trained.checkpoints[0]) for each in seen)
    readers = fit_readers(fitting, scoring, seed, stage(report, 0, 2))

    def by_layer(name: str) -> tuple[ProbeScore, ...]:
        report(0.5)
        pairs = zip(fitting.features[name], scoring.features[name], strict=True)
        return tuple(
            score_probe(*seen, *pair, settings, seed, readers[name], layer)
            for layer, pair in enumerate(pairs)
        )

    layers, untrained, at = by_layer("model"), by_layer("untrained"), trained.layer(settings.layer)
    known, unseen = (each.layers[at] for each in seen)
    shuffle = stream(seed, "shuffled labels").permutation
    shares = np.bincount(seen[0].states, minlength=task.n_states) / len(seen[0].states)
    certain = np.eye(task.n_states)
    readings = {
        "trained": layers[at],
        "counts": by_layer("counts")[0],
        "untrained": untrained[at],
        "last3": by_layer("last3")[0],
        "shuffled": score_probe(*seen, shuffle(known), unseen, settings, seed),
        "majority": _score(seen[1], lambda rows: shares),
        "ceiling": _score(seen[1], lambda rows: certain[seen[1].beliefs[rows].argmax(axis=1)]),
    }
    return ProbeResult(
        trained, readings, layers, untrained, readable(fitting, scoring, readers, seed)
    )


def score_probe(
    fitting: Observed,
    scoring: Observed,
    known: Floats,
    unseen: Floats,
    settings: ProbeSettings,
    seed: int,
    fitted: Reader | None = None,
    layer: int = 0,
) -> ProbeScore:
    """Fit a probe on the features `known`, unless it is the one `fitted`, and score it `unseen`."""
    kinds, labels, _ = numbered_labels(fitting.labels, scoring.labels)
    rng = stream(seed, "probe")
    if settings.probe == "mlp":
        probe = fit_probe(known, labels, len(kinds), rng, units=128, steps=400)
    elif fitted and fitted.layers == (layer,) and known.shape[1] == len(fitted.probe.weights):
        probe = fitted.probe
    else:
        probe = fit_probe(
            known, labels, len(kinds), rng, penalty=fitted.penalty if fitted else 1e-3
        )
    # Its scores are spread out over all the states, of which some may never have been seen.
    spread = np.eye(scoring.beliefs.shape[1], dtype="f4")[kinds]
    bias = np.where(spread.any(axis=0), probe.bias[:, 0] @ spread, NEVER)
    probe = Probe(probe.weights @ spread, bias, probe.hidden)
    return _score(scoring, lambda rows: probe.probabilities(unseen[rows]), probe)


def _score(
    scoring: Observed, believed: Callable[[slice], Floats], probe: Probe | None = None
) -> ProbeScore:
    """`believed` gives the beliefs (rows, S) of some rows, since all of them at once are large."""
    hits, gaps = np.empty((2, len(scoring.read)))
    for rows in chunks(len(hits), 2000):
        beliefs = believed(rows)
        hits[rows] = beliefs.argmax(axis=-1) == scoring.states[rows]
        gaps[rows] = total_variation(beliefs, scoring.beliefs[rows])
    by_move, distance = (
        np.bincount(scoring.read, each) / np.bincount(scoring.read) for each in (hits, gaps)
    )
    return ProbeScore(by_group(hits, scoring.walk), by_move, distance, probe)


PROBE = Experiment(
    "probe", "Train a network, and read the agent's cell from it and from baselines.",
    run_probes, ProbeSettings, "world-a",
)  # fmt: skip
