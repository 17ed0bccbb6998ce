"""Each sentence of Train, Probe and Causal edit, checked against the chart that it stands under."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.evidence.estimates import Estimate
from core.experiments.networks.edit_result import ARMS, Arm
from core.experiments.networks.editing import edit_at
from core.experiments.networks.probing import probe_table
from core.experiments.networks.settings import EditSettings, ProbeSettings, TrainSettings
from core.experiments.networks.training import run_training
from core.figures import networks as charts
from core.worlds.grid import Grid
from core.worlds.presets import preset
from core.worlds.world import grid_world
from pages.ui.lessons.edit import sentences as edit
from pages.ui.lessons.probe import sentences as probe
from pages.ui.lessons.train.views import loss_sentence

WORLDS = {
    "open": grid_world(Grid(("....", "....", "...."), start=(1, 1))),
    "holes and slip": grid_world(Grid(("....", ".HH.", "...G"), start=(0, 0), slip=0.3)),
    "colors": grid_world(Grid(("a.b#", ".cab"), slip=0.1)),
    "log": preset("lock"),
}
NAMES = {"the probe direction": "probe", "the mean difference": "mean_difference"}


@cache
def trained(world, seed=0, steps=80):
    return run_training(WORLDS[world], TrainSettings(hidden=16, steps=steps, seed=seed))


@cache
def real_edits(world, seed):
    return edit_at(trained(world, seed), EditSettings(roll=4), (0, 1, 3))


@cache
def real_probes(world, seed=0, steps=80):
    return probe_table(trained(world, seed, steps), ProbeSettings())


def bars(chart):
    return dict(zip(chart["data"][0]["hovertext"], chart["data"][0]["x"], strict=True))


def lines(chart):
    return {trace["name"]: np.array(trace["y"]) for trace in chart["data"] if trace.get("name")}


def percents(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", text)]


def about(*values):
    return pytest.approx(values, abs=0.0051)


@pytest.mark.parametrize("world", WORLDS)
def test_the_numbers_in_a_sentence_are_those_of_its_chart(world):
    for done in real_edits(world, 0).values():
        sentence, shown = edit.edit_sentence(done), bars(charts.edit_chart(done))
        if sentence != edit.NOTHING_TO_FIX:
            best = min(shown[ARMS[arm]] for arm in NAMES.values())
            *before, after, random = percents(sentence)
            assert [(before or [after])[0], after, random] == about(
                shown["No edit"], best, shown["Random edit"]
            )
    assert "Later moves follow" not in edit.edit_sentence(real_edits(world, 0)[0])

    sentence, shown = (
        probe.verdict(real_probes(world)),
        bars(charts.score_chart(real_probes(world))),
    )
    best = max(shown[name] for name in shown.keys() - {"Trained network", "Shuffled labels"})
    assert percents(sentence)[:2] == about(shown["Trained network"], best)


@pytest.mark.parametrize("steps", [1, 80])
@pytest.mark.parametrize("world", WORLDS)
def test_the_loss_is_placed_where_its_chart_has_it(world, steps):
    found = trained(world, 0, steps)
    sentence, shown = loss_sentence(found), lines(charts.training_chart(found))
    blind, floor, loss = (shown[name][-1] for name in ("Blind guess", "Best possible", "Network"))
    if loss >= blind:
        assert "no better than blind" in sentence
    else:
        assert percents(sentence) == about(min((blind - loss) / (blind - floor), 1))


def made_up_edit(distances):
    arms = {
        name: Arm(np.zeros((3, 4)), np.tile(row, (9, 1)), np.arange(9), np.zeros(3))
        for name, row in zip(ARMS, distances, strict=True)
    }
    return replace(real_edits("open", 0)[1], arms=arms, truth=np.zeros((3, 4)))


@pytest.mark.parametrize(
    ("none", "aimed", "answer", "later"),
    [  # the distances at once and on two later moves
        ((0.4, 0.3, 0.3), (0.02, 0.02, 0.02), "Later moves follow", "Yes"),
        ((0.4, 0.3, 0.3), (0.02, 0.3, 0.3), "does not last", "No edit clearly"),
        ((0.99, 0.4, 0.4), (0.99, 0.18, 0.18), "does not show", "No edit clearly"),
        ((0.4, 0.3, 0.3), (0.4, 0.3, 0.3), "does not show", "No edit clearly"),
        ((1.0, 0.02, 0.0), (0.0, 0.0, 0.0), "only have changed", "These two places cannot"),
        ((0.0, 0.0, 0.6), (0.0, 0.0, 0.1), "Later moves follow", "Yes"),
        ((0.01, 0.01, 0.0), (0.0, 0.0, 0.0), "nothing to fix", "Even with no edit"),
    ],
)
def test_what_is_said_of_an_edit(none, aimed, answer, later):
    done = made_up_edit([none, none, aimed, aimed, aimed])
    assert answer in edit.edit_sentence(done) and edit.roll_sentence(done).startswith(later)


def made_up_probes(**accuracies):
    real = real_probes("open")
    scores = {
        name: replace(real.readings[name], estimate=Estimate(accuracy, 0, 1000))
        for name, accuracy in accuracies.items()
    }
    return replace(real, readings=real.readings | scores)


def test_a_stronger_probe_is_credited_only_with_a_gain_on_a_baseline():
    linear = made_up_probes(trained=0.8, counts=0.2, untrained=0.4, last3=0.3)
    told = probe.stronger_probe(linear, made_up_probes(counts=0.2, untrained=0.6, last3=0.4))
    assert "from 40% to 60% on the untrained network" in told and "own work" in told
    assert "own work" not in probe.stronger_probe(linear, linear)


def test_the_homeworks_reason_for_a_ceiling_below_100_percent_holds():
    found = run_training(preset("world-b"), TrainSettings(hidden=2, steps=1))
    best = probe_table(found, ProbeSettings()).readings["ceiling"]
    assert best.accuracy < 0.9 and best.by_move[0] < 0.2 and best.by_move[-1] > 0.99
