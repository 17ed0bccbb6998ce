import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.experiments.memory.one_step import run_chance, run_step
from core.experiments.memory.rollout_result import usable_horizon
from core.experiments.memory.rollouts import run_rollouts
from core.experiments.memory.settings import (
    RolloutSettings,
    StepSettings,
    SweepSettings,
    UnseenSettings,
)
from core.experiments.memory.sweeps import run_sweep, run_variations
from core.experiments.memory.trace import trace_rollout
from core.experiments.memory.unseen import run_unseen
from core.experiments.memory.writing import write_memory
from core.io.loading import load_world, read_world
from core.memory.memory import raw_rollout, read_weights
from core.runtime.cache import Cache
from core.worlds.grid import Grid
from core.worlds.presets import preset
from core.worlds.world import grid_world

LOGS = Path(__file__).resolve().parents[3] / "shared/inputs/logs"
OPEN = preset("open-9x9")


def test_stay_put_matches_the_markov_chain():
    step = sum(np.eye(81)[OPEN.successor[:, action]] for action in range(4)) / 4
    exact = [np.trace(np.linalg.matrix_power(step, n)) / 81 for n in range(1, 7)]
    result = run_rollouts(OPEN, RolloutSettings(dim=8, rollouts=2000, horizon=6))
    assert np.allclose(result.mean("stay_put"), exact, atol=0.015)


def test_the_usable_horizon_ends_at_the_first_failure():
    assert usable_horizon(np.array([0.9, 0.6, 0.4, 0.8]), np.zeros(4)) == 2
    assert usable_horizon(np.array([0.9, 0.6, 0.9]), np.array([0.1, 0.7, 0.1])) == 1


def test_the_usable_horizon_ends_with_the_last_step_that_a_tenth_of_the_paths_take():
    result = run_rollouts(grid_world(Grid(("....", ".HH.", "...G"))), RolloutSettings())
    assert result.mean("cleanup").min() == 1 and len(result.alive) > 13
    assert result.summary()["usable_horizon"]["cleanup"] == result.final_step == 13


def test_dimensions_move_interference_and_leave_the_walk_alone():
    small, large = (run_rollouts(OPEN, RolloutSettings(dim=d, budget=650)) for d in (32, 4096))
    assert (small.visits == large.visits).all() and (small.written == large.written).all()
    assert small.causes[:, 1].mean() > 0.5 and large.causes[:, 1].mean() < 0.02
    assert large.causes[:, 0].mean() > 0.8 and not large.causes[:, 2].any()


def test_a_cache_changes_no_result():
    cache = Cache(2**26)
    for change in ({}, {"beta": 12}, {"dim": 64}, {"budget": 100}, {"writes": "once"}, {"seed": 1}):
        settings = RolloutSettings(**{"dim": 128, "repeats": 2, **change})
        cached = run_rollouts(OPEN, settings, cache=cache)
        assert cached.summary() == run_rollouts(OPEN, settings).summary()


@pytest.mark.parametrize("budget", [0, 1, None])
@pytest.mark.parametrize(
    "grid",
    [
        Grid((".",)),
        Grid((".#.", "##."), start=(0, 0)),
        Grid((".H",), wrap=True),
        Grid(("..G",), slip=1),
    ],
)
def test_degenerate_worlds_give_numbers(grid, budget):
    world, shared = grid_world(grid), {"budget": budget, "dim": 9, "beta": 50}
    settings = RolloutSettings(**shared, horizon=128, rollouts=5)
    summary = run_rollouts(world, settings).summary()
    assert len(summary["cleanup"]) == 128 and (budget != 0 or summary["raw"][0] == 0)
    for other in (run_step, run_chance):
        json.dumps([summary, other(world, StepSettings(**shared)).summary()], allow_nan=False)
    assert np.isfinite(trace_rollout(world, settings).cloud).all()


