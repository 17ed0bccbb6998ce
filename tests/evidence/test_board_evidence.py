from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from core.evidence.edits import Plan
from core.evidence.probes import Probe, fit_probe
from core.networks.loss import wrong_predictions
from core.networks.models.transformer import random_transformer
from core.networks.network import run
from core.othello.edits import flipped_logits, telling_flips
from core.othello.game import legal_moves, random_games
from core.othello.probes import (
    board_labels,
    move_list_features,
    read_board,
    turned_discs,
)
from core.othello.training import as_inputs


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def games(rng):
    return random_games(40, 6, rng)


def test_the_disc_just_played_is_theirs_unless_there_was_a_pass(games):
    game, turn = np.nonzero((games.moves >= 0) & games.legal[:, 1:].any(axis=-1))
    labels = board_labels(games, "mine_theirs")[game, turn + 1, games.moves[game, turn]]
    passed = games.players[game, turn] == games.players[game, turn + 1]
    assert passed.any()
    np.testing.assert_array_equal(labels, np.where(passed, 1, -1))


def test_turned_discs_have_flipped_an_odd_number_of_times(games):
    flips = (games.boards[:, 1:] * games.boards[:, :-1] < 0).cumsum(axis=1)
    np.testing.assert_array_equal(turned_discs(games)[:, 1:], flips % 2)


def test_move_list_features_by_hand():
    played, odd_move, odd_ago, latest, count = np.split(
        move_list_features(np.array([[4, 2, 0, 3]]), 4)[0], 5, axis=1
    )
    assert played.tolist() == [[0, 0, 0, 0], [0, 0, 1, 0], [1, 0, 1, 0], [1, 0, 1, 1]]
    assert odd_move[3].tolist() == [0, 0, 1, 1] and latest[3].tolist() == [0, 0, 0, 1]
    assert odd_ago[2:].tolist() == [[0, 0, 1, 0], [1, 0, 0, 0]]
    np.testing.assert_array_equal(count, np.eye(4))


def test_a_planted_board_is_linear_in_its_own_coordinates_only(rng):
    owners, players = rng.integers(-1, 2, (6_000, 4)), rng.choice([-1, 1], (6_000, 1))
    planted = np.hstack([owners, owners == 0, players]) @ rng.standard_normal((9, 16))
    features = (50 + 7 * planted).astype(np.float32)

    def accuracy(labels, units):
        probe = fit_probe(features[:5_000], labels[:5_000] + 1, 3, rng, units=units)
        return np.mean(read_board(probe, features[5_000:]) == labels[5_000:])

    assert accuracy(owners, units=0) > 0.99
    assert accuracy(owners * players, units=0) < 0.8
    assert accuracy(owners * players, units=32) > 0.99


def test_the_joint_linear_probe_agrees_with_scikit_learn_square_by_square(rng):
    features = rng.standard_normal((4_000, 6)).astype(np.float32)
    scores = (features @ rng.standard_normal((6, 6))).reshape(-1, 2, 3)
    labels = (scores + rng.gumbel(size=scores.shape)).argmax(axis=-1) - 1
    ours = read_board(fit_probe(features, labels + 1, 3, rng), features)
    for square in range(2):
        theirs = LogisticRegression().fit(features, labels[:, square]).predict(features)
        assert np.mean(ours[:, square] == theirs) > 0.97


def test_wrong_predictions_count_false_positives_and_false_negatives():
    legal = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1], [0, 0, 0, 0]], bool)
    assert wrong_predictions(np.tile([4.0, 3, 2, 1], (4, 1)), legal).tolist() == [0, 2, 4, 0]


@pytest.mark.parametrize("resumes", [True, False])
def test_flips_and_their_pushes(games, rng, resumes):
    network = random_transformer(36, 16, rng, context=32, layers=3)
    only_forward = SimpleNamespace(forward=lambda inputs, edit=None: network.forward(inputs, edit))
    model = network if resumes else only_forward
    probes = [Probe(rng.standard_normal((16, 108), np.float32), np.zeros(108)) for _ in range(3)]
    inputs, plan = as_inputs(games.moves), Plan((0, 1), 0.3)
    cases = list(telling_flips(games, inputs, run(model, inputs), rng))
    assert len(cases) > 25
    for turn, rows, flips in cases[::6]:
        players = games.players[rows, turn]
        case, square = np.nonzero(flips.boards != games.boards[rows, turn])
        assert case.tolist() == list(range(len(rows)))  # exactly one disc each
        np.testing.assert_array_equal(flips.legal, legal_moves(flips.boards, players))
        assert (flips.legal != games.legal[rows, turn]).any(axis=1).all()

        new, plain = flips.boards[case, square] * players, network.forward(inputs[rows])

        def edit(layer, position, stream, turn=turn, new=new, square=square, plain=plain):
            if position != turn or layer not in plan.layers:
                return stream
            weights = probes[layer].weights.T.reshape(3, 36, -1)
            toward = weights[1 + new, square] - weights[1 - new, square]
            length = np.linalg.norm(plain.activations[layer, :, turn], axis=1, keepdims=True)
            return stream + 0.3 * length * toward / np.linalg.norm(toward, axis=1, keepdims=True)

        found = flipped_logits(model, probes, plan, flips, rng)
        from_the_start = network.forward(inputs[rows], edit).logits[:, turn]
        np.testing.assert_allclose(found["after"], from_the_start, atol=1e-5)
        np.testing.assert_allclose(found["before"], plain.logits[:, turn], atol=1e-5)
