"""Readable: a linear probe reads the state near the ceiling, and clearly above every baseline.

A *baseline* is the same probe on something that is not the trained model, so it shows what comes
for free. The *ceiling* is the best that anything could do from the same tokens. Every probe is
fitted on one set of walks, and scored on another.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, chunks, stream
from ..networks.network import Model
from ..runtime.progress import ProgressCallback, silent
from ..tasks.task import Task
from .estimates import Estimate, by_group
from .observed import Observed, answers_and_layers
from .probe_tuning import Reader, numbered_labels, tuned_reader, units_of
from .probes import fit_probe, fit_ridge
from .verdicts import Finding, readable_verdict

SUMMARIZED = 256  # the most units that the nonlinear probe is given


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows for a probe. They need no model and no task, so a file can give them."""

    walk: Ints  # (N,) rows of one walk are not independent
    labels: Ints  # (N, K)
    features: dict[str, Floats]  # (L, N, F): the "model", each baseline, and maybe the "answer"
    ceiling: Floats | None = None  # (N,) the best possible accuracy, if that is known
    beliefs: Any = None  # (N, S), where the state is hidden
    by_belief: bool = False  # the verdict is on the belief, and not on the state


def examples(task: Task, seen: Observed, untrained: Model | None = None) -> Examples:
    features = {"model": seen.layers}
    features |= {name: rows[None] for name, rows in seen.baselines(task).items()}
    if untrained is not None:
        reads = seen.tokens, seen.walk, seen.read
        _, features["untrained"] = answers_and_layers(untrained, task, *reads)
    features["answer"] = seen.answers[None]
    if seen.beliefs is None:
        return Examples(seen.walk, seen.labels, features, np.ones(len(seen.walk)))
    ceiling, unsure = seen.beliefs.argmax(axis=1) == seen.states, seen.certainty.mean() < 0.99
    beliefs = seen.beliefs if unsure or task.hidden_markov else None
    return Examples(
        seen.walk, seen.labels, features, ceiling, beliefs, task.hidden_markov and unsure
    )


def fit_readers(
    fitting: Examples, scoring: Examples, seed: int, report: ProgressCallback = silent
) -> dict[str, Reader]:
    """The same probe on each of the features."""
    kinds, known, _ = numbered_labels(fitting.labels, scoring.labels)
    readers: dict[str, Reader] = {}
    for name, layers in fitting.features.items():
        report(len(readers) / len(fitting.features))
        readers[name] = tuned_reader(layers, known, len(kinds), fitting.walk, stream(seed, "probe"))
    return readers


def readable(
    fitting: Examples, scoring: Examples, readers: dict[str, Reader], seed: int
) -> Finding:
    kinds, known, wanted = numbered_labels(fitting.labels, scoring.labels)
    n_labels = len(kinds)

    def accuracy(guesses: Ints) -> Estimate:
        return by_group((guesses == wanted).mean(axis=1), scoring.walk)

    right = {name: accuracy(readers[name].predict(each)) for name, each in scoring.features.items()}
    counts = np.array([np.bincount(part, minlength=n_labels) for part in known.T])  # (K, labels)
    right["majority"] = accuracy(counts.argmax(axis=1))
    if scoring.ceiling is not None:  # no probe can name a label that it was never shown
        shown = (counts[np.arange(len(counts)), wanted] > 0).mean(axis=1)
        right["ceiling"] = by_group(scoring.ceiling * shown, scoring.walk)

    scores, measure = {"accuracy": right}, "belief_r2" if scoring.by_belief else "accuracy"
    if scoring.beliefs is not None and fitting.beliefs is not None:
        scores["belief_r2"] = {
            name: r_squared(read_beliefs(name, fitting, scoring, known), scoring)
            for name in fitting.features
        }
        for name, read in ("majority", fitting.beliefs.mean(axis=0)), ("ceiling", scoring.beliefs):
            scores["belief_r2"][name] = r_squared(read, scoring)

    layers = [layer + 1 for layer in readers["model"].layers]
    choices = {"layer": layers[-1], "layers": layers, "penalty": readers["model"].penalty}
    found = readable_verdict(scores, measure, choices)
    if found.verdict != "no":
        return found

    # A no is a claim too. The state may be there, in a form that only an MLP reads.
    view = units_of(fitting.features["model"], known, n_labels, SUMMARIZED)
    units, rng = min(max(128, 4 * n_labels), 1024), stream(seed, "nonlinear probe")
    probe = fit_probe(view(fitting.features["model"]), known, n_labels, rng, units=units)
    unseen = view(scoring.features["model"])
    right["nonlinear"] = accuracy(probe.predict(unseen))
    if scoring.by_belief:
        read = probe.probabilities(unseen)[..., 0] @ np.eye(scoring.beliefs.shape[1])[kinds]
        scores[measure]["nonlinear"] = r_squared(read, scoring)
    return readable_verdict(scores, measure, choices)


def read_beliefs(name: str, fitting: Examples, scoring: Examples, labels: Ints) -> Floats:
    """(N, S): a linear map from all the layers of one source to the Bayes filter's belief."""
    view = units_of(fitting.features[name], labels, labels.max() + 1)
    known = view(fitting.features[name])
    spread = known.std(axis=0) + 1e-6 * known.std() + 1e-12
    known = known / spread
    weights, bias = fit_ridge(known, fitting.beliefs, alpha=1e-5 * len(known))
    read = np.empty_like(scoring.beliefs)
    for rows in chunks(len(read), 2000):
        read[rows] = view(scoring.features[name][:, rows]) / spread @ weights + bias
    return read


def r_squared(read: Floats, scoring: Examples) -> Estimate:
    """The share of the beliefs' variance that was `read`: 1 if exact, and 0 for their mean."""

    def squared_errors(guess: Floats) -> Floats:
        errors = guess - scoring.beliefs
        return np.einsum("ns,ns->n", errors, errors).astype(float)

    mean = scoring.beliefs.mean(axis=0, dtype=float).astype(np.float32)
    variance = max(squared_errors(mean).mean(), 1e-12)
    return by_group(1 - squared_errors(read) / variance, scoring.walk)
