"""Compression and distinction (Vafa et al. 2024, arXiv:2406.03689), on any automaton.

An *automaton* says which tokens a state allows, and where each leads; here it is the `world`. A
*prefix* is the tokens so far, and a *suffix* is some that might follow.

By the Myhill–Nerode theorem, two prefixes are in the same state exactly when the same suffixes
are legal after both. So a model with the true map must

- compress: accept the same suffixes after two prefixes that reach one state, and
- distinguish: tell prefixes in different states apart, by the suffixes that really do so.

A model *accepts* a suffix if it gives every token of it a probability above a threshold. The
*boundary* between two prefixes is the suffixes that are legal after both, up to a last token that
is legal only after the first. *Recall* is the share of those that the model accepts after the first
alone. *Precision* is the share of the model's own boundary that is legal after the first alone.

A chat model may leave a question blank, which is a chance of NaN. A suffix counts up to there.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, draw, softmax
from ..networks.network import Model, Past, pick
from ..networks.readout import last_logits
from ..tasks.task import States
from .estimates import Estimate, mean_of

EPSILON = 0.01
SUFFIXES = 30
SHORT_SUFFIX = 5
BOUNDARY_LENGTH = 5
NONE = -1  # no token, after a suffix is over


@dataclass(frozen=True, eq=False)
class Automaton:
    """The true world, and how it is compared with a model. The defaults are Vafa et al.'s."""

    n_tokens: int  # V. A model's first V logits count
    legal: Callable[[States], Bools]  # (N, V)
    step: Callable[[States, Ints], States]  # by legal tokens
    end: int = NONE  # the token that finishes a sequence, if there is one
    threshold: float = EPSILON
    samples: int = SUFFIXES  # drawn from the model, for each pair of prefixes
    boundary_length: int = BOUNDARY_LENGTH  # the longest suffix that recall tries
    most_recalled: int | None = None  # of a pair's true boundary; a larger one is sampled


@dataclass(frozen=True, eq=False)
class Pairs:
    """N pairs of prefixes of one length. Axis 0 is the first of each pair, then the second."""

    inputs: Ints  # (2, N, T) what the model reads
    states: States  # (2, N) where that leaves the automaton
    room: int  # the most tokens that a sampled suffix may have

    def __len__(self) -> int:
        return self.states.shape[1]

    def __getitem__(self, some: slice | Bools) -> "Pairs":
        return Pairs(self.inputs[:, some], self.states[:, some], self.room)


@dataclass(frozen=True)
class Distinction:
    precision: Estimate  # pairs that the model never tells apart are left out
    recall: Estimate  # pairs with an empty boundary are left out
    accepted: Estimate  # the half of recall that asks only for acceptance after the first prefix


def compression(
    model: Model, world: Automaton, same_state: Iterable[Pairs], rng: np.random.Generator
) -> tuple[Estimate, Estimate]:
    """The share of pairs whose every suffix, sampled after the first, is accepted after both.

    Long suffixes have more chances to fail, so it is also given for suffixes cut at SHORT_SUFFIX.
    """
    found = [first_rejections(model, world, pairs, rng) for pairs in same_state]
    rejected_at = np.concatenate([np.zeros(0), *found])
    return mean_of(np.isinf(rejected_at)), mean_of(rejected_at > SHORT_SUFFIX)


def distinction(
    model: Model, world: Automaton, other_state: Iterable[Pairs], rng: np.random.Generator
) -> Distinction:
    found = [boundary_scores(model, world, pairs, rng) for pairs in other_state]
    return Distinction(*map(mean_of, np.hstack([np.zeros((3, 0)), *found])))


def first_rejections(
    model: Model, world: Automaton, pairs: Pairs, rng: np.random.Generator
) -> Floats:
    """(N,): the length of each pair's shortest suffix that tells it apart, or infinity."""
    pair, suffixes = sample_boundary(model, world, pairs, rng)
    earliest = np.full(len(pairs), np.inf)
    np.minimum.at(earliest, pair, (suffixes != NONE).sum(axis=1))
    return earliest


def boundary_scores(
    model: Model, world: Automaton, pairs: Pairs, rng: np.random.Generator
) -> Floats:
    """(3, N): each pair's scores, in the order of `Distinction`. NaN leaves one out."""

    def share(pair: Ints, right: Floats | Bools) -> Floats:
        sizes = np.bincount(pair[~np.isnan(right)], minlength=len(pairs))
        return np.bincount(pair[right == 1], minlength=len(pairs)) / np.where(sizes, sizes, np.nan)

    pair, suffixes = sample_boundary(model, world, pairs, rng)
    first, second = (_is_legal(world, states[pair], suffixes) for states in pairs.states)
    precision = share(pair, first & ~second)

    pair, suffixes = true_boundary(world, pairs.states)
    if world.most_recalled:
        order = np.lexsort([rng.random(len(pair)), pair])
        place = np.arange(len(pair)) - np.searchsorted(pair[order], pair[order])
        kept = order[place < world.most_recalled]
        pair, suffixes = pair[kept], suffixes[kept]
    accepted = accepts(model, world, pairs.inputs[0], pair, suffixes)
    apart, on = accepted.copy(), accepted == 1
    apart[on] = 1 - accepts(model, world, pairs.inputs[1], pair[on], suffixes[on])
    return np.stack([precision, share(pair, apart), share(pair, accepted)])


