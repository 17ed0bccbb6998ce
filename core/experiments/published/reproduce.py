"""Every published value beside the lab's own measurement of it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from ..experiment import Table
from .comparison import Comparison
from .memory import published_arms, published_coverage, published_unseen
from .networks import published_networks
from .othello import published_othello
from .transfer import published_transfer

STUDIES: dict[str, Callable[..., list[Comparison]]] = {
    "coverage": published_coverage,
    "arms": published_arms,
    "unseen": published_unseen,
    "networks": published_networks,
    "transfer": published_transfer,
    "othello": published_othello,
}


@dataclass(frozen=True)
class Reproduction:
    comparisons: list[Comparison]

    @property
    def holds(self) -> bool:
        """No value that was checked is out of its tolerance."""
        return all(row.holds is not False for row in self.comparisons)

    def summary(self) -> dict[str, Any]:
        rows = [asdict(row) | {"holds": row.holds} for row in self.comparisons]
        unchecked = sum(row["holds"] is None for row in rows)
        return {"holds": self.holds, "unchecked": unchecked, "comparisons": rows}

    def table(self) -> Table:
        rows, words = self.comparisons, {True: "yes", False: "NO", None: "not checked"}
        shown = ("source", "quantity", "published", "measured", "tolerance")
        columns = {name: [getattr(row, name) for row in rows] for name in shown}
        return columns | {"holds": [words[row.holds] for row in rows]}


def reproduce() -> Reproduction:
    """Run every study afresh."""
    return Reproduction([row for measure in STUDIES.values() for row in measure()])
