"""What a probe is given, and its penalty. Both are chosen on the fitting walks alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from .discriminant import Moments, one_hot
from .probes import NEVER, Probe, fit_probe

PENALTIES = (1e-3, 1e-6, 1e-1)  # a tie goes to the first
MOST_UNITS = 1024  # that a probe is given, so that its cost does not grow with their square
MOST_LABELS = 4096  # kinds of label, times parts
TUNING_ROWS = 8000
WORTH_IT = 0.005  # of accuracy, for a later candidate to replace an earlier one

View = Callable[[Floats], Floats]  # from all the layers (L, N, H) to a probe's features (N, F)


@dataclass(frozen=True, eq=False)
class Reader:
    """A linear probe, with what was chosen for it."""

    layers: tuple[int, ...]  # from 0: one of them, or all
    view: View
    penalty: float
    probe: Probe

    def predict(self, layers: Floats) -> Ints:
        return self.probe.predict(self.view(layers))


def numbered_labels(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The kinds of label, and then both sets (N, K) as places among those kinds."""
    kinds = np.union1d(first, second)
    if len(kinds) * first.shape[1] > MOST_LABELS:
        raise InputError(
            f"The labels have {first.shape[1]:,} parts and take {len(kinds):,} values, and those "
            f"multiply to over {MOST_LABELS:,}. Let labels give a few small numbers."
        )
    return kinds, np.searchsorted(kinds, first), np.searchsorted(kinds, second)


def tuned_reader(
    layers: Floats, labels: Ints, n_labels: int, walk: Ints, rng: np.random.Generator
) -> Reader:
    """Try each layer and then all together, at each penalty, on walks that were held back."""
    rows = rng.permutation(len(walk))[:TUNING_ROWS]
    held_back = np.unique(walk, return_inverse=True)[1][rows] % 4 == 3
    tried_on, scored_on = rows[~held_back], rows[held_back]
    candidates: list[tuple[int, ...]] = [(layer,) for layer in range(len(layers))]
    candidates += [tuple(range(len(layers)))] if len(layers) > 1 else []
    tried = []
    for chosen in candidates:
        view = units_of(layers, labels, n_labels, among=chosen)
        known, unseen = np.split(view(layers)[np.append(tried_on, scored_on)], [len(tried_on)])
        moments = Moments(known, labels[tried_on], n_labels)
        unseen = unseen - moments.mean
        for penalty in PENALTIES:
            weights, bias = moments.discriminant(penalty)
            bias = np.where(moments.shares > 0, bias.reshape(n_labels, -1), NEVER)
            accuracy = Probe(weights, bias).accuracy(unseen, labels[scored_on])
            plainest = len(chosen) == 1, penalty == PENALTIES[0]
            tried.append((accuracy + WORTH_IT * sum(plainest), chosen, view, penalty))
    _, chosen, view, penalty = max(tried, key=lambda attempt: attempt[0])
    probe = fit_probe(view(layers), labels, n_labels, rng, penalty=penalty)
    return Reader(chosen, view, penalty, probe)


def units_of(
    layers: Floats,
    labels: Ints,
    n_labels: int,
    most: int = MOST_UNITS,
    among: Sequence[int] | None = None,
) -> View:
    """The layers `among` side by side. If that is over `most` units, each layer gives its best."""
    among = range(len(layers)) if among is None else among
    share = max(most // len(among), 1)
    kept = [_telling(layers[layer], labels, n_labels, share) for layer in among]

    def view(given: Floats) -> Floats:
        parts = [given[n][:, units] for n, units in zip(among, kept, strict=True)]
        return np.hstack(parts) if len(parts) > 1 else parts[0]  # which needs no copy

    return view


def _telling(layer: Floats, labels: Ints, n_labels: int, count: int) -> Ints | slice:
    """The `count` units of `layer` (N, H) whose value, or whose size, most depends on the label."""
    if layer.shape[1] <= count:
        return slice(None)
    code = one_hot(labels[:TUNING_ROWS], n_labels).T
    sizes, explained = np.maximum(code.sum(axis=1), 1)[:, None], np.zeros(layer.shape[1])
    for values in (layer[:TUNING_ROWS], np.abs(layer[:TUNING_ROWS])):
        centered = values - values.mean(axis=0)
        explained += (np.square(code @ centered) / sizes).sum(axis=0) / (values.var(axis=0) + 1e-20)
    return np.sort(np.argsort(-explained)[:count])
