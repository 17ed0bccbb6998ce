import io

import numpy as np
import pytest

from core.errors import InputError
from core.io.loading import read_world
from core.io.npz import MAX_BYTES, decode
from core.io.weights_file import from_npz, read_weights, to_npz
from core.networks.models import KINDS
from core.tasks.make_task import make_task
from core.worlds.presets import preset

TASK = make_task(preset("world-b"))


def network(model="rnn"):
    return KINDS[model].untrained(TASK, 6, np.random.default_rng(0))


def altered(changes):
    arrays = dict(np.load(io.BytesIO(to_npz(network(), TASK.tokens)))) | changes
    file = io.BytesIO()
    np.savez_compressed(file, **{name: a for name, a in arrays.items() if a is not None})
    return file.getvalue()


@pytest.mark.parametrize("model", KINDS)
def test_a_saved_network_predicts_the_same(model):
    loaded, tokens = from_npz(to_npz(network(model), TASK.tokens))
    inputs = np.array([[7, 0, 4, 2, 6]])
    assert tokens == TASK.tokens
    assert np.array_equal(loaded.forward(inputs).logits, network(model).forward(inputs).logits)


@pytest.mark.parametrize(
    "world",
    [preset("world-b"), read_world(b"S.#\n..G"), read_world("s,a,sp\nü,go,y\ny,go,ü".encode())],
)
def test_a_file_carries_its_world_task_and_seed(world):
    saved = read_weights(decode(to_npz(network(), TASK.tokens, world, "colors", 7), ""))
    assert (saved.source, saved.task, saved.seed) == (world.grid or world.log, "colors", 7)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 3}, "version 3"),
        ({"world": "atlantis"}, "no preset or world file"),
        ({"world": ["lock", "maze"]}, "damaged"),
        ({"seed": -1}, "seed"),
        ({"seed": "one"}, "seed"),
        ({"model": "lstm"}, "one of rnn, gru, transformer"),
        ({"weights/recurrent": None}, "recurrent"),
        ({"weights/recurrent": np.eye(3)}, "damaged"),
        ({"weights/bias": np.full(7, np.nan)}, "finite"),
        ({"tokens": ["up"]}, "tokens do not match"),
        ({"tokens": np.array([{}], dtype=object)}, "damaged"),
        ({"padding": np.zeros(MAX_BYTES, np.uint8)}, "limit"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(changes, cause):
    with pytest.raises(InputError, match=cause):
        from_npz(altered(changes))


def test_a_cut_off_file_is_refused():
    with pytest.raises(InputError, match="weights file is damaged"):
        from_npz(to_npz(network(), TASK.tokens)[:300])
