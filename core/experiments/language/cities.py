"""Readable: can a linear probe place a city on the globe? After Gurnee and Tegmark (2023).

Arrays here have an axis of `SPLITS` first, and then one of rows: the layers, then `BASELINES`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, stream
from ...evidence.probes import fit_ridge
from ...language.geography import Cities, Texts, kilometers, largest_cities, to_degrees
from ...language.held_out import (
    PENALTIES,
    best_penalty,
    held_out_predictions,
    penalty_unit,
    r_squared,
)
from ...language.loading import shared_model
from ...language.steering import OPENING, name_prompts
from ...language.text import Pretrained, last_activations, shared_start
from ...runtime.progress import ProgressCallback, silent, stage
from ..experiment import Drawable, Experiment, Table
from .settings import CitySettings

SPLITS = ("cities", "countries")  # what the probe that places a city has not seen
BASELINES = ("spelling", "embeddings", "untrained")
SOURCES = ("model", *BASELINES)


@dataclass(frozen=True, eq=False)
class CityMap(Drawable):
    model: str
    revision: str
    degrees: Floats  # (splits, rows, N, 2) where each city is read
    r2: Floats  # (splits, rows)
    r2_error: Floats  # (splits, rows) standard errors, from drawing the countries again
    median_km: Floats  # (splits, rows)
    untrained_r2: Floats  # (splits, L). The row `untrained` is the best of these layers
    probes: Floats  # (L, H + 1, 3) fitted to all N, for other places. The last row is the bias

    @property
    def cities(self) -> Cities:
        return largest_cities()[: self.degrees.shape[2]]

    @property
    def layers(self) -> int:
        return len(self.probes)

    def row(self, source: str, split: str) -> int:
        """A baseline's row, or that of the model's best layer."""
        if source in BASELINES:
            return self.layers + BASELINES.index(source)
        return int(self.r2[SPLITS.index(split), : self.layers].argmax())

    def by_source(self, values: Floats, split: str) -> dict[str, float]:
        return {s: float(values[SPLITS.index(split), self.row(s, split)]) for s in SOURCES}

    def summary(self) -> dict[str, Any]:
        facts = {"model": self.model, "revision": self.revision, "cities": self.degrees.shape[2]}
        for split, suffix in zip(SPLITS, ("", "_unseen_countries"), strict=True):
            facts[f"best_layer{suffix}"] = self.row("model", split) + 1
            for name in ("r2", "r2_error", "median_km"):
                facts[name + suffix] = self.by_source(getattr(self, name), split)
        return facts

    def table(self) -> Table:
        return {
            "features": [*(f"layer {layer + 1}" for layer in range(self.layers)), *BASELINES],
            "r2": self.r2[0].tolist(),
            "median_km": self.median_km[0].round().astype(int).tolist(),
            "r2_unseen_countries": self.r2[1].tolist(),
            "median_km_unseen_countries": self.median_km[1].round().astype(int).tolist(),
        }


def spelling(names: Texts) -> Floats:
    """(N, F) runs of one to three letters: what can be guessed from how a name looks."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), min_df=2)
    return runs.fit_transform(names).toarray()


def mean_embeddings(lm: Pretrained, prompts: list[list[int]]) -> Floats:
    """(N, H) the mean vector of a name's tokens, before any layer has worked on them."""
    start = shared_start([lm.encode(OPENING), *prompts])
    return np.array([lm.model.weights["tokens.weight"][p[start:]].mean(axis=0) for p in prompts])


def read_places(features: Floats, cities: Cities) -> tuple[Floats, Floats]:
    """Held-out predictions (splits, N, 3), and a probe (F + 1, 3) fitted to all the cities.

    Half of the countries choose the penalty for the other half, so no city chooses its own.
    """
    points, countries = cities.points, cities.country_numbers
    tried = held_out_predictions(features, points, [np.arange(len(points)), countries])
    predictions = np.empty((len(SPLITS), *points.shape))
    for split, by_penalty in enumerate(tried):
        for half in (countries % 2 == 0, countries % 2 == 1):
            chosen = best_penalty(by_penalty[:, ~half], points[~half])
            predictions[split, half] = by_penalty[chosen, half]
    alpha = PENALTIES[best_penalty(tried[0], points)] * penalty_unit(features)
    return predictions, np.vstack(fit_ridge(features, points, alpha))


def r2_error(predictions: Floats, cities: Cities, rng: np.random.Generator) -> Floats:
    """(...,) for predictions (..., N, 3). A country's cities err together, so it is one case."""
    points, countries = cities.points, cities.country_numbers
    count = countries.max() + 1
    drawn = rng.multinomial(count, np.full(count, 1 / count), size=500)[:, countries].T  # (N, 500)
    spread = np.square(points - points.mean(axis=0)).sum(axis=-1) @ drawn
    return (np.square(predictions - points).sum(axis=-1) @ drawn / spread).std(axis=-1)


def run_llm_cities(
    settings: CitySettings | None = None, report: ProgressCallback = silent
) -> CityMap:
    settings = settings or CitySettings()
    lm, cities = shared_model(settings.model), largest_cities()[: settings.cities]
    prompts, layers = name_prompts(lm, cities.names), lm.model.layers

    def features() -> Iterator[Floats]:
        yield from last_activations(lm.model, prompts, stage(report, 0, 2))
        yield spelling(cities.names)
        yield mean_embeddings(lm, prompts)
        untrained = lm.model.untrained(stream(settings.seed, "untrained language model"))
        yield from last_activations(untrained, prompts, stage(report, 1, 2))

    read, probes = zip(*map(partial(read_places, cities=cities), features()), strict=True)
    predictions = np.stack(read, axis=1)  # (splits, L + 2 + L, N, 3)
    r2 = np.array([[r_squared(row, cities.points) for row in split] for split in predictions])
    untrained_r2 = r2[:, -layers:]
    kept = [[*range(layers + 2), layers + 2 + best] for best in untrained_r2.argmax(axis=1)]
    rows = np.arange(len(SPLITS))[:, None], np.array(kept)
    return CityMap(
        lm.name,
        lm.revision,
        to_degrees(predictions[rows]).astype(np.float16),  # to within 7 km
        r2[rows],
        r2_error(predictions[rows], cities, stream(settings.seed, "countries drawn again")),
        np.median(kilometers(predictions[rows], cities.points), axis=-1),
        untrained_r2,
        np.array(probes[:layers], np.float32),
    )


LLM_CITIES = Experiment(
    "llm-cities", "Read a world map from a language model.", run_llm_cities, CitySettings, None
)
