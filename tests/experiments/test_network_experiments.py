import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.networks import seeds as network_seeds
from core import examine
from core.arrays import softmax
from core.cli import main
from core.errors import InputError
from core.experiments.networks.edit_cases import choose_pairs, roll_on
from core.experiments.networks.edit_result import ARMS
from core.experiments.networks.editing import edit_at, edit_network, run_edits
from core.experiments.networks.histories import history_pairs
from core.experiments.networks.inner_map import inner_maps
from core.experiments.networks.probe_pictures import play_walk
from core.experiments.networks.probing import probe_table
from core.experiments.networks.remedies import remedy_for, remedy_for_refusal
from core.experiments.networks.settings import EditSettings, ProbeSettings, TrainSettings
from core.experiments.networks.steering import steer
from core.experiments.networks.training import (
    fitting_walks,
    run_training,
    scoring_walks,
    training_settings,
)
from core.io.loading import read_world
from core.networks.loss import cross_entropy
from core.tasks.make_task import make_task
from core.worlds.grid import DOWN, LEFT, UP, Grid
from core.worlds.presets import preset
from core.worlds.world import grid_world


@cache
def trained(world, **settings):
    return run_training(preset(world), TrainSettings(**settings))


@pytest.mark.science
@pytest.mark.parametrize(
    "claims", [network_seeds.world_a, network_seeds.world_b, network_seeds.transformer]
)
def test_the_lessons_claims_hold_on_a_seed_that_the_benchmark_does_not_use(claims):
    checks = claims(10)
    assert checks and not network_seeds.failures(checks)


def test_the_loss_is_the_final_networks_on_walks_that_no_probe_is_fitted_on():
    found = trained("world-b")
    task, tokens = found.task, scoring_walks(found.task, 0).tokens
    chances = softmax(found.network.forward(task.inputs(tokens)).logits)
    assert found.loss == pytest.approx(cross_entropy(chances[:, 1::2], tokens[:, 1::2]), abs=1e-5)
    assert not set(map(bytes, tokens)) & set(map(bytes, fitting_walks(task, 0).tokens))


def test_training_reports_a_growing_curve_and_can_be_stopped():
    lengths = []

    def report(done, curve):
        lengths.append(len(curve.steps))
        if done > 0.05:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_training(preset("world-a"), TrainSettings(), report)
    assert len(lengths) == 76 and lengths[0] < lengths[-1]


def test_defaults_follow_the_world_and_ignore_what_does_not_train():
    small = training_settings(preset("world-b"), EditSettings(strength=2))
    assert small == training_settings(preset("world-b"), ProbeSettings(task="colors", hidden=48))
    large = training_settings(preset("four-rooms"), TrainSettings())
    assert large.task == "moves" and large.hidden > small.hidden and large.steps > small.steps


def test_a_network_that_is_too_small_is_not_called_learned():
    assert trained("world-b").learned and not trained("world-b", hidden=3, steps=300).learned


def test_steering_skips_illegal_moves_and_stops_at_the_length_of_a_walk():
    steered = steer(trained("world-a"), (LEFT, LEFT, LEFT, UP))
    assert steered.moves == (LEFT, LEFT, UP) and steered.trail.tolist() == [12, 11, 10, 5]
    assert np.allclose(steered.truth, [1 / 3, 1 / 3, 0, 1 / 3])
    assert np.allclose(steered.predicted, steered.truth, atol=0.04)
    for world, most in ("world-a", 21), ("world-b", 16):
        steered = steer(trained(world), (UP, DOWN) * 16)
        assert steered.full and len(steered.moves) == most
    opening = steer(trained("world-b"), None)  # which a visitor's first move goes on from
    assert opening.moves and (steer(trained("world-b"), opening.moves).trail == opening.trail).all()
    assert np.allclose(steer(trained("world-b"), ()).truth, [0.25] * 4 + [0] * 3)


def test_the_probe_follows_the_posterior_and_not_only_its_peak():
    found = trained("world-b")
    result = probe_table(found, ProbeSettings())
    readings = result.readings
    assert readings["trained"].distance.mean() < readings["ceiling"].distance.mean() / 1.5
    assert readings["shuffled"].accuracy < 0.08 and readings["majority"].accuracy < 0.06
    walk = play_walk(result, None, 3)
    assert walk.beliefs[-1].argmax() == walk.posterior[-1].argmax() == walk.states[-1]


