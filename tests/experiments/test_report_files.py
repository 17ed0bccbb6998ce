import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from core import (
    InputError,
    TrainSettings,
    load_world,
    make_task,
    run_training,
    sample_walks,
    to_npz,
)
from core.cli import main
from core.experiments.report.files import examine_file
from core.io import npz
from core.io.activations_file import read_activations

HANOI = load_world("hanoi")
TASK = make_task(HANOI)
RNG = np.random.default_rng(0)
WALKS = sample_walks(TASK, 60, RNG)
STATES, INPUTS = WALKS.states[:, :20], TASK.inputs(WALKS.tokens)[:, :20]
HIDDEN = RNG.standard_normal((27, 32))[STATES] + RNG.standard_normal((60, 20, 32))  # (B, T, H)
IDS = np.arange(60).repeat(20)
FLAT = {"activations": HIDDEN.reshape(-1, 32), "labels": STATES.ravel(), "sequence_ids": IDS}
WHOLE = {"activations": HIDDEN, "labels": STATES, "tokens": INPUTS}
LENGTHS = RNG.integers(8, 21, size=60)
MASK = np.arange(20) < LENGTHS[:, None]


def examined(arrays):
    return examine_file(npz.encode(arrays), HANOI, 0)


def probed(arrays):
    return examined(arrays).readable


def padded(side, activations=8.0, labels=0, tokens=9):
    fills = {"activations": activations, "labels": labels, "tokens": tokens, "mask": 0}
    arrays = {}
    for name, array in (WHOLE | {"mask": MASK}).items():
        filled = np.where(MASK if array.ndim == 2 else MASK[..., None], array, fills[name])
        shifts = (20 - LENGTHS) * (side == "left")
        arrays[name] = np.stack([np.roll(row, shifts[n], axis=0) for n, row in enumerate(filled)])
    return arrays.pop("mask"), arrays


@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_however_it_is_marked_gives_the_rows_of_the_file_without_it(side):
    mask, arrays = padded(side)
    forms = [
        arrays | {"attention_mask": mask},
        arrays | {"Padding_Mask": mask == 0},
        arrays | {"padding_mask": mask == 1},
        arrays | {"lengths": LENGTHS},
        arrays,  # the token gives it away
        padded(side, activations=np.nan)[1] | {"mask": mask},
        padded(side, activations=0, tokens=0)[1],
        padded(side, labels=-100, tokens=0)[1],
        padded(side, labels=-1, tokens=0)[1],
        padded(side, labels=np.nan, tokens=0)[1],
    ]
    for form in forms:
        found = read_activations(form)
        assert np.array_equal(found.activations[0], HIDDEN[MASK].astype("f4")) and found.real.all()
        assert np.array_equal(found.labels, np.unique(STATES[MASK], return_inverse=True)[1])
        assert np.array_equal(found.tokens, INPUTS[MASK])
        assert np.array_equal(np.bincount(found.sequence_ids), LENGTHS)
        assert f"{np.sum(~MASK)} positions are padding" in found.notes[0]
    assert read_activations(WHOLE).notes == ()


def test_a_prompt_without_labels_is_not_probed_but_the_baselines_read_it():
    labels = np.where(np.arange(20) % 4 == 3, np.roll(INPUTS, 1, axis=1), -100)
    found = probed({"activations": np.eye(7)[labels % 7], "labels": labels, "tokens": INPUTS})
    assert found.verdict == "unclear" and found.scores["accuracy"]["last3"].mean > 0.97
    assert found.scores["accuracy"]["majority"].mean < 0.4


@pytest.mark.parametrize("form", ["exact", "jittered", "starts", "no tokens"])
def test_noise_cannot_be_read_by_meeting_a_sequence_twice(form):
    rng, picks = np.random.default_rng(1), np.arange(60) % 12
    arrays = {name: array[picks] for name, array in WHOLE.items()}
    arrays["activations"] = rng.standard_normal((12, 20, 250))[picks]
    arrays["labels"] = rng.integers(6, size=(12, 20))[picks]
    if form == "jittered":
        arrays["activations"] += rng.normal(0, 0.01, (60, 20, 250))
    if form == "starts":
        arrays["lengths"] = LENGTHS
    if form == "no tokens":
        del arrays["tokens"]
    report = examined(arrays)
    assert report.readable.verdict == "no" and "48 sequences repeat" in report.notes[-1]
    assert report.readable.scores["accuracy"]["model"].mean < 0.3


def test_usual_names_and_bfloat16_are_read_and_other_arrays_are_named():
    bits = HIDDEN.astype("f4").view("u4") >> 16
    theirs = {"Hidden_States": bits.astype("u2").view("V2"), "LABELS": STATES, "input_ids": INPUTS}
    report = examined(theirs | {"logits": HIDDEN, "states": STATES * 0})
    assert report.notes == ("These arrays were not read: 'logits', 'states'.",)
    rounded = probed(WHOLE | {"activations": (bits << 16).view("f4")})
    assert report.readable.summary() == rounded.summary() and rounded.verdict == "yes"


