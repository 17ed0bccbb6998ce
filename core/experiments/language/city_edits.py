"""Used: push a city toward a far country, and see which country the model then names.

No city has two parts: some fit the directions, some choose the layer and the size, and the rest
are scored.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, stream
from ...errors import InputError
from ...language.geography import Cities, Texts, kilometers, largest_cities
from ...language.loading import shared_model
from ...language.steering import (
    DIRECTIONS,
    Steering,
    country_probabilities,
    fit_steering,
    name_prompts,
    nameable_countries,
)
from ...language.text import Pretrained, last_activations
from ...memory.algebra import length
from ...runtime.progress import ProgressCallback, silent, stage
from ..experiment import Drawable, Experiment, Table
from .settings import CityEditSettings

SIZES = (1, 2, 4)  # in lengths of the mean difference
DEPTHS = (1 / 3, 1 / 2, 2 / 3)  # of the layers that are tried
HELD_OUT = 1 / 3
TUNING_CITIES = 20
FAR_KM = 5_000
EDITS = ("none", "probe_step", *DIRECTIONS)
SCORED = (*EDITS, "elsewhere")


@dataclass(frozen=True, eq=False)
class CityEdits(Drawable):
    model: str
    revision: str
    steering: Steering
    size: int  # the one of `SIZES` that did best on the tuning cities
    known: float  # the share of the held-out cities whose country the model names
    names: Texts  # (N,) the scored cities, the largest first
    homes: Ints  # (N,) their countries, in `steering.countries`
    targets: Ints  # (N,)
    answers: Ints  # (sizes, directions, N) the country named after each shift
    step_answers: Ints  # (N,) and after the probe's shortest step
    step_size: float  # that step's median length, in the units of `SIZES`
    stream_size: float  # and the activations' own

    def named(self, edit: str, size: int | None = None) -> Ints:
        if edit in DIRECTIONS:
            return self.answers[SIZES.index(size or self.size), DIRECTIONS.index(edit)]
        return self.homes if edit == "none" else self.step_answers

    def km_to_target(self, edit: str, size: int | None = None) -> Floats:
        """(N,) from the country that the model names.

        "elsewhere" is the fair control: a push along the map, but toward another target. Any push
        makes a model forget the home country, and a random one of this size hardly does.
        """
        places = self.steering.places
        if edit == "elsewhere":  # the mean over every target that could have been drawn
            from_home = kilometers(places[self.homes, None], places)  # (N, C)
            others = from_home >= np.minimum(FAR_KM, from_home.max(axis=1, keepdims=True))
            missed = kilometers(places[self.named("map_direction", size), None], places)
            return (missed * others).sum(axis=1) / others.sum(axis=1)
        return kilometers(places[self.named(edit, size)], places[self.targets])

    def km_error(self, edit: str, size: int | None = None) -> float:
        """The standard error of the mean."""
        return float(self.km_to_target(edit, size).std() / np.sqrt(max(len(self.names) - 1, 1)))

    def summary(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "revision": self.revision,
            "cities": len(self.names),
            "countries": len(self.steering.countries),
            "known": self.known,
            "layer": self.steering.layer + 1,
            "size": self.size,
            "probe_step_size": self.step_size,
            "stream_size": self.stream_size,
            "km_to_target": {edit: float(self.km_to_target(edit).mean()) for edit in SCORED},
            "km_error": {edit: self.km_error(edit) for edit in SCORED},
            "names_target": {e: float(np.mean(self.named(e) == self.targets)) for e in EDITS},
            "names_home": {e: float(np.mean(self.named(e) == self.homes)) for e in EDITS},
        }

    def table(self) -> Table:
        countries = self.steering.countries
        cases = {"city": self.names.tolist(), "target": countries[self.targets].tolist()}
        return cases | {edit: countries[self.named(edit)].tolist() for edit in EDITS}


def moved_probabilities(
    lm: Pretrained,
    steering: Steering,
    names: Texts,
    shifts: Floats,
    report: ProgressCallback = silent,
) -> Floats:
    """(sizes, directions, N, C), for `shifts` (directions, N, H) of size 1."""
    sized = np.multiply.outer(SIZES, shifts)
    return country_probabilities(lm, steering.countries, names, steering.layer, sized, report)


def far_targets(places: Floats, homes: Ints, rng: np.random.Generator) -> Ints:
    """For each home, any country over `FAR_KM` away; failing that, the farthest."""
    distances = kilometers(places[homes, None], places)  # (N, C)
    return np.array([rng.choice(np.flatnonzero(d >= min(FAR_KM, d.max()))) for d in distances])


def split_cities(seed: int) -> tuple[Cities, Cities]:
    """Those that fit the directions, and those held out."""
    cities = largest_cities()
    held = stream(seed, "held-out cities").random(len(cities.names)) < HELD_OUT
    return cities[~held], cities[held]


def run_llm_edit(
    settings: CityEditSettings | None = None, report: ProgressCallback = silent
) -> CityEdits:
    settings = settings or CityEditSettings()
    lm, rng = shared_model(settings.model), stream(settings.seed, "city edits")
    fitting, held = split_cities(settings.seed)
    countries = nameable_countries(lm, fitting)
    held = held[np.isin(held.countries, countries)]
    homes = np.searchsorted(countries, held.countries)
    unedited = country_probabilities(lm, countries, held.names, report=stage(report, 0, 6))
    known = rng.permutation(np.flatnonzero(unedited.argmax(axis=-1) == homes))
    if len(known) < 2:
        raise InputError("The model knows the country of too few cities for any to be moved.")
    tuning, scored = np.split(known, [min(TUNING_CITIES, len(known) // 2)])
    scored = np.sort(scored[: settings.cities])

    fitted = last_activations(lm.model, name_prompts(lm, fitting.names), stage(report, 1, 6))
    layers = sorted({max(round(depth * lm.model.layers) - 1, 0) for depth in DEPTHS})
    candidates = [fit_steering(layer, fitted[layer], fitting, countries) for layer in layers]
    places = candidates[0].places
    targets = far_targets(places, homes, rng)

    def activations(rows: Ints) -> Floats:
        return last_activations(lm.model, name_prompts(lm, held.names[rows]))

    # One layer and one size serve all the directions: those at which they do best on average.
    h, missed = activations(tuning), np.empty((len(candidates), len(SIZES)))
    for row, steering in enumerate(candidates):
        aimed = steering.shifts(h[steering.layer], homes[tuning], targets[tuning], rng)[1:]
        progress = stage(report, 2 + row / 2, 6, 1 / 2)
        named = moved_probabilities(lm, steering, held.names[tuning], aimed, progress).argmax(-1)
        missed[row] = kilometers(places[named], places[targets[tuning]]).mean(axis=(1, 2))
    best, size = np.unravel_index(missed.argmin(), missed.shape)
    steering = candidates[best]

    names, h = held.names[scored], activations(scored)[steering.layer]
    shifts = steering.shifts(h, homes[scored], targets[scored], rng)
    step = steering.probe_step(h, targets[scored])
    return CityEdits(
        lm.name,
        lm.revision,
        steering,
        SIZES[size],
        len(known) / len(homes),
        names,
        homes[scored],
        targets[scored],
        moved_probabilities(lm, steering, names, shifts, stage(report, 3.5, 6, 2.5)).argmax(-1),
        country_probabilities(lm, countries, names, steering.layer, step).argmax(axis=-1),
        float(np.median(length(step) / length(shifts[-1]))),
        float(np.median(length(h) / length(shifts[-1]))),
    )


LLM_EDIT = Experiment(
    "llm-edit", "Move cities inside a language model.", run_llm_edit, CityEditSettings, None
)
