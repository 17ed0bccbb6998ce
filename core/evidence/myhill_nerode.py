"""Compression and distinction (Vafa et al. 2024, arXiv:2406.03689).

By the Myhill–Nerode theorem, two histories are in the same state exactly when the same
continuations are legal after both. So a model with the true map must

- compress: accept the same suffixes after two prefixes that reach one state, and
- distinguish: tell prefixes in different states apart, by the suffixes that really do so.

A model *accepts* a suffix if it gives every token of it a probability above EPSILON. The *boundary*
between two prefixes is the suffixes that are legal after both, up to a last token that is legal
only after the first. *Recall* is the share of those that the model accepts after the first alone.
*Precision* is the share of what it accepts after the first alone that really is legal only there.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..networks.navigation import (
    END,
    NONE,
    Navigation,
    Navigator,
    Routes,
    answer_chances,
    draw,
    pick,
)
from .estimates import Estimate, mean_of

EPSILON = 0.01
SUFFIXES = 30  # sampled for each pair of prefixes
SHORT_SUFFIX = 5
BOUNDARY_LENGTH = 5
PREFIX_LENGTHS = range(1, 13)


@dataclass(frozen=True)
class Distinction:
    precision: Estimate  # pairs that the model never tells apart are left out
    recall: Estimate  # pairs with an empty boundary are left out
    accepted: Estimate  # the half of recall that asks only for acceptance after the first prefix


def same_state_pairs(
    task: Navigation, count: int, length: int, rng: np.random.Generator
) -> tuple[Routes, Routes]:
    """Up to `count` pairs of different prefixes that reach the same cell and destination."""
    states = task.sample_states(8 * count, rng)  # extra, since short prefixes often coincide
    first, second = (task.prefixes_to(states, length, rng) for _ in range(2))
    kept = np.flatnonzero((first.inputs != second.inputs).any(axis=1))[:count]
    return first[kept], second[kept]


def different_state_pairs(
    task: Navigation, count: int, length: int, rng: np.random.Generator
) -> tuple[Routes, Routes]:
    one, other = (task.sample_states(8 * count, rng) for _ in range(2))
    kept = np.flatnonzero((one != other).any(axis=1))[:count]
    return task.prefixes_to(one[kept], length, rng), task.prefixes_to(other[kept], length, rng)


def compression(
    model: Navigator, task: Navigation, pairs_per_length: int, rng: np.random.Generator
) -> tuple[Estimate, Estimate]:
    """The share of pairs whose every suffix, sampled after the first, is accepted after both.

    Long suffixes have more chances to fail, so it is also given for suffixes cut at SHORT_SUFFIX.
    """
    earliest = [np.zeros(0)]
    for length in PREFIX_LENGTHS:
        first, second = same_state_pairs(task, pairs_per_length, length, rng)
        if len(first):
            earliest.append(_rejections(model, task, first, second, rng)[0].min(axis=1))
    rejected_at = np.concatenate(earliest)
    return mean_of(np.isinf(rejected_at)), mean_of(rejected_at > SHORT_SUFFIX)


def distinction(
    model: Navigator, task: Navigation, pairs_per_length: int, rng: np.random.Generator
) -> Distinction:
    scores = []
    for length in PREFIX_LENGTHS:
        first, second = different_state_pairs(task, pairs_per_length, length, rng)
        rejected_at, rightly = _rejections(model, task, first, second, rng)
        precision = _divide(rightly.sum(axis=1), np.isfinite(rejected_at).sum(axis=1))
        scores.append((precision, *boundary_recall(model, task, first, second)))
    return Distinction(*map(mean_of, np.concatenate(scores, axis=1)))


def boundary_recall(
    model: Navigator, task: Navigation, first: Routes, second: Routes
) -> tuple[Floats, Floats]:
    """Each pair's share of its true boundary that the model draws too, and that it accepts."""
    pair, suffixes = true_boundary(task, first, second)
    accepted = accepts(model, first, pair, suffixes)
    drawn = accepted.copy()
    drawn[accepted] = ~accepts(model, second, pair[accepted], suffixes[accepted])
    size, found, allowed = (
        np.bincount(pair[rows], minlength=len(first)) for rows in (slice(None), drawn, accepted)
    )
    return _divide(found, size), _divide(allowed, size)


