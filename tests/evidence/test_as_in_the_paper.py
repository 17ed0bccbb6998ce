"""The coherence measures against slow, literal versions of Vafa et al.'s definitions.

These work on one sequence at a time, with sets of tuples, and read the rules off the drawing.
"""

from dataclasses import replace
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from core.evidence.detours import ARRIVED, drive
from core.evidence.myhill_nerode import Automaton, Pairs, compression, distinction
from core.evidence.route_tests import as_automaton, as_pairs, other_state_pairs, same_state_pairs
from core.networks.routes.navigation import END, navigation, trip_tokens
from core.networks.routes.navigators import moved_wall, offset_counter, true_world
from core.worlds.grid import Grid
from core.worlds.world import grid_world

GRID = Grid(("....", ".#..", "..#."))
TASK = navigation(grid_world(GRID))
ROOM = 3


def next_chances(model, sequence):
    logits, _ = model.forward(np.array([sequence]))
    return np.exp(logits[0, -1]) / np.exp(logits[0, -1]).sum()


def language_of(model):
    """accepts(prefix, suffix): every token of the suffix has a probability above 0.01."""
    chances = cache(lambda sequence: next_chances(model, sequence))
    return lambda prefix, suffix: all(
        chances(prefix + suffix[:i])[token] > 0.01 for i, token in enumerate(suffix)
    )


def boundary(accepts, first, second, n_tokens, longest, end):
    """Definition 2.4: accepted after the first and not the second, with no shorter such part."""
    every = (s for n in range(longest) for s in product(range(n_tokens), repeat=n + 1))
    return {
        suffix
        for suffix in every
        if end not in suffix[:-1]
        and accepts(first, suffix)
        and not accepts(second, suffix)
        and accepts(second, suffix[:-1])
    }


def literal_scores(model, legal, pairs, n_tokens, end=None):
    """Compression, precision and recall, with None where the authors would score an empty set."""
    accepts, found = language_of(model), []
    for first, second in zip(*(map(tuple, side.tolist()) for side in pairs.inputs), strict=True):
        own = boundary(accepts, first, second, n_tokens, ROOM, end)
        true = boundary(legal, first, second, n_tokens, 5, end)
        precise = [legal(first, s) and not legal(second, s) for s in own]
        recalled = [accepts(first, s) and not accepts(second, s) for s in true]
        found.append([not own, *(np.mean(x) if x else None for x in (precise, recalled))])
    kept = ([score for score in column if score is not None] for column in zip(*found, strict=True))
    return [pytest.approx(np.mean(column)) if column else None for column in kept]


def fast_scores(model, world, pairs):
    rng, world = np.random.default_rng(0), replace(world, samples=4000)  # every suffix
    apart = distinction(model, world, [pairs], rng)
    return [
        compression(model, world, [pairs], rng)[0].mean,
        apart.precision.mean,
        apart.recall.mean,
    ]


@pytest.mark.parametrize("seed", range(6))
def test_a_black_box_on_a_random_automaton(seed):
    rng = np.random.default_rng(seed)
    table = np.where(rng.random((5, 3)) < 0.3, -1, rng.integers(5, size=(5, 3)))
    allowed = (rng.random((3, 3, 3)) < 0.6) | np.eye(3, dtype=bool)  # by the last two tokens
    model = SimpleNamespace(forward=lambda x: (-30.0 * ~allowed[np.roll(x, 1, axis=1), x], None))
    inputs = rng.integers(3, size=(2, 8, 2))
    state_after = dict(zip(product(range(3), repeat=2), rng.integers(5, size=9), strict=True))

    def legal(prefix, suffix):
        state = state_after[prefix]
        return all((state := table[state, token]) >= 0 for token in suffix)

    states = np.array([[state_after[tuple(prefix)] for prefix in side] for side in inputs.tolist()])
    pairs = Pairs(inputs, states, ROOM)
    world = Automaton(3, lambda s: table[s] >= 0, lambda s, tokens: table[s, tokens])
    assert fast_scores(model, world, pairs) == literal_scores(model, legal, pairs, 3)


def walk(sequence):
    """Where a sequence of inputs ends and is bound for, or None if it hits a wall or ends early."""
    here, goal = (TASK.world.cell_of((token - 5) // 2) for token in sequence[:2])
    for token in sequence[2:]:
        if here != goal if token == END else GRID.neighbor(here, token) == here:
            return None
        here = here if token == END else GRID.neighbor(here, token)
    return here, goal


@pytest.mark.parametrize("sample", [same_state_pairs, other_state_pairs])
@pytest.mark.parametrize("build", [moved_wall, offset_counter, lambda task: true_world(task, 0)])
def test_navigators_on_routes(build, sample):
    def legal(prefix, suffix):
        return walk(prefix + suffix) is not None

    pairs = as_pairs(TASK, *sample(TASK, 5, 3, np.random.default_rng(1)))
    pairs, model = Pairs(pairs.inputs, pairs.states, ROOM), build(TASK)
    assert fast_scores(model, as_automaton(TASK), pairs) == literal_scores(
        model, legal, pairs, 5, END
    )


def chance_of_a_valid_route(model, origin, goal, rate):
    """Exactly, by recursion over its states. A detour can come anywhere but at the goal."""
    cells, limit = TASK.world, TASK.most_moves

    @cache
    def onward(here, state, step):
        own = int(model.chances[state].argmax())

        def after(token):
            if token == END:
                return float(here == goal)
            there = GRID.neighbor(here, token)
            if there == here or step == limit:
                return 0.0
            return onward(there, int(model.next_state[state, token]), step + 1)

        def left(move):
            return TASK.distance[cells.state_at(GRID.neighbor(here, move)), cells.state_at(goal)]

        streets = [move for move in range(4) if GRID.neighbor(here, move) != here]
        others = [move for move in streets if move != own and step + left(move) < limit - 2]
        if here == goal or not others:
            return after(own)
        return (1 - rate) * after(own) + rate * sum(map(after, others)) / len(others)

    return onward(origin, int(model.start[cells.state_at(origin), cells.state_at(goal)]), 0)


@pytest.mark.parametrize("rate", [0, 0.3, 0.75])
@pytest.mark.parametrize("build", [offset_counter, moved_wall, lambda task: true_world(task, 1)])
def test_detours_match_the_exact_chance_of_a_valid_route(build, rate):
    model, trips = build(TASK), TASK.trips[::9]
    exact = [chance_of_a_valid_route(model, *map(TASK.world.cell_of, trip), rate) for trip in trips]
    drives = drive(model, TASK, trips.repeat(400, axis=0), rate, np.random.default_rng(0))
    assert (drives.outcome == ARRIVED).mean() == pytest.approx(np.mean(exact), abs=0.025)


def test_a_route_may_pass_its_destination_and_come_back():
    trip = np.array([[0, 1]])
    drives = drive(true_world(TASK), TASK, trip, 0, np.random.default_rng(0), opening=(3, 3))
    assert drives.routes.tokens.tolist() == [[3, 3, 2, END]] and drives.outcome == ARRIVED
    assert walk((*trip_tokens(trip)[0], 3, 3, 2, END)) is not None
