import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge

from core.evidence.edits import (
    fit_directions,
    nearest_neighbor_distance,
    probe_shift,
    random_shift,
    run_shifted,
)
from core.evidence.probes import fit_ridge
from core.networks.models.transformer import random_transformer


def draws(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


@pytest.mark.parametrize("alpha", [0.001, 100])
def test_ridge_agrees_with_scikit_learn(alpha):
    features, targets = draws(50, 6) + 3, draws(50, 2, seed=1) + 1
    weights, bias = fit_ridge(features, targets, alpha)
    peer = Ridge(alpha).fit(features, targets)
    assert np.allclose(weights, peer.coef_.T) and np.allclose(bias, peer.intercept_)


def test_with_one_label_a_shift_is_the_difference_of_means():
    labels = np.arange(600) % 3
    activations = draws(2, 600, 5) + draws(3, 5, seed=1)[labels]
    directions = fit_directions(np.eye(3)[labels], activations)
    means = [activations[:, labels == label].mean(axis=1) for label in (2, 0)]
    assert np.allclose(directions[:, 2] - directions[:, 0], means[0] - means[1], atol=1e-3)


def test_the_probe_shift_is_the_articles_and_lands_on_two_coordinates_at_once():
    states, weights, bias = draws(9, 6), draws(6, 2, seed=1), np.array([1.0, 2.0])
    wanted, w = np.full((9, 2), 4.0), weights[:, 0]
    assert np.allclose((states + probe_shift(states, weights, bias, wanted)) @ weights + bias, 4)
    article = ((4 - (states @ w + 1)) / (w @ w))[:, None] * w
    assert np.allclose(probe_shift(states, weights[:, :1], bias[:1], wanted[:, :1]), article)


def test_a_random_shift_has_the_same_size_and_its_own_direction():
    like = np.tile(draws(2, 1, 8), (1, 500, 1))
    shift = random_shift(like, np.random.default_rng(1))
    assert np.allclose(np.linalg.norm(shift, axis=-1), np.linalg.norm(like, axis=-1))
    assert np.abs(shift.mean(axis=1)).max() < 0.2


def test_shifting_two_layers_does_not_count_the_first_twice():
    network = random_transformer(3, 8, np.random.default_rng(0), context=4)
    inputs, shifts = np.array([[3, 0, 1, 2], [3, 2, 2, 0]]), draws(2, 2, 8)
    clean, where = network.forward(inputs).activations, np.zeros((2, 2, 4), bool)
    where[:, 0, 1] = True
    moved = run_shifted(network, inputs, clean, shifts, where).activations - clean
    assert np.allclose(moved[:, 0, 1], shifts[:, 0], atol=1e-5)
    assert not moved[:, 1].any() and not moved[:, 0, 0].any() and moved[1, 0, 2].any()


def test_strangeness_is_the_nearest_distance_over_the_typical_one():
    states, usual = draws(7, 5) * 2, draws(40, 5, seed=1) + 1
    typical = np.sqrt(np.mean(cdist(usual, usual) ** 2))
    assert np.allclose(
        nearest_neighbor_distance(states, usual), cdist(states, usual).min(axis=1) / typical
    )
