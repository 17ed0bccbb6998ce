"""The planner against a slow one, which takes one trip and one vector at a time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Grid, InputError, PlanSettings, grid_world, load_world, read_world, run_plan
from core.arrays import stream
from core.experiments.memory.one_trip import plan_trip
from core.experiments.memory.plans import run_plan_sweep, sample_trips
from core.experiments.memory.settings import MemorySettings, OneTripSettings
from core.experiments.memory.writing import write_memory
from core.memory.memory import NOTHING, cleanup, residual
from core.memory.planning import arrived, plan, search, walk
from core.runtime.cache import Cache

ROOMS = load_world("four-rooms")
WORLDS = {
    "walls": grid_world(Grid(("..#....", "..#.##.", ".......", "#.##..."))),
    "holes": grid_world(Grid((".....", ".HH..", "...HG"), start=(0, 0))),
    "parts": grid_world(Grid(("..#...", "..#..."))),
    "torus": grid_world(Grid(("....#", ".....", "..#.."), wrap=True)),
    "one way": read_world(b"s,a,sp\na,x,b\nb,x,c\nb,y,a\nc,y,d\nd,x,c\nd,z,e\n"),
}


def slow_route(model, start, goal):
    """The shortest list of actions, and of those the first in order. It searches forward."""
    routes = {start: []}
    for state in (queue := [start]):
        for action, landing in enumerate(model[state]):
            if landing != NOTHING and landing not in routes:
                routes[landing] = [*routes[state], action]
                queue.append(landing)
    return routes.get(goal)


def slow_model(world, memory, least_cosine):
    model = np.full(world.available.shape, NOTHING)
    for state, action in np.argwhere(world.available):
        vector = residual(memory, memory.maps[state], action)
        if max(memory.codes @ vector) > least_cosine:
            model[state, action] = cleanup(memory, vector)
    return model.tolist()


def slow_scores(world, model, trips):
    found = blind = seeing = 0
    for start, goal in zip(trips.starts.tolist(), trips.goals.tolist(), strict=True):
        route = slow_route(model, start, goal)
        found += route is not None
        state = start
        for action in route or ():
            if state == goal or not world.available[state, action]:
                break
            state = world.successor[state, action]
        blind += state == goal
        state = start
        for _ in range(20 + 4 * len(slow_route(world.successor.tolist(), start, goal))):
            if route := slow_route(model, state, goal):
                state = world.successor[state, route[0]]
        seeing += state == goal
    return np.array([found, blind, seeing]) / len(trips.starts)


@pytest.mark.parametrize(("dim", "budget"), [(24, None), (101, 400), (512, 60), (8, 0)])
@pytest.mark.parametrize("name", WORLDS)
def test_the_scores_are_those_of_the_slow_planner(name, dim, budget):
    world, shared = WORLDS[name], {"dim": dim, "budget": budget, "seed": dim}
    result = run_plan(world, PlanSettings(**shared, repeats=1, trips=25))
    memory, trips = (
        write_memory(world, MemorySettings(**shared))[0],
        sample_trips(world, 25, dim, 0),
    )
    models = {
        "trusting": slow_model(world, memory, -np.inf),
        "wary": slow_model(world, memory, 4.2 / dim**0.5),
        "true": world.successor.tolist(),
    }
    for planner, model in models.items():
        scores = [result.mean(planner, s) for s in ("found", "arrived", "arrived_replanning")]
        assert scores == pytest.approx(slow_scores(world, model, trips)), planner
    right = (np.array(models["trusting"]) == world.successor)[world.available]
    assert result.one_step[0] == pytest.approx(right.mean())
    assert result.mean("true") == 1


@given(st.integers(0, 2**32 - 1))
def test_a_plan_is_the_first_shortest_route_in_any_model(seed):
    rng = np.random.default_rng(seed)
    model = np.where(rng.random((9, 3)) < 0.4, NOTHING, rng.integers(9, size=(9, 3)))
    starts, goals = rng.integers(9, size=(2, 12))
    plans = plan(search(model, goals), starts)
    for trip, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        route = slow_route(model.tolist(), start, goal)
        assert plans.actions[plans.alive[:, trip], trip].tolist() == (route or [])
        assert arrived(plans, goals)[trip] == (route is not None)


def test_on_ice_a_plan_arrives_as_often_as_the_chain_says():
    world = grid_world(Grid(("....", ".H..", "...."), slip=0.3))
    starts, goals = np.zeros(20_000, int), np.full(20_000, 11)
    plans = plan(search(world.successor, goals), starts)
    chances = np.eye(12)[0]
    for action in plans.actions[:, 0]:
        chances = chances @ [world.next_distribution(state, action) for state in range(12)]
    walked = walk(world, plans, goals, stream(0, "test"))
    assert arrived(walked, goals).mean() == pytest.approx(chances[11], abs=0.01)


def test_trips_are_spread_over_all_that_can_be_made_and_none_ends_in_a_hole():
    world = WORLDS["holes"]
    trips = sample_trips(world, 2000, 0, 0)
    tiles = [world.grid.tile(world.cell_of(state)) for state in range(world.n_states)]
    possible = {
        (start, goal): len(route)
        for start in range(world.n_states)
        for goal in range(world.n_states)
        if tiles[goal] != "H" and (route := slow_route(world.successor.tolist(), start, goal))
    }
    drawn = zip(trips.starts.tolist(), trips.goals.tolist(), strict=True)
    assert dict(zip(drawn, trips.shortest.tolist(), strict=True)) == possible


@pytest.mark.parametrize("rows", [(".",), (".H",), (".#.",)])
def test_a_world_with_no_trip_says_so(rows):
    with pytest.raises(InputError, match="no trip"):
        run_plan(grid_world(Grid(rows)), PlanSettings())


def test_a_planner_seeks_out_errors_and_wariness_saves_it():
    result = run_plan(ROOMS, PlanSettings(budget=2000, repeats=8))
    assert result.one_step.mean() > 0.85 and result.mean("trusting") < 0.5
    assert result.mean("wary") > 0.85 and result.mean("wary", "found") < result.mean("wary") + 0.01
    trusting = result.scores["trusting"]
    assert trusting["arrived"] == pytest.approx(
        trusting["found"] * (1 - trusting["plans_with_false"]), abs=0.03
    )
    assert (trusting["false_in_plans"] > trusting["false_in_model"]).all()


def test_replanning_mends_slips():
    result = run_plan(load_world("slippery-7x7"), PlanSettings(budget=None, repeats=1))
    assert result.mean("trusting") < 0.5 and result.mean("trusting", "arrived_replanning") == 1
    assert result.one_step[0] == pytest.approx(result.true_one_step)


def test_a_sweep_and_a_cache_change_no_result():
    world, cache, small = WORLDS["walls"], Cache(2**24), {"dim": 64, "repeats": 2, "trips": 20}
    swept = run_plan_sweep(world, PlanSettings(**small), cache=cache)
    for budget, point in zip(swept.budgets, swept.points, strict=True):
        assert point.summary() == run_plan(world, PlanSettings(**small, budget=budget)).summary()
    bold = PlanSettings(**small, caution=0)
    assert run_plan(world, bold, cache=cache).summary() == run_plan(world, bold).summary()


def test_the_trip_on_show_is_the_one_asked_for_or_else_a_long_one():
    def ends(world, **asked):
        trip = plan_trip(world, OneTripSettings(budget=None, **asked))
        return world.cell_of(trip.start), world.cell_of(trip.goal), trip.shortest

    assert ends(ROOMS) == ((10, 0), (0, 10), 20)
    assert ends(WORLDS["holes"]) == ((0, 0), (2, 4), 6)
    assert ends(WORLDS["holes"], start=(1, 1), goal=(1, 2)) == ends(WORLDS["holes"])
    assert ends(WORLDS["parts"], start=(1, 1), goal=(0, 4)) == ((1, 1), (0, 4), 0)


def test_shortcuts_are_the_false_moves_and_how_many_plans_take_each():
    world, settings = WORLDS["walls"], OneTripSettings(budget=80, trips=40)
    model = slow_model(world, write_memory(world, MemorySettings(budget=80))[0], -np.inf)
    false = (np.array(model) != NOTHING) & (np.array(model) != world.successor)
    trips, used = sample_trips(world, 40, 0, 0), np.zeros(false.shape)
    for state, goal in zip(trips.starts, trips.goals, strict=True):
        for action in slow_route(model, state, goal) or ():
            used[state, action] += 1
            state = model[state][action]
    found = plan_trip(world, settings)
    assert found.uses[false].any() and found.uses == pytest.approx(used / 40)
    assert (found.false == false).all()