def test_on_ice_cleanup_nears_the_best_possible_first_step():
    result = run_rollouts(preset("slippery-7x7"), RolloutSettings(budget=None, rollouts=2000))
    best = result.mean("best_possible")[0]
    assert best == pytest.approx(preset("slippery-7x7").outcomes.max(axis=1).mean(), abs=0.003)
    assert result.mean("cleanup")[0] == pytest.approx(best, abs=0.015)
    assert result.causes[:, 2].mean() > 0.95


def test_the_played_rollout_is_the_first_scored_one_and_can_be_steered():
    settings = RolloutSettings(dim=48, budget=300, rollouts=1, repeats=1, beta=9)
    trace, result = trace_rollout(OPEN, settings), run_rollouts(OPEN, settings)
    for arm in ("cleanup", "raw"):
        assert np.equal(getattr(trace, arm), trace.true)[1:].tolist() == result.mean(arm).tolist()
    memory = write_memory(OPEN, settings)[0]
    vectors = raw_rollout(memory, trace.true[0], trace.actions[:4], 9)
    assert np.allclose(trace.cloud[1:5], [read_weights(memory, v, 9) for v in vectors], atol=1e-4)
    steered = trace_rollout(OPEN, replace(settings, start=(0, 0), moves=(1, 3, 0, 0)))
    assert steered.true == [0, 9, 10, 1, 1]


def test_a_log_is_scored_on_its_last_fifth():
    rows = ["a,go,b", "b,go,a"] * 4 + ["a,go,b", "b,go,b"]
    held = run_rollouts(
        read_world("\n".join(["s,a,sp", *rows]).encode()), RolloutSettings()
    ).held_out
    scores = {"memory": 0.5, "count_table": 0.5, "stay_put": 0.5, "best_possible": 1}
    assert held == {"written_rows": 8, "scored_rows": 2, **scores}


@pytest.mark.skipif(not LOGS.exists(), reason="the public street graph is absent")
def test_manhattan_rolls_out():
    settings = RolloutSettings(budget=None, horizon=2, repeats=1, rollouts=1000)
    result = run_rollouts(load_world(LOGS / "manhattan_edges.csv"), settings)
    assert result.pairs == result.written[0] == 9705 and result.mean("cleanup")[0] >= 0.99


def test_each_point_of_a_sweep_is_a_rollout():
    small = {"repeats": 2, "rollouts": 30, "horizon": 5, "beta": 9}
    sweep = run_sweep(preset("maze"), SweepSettings(sweep="budget", against="dim", **small))
    alone = run_rollouts(preset("maze"), RolloutSettings(budget=650, dim=32, **small))
    row, column = sweep.y.index(32), sweep.x.index(650)
    assert sweep.at(row, column).summary() == alone.summary()
    assert sweep.values("raw")[0, row, column] == alone.mean("raw")[-1]


def test_both_variations_reduce_interference():
    results = run_variations(OPEN, SweepSettings(dim=128)).results
    plain, unitary, once, both = (
        results[name].final("cleanup")
        for name in ("gaussian_count", "unitary_count", "gaussian_once", "unitary_once")
    )
    assert plain < min(unitary, once) and both > max(unitary, once)


def test_an_operator_misses_exactly_the_bumps():
    world = grid_world(Grid(("......",) * 4))
    result = run_unseen(world, UnseenSettings(cells=(1, 1, 2, 3)))
    assert [world.cell_of(state) for state in result.trained] == [(1, 1), (2, 3)]
    bumps = (world.successor == np.arange(24)[:, None]).mean(axis=1)
    assert np.allclose(result.right["structured"], 1 - bumps)
    assert result.accuracy["maps"].max() == 0


def test_unseen_states_says_what_it_cannot_do():
    with pytest.raises(InputError, match="slip"):
        run_unseen(preset("frozen-lake"), UnseenSettings())
    with pytest.raises(InputError, match="none unseen"):
        run_unseen(preset("corridor"), UnseenSettings(train_states=15))
