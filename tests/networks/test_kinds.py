"""What every kind of model must do. A new kind is tested by being listed in `KINDS`."""

import numpy as np
import pytest

from core.arrays import softmax
from core.networks.loss import cross_entropy
from core.networks.models import KINDS
from core.networks.network import run
from core.tasks.make_task import make_task
from core.tasks.task import sample_walks
from core.worlds.presets import preset

TASK = make_task(preset("world-b"))
pytestmark = pytest.mark.parametrize("name", KINDS)


def twins(name):
    """The plain network and the one in use, in double precision, away from any zero."""
    rng = np.random.default_rng(0)
    plain = KINDS[name].random(TASK, 8, rng)
    weights = {n: w + 0.2 * rng.standard_normal(w.shape) for n, w in plain.weights.items()}
    return plain.with_weights(weights), KINDS[name].untrained(TASK, 8, rng).with_weights(weights)


def batch(count):
    rng = np.random.default_rng(1)
    tokens = sample_walks(TASK, count, rng).tokens
    return TASK.inputs(tokens), np.where(rng.random(tokens.shape) < 0.3, -1, tokens)


def nudge(layer, position, h):
    return h + (layer == 0 and position == 1) * np.linspace(-1, 1, h.shape[1])


def test_the_plain_gradients_match_finite_differences(name):
    plain, (inputs, targets), rng = twins(name)[0], batch(3), np.random.default_rng(2)
    loss, gradients = plain.loss_and_gradients(inputs, targets)

    def loss_at(**changed):
        logits, _ = plain.with_weights(plain.weights | changed).forward(inputs)
        return cross_entropy(softmax(logits), targets)

    assert loss == pytest.approx(loss_at())
    for key, array in plain.weights.items():
        step = 1e-6 * rng.standard_normal(array.shape)
        rise = (loss_at(**{key: array + step}) - loss_at(**{key: array - step})) / 2
        assert np.vdot(gradients[key], step) == pytest.approx(rise, rel=1e-4), key


def test_the_fast_twin_agrees_with_the_plain_network(name):
    (plain, fast), (inputs, targets) = twins(name), batch(50)
    for ours, theirs in zip(fast.forward(inputs, nudge), plain.forward(inputs, nudge), strict=True):
        assert np.allclose(ours, theirs)
    (loss, gradients), expected = (n.loss_and_gradients(inputs, targets) for n in (fast, plain))
    assert loss == pytest.approx(expected[0])
    assert all(np.allclose(gradients[key], array) for key, array in expected[1].items())


def test_a_forward_pass_alone_is_enough_to_go_on_from_a_past(name):
    plain, (inputs, _), rows = twins(name)[0], batch(4), [3, 0, 0]

    class Bare:
        def forward(self, inputs, edit=None):
            return tuple(plain.forward(inputs, edit))

    def later(model):
        past = tuple(part[rows] for part in run(model, inputs[:, :5]).past)
        return run(model, inputs[rows, 5:], nudge, past)

    for ours, theirs in zip(later(Bare()), later(plain), strict=True):
        assert ours.shape == theirs.shape and np.allclose(ours, theirs)
