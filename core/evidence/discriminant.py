"""Fisher's linear discriminant: the label whose mean is nearest, in units of a label's own spread.

    weights[label] = within⁻¹ · mean[label]
    bias[label]    = log share[label] − mean[label] · weights[label] / 2

`within` is the covariance of the features around their own label's mean. It needs no search, and
reads an exact code exactly, however close its points lie. So a linear probe starts from it, and
layers and penalties are compared by it.
"""

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints, chunks


def one_hot(labels: Ints, n_labels: int) -> sparse.csr_array:
    """(N, n_labels·K) for `labels` (N, K). Column label·K + k says that part k has that label."""
    count, parts = labels.shape
    columns = (labels * parts + np.arange(parts)).ravel()
    ones = np.ones(labels.size, np.float32), columns, np.arange(count + 1) * parts
    return sparse.csr_array(ones, shape=(count, n_labels * parts))


class Moments:
    """The means and covariance of `features` (N, F), with `labels` (N, K) below `n_labels`."""

    def __init__(self, features: Floats, labels: Ints, n_labels: int) -> None:
        (count, width), code = features.shape, one_hot(labels, n_labels)
        self.mean = features.mean(axis=0, dtype=float)
        products, sums = np.zeros((width, width)), np.zeros((code.shape[1], width))
        for rows in chunks(count, 2000):  # in double precision, which is too large for all at once
            centered = features[rows] - self.mean
            products += centered.T @ centered
            sums += code[rows].T @ centered
        counts = code.sum(axis=0).reshape(n_labels, -1).astype(float)
        self.covariance = products / count  # (F, F)
        self.shares = counts / count  # (n_labels, K)
        self.means = sums.reshape(n_labels, -1, width) / np.maximum(counts, 1)[..., None]

    def penalized(self, penalty: float) -> Floats:
        """The covariance, as if each feature had this share of noise added. That tames a fit."""
        variances = self.covariance.diagonal()
        return self.covariance + np.diag(penalty * (variances + 1e-10 * variances.max() + 1e-20))

    def discriminant(self, penalty: float) -> tuple[Floats, Floats]:
        """Weights (F, n_labels·K) and a bias, for features less their mean."""
        total, weights = self.penalized(penalty), np.empty_like(self.means)
        for part, (means, shares) in enumerate(
            zip(self.means.swapaxes(0, 1), self.shares.T, strict=True)
        ):
            within = total - (means.T * shares) @ means
            weights[:, part] = np.linalg.solve(within, means.T).T
        bias = np.log(np.maximum(self.shares, 1e-12)) - (self.means * weights).sum(axis=-1) / 2
        return weights.reshape(bias.size, -1).T, bias.ravel()
