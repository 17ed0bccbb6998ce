import numpy as np
import pytest

from core import InputError, load_world, make_task, sample_walks
from core.tasks.task import bayes_filter
from core.worlds.world import labeled_log, log_world

ROWS = [("b", "x", "a"), ("b", "y", "c"), ("a", "x", "b"), ("c", "z", "b"), ("c", "y", "a")]


def task_of(rows, **choices):
    return make_task(log_world(labeled_log(rows)), **choices)


def named_steps(task):
    walks = sample_walks(task, 300, np.random.default_rng(0))
    states, tokens = np.array(task.world.states)[walks.states], np.array(task.tokens)[walks.tokens]
    steps = np.dstack([states[:, :-1], tokens[:, :-1], states[:, 1:]]).reshape(-1, 3)
    return set(states[:, 0]), [tuple(step) for step in steps.tolist()]


def test_walks_follow_the_rows_evenly_from_the_first_rows_state():
    task = task_of([*ROWS, *[("b", "x", "a")] * 20, ("far", "x", "a")])
    starts, steps = named_steps(task)
    assert starts == {"b"} and set(steps) == set(ROWS) and set(task.tokens) == {"x", "y", "z"}
    assert steps.count(ROWS[0]) / steps.count(ROWS[1]) == pytest.approx(1, abs=0.1)
    assert "far" not in task.world.states


def test_the_start_can_be_named_on_a_log_and_on_a_grid():
    assert named_steps(task_of(ROWS, start="c"))[0] == {"c"}
    assert named_steps(make_task(load_world("world-a"), start="(0, 1)"))[0] == {"(0, 1)"}
    with pytest.raises(InputError, match="No state is named 'd'"):
        task_of(ROWS, start="d")


def test_a_dead_end_leads_back_to_the_start():
    rows = [*ROWS, ("a", "z", "end")]
    assert set(named_steps(task_of(rows))[1]) == {*rows, ("end", "(restart)", "b")}


def test_bumps_are_left_out_only_where_nothing_else_is_left_to_predict():
    line = [
        (str(s), a, str(min(max(s + d, 0), 3))) for s in range(4) for a, d in (("L", -1), ("R", 1))
    ]
    assert set(named_steps(task_of(line))[1]) == {row for row in line if row[0] != row[2]}
    assert ("a", "y", "a") in named_steps(task_of([*ROWS, ("a", "y", "a")]))[1]


@pytest.mark.parametrize(
    ("rows", "choices", "cause"),
    [
        (ROWS, {"kind": "colors"}, "Only a grid"),
        ([("a", "x", "b"), ("b", "x", "a")], {}, "same actions"),
        ([("a", "x", "a"), ("b", "x", "a")], {}, "leaves its start"),
        ([(str(s), "x", str(s + 1)) for s in range(300)], {}, "301 states"),
    ],
)
def test_a_log_with_no_task_is_refused_with_the_cause(rows, choices, cause):
    with pytest.raises(InputError, match=cause):
        task_of(rows, **choices)


def test_the_filter_on_a_log_with_chance_matches_counting():
    task = task_of([*ROWS, ("b", "x", "c")])
    walks = sample_walks(task, 20_000, np.random.default_rng(1))
    alike = (walks.tokens[:, :3] == task.tokens.index("x")).all(axis=1)
    counted = np.bincount(walks.states[alike, 3], minlength=3) / alike.sum()
    assert np.allclose(
        bayes_filter(task, walks.tokens[alike][:1]).beliefs[0, 3], counted, atol=0.04
    )


def test_the_filter_refuses_a_walk_that_cannot_happen():
    with pytest.raises(InputError, match="Row 1 "):
        bayes_filter(make_task(load_world("world-a")), np.array([[0, 1, 0, 1, 0], [0] * 5]))
