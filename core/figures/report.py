"""The report: a chart for each test, and how they fill in along training."""

from collections.abc import Iterator

from ..evidence.estimates import Estimate
from ..experiments.report.examine import Report
from ..experiments.report.training import History
from .charts import Chart, axis, bar, bars, line, lines, share_axis
from .notebook import figure_of

PROBED = {  # whose score: (its name, its concept)
    "model": ("The model", "network"),
    "counts": ("Token counts", "counts"),
    "untrained": ("Untrained", "untrained"),
    "last3": ("Last 3 tokens", "baseline"),
    "position": ("Position", "baseline"),
    "majority": ("Commonest", "baseline"),
}
EDITED = {
    "model": ("Aimed edit", "network"),
    "none": ("No edit", "baseline"),
    "random": ("Random edit", "random"),
}
TOLD_APART = {"compression": "Compression", "precision": "Precision", "recall": "Recall"}
NEXT_TOKEN = {"top_legal": "Top is legal", "exactly_legal": "Only legal"}


@figure_of(Report)
def report_charts(report: Report) -> list[Chart]:
    """A test that could not run has no chart."""
    return [chart for test in report.findings if (chart := finding_chart(report, test))]


def finding_chart(report: Report, test: str) -> Chart | None:
    finding = report.findings[test]
    title, scores = f"{test.title()}: {finding.verdict}", finding.scores
    if "accuracy" in scores:
        items, ceiling = _bars(scores["accuracy"], PROBED), scores["accuracy"].get("ceiling")
        marks = [_mark("Ceiling", ceiling)] if ceiling else []
        return bars(title, items, share_axis("States read right"), marks)
    if "distance" in scores:
        later = _bar("Aimed, later", "network", scores["distance_later"]["model"], gap=True)
        items = [*_bars(scores["distance"], EDITED), later]
        best = _mark("Best possible", scores["distance"]["ceiling"])
        return bars(title, items, share_axis("Error in the edited world"), [best])
    if not scores:
        return None
    told_apart = "recall" in scores  # or else only the next-token scores could be taken
    measures = TOLD_APART if told_apart else NEXT_TOKEN
    items = [_bar(name, "network", scores[measure]["model"]) for measure, name in measures.items()]
    strictest = list(measures)[-1]
    baseline = scores[strictest]["last_token"]
    items.append(_bar(f"{measures[strictest]}, last token", "baseline", baseline, gap=True))
    if told_apart:  # the usual score, for contrast
        items.append(_bar(NEXT_TOKEN["top_legal"], "counts", scores["top_legal"]["model"]))
    lowest = min((scores[measure]["ceiling"] for measure in measures), key=lambda e: e.mean or 0)
    return bars(title, items, share_axis("Score"), [_mark("True world", lowest)])


def _bars(scores: dict[str, Estimate], looks: dict[str, tuple[str, str]]) -> list[bar]:
    return [_bar(*look, scores[name]) for name, look in looks.items() if name in scores]


def _bar(name: str, concept: str, score: Estimate, gap: bool = False) -> bar:
    return bar(name, concept, score.mean, score.interval, gap)


def _mark(name: str, score: Estimate) -> bar:
    return bar(name, "ceiling", score.mean)


@figure_of(History)
def history_chart(history: History, last_step: int | None = None) -> Chart:
    """Each line is a score for which 100% is best. Step 0 has no place on a logarithmic axis."""
    found: dict[tuple[str, str], dict[int, Estimate]] = {}
    for step, report in history.reports.items():
        for look, score in _headlines(report) if step else ():
            found.setdefault(look, {})[step] = score
    series = [
        line(
            *look,
            list(by_step),
            [e.mean for e in by_step.values()],
            list(zip(*(e.interval or (None, None) for e in by_step.values()), strict=True)),
        )
        for look, by_step in found.items()
    ]
    steps = axis("Training steps", high=last_step, log=True)
    return lines("The usual score, and the three tests", series, steps, share_axis("Score"), 340)


def _headlines(report: Report) -> Iterator[tuple[tuple[str, str], Estimate]]:
    for look, finding, measure in (
        (("Top is legal", "baseline"), report.coherent, "top_legal"),
        (("Probe", "probe"), report.readable, "accuracy"),
        (("Edit", "mean_difference"), report.used, "closed"),
        (("Recall", "recall"), report.coherent, "recall"),
        (("Compression", "compression"), report.coherent, "compression"),
    ):
        if measure in finding.scores:
            yield look, finding.scores[measure]["model"]
