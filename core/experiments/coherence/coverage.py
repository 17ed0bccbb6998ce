"""The dose-response study: the same training, on data from shortest paths to random walks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ...arrays import Floats
from ...evidence.estimates import Estimate, exactly
from ...evidence.verdicts import NEAR, at_least
from ...runtime.progress import ProgressCallback, silent, stage
from ...worlds.world import World
from ..experiment import Drawable, Experiment, Table
from .scores import MAP_TESTS, MEASURES, Scores
from .scoring import run_coherence
from .settings import CoherenceSettings, CoverageSettings, TripSettings

SMALLEST_CHANGE = 0.05  # a change must exceed this, and two standard errors

CURVES = MEASURES | {
    "valid_0": "Valid with no detours",
    "valid_50": "Valid at 50% detours",
    "wandered_50": "Never arrives at 50% detours",
    "overshot_50": "Walks past its goal at 50% detours",
    "precision_left_out": "Pairs never told apart",
    "excess_loss": "Loss above the floor, nats",
}
WITH_CEILING = (*MAP_TESTS, "valid_0", "valid_50")


@dataclass(frozen=True)
class Trend:
    shape: str  # flat, rises, falls, dips (down, then up) or peaks (up, then down)
    drop: tuple[float, float] | None  # the coverages between which it falls most


@dataclass(frozen=True, eq=False)
class CoverageResult(Drawable):
    """The networks that have finished. It need not be all of them."""

    scores: Mapping[float, Sequence[Scores]]  # coverage, rising: one per seed

    @property
    def coverages(self) -> list[float]:
        return list(self.scores)

    @property
    def bounds(self) -> "CoverageResult":
        """The same study of the true map, with each coverage's own policy."""
        return CoverageResult(
            {c: [s.ceiling for s in seeds if s.ceiling] for c, seeds in self.scores.items()}
        )

    def curve(self, name: str) -> Floats:
        """(4, C): the mean over seeds, its standard error, the lowest and the highest; or NaN."""
        columns = [_over_seeds([value(s, name) for s in seeds]) for seeds in self.scores.values()]
        return np.array(columns).reshape(-1, 4).T

    def mean(self, name: str, coverage: float) -> float:
        return float(self.curve(name)[0, self.coverages.index(coverage)])

    def trend(self, name: str) -> Trend:
        mean, error = self.curve(name)[:2]
        changes = {
            (i, j): mean[j] - mean[i]
            for i, j in combinations(range(len(mean)), 2)
            if abs(mean[j] - mean[i]) > max(SMALLEST_CHANGE, 2 * np.hypot(error[i], error[j]))
        }
        if not changes:
            return Trend("flat", None)
        rise, fall = max(changes, key=changes.__getitem__), min(changes, key=changes.__getitem__)
        if changes[fall] > 0:
            return Trend("rises", None)
        shape = "falls" if changes[rise] < 0 else "dips" if fall[1] <= rise[1] else "peaks"
        return Trend(shape, (self.coverages[fall[0]], self.coverages[fall[1]]))

    def _best(self, name: str) -> Floats:
        """(C,): the ceiling's mean. Where there is none, that is 1."""
        best = self.bounds.curve(name)[0] if name in WITH_CEILING else np.ones(len(self.scores))
        return np.nan_to_num(best, nan=1)

    def of_ceiling(self, name: str) -> Floats:
        """(C,): the mean as a share of the ceiling's, up to 1."""
        return np.minimum(self.curve(name)[0] / np.maximum(self._best(name), 1e-9), 1)

    def passing(self, *names: str) -> list[float]:
        """The coverages at which every one of these measures is clearly past its pass mark."""

        def passes(name: str, place: int) -> bool:
            mean, error = np.nan_to_num(self.curve(name)[:2, place])
            return (
                at_least(Estimate(mean, error, 0), exactly(NEAR * self._best(name)[place])) == "yes"
            )

        return [c for n, c in enumerate(self.coverages) if all(passes(name, n) for name in names)]

    def hypotheses(self) -> dict[str, bool | None]:
        """Whether each prediction holds. None if no network predicts well enough to test it."""
        fluent = set(self.passing("next_token"))
        if not fluent:
            return dict.fromkeys(("world_model", "heuristics", "data"))
        # Off its own routes a bundle of heuristics should stop giving legal moves.
        robust = set(self.passing("next_token_random"))
        mean = np.nan_to_num([self.of_ceiling(name) for name in MAP_TESTS]).mean(axis=0)
        return {
            "world_model": fluent <= set(self.passing(*MAP_TESTS)),
            "heuristics": not fluent & robust & set(self.passing("valid_50")),
            "data": bool(mean[-1] - mean[0] > SMALLEST_CHANGE)
            and any(self.trend(name).shape != "flat" for name in MAP_TESTS),
        }

    def summary(self) -> dict[str, Any]:
        return {
            "coverage": self.coverages,
            **{name: _plain(self.curve(name)[0]) for name in CURVES},
            "standard_errors": {name: _plain(self.curve(name)[1]) for name in CURVES},
            "ceiling": {name: _plain(self.bounds.curve(name)[0]) for name in WITH_CEILING},
            "trends": {name: self.trend(name).shape for name in CURVES},
            "hypotheses": self.hypotheses(),
        }

    def table(self) -> Table:
        means = {name: self.curve(name)[0] for name in CURVES}
        columns = zip(self.coverages, np.array(list(means.values())).T, strict=True)
        return {"measure": list(CURVES.values())} | {f"{c:g}": _plain(row) for c, row in columns}


def value(scores: Scores, name: str) -> Estimate:
    """One of CURVES, for one model."""
    if name == "precision_left_out":
        precision = scores.measures["distinction_precision"]
        return Estimate(precision.share_left_out, None, precision.cases + precision.left_out)
    if name == "excess_loss":
        return Estimate(scores.loss - scores.floor, None, scores.measures["next_token"].cases)
    detours = {
        "valid_0": scores.valid(0),
        "valid_50": scores.valid(0.5),
        "wandered_50": scores.outcomes[0.5]["wandered"],
        "overshot_50": scores.outcomes[0.5]["overshot"],
    }
    return (scores.measures | detours)[name]


def _over_seeds(estimates: list[Estimate]) -> tuple[float, ...]:
    means = [found.mean for found in estimates if found.mean is not None]
    if not means:
        return (np.nan,) * 4
    # A few seeds can agree by chance, so the spread is never taken to be below the tests' own.
    within = max(found.error or 0 for found in estimates)
    spread = max(within, float(np.std(means, ddof=1)) if means[1:] else 0)
    return float(np.mean(means)), spread / len(means) ** 0.5, min(means), max(means)


def _plain(values: Floats) -> list[float | None]:
    return [None if np.isnan(number) else number for number in values.tolist()]


def collect(finished: Sequence[tuple[CoherenceSettings, Scores]]) -> CoverageResult:
    coverages = sorted({settings.coverage for settings, _ in finished})
    return CoverageResult({c: [s for one, s in finished if one.coverage == c] for c in coverages})


def run_coverage(
    world: World, settings: CoverageSettings, report: ProgressCallback = silent
) -> CoverageResult:
    """Train and score one network for each coverage and seed."""
    networks = settings.networks()
    return collect(
        [
            (one, run_coherence(world, one, stage(report, done, len(networks))).scores)
            for done, one in enumerate(networks)
        ]
    )


COVERAGE = Experiment(
    "coverage", "Score coherence against the breadth of the training data, over several seeds.",
    run_coverage, CoverageSettings, "open-5x5", TripSettings,
)  # fmt: skip
