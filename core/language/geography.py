"""Cities as points on the unit sphere, where the map has no seam at 180°.

The cities are from GeoNames (CC BY 4.0), and the coasts from Natural Earth: see data/README.md.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import capwords
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints

DATA = Path(__file__).with_name("data")
CITY_COUNT = 2_000
EARTH_RADIUS_KM = 6_371
STROKED = str.maketrans("ıłđ", "ild")  # the list's letters that are no letter plus an accent

Texts = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Cities:
    names: Texts  # (N,)
    countries: Texts
    continents: Texts
    degrees: Floats  # (N, 2) latitude and longitude

    def __getitem__(self, rows: Any) -> "Cities":
        return Cities(*(column[rows] for column in vars(self).values()))

    @property
    def points(self) -> Floats:
        return to_points(self.degrees)

    @property
    def country_numbers(self) -> Ints:
        return np.unique(self.countries, return_inverse=True)[1]


@cache
def largest_cities() -> Cities:
    """The largest first."""
    with (DATA / "cities.csv").open(encoding="utf-8", newline="") as file:
        names, countries, continents, *degrees = np.array(list(csv.reader(file))[1:]).T
    return Cities(names, countries, continents, np.array(degrees, float).T)


def spelled(typed: str, names: Sequence[str]) -> str:
    """As `names` spell it, whatever its case and accents. Another name gets its capitals.

    >>> [spelled(typed, ["São Paulo", "Łódź"]) for typed in ("sao  paulo", "LODZ", "le mans")]
    ['São Paulo', 'Łódź', 'Le Mans']
    """
    typed = normalize("NFC", " ".join(typed.split()))
    for form in (str.casefold, _bare_letters):  # in this order, since San Jose is not San José
        wanted = form(typed)
        if found := [name for name in names if form(name) == wanted]:
            return found[0]
    return capwords(typed) if typed.islower() or typed.isupper() else typed


def _bare_letters(name: str) -> str:
    return re.sub(r"\W", "", normalize("NFKD", name.casefold())).translate(STROKED)


@cache
def coasts() -> Floats:
    """(M, 2) latitudes and longitudes around the land, with NaN after each outline."""
    return np.loadtxt(DATA / "coasts.csv", delimiter=",", skiprows=1)


def to_points(degrees: Floats) -> Floats:
    """(..., 3) from latitudes and longitudes (..., 2)."""
    north, east = np.moveaxis(np.radians(degrees, dtype=float), -1, 0)
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], -1)


def to_degrees(points: Floats) -> Floats:
    """(..., 2) latitudes and longitudes of the ground above `points` (..., 3) of any length."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)], axis=-1))


def kilometers(a: Floats, b: Floats) -> Floats:
    """Along the ground, between points (..., 3) of any length.

    >>> paris, sydney = to_points(np.array([[48.85, 2.35], [-33.87, 151.21]]))
    >>> int(kilometers(paris, sydney).round(-1))
    16960
    """
    return EARTH_RADIUS_KM * np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.vecdot(a, b))
