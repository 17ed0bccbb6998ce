"""The scores of `run_rollouts`, and the summaries that pages and commands take from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..experiment import Drawable, Table

OWN_ARMS = ("cleanup", "raw")  # the memory's own; the other arms are references
CAUSES = ("never_written", "interference", "chance")


@dataclass(frozen=True, eq=False)
class RolloutResult(Drawable):
    """Accuracy by seed and step. Steps that no path lived to take are cut off the end."""

    accuracy: dict[str, Floats]  # arm: (K, H); NaN where that seed has no live path
    alive: Floats  # (H,) the share of paths that take each step
    horizon: int
    pairs: int  # state–action pairs of the reachable states
    written: Ints  # (K,) how many of them each seed wrote
    causes: Floats  # (K, 3) share of cleanup rollouts whose first error had each of CAUSES
    visits: Floats  # (S,) writes from each state, first seed
    unwritten: Bools  # (S, A) first seed
    first_errors: Ints  # (3, S) where the rollouts of all seeds first went wrong, by cause
    held_out: dict[str, float] | None  # see `score_held_out`

    def mean(self, arm: str) -> Floats:
        return np.nanmean(self.accuracy[arm], axis=0)

    def band(self, arm: str) -> tuple[Floats, Floats]:
        """The worst and the best seed at each step."""
        return np.fmin.reduce(self.accuracy[arm]), np.fmax.reduce(self.accuracy[arm])

    @property
    def final_step(self) -> int:
        """The horizon, or where paths end early, the last step that a tenth of them take."""
        return int(np.count_nonzero(self.alive >= 0.1))

    def final(self, arm: str) -> float:
        return float(self.mean(arm)[self.final_step - 1])

    def usable_horizon(self, arm: str) -> int:
        """No later than the final step: too few paths go further to tell."""
        return min(usable_horizon(self.mean(arm), self.mean("stay_put")), self.final_step)

    def summary(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "written": float(self.written.mean()),
            **self._to_horizon(),
            "usable_horizon": {arm: self.usable_horizon(arm) for arm in OWN_ARMS},
            "first_error": dict(zip(CAUSES, self.causes.mean(axis=0).tolist(), strict=True)),
            **({"held_out": self.held_out} if self.held_out else {}),
        }

    def table(self) -> Table:
        return {"step": list(range(1, self.horizon + 1)), **self._to_horizon()}

    def _to_horizon(self) -> dict[str, list[float | None]]:
        missing = [None] * (self.horizon - len(self.alive))
        return {arm: [*self.mean(arm).tolist(), *missing] for arm in self.accuracy}


def usable_horizon(accuracy: Floats, stay_put: Floats) -> int:
    """The last step up to which accuracy stays above both 50% and stay-put."""
    return int(np.logical_and.accumulate(accuracy > np.maximum(stay_put, 0.5)).sum())
