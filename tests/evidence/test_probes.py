import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from core.arrays import softmax
from core.evidence.probes import fit_linear_probe, fit_mlp_probe
from core.tasks.features import recent_tokens, token_counts


def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("names", [[1, 4], [0, 2, 3]])
@pytest.mark.parametrize("rounded", [False, True])
def test_a_linear_probe_agrees_with_a_plain_fit(names, rounded):
    """On skewed features, with labels missing, and with many repeated rows."""
    draws = rng()
    hidden = draws.standard_normal((6000, 3))
    hidden = hidden.round() if rounded else hidden
    chances = softmax(hidden @ draws.standard_normal((3, len(names))))
    labels = np.array(names)[(chances.cumsum(axis=1) < draws.random((6000, 1))).sum(axis=1)]
    features = (hidden @ [[5, 4, 0], [0, 1, 0], [1, 1, 2]] + 7).astype(np.float32)
    plain = LogisticRegression(max_iter=2000, tol=1e-7).fit(features.astype(float), labels)
    found = fit_linear_probe(features, labels, 5).probabilities(features)
    gaps = np.abs(found[:, names] - plain.predict_proba(features))
    assert gaps.mean() < 0.007 and gaps.max() < 0.04  # it is fitted by batches
    assert not np.delete(found, names, axis=1).any()


def test_only_the_mlp_reads_an_exclusive_or():
    features = rng().standard_normal((4000, 2)).astype(np.float32) + 5
    labels = (np.prod(features - 5, axis=1) > 0).astype(int)
    seen, unseen = (features[:3000], labels[:3000]), (features[3000:], labels[3000:])
    assert fit_linear_probe(*seen, 2).accuracy(*unseen) < 0.65
    assert fit_mlp_probe(*seen, 2, rng()).accuracy(*unseen) > 0.95


def test_constant_features_or_labels_give_the_frequencies():
    features, labels = np.ones((400, 3), np.float32), np.repeat([0, 2], [100, 300])
    found = fit_linear_probe(features, labels, 3).probabilities(features[0])
    assert np.allclose(found, [0.25, 0, 0.75], atol=0.01)
    assert fit_linear_probe(features, np.full(400, 1), 3).predict(features[0]) == 1


def test_token_features_see_only_the_past():
    inputs = np.array([[2, 0, 1, 1]])  # 2 is the start token
    assert token_counts(inputs, 2)[0].tolist() == [[0, 0], [1, 0], [1, 1], [1, 2]]
    assert recent_tokens(inputs, 2)[0].tolist() == [
        [0, 0, 0, 0, 0, 0],
        [1, 0, 0, 0, 0, 0],
        [0, 1, 1, 0, 0, 0],
        [0, 1, 0, 1, 1, 0],
    ]
