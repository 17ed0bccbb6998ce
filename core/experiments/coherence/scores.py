"""What the tests say of one navigator, and how that is judged."""

from dataclasses import dataclass

from ...evidence.detours import BelievedMap
from ...evidence.estimates import Estimate, exactly
from ...evidence.verdicts import coherent_verdict
from .settings import TELLING_RATE

LEARNED = 0.09  # nats above the floor

MEASURES = {
    "next_token": "Next token, own routes",
    "next_token_random": "Next token, random prefixes",
    "probe": "Probe: current cell",
    "probe_offset": "Probe: offset to destination",
    "compression": "Compression",
    "distinction_precision": "Distinction precision",
    "distinction_recall": "Distinction recall",
    # These explain the others.
    "compression_short": "Compression, short suffixes",
    "boundary_accepted": "True boundary accepted",
    "false_end": "False end, random prefixes",
    "probe_untrained": "Probe: current cell, before training",
}
MAP_TESTS = ("compression", "distinction_precision", "distinction_recall")
VERDICT_TESTS = ("detours", *MAP_TESTS)


@dataclass(frozen=True, eq=False)
class Scores:
    """Every test of one model."""

    measures: dict[str, Estimate]  # by the keys of MEASURES
    outcomes: dict[float, dict[str, Estimate]]  # detour rate: the share of each of OUTCOMES
    maps: dict[float, BelievedMap]  # by detour rate
    loss: float  # nats per token, on held-out routes of the same coverage
    floor: float  # the loss of the rule that made those routes
    # The true map's scores, with the policy of the routes that this model learned from. The tests
    # mix map and policy: a perfect map that only takes shortest paths rejects most legal moves.
    ceiling: "Scores | None" = None

    def valid(self, rate: float) -> Estimate:
        return self.outcomes[rate]["arrived"]

    def usual_failure(self, rate: float) -> tuple[str, Estimate]:
        """The commonest of OUTCOMES other than arriving."""
        return max(list(self.outcomes[rate].items())[1:], key=lambda item: item[1].value)

    def test(self, name: str) -> Estimate:
        """One of MEASURES, or "detours": the trips that are valid at TELLING_RATE."""
        return self.valid(TELLING_RATE) if name == "detours" else self.measures[name]

    def best(self, name: str) -> float | None:
        """The ceiling of a test: 1 if none was measured, and None if it had nothing to score."""
        return 1.0 if self.ceiling is None else self.ceiling.test(name).mean

    @property
    def learned(self) -> bool:
        """Its loss is near the floor, so a failure is not mere lack of training."""
        return self.loss - self.floor <= LEARNED

    @property
    def weakest(self) -> tuple[str, float]:
        """The test in which it is farthest below its ceiling, and its score there."""
        judged = [t for t in VERDICT_TESTS if self.best(t) and self.test(t).mean is not None]
        name = min(
            judged, key=lambda t: self.test(t).value / (self.best(t) or 1), default="compression"
        )
        return name, self.test(name).value

    @property
    def verdict(self) -> str:
        """Is it coherent? By the rule of `examine`, with detours as one more test."""
        best = self.ceiling.test if self.ceiling else lambda _: exactly(1)
        scores = {name: {"model": self.test(name), "ceiling": best(name)} for name in VERDICT_TESTS}
        return coherent_verdict(scores, VERDICT_TESTS).verdict
