"""A probe: a small classifier that tries to read a label out of a network's activations.

    chances = softmax(features @ weights + bias)

That is a *linear* probe, or logistic regression, and it is fitted for a low cross-entropy. An *MLP*
probe first passes the features through a hidden layer, so it can do some of the work itself. Where
a state has K parts, such as a board's squares, each part has a softmax of its own.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks, softmax
from ..networks.network import Weights
from ..networks.optimizer import Recipe, initial_state, update
from .discriminant import Moments

NEVER = -1e30  # the score of a label that the probe was never shown
BATCH = 512


@dataclass(frozen=True, eq=False)
class Probe:
    """Plain arrays that act on raw features. A linear probe has no `hidden` layer."""

    weights: Floats  # (F, labels·K), or (units, labels·K) after a hidden layer
    bias: Floats  # (labels,), or (labels, K) for a state with parts
    hidden: tuple[Floats, Floats] | None = None  # weights (F, units) and bias, then max(·, 0)

    def scores(self, features: Floats) -> Floats:
        if self.hidden is not None:
            features = np.maximum(features @ self.hidden[0] + self.hidden[1], 0)
        return (features @ self.weights).reshape(*features.shape[:-1], *self.bias.shape) + self.bias

    def probabilities(self, features: Floats) -> Floats:
        return softmax(self.scores(features), axis=-self.bias.ndim)

    def predict(self, features: Floats) -> Ints:
        rows = features.reshape(-1, features.shape[-1])
        guesses = [self.scores(rows[some]).argmax(axis=1) for some in chunks(len(rows), 2000)]
        return np.concatenate(guesses).reshape(features.shape[:-1] + self.bias.shape[1:])

    def accuracy(self, features: Floats, labels: Ints) -> float:
        return float(np.mean(self.predict(features) == labels))


def fit_probe(
    features: Floats,
    labels: Ints,
    n_labels: int,
    rng: np.random.Generator,
    *,
    units: int = 0,
    penalty: float = 1e-3,
    steps: int = 200,
) -> Probe:
    """From `features` (N, F) to `labels` (N,) or (N, K) below `n_labels`. With `units`, an MLP."""
    shape, labels = (n_labels, *labels.shape[1:]), labels.reshape(len(labels), -1)
    moments = Moments(features, labels, n_labels)
    unseen = np.where(moments.shares > 0, 0, NEVER).astype(np.float32)  # (labels, K)
    # The fit is on features made uncorrelated, where it takes hundreds of steps and not thousands.
    root = np.linalg.cholesky(moments.penalized(penalty))
    whitening = np.linalg.inv(root).T
    whitening[np.ptp(features, axis=0) == 0] = 0  # a constant says nothing, whatever it is later
    x: Floats = np.empty(features.shape, np.float32)
    narrow = whitening.astype(np.float32)
    for some in chunks(len(features), 2000):
        x[some] = (features[some] - moments.mean).astype(np.float32) @ narrow

    if units:
        first = rng.standard_normal((x.shape[1], units)) / np.sqrt(x.shape[1])
        w = {"first": first, "first_bias": np.zeros(units)}
        w |= {"last": np.zeros((units, unseen.size)), "bias": np.zeros(unseen.size)}
    else:
        weights, bias = moments.discriminant(penalty)
        w = _softened({"last": root.T @ weights, "bias": bias}, x, labels, unseen, rng)
    w = {name: array.astype(np.float32) for name, array in w.items()}
    recipe = Recipe(steps, muon_rate=0.1, adam_rate=0.03, warmup=10)
    state = initial_state(w, orthogonalized=("first", "last") if units else ())
    for rows in rng.integers(len(x), size=(steps, BATCH)):
        w, state = update(w, _gradients(w, x[rows], labels[rows], unseen), state, recipe)

    def on_raw_features(weights: Floats, bias: Floats) -> tuple[Floats, Floats]:
        weights = whitening @ weights
        return weights.astype(np.float32), (bias - moments.mean @ weights).astype(np.float32)

    hidden = on_raw_features(w["first"], w["first_bias"]) if units else None
    weights, bias = (w["last"], w["bias"]) if units else on_raw_features(w["last"], w["bias"])
    return Probe(weights, (bias + unseen.ravel()).reshape(shape), hidden)


def _gradients(w: Weights, x: Floats, labels: Ints, unseen: Floats) -> Weights:
    """Of the cross-entropy, summed over parts and averaged over rows."""
    inputs = np.maximum(x @ w["first"] + w["first_bias"], 0) if "first" in w else x
    scores = (inputs @ w["last"] + w["bias"]).reshape(len(x), *unseen.shape) + unseen
    wanted = labels[:, None] == np.arange(len(unseen))[:, None]  # (N, labels, K)
    chances = softmax(scores, axis=1)
    chances[chances < 1e-12] = 0  # a processor is very slow with the tiniest numbers
    d_scores = (chances - wanted).reshape(len(x), -1) / len(x)
    gradients = {"last": inputs.T @ d_scores, "bias": d_scores.sum(axis=0)}
    if "first" in w:
        d_sums = (d_scores @ w["last"].T) * (inputs > 0)
        gradients |= {"first": x.T @ d_sums, "first_bias": d_sums.sum(axis=0)}
    return gradients


def _softened(
    w: Weights, x: Floats, labels: Ints, unseen: Floats, rng: np.random.Generator
) -> Weights:
    """The discriminant is often too sure of itself. This is its multiple with the least loss."""
    rows, scales = rng.permutation(len(x))[:1000], 0.3 ** np.arange(12)
    scores = (x[rows] @ w["last"] + w["bias"]).reshape(len(rows), *unseen.shape) + unseen
    scores -= scores.max(axis=1, keepdims=True)
    right = np.take_along_axis(scores, labels[rows, None], axis=1).sum()
    losses = [np.log(np.exp(s * scores).sum(axis=1)).sum() - s * right for s in scales]
    return {name: scales[np.argmin(losses)] * array for name, array in w.items()}


def fit_linear_probe(features: Floats, labels: Ints, n_labels: int, iterations: int = 40) -> Probe:
    """`fit_probe` with no hidden layer. An iteration is ten steps."""
    return fit_probe(features, labels, n_labels, np.random.default_rng(0), steps=10 * iterations)


def fit_mlp_probe(
    features: Floats,
    labels: Ints,
    n_labels: int,
    rng: np.random.Generator,
    units: int = 128,
    epochs: int = 20,
) -> Probe:
    """`fit_probe` with a hidden layer. An epoch is twenty steps."""
    return fit_probe(features, labels, n_labels, rng, units=units, steps=20 * epochs)


def fit_ridge(features: Floats, targets: Floats, alpha: float) -> tuple[Floats, Floats]:
    """The linear probe for numbers, such as a belief or a place on a map: ridge regression.

    Its weights (F, K) and bias (K,) minimize ‖features·W + b − targets‖² + α‖W‖².
    """
    mean = features.mean(axis=0, dtype=float)
    gram, products = alpha * np.eye(len(mean)), np.zeros((len(mean), *targets.shape[1:]))
    for rows in chunks(len(features), 2000):  # in double precision, which is large all at once
        centered = features[rows] - mean
        gram += centered.T @ centered
        products += centered.T @ targets[rows]
    weights = np.linalg.solve(gram, products)
    return weights, targets.mean(axis=0) - mean @ weights
