"""The published values hold, and their tolerances are tight enough to be missed."""

import json

import pytest

from core import TrainSettings, load_world, run_training
from core.experiments.published.comparison import Comparison
from core.experiments.published.memory import published_arms, published_coverage, published_unseen
from core.experiments.published.networks import compare_networks, published_networks
from core.experiments.published.reproduce import Reproduction


@pytest.mark.science
@pytest.mark.parametrize(
    ("study", "checked"),
    [
        (published_coverage, 24),
        (published_arms, 18),
        (published_unseen, 10),
        (published_networks, 18),
    ],
)
def test_every_value_with_a_tolerance_is_within_it(study, checked):
    rows = [row for row in study() if row.tolerance is not None]
    assert len(rows) == checked and [row for row in rows if not row.holds] == []


def test_networks_that_have_learned_nothing_miss_the_tolerances_that_are_about_learning():
    a, b = (run_training(load_world(f"world-{name}"), TrainSettings(steps=1)) for name in "ab")
    held = [row.quantity for row in compare_networks([a], b) if row.holds]
    about_the_world = ("floor", "token counts", "untrained", "last three", "Bayes", "frequencies")
    assert [name for name in held if not any(word in name for word in about_the_world)] == [
        "Edit: left, one move after the probe edit"  # published 28%, and a blind guess is 25%
    ]


@pytest.mark.parametrize(
    ("measured", "tolerance", "holds", "word"),
    [
        (0.59, 0.1, True, "yes"),
        (0.61, 0.1, False, "NO"),
        (0.39, 0.1, False, "NO"),
        (float("nan"), 0.1, False, "NO"),
        (0.5, None, None, "not checked"),
    ],
)
def test_only_a_value_that_was_checked_can_hold(measured, tolerance, holds, word):
    result = Reproduction([Comparison("source", "quantity", 0.5, measured, tolerance)])
    printed = json.loads(json.dumps(result.summary()))
    assert printed["comparisons"][0]["holds"] is holds and result.table()["holds"] == [word]
    assert printed["holds"] is (holds is not False) and printed["unchecked"] == (holds is None)
