"""One city, moved to the countries that a visitor may pick."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, stream
from ...language.geography import Texts, kilometers, largest_cities
from ...language.steering import DIRECTIONS, Steering, country_probabilities, name_prompts
from ...language.text import Pretrained, last_activations
from .city_edits import FAR_KM, CityEdits

EXAMPLE_CITIES = 8


@dataclass(frozen=True, eq=False)
class MovedCity:
    name: str
    targets: Ints  # (M,) in the steering's countries
    sizes: tuple[int, ...]
    before: Floats  # (C,) each country's probability
    after: Floats  # (sizes, directions, M, C)

    @property
    def home(self) -> int:
        """The country that the model names with no edit, right or wrong."""
        return int(self.before.argmax())

    def answers(self, target: int, size: int) -> Floats:
        """(directions, C) each country's probability after the edits."""
        return self.after[self.sizes.index(size), :, self.targets.tolist().index(target)]


def move_city(
    lm: Pretrained, steering: Steering, name: str, targets: Ints, sizes: tuple[int, ...]
) -> MovedCity:
    names, countries, layer = np.array([name]), steering.countries, steering.layer
    h = last_activations(lm.model, name_prompts(lm, names))[layer]
    before = country_probabilities(lm, countries, names)
    # A stream for each case, so that its random shift is the same alone as among others.
    shifts = [
        steering.shifts(h, before.argmax(-1), np.array([t]), stream(0, f"moving {name}", t))
        for t in targets.tolist()
    ]
    sized = np.multiply.outer(sizes, np.stack(shifts, axis=1))  # (sizes, directions, M, 1, H)
    after = country_probabilities(lm, countries, names, layer, sized)[..., 0, :]
    return MovedCity(name, targets, sizes, before[0], after.astype(np.float16))


def example_cases(edits: CityEdits) -> tuple[Texts, Ints]:
    """Cities and target countries, chosen for their size and spread, and not for their results.

    The cities are the largest scored one of each continent, and then of other countries. The
    targets are the two countries of each continent with the largest cities.
    """
    cities, countries = largest_cities(), edits.steering.countries
    scored = cities[np.isin(cities.names, edits.names)]
    firsts = [_firsts(scored.continents, 1), _firsts(scored.countries, 1)]
    rows = list(dict.fromkeys(np.concatenate(firsts).tolist()))[:EXAMPLE_CITIES]
    largest = cities[np.isin(cities.countries, countries)]
    largest = largest[_firsts(largest.countries, 1)]
    targets = largest.countries[_firsts(largest.continents, 2)]
    return scored.names[sorted(rows)], np.sort(np.searchsorted(countries, targets))


def _firsts(labels: Texts, count: int) -> Ints:
    """The rows where each label stands the first `count` times."""
    return np.sort(np.concatenate([np.flatnonzero(labels == x)[:count] for x in set(labels)]))


def typical_first(edits: CityEdits, examples: tuple[MovedCity, ...]) -> list[tuple[str, int]]:
    """Each example city with each far target, by how near its results are to the scored means."""
    places = edits.steering.places
    usual = np.array([edits.km_to_target(direction).mean() for direction in DIRECTIONS])
    gaps = {}
    for moved in examples:
        for target in moved.targets.tolist():
            if kilometers(places[moved.home], places[target]) >= FAR_KM:
                named = moved.answers(target, edits.size).argmax(axis=-1)
                missed = kilometers(places[named], places[target])
                gaps[moved.name, target] = np.abs(missed - usual).sum()
    return sorted(gaps, key=gaps.__getitem__)
