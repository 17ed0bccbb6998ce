import json
from dataclasses import replace

import pytest

from core.evidence.estimates import Estimate
from core.experiments.coherence.coverage import CoverageResult, run_coverage
from core.experiments.coherence.scores import MAP_TESTS
from core.experiments.coherence.scoring import run_coherence
from core.experiments.coherence.settings import (
    COVERAGES,
    RATES,
    CoherenceSettings,
    CoverageSettings,
    TripSettings,
)
from core.experiments.coherence.trips import choose_trip, rebuild_maps
from core.networks.routes.navigation import navigation
from core.worlds.grid import Grid
from core.worlds.presets import preset
from core.worlds.world import grid_world


@pytest.fixture(scope="module")
def pair():
    return [run_coherence(preset("walled-5x5"), CoherenceSettings(coverage=c)) for c in (0, 0.6)]


@pytest.fixture
def few_cases(monkeypatch):
    for name, number in (("ROUTES", 20), ("PREFIXES", 20), ("PAIRS_PER_LENGTH", 1)):
        monkeypatch.setattr(f"core.experiments.coherence.scoring.{name}", number)


def test_detours_part_two_networks_that_both_look_excellent(pair):
    narrow, broad = (result.summary() for result in pair)
    assert min(narrow["next_token"], broad["next_token"], narrow["detours"]["0"]) >= 0.95
    assert broad["detours"]["0.5"] - narrow["detours"]["0.5"] >= 0.25
    assert broad["detours"]["0.5"] - broad["detours_with_no_map"]["0.5"] >= 0.25
    assert narrow["ceiling"]["distinction_recall"] < 0.3 < broad["ceiling"]["distinction_recall"]
    assert narrow["moves_trained"] == broad["moves_trained"]
    assert list(broad["detours"]) == ["0", "0.01", "0.1", "0.5", "0.75"]
    assert sum(narrow["detour_outcomes"]["0.5"].values()) == pytest.approx(1)


@pytest.mark.parametrize("rows", [("...",), (".G", ".."), ("..#.", "#.#."), ("H..H",)])
@pytest.mark.parametrize("wrap", [False, True])
def test_tiny_worlds_give_numbers_or_nothing_and_repeat(rows, wrap, few_cases):
    world, settings = grid_world(Grid(rows, wrap=wrap)), CoherenceSettings(steps=3, hidden=4)
    one, other = (
        json.dumps(run_coherence(world, settings).summary(), allow_nan=False) for _ in "12"
    )
    assert one == other


@pytest.mark.slow
def test_the_study_is_the_single_runs_put_together(few_cases):
    world, settings = (
        grid_world(Grid(("...", ".#."))),
        CoverageSettings(steps=2, hidden=4, repeats=2, seed=5),
    )
    study = run_coverage(world, settings)
    runs = [CoherenceSettings(steps=2, hidden=4, seed=seed, coverage=0.3) for seed in (5, 6)]
    singles = [run_coherence(world, one).summary()["next_token"] for one in runs]
    assert study.mean("next_token", 0.3) == pytest.approx(sum(singles) / 2)
    assert json.loads(json.dumps(study.summary(), allow_nan=False))["coverage"] == list(COVERAGES)


def study_with(scores, means, error=0.01):
    def at(mean):
        changed = dict.fromkeys(MAP_TESTS, Estimate(mean, error, 100))
        return [replace(scores, measures=scores.measures | changed, ceiling=None)]

    return CoverageResult({c: at(mean) for c, mean in zip((0, 0.5, 1), means, strict=True)})


@pytest.mark.parametrize(
    ("means", "shape", "world_model", "data"),
    [
        ((0.2, 0.5, 0.9), "rises", False, True),
        ((0.9, 0.5, 0.2), "falls", False, False),
        ((0.7, 0.3, 0.9), "dips", False, True),
        ((0.5, 0.9, 0.5), "peaks", False, False),
        ((0.96, 0.98, 0.95), "flat", True, False),
    ],
)
def test_trends_and_hypotheses_follow_the_curves(pair, means, shape, world_model, data):
    study = study_with(pair[1].scores, means)
    assert study.trend("compression").shape == shape
    assert study.hypotheses() == {"world_model": world_model, "heuristics": False, "data": data}


def test_noise_is_no_trend_and_fragile_networks_fit_the_heuristics(pair):
    study = study_with(pair[0].scores, (0.4, 0.5, 0.6), error=0.1)
    assert study.trend("compression").shape == "flat"
    assert study.hypotheses() == {"world_model": False, "heuristics": True, "data": False}


def test_detours_make_the_shortest_path_network_need_impossible_streets(pair):
    narrow, broad = (rebuild_maps(result.network, preset("walled-5x5"), 0) for result in pair)
    at = RATES.index(0.5)
    assert narrow[at].impossible.sum() > 10 + broad[at].impossible.sum()
    assert not narrow[0].impossible.any() and narrow[0].unexplained == 0


def test_results_draw_themselves(pair):
    lines = {trace.name: trace.y for trace in pair[1].figure().data}
    assert lines["No map"] == pytest.approx([e.mean for e in pair[1].no_map.values()], abs=1e-4)
    study = CoverageResult({result.coverage: [result.scores] for result in pair})
    assert sum(trace.name == "Perfect learner" for trace in study.figure().data) == 4


def test_a_trip_from_another_world_is_repaired():
    task = navigation(grid_world(Grid(("...#.", ".#.#."))))
    asked = TripSettings(origin=(0, 0), destination=(0, 4), turns=(1, 0, 0, 3))
    trip = choose_trip(task, asked)
    assert task.world.cell_of(trip.destination) == (1, 2) and trip.turns == (1, 0)
