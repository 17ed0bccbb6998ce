"""The pictures of a network's inside, on models whose insides are known."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from core import Grid, TrainSettings, TrueWorld, grid_world, load_world, make_task, run_training
from core.experiments.networks import cups
from core.experiments.networks.histories import history_pairs
from core.experiments.networks.inner_map import inner_map
from core.experiments.networks.probe_pictures import beliefs_in_training
from core.experiments.networks.probing import probe_table
from core.experiments.networks.settings import MindSettings, ProbeSettings
from core.experiments.networks.walk_on import walk_on

ROOM = Grid(("...", ".#.", "..."), start=(0, 0))


@dataclass(frozen=True, eq=False)
class Misjudges(TrueWorld):
    """The true world, but in one state it gives one move another logit."""

    state: int
    move: int
    logit: float

    def forward(self, inputs, edit=None, past=None):
        output = super().forward(inputs, edit, past)
        output.logits[output.activations[0, ..., self.state] > 0.9, self.move] = self.logit
        return output


def as_trained(model, task):
    run = run_training(task.world, TrainSettings(steps=1, hidden=2))
    return replace(run, task=task, curve=replace(run.curve, checkpoints={0: model}))


@pytest.mark.parametrize("name", ["walled-5x5", "world-b", "hanoi"])
def test_the_true_world_has_a_map_without_mistakes(name):
    task = make_task(load_world(name))
    found = inner_map(TrueWorld(task), task, 0)
    assert found.mistakes == 0 and found.judged.mean() > 0.95
    known = found.possible & (found.leads_to >= 0)
    assert (found.leads_to[known] == task.world.successor[known]).all()


@pytest.mark.parametrize(
    ("move", "logit", "kind"), [(3, -30, "false_walls"), (0, -0.4, "missed_walls")]
)
def test_one_misjudged_move_is_the_one_mistake(move, logit, kind):
    task = make_task(grid_world(ROOM))
    found = inner_map(Misjudges(task, 1, move, logit), task, 0)
    assert found.mistakes == 1 and getattr(found, kind)[1, move]


@pytest.mark.parametrize("name", ["walled-5x5", "world-b", "hanoi"])
def test_an_exact_model_walks_on_from_where_it_is_told(name):
    task = make_task(load_world(name))
    done = walk_on(TrueWorld(task), task, MindSettings(edit="patch"))
    assert done.fits > 0.9 and done.unedited < 0.1 and done.in_world.misfits[done.typical].any()
    assert (done.in_mind.states[:, 0] == done.target).all()
    unmoved = walk_on(TrueWorld(task), task, MindSettings(strength=0))
    assert unmoved.fits == unmoved.unedited and unmoved.in_world.misfits.any(axis=1).mean() < 0.1


def test_the_ball_is_where_swapping_real_cups_leaves_it():
    swaps = cups.shuffles(40, 9, seed=1)
    assert (np.diff(swaps) != 0).all()
    for row, places in zip(swaps, cups.ball_places(swaps), strict=True):
        under = ["ball", "", ""]
        for swap, place in zip(row, places[1:], strict=True):
            a, b = [(0, 1), (0, 2), (1, 2)][swap]
            under[a], under[b] = under[b], under[a]
            assert under[place] == "ball"
    assert cups.track_ball(TrueWorld(make_task(cups.SHELL_GAME)), 0).reach == cups.MOST_SWAPS


@pytest.mark.science
@pytest.mark.parametrize("seed", range(3))
def test_the_rnn_keeps_track_and_the_transformer_soon_loses_the_ball(seed):
    runs = [
        run_training(cups.SHELL_GAME, TrainSettings(seed=seed, model=m))
        for m in ("rnn", "transformer")
    ]
    carried, rebuilt = (cups.track_ball(run.network, seed).reach for run in runs)
    assert carried == cups.MOST_SWAPS and rebuilt < 8


def test_a_pair_is_two_different_histories_that_end_in_one_state():
    task = make_task(grid_world(ROOM))
    for pair in history_pairs(as_trained(TrueWorld(task), task)).by_rank.values():
        assert (pair.tokens[0] != pair.tokens[1]).any() and pair.gap < 1e-6
        assert pair.trails[0, -1] == pair.trails[1, -1]
        assert (task.world.successor[pair.trails[:, :-1], pair.tokens] == pair.trails[:, 1:]).all()
    ranked = history_pairs(run_training(task.world, TrainSettings(steps=5, hidden=8))).by_rank
    gaps = [pair.gap for pair in ranked.values()]
    assert len(gaps) == 4 and gaps == sorted(gaps) and gaps[0] < gaps[-1]


def test_the_last_cloud_of_beliefs_has_the_score_of_the_verdict():
    run = run_training(load_world("rrxor"), TrainSettings(steps=30, hidden=16))
    read, found = beliefs_in_training(run), probe_table(run, ProbeSettings()).finding
    assert read.r_squared[-1] == pytest.approx(found.scores["belief_r2"]["model"].mean)
    assert read.read.shape == (len(run.checkpoints), *read.true.shape)