def test_an_interval_is_as_wide_as_a_bootstrap_over_walks():
    found = trained("world-b")
    reading = probe_table(found, ProbeSettings()).readings["trained"]
    walks = scoring_walks(found.task, 0)
    states = found.network.forward(found.task.inputs(walks.tokens)).activations[0, :, 1::2]
    by_walk = (reading.probe.predict(states) == walks.states).mean(axis=1)
    means = np.random.default_rng(0).choice(by_walk, (2000, len(by_walk))).mean(axis=1)
    assert np.allclose(reading.interval, np.quantile(means, [0.025, 0.975]), atol=0.001)


@pytest.mark.parametrize("model", ["rnn", "transformer"])
def test_probe_gives_the_verdict_that_the_report_does(model):
    found = trained("world-a", model=model, steps=150)
    report = examine(found.network, found.task, tests=["readable"])
    assert probe_table(found, ProbeSettings()).finding.reason == report.readable.reason


def test_an_edit_that_only_wipes_the_belief_is_not_said_to_hold():
    done = edit_network(trained("world-b"), EditSettings())
    assert done.arms["probe"].distance[0] > 0.9 and not done.lasts("probe")


def test_the_default_edit_is_the_articles_and_its_first_move_is_vertical():
    task = make_task(preset("world-a"))
    assert choose_pairs(task, None, None) == [(5, 9), (10, 14), (15, 19)]
    tokens = roll_on(task, np.full(200, 10), np.full(200, 14), 3, np.random.default_rng(0))
    assert set(tokens[:, 0]) == {UP, DOWN} and set(tokens[:, 1]) == {UP, DOWN, LEFT}


def test_at_strength_zero_every_arm_is_the_unedited_one():
    arms = edit_network(trained("world-a"), EditSettings(strength=0)).arms
    assert np.allclose(arms["none"].predicted[0], [1 / 3, 1 / 3, 0, 1 / 3], atol=0.02)
    for arm in arms.values():
        assert np.allclose(arm.predicted, arms["none"].predicted, atol=1e-5)


def test_an_edit_between_chosen_cells_works_on_colors():
    done = edit_network(trained("world-b"), EditSettings(source=(1, 0), target=(3, 4), roll=20))
    assert done.truth_before[6] == 1 and done.truth[0, 5] == 1  # from tile c to tile b
    assert len(done.truth) == 21 and done.arms["patch"].distance.max() < 0.06
    assert done.lasts("mean_difference") and not done.lasts("random")
    assert done.arms["patch"].strangeness[0] < done.arms["random"].strangeness[0] / 2


def test_a_transformers_last_layer_cannot_reach_later_tokens():
    found = trained("world-a", model="transformer", steps=150)

    def change(**settings):
        arms = edit_network(found, EditSettings(**settings)).arms
        return np.abs(arms["patch"].predicted - arms["none"].predicted).max(axis=1)

    last = change(layers="last")
    assert last[0] > 0.1 and last[1:].max() < 1e-6
    assert change(layers="first")[1] > 1e-4
    assert change(layers="last", positions="onward")[1] > 0.02
    assert np.allclose(change(layers="last", positions="past"), last, atol=1e-6)


def test_a_transformers_cases_end_within_a_training_walk():
    settings = EditSettings(roll=32)
    attending = edit_network(trained("world-a", model="transformer", steps=150), settings)
    assert 12 < len(attending.truth) < 22


