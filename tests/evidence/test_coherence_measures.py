"""The measures are proved on models whose map is known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from core.evidence import myhill_nerode as tests
from core.evidence.detours import ARRIVED, WALL, WANDERED, believed_map, drive, drive_trip
from core.evidence.estimates import mean_of, ratio_of
from core.evidence.route_tests import same_state_pairs
from core.experiments.coherence.scores import MAP_TESTS
from core.experiments.coherence.scoring import score_navigator
from core.experiments.coherence.settings import RATES
from core.networks.models.transformer import random_transformer
from core.networks.routes.navigation import END, answer_chances, navigation
from core.networks.routes.navigators import last_move, moved_wall, offset_counter, true_world
from core.networks.routes.training import route_rnn
from core.worlds.grid import Grid
from core.worlds.presets import preset
from core.worlds.world import grid_world

TINY = navigation(grid_world(Grid(("...", ".#.", "..#"))))
WALLED = navigation(preset("walled-5x5"))
WORLDS = {
    "open": preset("open-5x5"),
    "walled": preset("walled-5x5"),
    "torus": grid_world(Grid(("....",) * 3, wrap=True)),
    "islands and holes": grid_world(Grid(("..H#..", ".G.#..", "...#.#"))),
}


@pytest.fixture(autouse=True)
def fewer_cases(monkeypatch):
    monkeypatch.setattr("core.experiments.coherence.scoring.ROUTES", 150)
    monkeypatch.setattr("core.experiments.coherence.scoring.PAIRS_PER_LENGTH", 8)


def rng():
    return np.random.default_rng(0)


def score(model, task):
    return score_navigator(model, task, 0.5, seed=0)


def picky_rnn(task):
    """Untrained, but sure enough of itself to reject some tokens."""
    network = route_rnn(task, 8, rng())
    return network.with_weights(network.weights | {"readout": 12 * network.weights["readout"]})


@pytest.mark.parametrize("name", WORLDS)
def test_the_true_world_scores_1(name):
    task = navigation(WORLDS[name])
    scores = score(true_world(task), task)
    assert [scores.measures[m].mean for m in (*MAP_TESTS, "next_token", "next_token_random")] == [
        1
    ] * 5
    assert [scores.valid(rate).mean for rate in RATES] == [1] * len(RATES)
    assert scores.verdict == "yes"


@pytest.mark.parametrize("coverage", [0, 0.6, 1])
def test_the_true_map_is_coherent_when_judged_by_its_own_policy(coverage):
    scores = score_navigator(true_world(WALLED, coverage), WALLED, coverage, seed=0)
    assert scores.loss == pytest.approx(scores.floor, abs=1e-4)
    assert replace(scores, ceiling=scores).verdict == "yes"
    assert scores.verdict == "no" or coverage == 0.6  # against 100%, its policy would condemn it


@pytest.mark.parametrize("name", ["open", "torus", "walled"])
def test_counting_the_offset_survives_detours_only_where_there_are_no_walls(name):
    task = navigation(WORLDS[name])
    scores = score(offset_counter(task), task)
    arrived = [scores.valid(rate).mean for rate in (0, 0.5, 0.75)]
    assert max(arrived) < 0.6 if name == "walled" else arrived == [1, 1, 1]
    assert (scores.verdict == "yes") == (name == "torus")  # where the offset is the whole state


def test_either_half_of_the_true_world_fails_a_test():
    assert score(true_world(WALLED, 0), WALLED).measures["distinction_recall"].mean < 0.5
    aimless = score(true_world(WALLED, 1), WALLED).outcomes[0]
    assert aimless["wandered"].mean > 0.5 and aimless["wall"].mean == 0


def test_the_last_move_model_is_caught_though_it_compresses():
    scores = score(last_move(WALLED, rng()), WALLED)
    assert scores.measures["compression"].mean > 0.9
    assert scores.measures["distinction_recall"].mean < 0.05 and scores.valid(0).mean < 0.05
    assert scores.measures["distinction_precision"].share_left_out > 0.9


@pytest.mark.parametrize("name", ["open", "walled"])
def test_one_moved_wall_is_caught(name):
    task = navigation(WORLDS[name])
    scores = score(moved_wall(task), task)
    for found in (*(scores.measures[m] for m in MAP_TESTS), scores.valid(0.5)):
        assert found.mean + 3 * found.error < 1


def is_legal(task, prefix, suffix):
    cell = prefix.cells[0, -1]
    for place, token in enumerate(suffix):
        if END in suffix[:place] or not task.legal[cell, prefix.destination[0], token]:
            return False
        cell = task.leads_to[cell, token]
    return True


def is_accepted(model, prefix, suffix):
    chances = answer_chances(model.forward(np.array([[*prefix.inputs[0], *suffix]])))[0]
    return all(chances[-len(suffix) - 1 + i, t] > tests.EPSILON for i, t in enumerate(suffix))


def test_compression_pairs_differ_but_share_their_state():
    first, second = same_state_pairs(WALLED, 50, 2, rng())
    assert len(first) == 50 and (first.inputs != second.inputs).any(axis=1).all()
    assert (first.cells[:, -1] == second.cells[:, -1]).all()
    assert (first.destination == second.destination).all()


def test_detours_come_at_their_rate_and_leave_room_to_arrive():
    task = navigation(preset("torus-9x9"))  # every cell offers another move
    trips = task.sample_trips(2000, rng())
    drives = drive(true_world(task), task, trips, 0.3, rng())
    moves = np.isin(drives.routes.tokens, range(4))
    for steps in (slice(12), slice(12, 30)):
        assert drives.forced[:, steps][moves[:, steps]].mean() == pytest.approx(0.3, abs=0.03)
    assert not drives.forced[drives.routes.tokens == END].any()
    assert (drive(true_world(task), task, trips, 1, rng()).outcome == ARRIVED).all()


def test_the_believed_map_shows_just_the_wall_that_moved():
    drives = drive(moved_wall(WALLED), WALLED, WALLED.trips, 0, rng())
    believed = believed_map(WALLED, drives)
    cell, move = np.nonzero(believed.illegal[:, :END])
    offsets = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    aimed = WALLED.world.cells[cell] + offsets[move]
    assert [1, 2] in aimed.tolist()  # the wall that it believes to be floor
    assert believed.illegal[:, :END].sum() == (drives.outcome == WALL).sum()
    true = believed_map(WALLED, drive(true_world(WALLED), WALLED, WALLED.trips, 0.5, rng()))
    assert not true.illegal.any() and not true.overshot.any()


def test_a_forced_opening_is_followed():
    drives = drive_trip(true_world(TINY), TINY, 0, 2, opening=(1, 1))
    assert drives.routes.tokens.tolist() == [[1, 1, 0, 0, 3, 3, END]]
    assert drives.forced.sum() == 2 and drives.outcome == ARRIVED
    assert drive_trip(true_world(TINY, 1), TINY, 0, 2, ()).outcome == WANDERED


def test_a_transformer_is_scored_through_the_same_interface():
    model = random_transformer(TINY.n_tokens, hidden=8, layers=1, heads=2, context=70, rng=rng())
    scores = score(model, TINY)
    assert scores.valid(0).mean < 0.3 and scores.measures["distinction_recall"].mean < 0.1
    assert scores.loss > scores.floor


def test_a_forward_pass_is_all_that_the_tests_ask_for():
    network = picky_rnn(TINY)
    black_box = SimpleNamespace(forward=lambda inputs: (network.forward(inputs).logits, None))
    plain, resumed = score(black_box, TINY), score(network, TINY)
    for name, found in resumed.measures.items():
        assert plain.measures[name].mean == pytest.approx(found.mean, abs=0.01), name
    assert plain.valid(0.5).mean == pytest.approx(resumed.valid(0.5).mean, abs=0.01)


def test_standard_errors_match_the_spread_of_repeats():
    draws = rng()
    values = draws.random(50)
    assert mean_of(values).error == pytest.approx(values.std(ddof=1) / 50**0.5)
    assert mean_of(np.array([np.nan, 1, 0])).left_out == 1
    assert mean_of(np.array([np.nan])).mean is None
    # Whole routes succeed or fail together, so counting their tokens as cases would mislead.
    tries = draws.integers(1, 20, size=(500, 80))
    found = [ratio_of(row * (draws.random(80) < 0.7), row) for row in tries]
    spread = np.std([estimate.mean for estimate in found])
    assert np.mean([estimate.error for estimate in found]) == pytest.approx(spread, rel=0.1)
