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
from pages.ui.lessons.edit.exercises import control_answer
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
        assert percents(sentence)[:2] == about(shown["No edit"], shown["Random edit"])
        for name, arm in NAMES.items():
            assert percents(sentence.split(f"{name} (")[1])[:1] == about(shown[ARMS[arm]])
        at_once = (done.arms[name].distance[0] for name in ("none", "random", "probe"))
        assert percents(control_answer(done))[:3] == about(*at_once)
    assert edit.edit_sentence(real_edits(world, 0)[0]).startswith("These edits do not show")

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
    blind, floor, loss = (shown[name][-1] for name in ("Blind guess", "Floor", "Network"))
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
        ((0.4, 0.3, 0.3), (0.02, 0.02, 0.02), "Yes", "holds for the probe direction"),
        ((0.4, 0.3, 0.3), (0.02, 0.3, 0.3), "Unclear", "does not hold for the probe direction"),
        ((0.99, 0.4, 0.4), (0.99, 0.18, 0.18), "These edits do not", "does not hold for the probe"),
        ((0.4, 0.3, 0.3), (0.4, 0.3, 0.3), "These edits do not", "does not hold for the probe"),
        ((1.0, 0.02, 0.0), (0.0, 0.0, 0.0), "Unclear", "cannot show whether"),
        ((0.0, 0.0, 0.6), (0.0, 0.0, 0.1), "Yes", "the 1 later move"),
        ((0.01, 0.01, 0.0), (0.0, 0.0, 0.0), "Even with no edit", "nothing to fix"),
    ],
)
def test_what_is_said_of_an_edit(none, aimed, answer, later):
    done = made_up_edit([none, none, aimed, aimed, aimed])
    assert edit.edit_sentence(done).startswith(answer) and later in edit.roll_sentence(done)


@pytest.mark.parametrize(
    ("recurrent", "attending", "explained"),
    [(0.0, 0.3, True), (0.3, 0.3, False), (0.0, 0.0, False)],
)
def test_two_models_are_contrasted_only_when_they_differ(recurrent, attending, explained):
    both = (made_up_edit([(0.3,) * 3] * 4 + [(0.0, off, off)]) for off in (recurrent, attending))
    assert ("rereads" in edit.models_sentence("RNN", *both)) == explained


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
