"""Several reports side by side: of models, of seeds, or of one network's checkpoints."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...evidence.estimates import Estimate
from ..experiment import Drawable, Table, table_of
from .examine import Report

HEADLINES = {  # a column: the test, and the measure of it
    "top_legal": ("coherent", "top_legal"),
    "probe_accuracy": ("readable", "accuracy"),
    "belief_r2": ("readable", "belief_r2"),
    "edit_distance": ("used", "distance"),
    "edit_distance_later": ("used", "distance_later"),
    "compression": ("coherent", "compression"),
    "precision": ("coherent", "precision"),
    "recall": ("coherent", "recall"),
}


@dataclass(frozen=True, eq=False)
class Comparison(Drawable):
    reports: dict[Any, Report]

    def scores(self, test: str, measure: str, of: str = "model") -> dict[Any, Estimate]:
        """One score, from each report that has it."""
        rows = {name: r.findings[test].scores.get(measure, {}) for name, r in self.reports.items()}
        return {name: row[of] for name, row in rows.items() if of in row}

    def summary(self) -> dict[str, Any]:
        return {str(name): report.summary() for name, report in self.reports.items()}

    def table(self) -> Table:
        """A row for each report: its verdicts, and then its scores with their standard errors."""
        rows: dict[Any, dict[str, Any]] = {
            name: {test: finding.verdict for test, finding in report.findings.items()}
            for name, report in self.reports.items()
        }
        for column, where in HEADLINES.items():
            scores = self.scores(*where)
            for name in rows if scores else ():
                score = scores.get(name, Estimate(None, None, 0))
                rows[name] |= {column: score.mean, f"{column}_error": score.error}
        return table_of("model", rows)

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}\n{report}" for name, report in self.reports.items())


class History(Comparison):
    """Reports by training step."""

    def summary(self) -> dict[str, Any]:
        return {"steps": list(self.reports), "reports": list(super().summary().values())}

    def table(self) -> Table:
        tables = {step: report.table() for step, report in self.reports.items()}
        steps = [step for step, table in tables.items() for _ in table["test"]]
        columns = next(iter(tables.values()))
        return {"step": steps} | {c: [v for t in tables.values() for v in t[c]] for c in columns}


def compare_reports(reports: Mapping[Any, Report]) -> Comparison:
    """`reports` are what `examine` gave, by any name: a model's, a seed or a training step."""
    named = isinstance(reports, Mapping) and all(isinstance(r, Report) for r in reports.values())
    if not named or not reports:
        raise InputError('compare_reports needs reports by name, such as {"GRU": examine(…)}.')
    return Comparison(dict(reports))
