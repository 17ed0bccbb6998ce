"""Moving a city inside a language model: directions to push in, and the country that it names.

C is the number of countries that the model may answer with.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, softmax
from ..errors import InputError, quoted
from ..evidence.edits import fit_directions, probe_shift, random_shift
from ..evidence.probes import fit_ridge
from ..memory.algebra import length, normalize
from ..runtime.progress import ProgressCallback, silent
from .geography import Cities, Texts
from .held_out import PENALTIES, best_penalty, held_out_predictions, penalty_unit
from .text import Pretrained, shifted_logits

OPENING, QUESTION = "The city of", "is in the country of"
DIRECTIONS = ("random", "probe", "map_direction", "mean_difference")
FEWEST_CITIES = 5  # of a country, for its mean to be worth taking


@dataclass(frozen=True, eq=False)
class Steering:
    """What was fitted to one layer's activations."""

    layer: int  # from 0
    countries: Texts  # (C,)
    places: Floats  # (C, 3) the middle of each country's cities
    means: Floats  # (C, H) their mean activations
    probe: Floats  # (H + 1, 3) place, regressed on activations. The last row is the bias
    map: Floats  # (3, H) activations, regressed on place

    def number(self, country: str) -> int:
        if country not in self.countries:
            raise InputError(
                f"{quoted(country)} is not one of the {len(self.countries)} countries whose name "
                "is a single token."
            )
        return self.countries.tolist().index(country)

    def probe_step(self, h: Floats, targets: Ints) -> Floats:
        """(N, H) the shortest step from `h` after which the probe reads the target country."""
        return probe_shift(h, self.probe[:-1], self.probe[-1], self.places[targets])

    def shifts(self, h: Floats, homes: Ints, targets: Ints, rng: np.random.Generator) -> Floats:
        """(directions, N, H) from countries `homes` toward `targets`, all as long as the last."""
        difference = self.means[targets] - self.means[homes]
        directions = [
            random_shift(h, rng),
            self.probe_step(h, targets),
            (self.places[targets] - self.places[homes]) @ self.map,
            difference,
        ]
        return normalize(np.array(directions)) * length(difference)[:, None]


def fit_steering(layer: int, h: Floats, cities: Cities, countries: Texts) -> Steering:
    """From the activations `h` (N, H) of `cities`."""
    points, members = cities.points, cities.countries == countries[:, None]  # (C, N)
    tried = held_out_predictions(h, points, [np.arange(len(h))])[0]
    probe = fit_ridge(h, points, PENALTIES[best_penalty(tried, points)] * penalty_unit(h))
    means = members @ h / members.sum(axis=1, keepdims=True, dtype=h.dtype)
    along_map = fit_directions(points - points.mean(axis=0), h[None])[0]
    return Steering(
        layer, countries, normalize(members @ points), means, np.vstack(probe), along_map
    )


def name_prompts(lm: Pretrained, names: Texts) -> list[list[int]]:
    """Each ends at its name's last token, where the model has read the whole name."""
    return [lm.encode(f"{OPENING} {name}") for name in names]


def nameable_countries(lm: Pretrained, cities: Cities) -> Texts:
    """Those with a one-token name, so that one pass through the model scores them all."""
    names, counts = np.unique(cities.countries, return_counts=True)
    short = [len(lm.encode(f"{QUESTION} {n}")) == len(lm.encode(QUESTION)) + 1 for n in names]
    if len(countries := names[np.array(short) & (counts >= FEWEST_CITIES)]) < 10:
        raise InputError("This model's tokenizer has too few countries' names as single tokens.")
    return countries


def country_probabilities(
    lm: Pretrained,
    countries: Texts,
    names: Texts,
    layer: int = 0,
    shifts: Floats | None = None,
    report: ProgressCallback = silent,
) -> Floats:
    """(..., N, C) among `countries`, with `shifts` (..., N, H) added at each name's last token."""
    shifts = np.zeros((len(names), 1)) if shifts is None else shifts
    answers = np.array([lm.encode(f"{QUESTION} {country}")[-1] for country in countries])
    repeats = int(np.prod(shifts.shape[:-2]))
    prompts = [lm.encode(f"{OPENING} {name} {QUESTION}") for name in names] * repeats
    ends = np.tile([len(prompt) - 1 for prompt in name_prompts(lm, names)], repeats)
    flat = shifts.reshape(len(prompts), -1)
    scores = shifted_logits(lm.model, prompts, layer, ends, flat, answers, report)
    return softmax(scores).reshape(*shifts.shape[:-1], -1)