def true_boundary(world: Automaton, states: States) -> tuple[Ints, Ints]:
    """The shortest suffixes that are legal from the first of `states` (2, N) and not the second.

    For M suffixes, returns the pair (M,) that each belongs to, and its tokens (M, boundary_length)
    padded with NONE. It grows every suffix that is still legal from both by one token at a time.
    """
    (first, second), pair = states, np.arange(states.shape[1])
    suffixes = np.full((len(pair), world.boundary_length), NONE)
    owners, boundary = [], []
    for place in range(world.boundary_length):
        parent, token = np.nonzero(world.legal(first))
        pair, suffixes, shared = pair[parent], suffixes[parent], world.legal(second)[parent, token]
        suffixes[:, place] = token
        owners.append(pair[~shared])
        boundary.append(suffixes[~shared])
        grows = shared & (token != world.end) & (place + 1 < world.boundary_length)
        first, second = (world.step(s[parent[grows]], token[grows]) for s in (first, second))
        pair, suffixes = pair[grows], suffixes[grows]
    return np.concatenate(owners), np.concatenate(boundary)


def sample_boundary(
    model: Model, world: Automaton, pairs: Pairs, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """The model's own boundary, in the form of `true_boundary`, with no suffix twice.

    These are suffixes sampled after the first prefix, each up to a token that is rejected after
    the second. One that ends with no such token is dropped.
    """
    owner = np.arange(len(pairs)).repeat(world.samples)
    suffixes, rejected = np.full((len(owner), pairs.room), NONE), np.zeros(len(owner), bool)
    live = np.arange(len(owner))
    rows = np.concatenate([owner, len(pairs) + owner])  # both prefixes share one batch
    reading = _Reading(model, world, np.vstack(list(pairs.inputs)), rows)
    for place in range(pairs.room):
        first, second = np.split(reading.chances, 2)
        likely = (first > world.threshold) | (first == first.max(axis=1, keepdims=True))
        suffixes[live, place] = token = draw(first * likely, rng.random(len(live)))
        heard = ~np.isnan(first[:, 0] + second[:, 0])
        rejected[live] = heard & (second[np.arange(len(live)), token] <= world.threshold)
        on = heard & ~rejected[live] & (token != world.end)
        if not on.any() or place == pairs.room - 1:
            break
        live = live[on]
        reading.go_on(np.tile(on, 2), np.tile(token[on], 2))
    distinct = np.unique(np.column_stack([owner, suffixes[:, : place + 1]])[rejected], axis=0)
    return distinct[:, 0], distinct[:, 1:]


def accepts(model: Model, world: Automaton, inputs: Ints, owner: Ints, suffixes: Ints) -> Floats:
    """(M,): 1 where the model accepts a suffix after the row of `inputs` that `owner` names."""
    accepted, live = np.ones(len(owner)), np.arange(len(owner))
    reading = _Reading(model, world, inputs, owner)
    for tokens, later in zip(suffixes.T, [*suffixes.T[1:], np.full(len(owner), NONE)], strict=True):
        chance = reading.chances[np.arange(len(live)), tokens[live]]
        accepted[live] = np.heaviside(chance - world.threshold, 0)
        on = (accepted[live] == 1) & (later[live] != NONE)
        if not len(live := live[on]):
            break
        reading.go_on(on, tokens[live])
    return accepted


def _is_legal(world: Automaton, states: States, suffixes: Ints) -> Bools:
    legal = np.ones(len(states), bool)
    for tokens in suffixes.T:
        rows = np.flatnonzero(legal & (tokens != NONE))
        legal[rows] = world.legal(states[rows])[np.arange(len(rows)), tokens[rows]]
        rows = rows[legal[rows]]
        states[rows] = world.step(states[rows], tokens[rows])
    return legal


class _Reading:
    """A model part of the way through many sequences. Equal ones are read only once."""

    def __init__(self, model: Model, world: Automaton, inputs: Ints, rows: Ints) -> None:
        self.model, self.n_tokens, self.rows = model, world.n_tokens, rows
        self._read(inputs, None)

    def go_on(self, kept: Bools, tokens: Ints) -> None:
        steps, self.rows = np.unique(self.rows[kept] * self.n_tokens + tokens, return_inverse=True)
        self._read(steps[:, None] % self.n_tokens, pick(self.past, steps // self.n_tokens))

    def _read(self, inputs: Ints, past: Past | None) -> None:
        logits, self.past = last_logits(self.model, inputs, past)
        self.chances = softmax(logits[:, : self.n_tokens])[self.rows]  # (M, V) of the next token
