"""Single failures of compression and distinction, short enough to draw."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..networks.navigation import Navigation, Navigator, Routes, answer_chances
from .myhill_nerode import EPSILON, same_state_pairs

LENGTHS = range(1, 5)
PAIRS_PER_LENGTH = 150


@dataclass(frozen=True, eq=False)
class Failure:
    """Two prefixes, the model's next-token probabilities after each, and the token at fault."""

    prefixes: Routes  # two of them
    chances: Floats  # (2, 5)
    token: int
    failing: int  # how many of the pairs that were searched fail at the very next token
    searched: int


def split_state(model: Navigator, task: Navigation, rng: np.random.Generator) -> Failure | None:
    """One state, two answers: the likeliest token after one prefix that the other rejects."""
    found = []
    for length in LENGTHS:
        first, second = same_state_pairs(task, PAIRS_PER_LENGTH, length, rng)
        if len(first):
            one, other = _next(model, first), _next(model, second)
            found.append((first, second, one * (other <= EPSILON)))
    return _worst(model, found)


def merged_states(model: Navigator, task: Navigation, rng: np.random.Generator) -> Failure | None:
    """Two cells, one answer: the likeliest token after both that only the first allows."""
    found = []
    for length in LENGTHS:
        states = task.sample_states(2 * PAIRS_PER_LENGTH, rng)
        states = states[np.argsort(states[:, 1], kind="stable")]  # neighbors share a destination
        here, there = states[::2], states[1::2]
        kept = (here[:, 1] == there[:, 1]) & (here[:, 0] != there[:, 0])
        if kept.any():
            first, second = (task.prefixes_to(ends[kept], length, rng) for ends in (here, there))
            differs = task.legal[*here[kept].T] & ~task.legal[*there[kept].T]
            both = np.minimum(_next(model, first), _next(model, second))
            found.append((first, second, both * differs))
    return _worst(model, found)


def _next(model: Navigator, prefixes: Routes) -> Floats:
    return answer_chances(model.forward(prefixes.inputs))[:, -1]


def _worst(model: Navigator, found: list[tuple[Routes, Routes, Floats]]) -> Failure | None:
    """The pair with the highest fault (N, 5), or None if no fault is above EPSILON."""
    failing = sum(int((fault > EPSILON).any(axis=1).sum()) for _, _, fault in found)
    if not failing:
        return None
    # Rounded, so that of two much alike the shorter is shown.
    faulty = [group for group in found if group[2].max() > EPSILON]
    first, second, fault = max(faulty, key=lambda group: round(float(group[2].max()), 1))
    row, token = np.unravel_index(fault.argmax(), fault.shape)
    pair = Routes(
        np.array([first.destination[row], second.destination[row]]),
        np.stack([first.cells[row], second.cells[row]]),
        np.stack([first.tokens[row], second.tokens[row]]),
    )
    return Failure(pair, _next(model, pair), int(token), failing, sum(len(g[0]) for g in found))
