"""A mean with its standard error: how far it would typically move with another sample."""

import math
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Estimate:
    mean: float | None  # None if there was nothing to score
    error: float | None  # None with fewer than two cases
    cases: int
    left_out: int = 0  # cases that offered nothing to score
    most: float = 1  # that the mean could be
    # Each case's part in the error, so that two scores on the same cases can be compared by case.
    parts: Floats | None = field(default=None, compare=False, repr=False)

    @property
    def value(self) -> float:
        """The mean, or 0 if there was nothing to score."""
        return self.mean or 0.0

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return 1.96 * (self.error or 0)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval, within 0 and `most`."""
        if self.mean is None or self.error is None:
            return None
        return max(0, self.mean - self.margin), min(self.most, self.mean + self.margin)

    @property
    def share_left_out(self) -> float:
        return self.left_out / max(self.cases + self.left_out, 1)

    def times(self, factor: float) -> "Estimate":
        parts = None if self.parts is None else factor * self.parts
        return Estimate(
            factor * self.value, abs(factor) * (self.error or 0), self.cases, parts=parts
        )

    def plus(self, other: "Estimate") -> "Estimate":
        """Errors add up case by case if both have the same cases, and else as independent ones."""
        mean, cases = self.value + other.value, max(self.cases, other.cases)
        if (
            self.parts is not None
            and other.parts is not None
            and len(self.parts) == len(other.parts)
        ):
            parts = self.parts + other.parts
            return Estimate(mean, float(np.linalg.norm(parts)), cases, parts=parts)
        error = math.hypot(self.error or 0, other.error or 0)
        only = other.parts if not self.error else None if other.error else self.parts
        return Estimate(mean, error, cases, parts=only)

    def minus(self, other: "Estimate") -> "Estimate":
        return self.plus(other.times(-1))

    def toward(self, other: "Estimate", share: float) -> "Estimate":
        """That share of the way to `other`."""
        return other.times(share).plus(self.times(1 - share))


def exactly(value: float) -> Estimate:
    return Estimate(value, 0, 0)


def by_group(scores: Floats | Bools, groups: Ints) -> Estimate:
    """The mean of `scores` (N,), of which only those in different `groups` are independent."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return ratio_of(np.bincount(group, scores, len(sizes)), sizes)


def mean_of(scores: Floats | Bools) -> Estimate:
    """The mean of one score per independent case. NaN leaves a case out."""
    scored = ~np.isnan(scores)
    return ratio_of(np.where(scored, scores, 0), scored.astype(int))


def ratio_of(hits: Floats | Ints, tries: Ints) -> Estimate:
    """Total hits over total tries. Tries within one case (a route, say) need not be independent."""
    cases, left_out = int((tries > 0).sum()), int((tries == 0).sum())
    if cases == 0:
        return Estimate(None, None, 0, left_out)
    mean = float(hits.sum() / tries.sum())
    if cases == 1:
        return Estimate(mean, None, 1, left_out)
    # With one try to a case, this is the usual standard deviation / √cases.
    parts = (hits - mean * tries) * math.sqrt(cases / (cases - 1)) / tries.sum()
    error = float(np.linalg.norm(parts))
    return Estimate(mean, error, cases, left_out, parts=parts.astype(np.float32))
