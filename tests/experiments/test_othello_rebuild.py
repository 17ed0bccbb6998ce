from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from core.errors import InputError
from core.experiments import othello_rebuild
from core.experiments.othello.scores import score_model
from core.experiments.othello.settings import OthelloSettings
from core.io.npz import read_archive, write_archive
from core.othello import training as othello_training
from core.othello.model import MODEL_FORMAT, load_model
from core.othello.training import RECIPE, train_network, training_batch

SHORT = replace(RECIPE, steps=4, warmup=1)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(othello_training, "GAMES_PER_STEP", 2)
    monkeypatch.setattr(othello_training, "STEPS_PER_CHECKPOINT", 2)
    othello_training._deal.cache_clear()
    yield
    othello_training._deal.cache_clear()


def test_training_sees_only_earlier_moves_and_new_games_at_every_step():
    batches = [training_batch(step) for step in range(25)]
    inputs, targets = (np.concatenate(part) for part in zip(*batches, strict=True))
    assert (inputs[:, 0] == 36).all() and len(np.unique(targets, axis=0)) == 50
    np.testing.assert_array_equal(inputs[:, 1:], np.where(targets < 0, 36, targets)[:, :-1])


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_network(tmp_path / "a.npz", SHORT, interrupt)
    lines = []
    resumed = train_network(tmp_path / "a.npz", SHORT, lines.append)
    assert lines[0] == "Resuming after step 2"
    np.testing.assert_equal(resumed.weights, train_network(tmp_path / "b.npz", SHORT).weights)
    with pytest.raises(InputError, match="from another recipe"):
        train_network(tmp_path / "a.npz", replace(SHORT, steps=5))


@pytest.mark.slow
def test_the_command_writes_a_model_that_can_be_scored(tmp_path, monkeypatch):
    patch = partial(monkeypatch.setattr, othello_rebuild)
    patch("train_network", partial(train_network, recipe=SHORT))
    patch("fit_probes", partial(othello_rebuild.fit_probes, n_games=20))
    patch("choose_edit", partial(othello_rebuild.choose_edit, n_games=1))
    patch("PROBE_STEPS", {"linear": 30, "mlp": 2})
    patch("SCALES", (0.3,))
    checkpoint, output = tmp_path / "new" / "run.npz", tmp_path / "model.npz"
    assert othello_rebuild.main(["--checkpoint", str(checkpoint), "--output", str(output)]) == 0

    model = load_model(output)
    for name, array in train_network(checkpoint, SHORT).weights.items():
        np.testing.assert_allclose(model.trained.weights[name], array, rtol=1e-3, atol=1e-6)
    scores = score_model(model, OthelloSettings(games=10)).summary()
    assert scores["edit"]["scale"] == 0.3
    assert scores["legal"] < 0.9 and 0.5 < scores["probe"]["mine_theirs"] < 0.8


def test_a_damaged_checkpoint_is_named_and_left_alone(tmp_path, capsys):
    checkpoint = tmp_path / "run.npz"
    checkpoint.write_bytes(b"not an archive")
    assert othello_rebuild.main(["--checkpoint", str(checkpoint)]) == 2
    assert "run.npz is damaged" in capsys.readouterr().err
    assert checkpoint.read_bytes() == b"not an archive"


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "file.npz"
    with pytest.raises(InputError, match="Cannot read"):
        load_model(path)
    write_archive(path, "othello model 2", {})
    with pytest.raises(InputError, match="not in the format 'othello model 1'"):
        load_model(path)
    write_archive(path, MODEL_FORMAT, {})
    with pytest.raises(InputError, match="incomplete"):
        load_model(path)
    write_archive(path, "pickled", {"group": {"name": np.array([{}])}})
    with pytest.raises(InputError, match="plain arrays"):
        read_archive(path, "pickled")