def test_a_ceiling_is_claimed_only_if_the_file_gives_one():
    """The labels follow the state 70% of the time, so no probe can do better."""
    rng = np.random.default_rng(2)
    states = rng.integers(2, size=(200, 20))
    labels = states ^ (rng.random(states.shape) > 0.7)
    arrays = {"h": np.eye(2)[states], "y": labels, "tokens": rng.integers(3, size=states.shape)}
    unknown = examined(arrays)
    assert "ceiling" not in unknown.readable.scores["accuracy"] and unknown.figure()
    assert "gives no ceiling" in unknown.readable.reason
    for given in ({"ceiling": 0.7}, {"beliefs": 0.3 + 0.4 * np.eye(2)[states]}):
        found = probed(arrays | given)
        assert found.verdict == "yes"
        assert found.scores["accuracy"]["ceiling"].mean == pytest.approx(0.7, abs=0.02)
    assert probed(arrays | {"tokens": states}).verdict == "unclear"


@pytest.mark.parametrize("shape", [(10_000, 50), (10, 50_000)])
def test_a_large_file_is_sampled_and_says_so(shape):
    labels, tokens = (np.random.default_rng(n).integers(n, size=shape) for n in (10, 256))
    data = npz.encode({"x": np.stack([labels, tokens], -1) * 1.0, "y": labels, "tokens": tokens})
    tracemalloc.start()
    report = examine_file(data, HANOI, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250e6 and "of 500,000 positions" in report.notes[0]


def test_activations_as_people_save_them_give_one_result():
    by_time = np.arange(1200).reshape(60, 20).T.ravel()
    forms = [
        {"Activations": HIDDEN, "Labels": STATES},
        {"X": HIDDEN[None], "y": STATES * 1.0, "groups": np.arange(60)},
        {name: array[by_time] for name, array in FLAT.items()},
        FLAT
        | {"labels": np.char.zfill(STATES.astype(str), 2).reshape(-1, 1), "sequence_ids": IDS + 7},
    ]
    clean = probed(FLAT).summary()
    assert clean["accuracy"]["model"]["mean"] > 0.9
    assert all(probed(form).summary() == clean for form in forms)


def test_a_yes_needs_the_tokens_and_the_best_layer_is_found():
    assert probed(FLAT).verdict == "unclear"
    layers = np.stack([RNG.standard_normal(HIDDEN.shape), HIDDEN, 0 * HIDDEN])
    found = probed({"activations": layers, "labels": STATES, "tokens": INPUTS})
    assert (found.verdict, found.choices["layers"]) == ("yes", [2])


def test_labels_that_counting_gives_are_unclear():
    labels = np.minimum(np.cumsum(INPUTS == 0, axis=1), 3)
    found = probed({"activations": np.eye(4)[labels], "labels": labels, "tokens": INPUTS})
    assert found.verdict == "unclear" and found.scores["accuracy"]["counts"].mean > 0.97


def test_a_probe_cannot_score_by_recognizing_the_sequence():
    labels = RNG.integers(4, size=60)[IDS]
    found = probed({"activations": np.eye(60)[IDS], "labels": labels, "sequence_ids": IDS})
    assert found.verdict == "no" and found.scores["accuracy"]["model"].mean < 0.5


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sequence_ids": None}, "no array named sequence_ids"),
        ({"labels": None, "y": STATES.ravel(), "states": STATES.ravel()}, "could be the labels"),
        ({"activations": HIDDEN.reshape(-1, 32).T}, r"shape \(32, 1200\)"),
        ({"activations": HIDDEN.reshape(-1, 32) + np.nan}, "NaN"),
        ({"activations": HIDDEN.reshape(-1, 32).astype(str)}, "no number"),
        ({"labels": STATES.ravel() + 0.5}, "whole numbers"),
        ({"labels": np.arange(1200)}, "limit is 256"),
        ({"labels": IDS * 0}, "nothing to read"),
        ({"labels": STATES.ravel().astype(object)}, "plain arrays"),
        ({"labels": IDS * 0 - 100}, "no label"),
        ({"attention_mask": IDS}, "only 0 and 1"),
        ({"ceiling": 87}, "from 0 to 1"),
        ({"beliefs": np.ones((1200, 27))}, "add up to 1"),
        ({"beliefs": np.ones((1200, 2)) / 2}, "column's number"),
        (WHOLE | {"sequence_ids": None, "ids": INPUTS}, "could be the tokens"),
        ({"sequence_ids": IDS % 3}, "at least 10"),
        ({"tokens": INPUTS[0]}, r"tokens have shape \(20,\)"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        probed({name: array for name, array in (FLAT | changes).items() if array is not None})


def test_downloaded_weights_get_the_report_of_the_network_that_they_came_from(tmp_path, capsys):
    def summary(*flags):
        assert main(["examine", "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    lock, file = load_world("lock"), tmp_path / "weights.npz"
    trained = run_training(lock, TrainSettings(model="gru", hidden=8, steps=40, seed=3))
    file.write_bytes(to_npz(trained.network, trained.task.tokens, lock, "moves", 3))
    own = summary(
        *["--world", "lock", "--seed", "3", "--model", "gru", "--hidden", "8", "--steps", "40"]
    )
    assert summary("--weights", str(file)) == own
    assert summary("--weights", str(file), "--link", "http://x/report?v=1&world=maze&seed=1") == own
    assert main(["examine", "--weights", str(file), "--world", "world-b"]) == 2
    assert "Choose the world" in capsys.readouterr().err
    assert main(["examine", "--weights", str(file), "--steps", "5"]) == 2


def test_weights_of_version_1_need_their_world(capsys):
    flags = ["examine", "--weights", str(Path(__file__).parents[1] / "released" / "rnn-1.npz")]
    assert main(flags) == 2 and "does not name its world" in capsys.readouterr().err
    assert main([*flags, "--world", "world-a"]) == 0 and "coherent" in capsys.readouterr().out