def true_boundary(
    task: Navigation, first: Routes, second: Routes, longest: int = BOUNDARY_LENGTH
) -> tuple[Ints, Ints]:
    """The shortest suffixes that are legal after `first` and not after `second`.

    Returns the pair (M,) that each belongs to, and its tokens (M, longest), padded with NONE.
    It grows every suffix that is still legal after both by one token at a time.
    """
    pair = np.arange(len(first))
    one, other = first.cells[:, -1], second.cells[:, -1]
    suffixes = np.full((len(pair), longest), NONE)
    owners, boundary = [], []
    for place in range(longest):
        parent, token = np.nonzero(task.legal[one, first.destination[pair]])
        pair, one, other, suffixes = pair[parent], one[parent], other[parent], suffixes[parent]
        suffixes[:, place] = token
        shared = task.legal[other, second.destination[pair], token]
        owners.append(pair[~shared])
        boundary.append(suffixes[~shared])
        grows = shared & (token != END)
        pair, suffixes = pair[grows], suffixes[grows]
        one, other = task.leads_to[one, token][grows], task.leads_to[other, token][grows]
    return np.concatenate(owners), np.concatenate(boundary)


def accepts(model: Navigator, prefixes: Routes, owner: Ints, suffixes: Ints) -> Bools:
    """(M,): whether the model accepts each suffix after the prefix that `owner` names."""
    accepted = np.ones(len(owner), bool)
    live = np.arange(len(owner))
    chances, past = _after(model, prefixes.inputs, None, owner)
    for tokens, later in zip(suffixes.T, [*suffixes.T[1:], np.full(len(owner), NONE)], strict=True):
        accepted[live] = chances[np.arange(len(live)), tokens[live]] > EPSILON
        goes_on = accepted[live] & (later[live] != NONE)
        live = live[goes_on]
        if not len(live):
            break
        chances, past = _after(model, tokens[live, None], pick(past, goes_on))
    return accepted


def _rejections(
    model: Navigator, task: Navigation, first: Routes, second: Routes, rng: np.random.Generator
) -> tuple[Floats, Bools]:
    """Sample suffixes after `first`, each up to the first token that is rejected after `second`.

    Returns, for each of the (pairs, SUFFIXES): its length when it was rejected, or infinity; and
    whether it really is legal up to there after the first prefix, and not after the second.
    """
    n_pairs = len(first)
    rejected_at, rightly = np.full(n_pairs * SUFFIXES, np.inf), np.zeros(n_pairs * SUFFIXES, bool)
    live = np.arange(n_pairs * SUFFIXES)
    # Both prefixes share one batch. Axis 0 of the arrays below is first, then second.
    rows = np.stack([live // SUFFIXES, live // SUFFIXES + n_pairs])
    cell = np.concatenate([first.cells[:, -1], second.cells[:, -1]])[rows]
    destination = np.concatenate([first.destination, second.destination])[rows]
    legal = np.ones(rows.shape, bool)
    chances, past = _after(model, np.vstack([first.inputs, second.inputs]), None, rows.ravel())
    for length in range(1, task.most_moves + 2 - first.tokens.shape[1]):
        after_first, after_second = np.split(chances, 2)
        token = draw(after_first * (after_first > EPSILON), rng.random(len(live)))
        refused = after_second[np.arange(len(live)), token] <= EPSILON
        legal &= task.legal[cell, destination, token]
        rejected_at[live[refused]], rightly[live] = length, refused & legal[0] & ~legal[1]
        on = ~refused & (token != END)
        if not on.any():
            break
        live, destination, legal = live[on], destination[:, on], legal[:, on]
        cell = task.leads_to[cell, token][:, on]
        chances, past = _after(model, np.tile(token[on], 2)[:, None], pick(past, np.tile(on, 2)))
    return rejected_at.reshape(n_pairs, SUFFIXES), rightly.reshape(n_pairs, SUFFIXES)


def _after(
    model: Navigator, inputs: Ints, past: tuple[Any, ...] | None, rows: Ints | None = None
) -> tuple[Floats, tuple[Any, ...]]:
    """The next token's probabilities and the model's memory, repeated as `rows` says."""
    output = model.forward(inputs, past=past)
    chances = answer_chances(output)[:, -1]
    return (chances, output.past) if rows is None else (chances[rows], pick(output.past, rows))


def _divide(part: Ints, whole: Ints) -> Floats:
    """NaN where there is no whole, which leaves that pair out."""
    return part / np.where(whole > 0, whole, np.nan)