@pytest.mark.parametrize(
    ("world", "cells", "cause"),
    [
        ("world-a", {"source": (1, 1), "target": (1, 1)}, "two different cells"),
        ("world-a", {"target": (5, 0)}, "outside the grid"),
        ("world-a", {"source": "west"}, "row.column"),
        ("maze", {"source": (0, 2)}, "is a wall"),
        ("maze", {"target": (8, 8)}, "too rarely"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(world, cells, cause):
    with pytest.raises(InputError, match=cause):
        run_edits(preset(world), EditSettings(steps=1, hidden=2, **cells))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", ["rnn", "transformer"])
@pytest.mark.parametrize(
    "grid",
    [
        Grid(("..",), start=(0, 0)),
        Grid(("a", ".", "b")),
        Grid(("..#..", "..#.H")),
        Grid(("a.b.", ".#cG"), slip=0.5, wrap=True),
    ],
)
def test_awkward_worlds_and_tiny_networks_give_finite_results(grid, model):
    found = run_training(grid_world(grid), TrainSettings(model=model, hidden=3, steps=2))
    edits = edit_network(found, EditSettings(strength=3, ridge=100_000, roll=1))
    for result in found, probe_table(found, ProbeSettings()), edits:
        json.dumps([result.summary(), result.table()], allow_nan=False)
        assert len({len(column) for column in result.table().values()}) == 1
    assert all(len(edits.summary()[arm][key]) == 2 for arm in ARMS for key in ("left", "distance"))
    assert (
        inner_maps(found).keys() == found.checkpoints.keys() and history_pairs(found).searched >= 0
    )


def test_each_strength_of_a_batch_is_that_strength_alone():
    found = trained("world-a")
    together = edit_at(found, EditSettings(roll=2), (0.5, 2))
    assert together[2].summary() == edit_network(found, EditSettings(roll=2, strength=2)).summary()
    assert together[0.5].summary() != together[2].summary()


def test_a_lock_is_learned_read_and_edited_by_the_names_of_its_states():
    found = trained("lock", hidden=16, steps=300)
    first, last = found.task.world.states[0], found.task.world.states[-1]
    assert found.learned and probe_table(found, ProbeSettings()).readings["trained"].accuracy > 0.95
    done = edit_network(found, EditSettings(source=first, target=last))
    assert done.summary()["cells"] == [[first, last]]
    assert done.works("patch") and not done.works("random")


def test_a_logs_names_may_look_like_cells_or_like_the_results_own_keys(tmp_path, capsys):
    log = tmp_path / "log.csv"
    log.write_text("state,action,next_state\n1.2,step,Far\nFar,distance,1.2\nFar,step,Far\n")
    flags = ["edit", "--world", str(log), "--steps", "2", "--hidden", "3", "--json"]
    assert main([*flags, "--source", "1.2", "--target", "Far"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["cells"] == [["1.2", "Far"]] and printed["truth"]["p(distance)"][0] == 0.5
    assert printed["none"].keys() == {"p(step)", "p(distance)", "distance", "strangeness"}
    assert main([*flags, "--source", "far"]) == 2 and "called" in capsys.readouterr().err


@pytest.mark.parametrize("model", ["rnn", "transformer"])
def test_a_log_with_chance_and_dead_ends_gives_finite_results(model):
    world = read_world(b"s,a,sp\nx,go,y\nx,go,z\ny,back,x\ny,go,end\nz,stay,z\nlost,go,x\n")
    found = run_training(world, TrainSettings(model=model, hidden=3, steps=2))
    for result in found, probe_table(found, ProbeSettings()), edit_network(found, EditSettings()):
        json.dumps([result.summary(), result.table()], allow_nan=False)
        assert result.figure().data
    assert inner_maps(found)[0].judged.any()
    back = found.task.tokens.index("back")
    assert steer(found, (back, 60)).moves == () and steer(found, (back,)).refused == back


def test_one_change_is_offered_for_each_cause_of_not_learning():
    def offered(grid, **size):
        world = grid_world(grid)
        poor = run_training(world, TrainSettings(hidden=2, steps=1))
        sized = replace(poor.settings, **({"hidden": 48, "steps": 1500} | size))
        return remedy_for(world, replace(poor, settings=sized))

    plain = Grid((".#...", ".#...", ".#..."))
    assert offered(plain, steps=10).settings == {"hidden": None, "steps": None}
    assert offered(plain).grid == replace(plain, start=(1, 3))
    assert offered(replace(plain, slip=0.1)).label == "Add a start and colors"
    colored = offered(replace(plain, start=(1, 3))).grid
    assert make_task(grid_world(colored)).kind == "colors" and colored.rows[0][1] == "#"
    assert offered(colored).settings == {"steps": 4500} and offered(colored, steps=20_000) is None
    assert remedy_for(preset("world-a"), trained("world-a")) is None


def test_a_world_with_nothing_to_predict_is_offered_colors():
    assert make_task(grid_world(remedy_for_refusal(preset("torus-9x9")).grid)).kind == "colors"
    assert remedy_for_refusal(grid_world(Grid((".",)))) is None


def test_the_map_forms_in_training():
    first, *_, last = inner_maps(trained("world-a")).values()
    assert first.missed_walls.sum() == 20 and last.mistakes == 0  # the rim of a 5×5 room
