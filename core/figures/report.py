"""The report: a chart for each test, with its controls and its pass mark."""

from ..evidence.estimates import Estimate
from ..evidence.verdicts import Finding, lasts
from ..experiments.report.comparison import Comparison, History
from ..experiments.report.examine import TESTS, Report
from .charts import Bar, Chart, axis, bar, bars, line, lines, share_axis
from .notebook import figure_of

LOOKS = {  # whose score: (its name, its concept)
    "model": ("The model", "network"),
    "counts": ("Token counts", "counts"),
    "moves": ("Move list", "counts"),
    "untrained": ("Untrained", "untrained"),
    "last3": ("Last 3 tokens", "baseline"),
    "position": ("Position", "baseline"),
    "majority": ("Commonest", "baseline"),
    "answer": ("Its own answer", "transformer"),
    "nonlinear": ("Nonlinear probe", "probe"),
    "last_token": ("Last token only", "baseline"),
    "none": ("No edit", "baseline"),
    "random": ("Random edit", "random"),
    "overwrite": ("Answer overwritten", "counts"),
}
MEASURES = {  # by test, in the order shown: the name of the model's bar
    "readable": {"belief_r2": "The model", "accuracy": "The model"},
    "used": {
        "distance": "Edit, at once",
        "distance_later": "Edit, later",
        "distance_answer_free": "Edit, answer removed",
        "missed": "Edit, legal moves missed",
    },
    "coherent": {"compression": "Compression", "precision": "Precision", "recall": "Recall"},
}
NEXT_TOKEN = {"top_legal": "Top is legal", "exactly_legal": "Only legal"}
AXES = {
    "belief_r2": axis("How much of the belief is read (R²)", None, 1),
    "accuracy": share_axis("States read right"),
    **dict.fromkeys(
        ("distance", "distance_later"), share_axis("Error after the edit (less is better)")
    ),
}


@figure_of(Report)
def report_charts(report: Report) -> list[Chart]:
    """A test that could not run has no chart."""
    charts = [chart for test in report.findings if (chart := finding_chart(report, test))]
    return charts or [bars("No test could be run", [], share_axis("Score"))]


def finding_chart(report: Report, test: str, brief: bool = False) -> Chart | None:
    finding = report.findings[test]
    if not _measures(finding, test):
        return None
    return scores_chart(finding, test, f"{test.title()}: {finding.verdict}", brief)


def scores_chart(finding: Finding, test: str, title: str, brief: bool = False) -> Chart:
    """A `brief` one has only the strongest control beside a score, and coherence only its marks."""
    measures, items = _measures(finding, test), []
    if (
        brief
        and test == "used"
        and lasts(finding.scores["distance"], finding.scores.get("distance_later"))
    ):
        measures = {m: measures[m] for m in ("distance", "distance_later") if m in measures}
    for measure, own in measures.items():
        row, mark = finding.scores[measure], _pass_mark(finding, measure)
        items.append(_bar(own, "network", row["model"], mark, gap=True))
        others = _rivals(row, test)[:1] if brief else [n for n in list(LOOKS)[1:] if n in row]
        items += [] if brief and test == "coherent" else [_bar(*LOOKS[n], row[n]) for n in others]
    first = next(iter(measures))
    best = finding.scores[first].get("ceiling") if test == "readable" else None
    marks = [bar("Best possible", "ceiling", best.mean)] if best else []
    return bars(title, items, AXES.get(first, share_axis("Score")), marks)


def _rivals(row: dict[str, Estimate], test: str) -> list[str]:
    """The baselines or controls that have a score, strongest first."""
    names = row.keys() - {"model", "answer", "nonlinear"}
    scored = [name for name in LOOKS if name in names and row[name].mean is not None]
    return sorted(scored, key=lambda name: row[name].value, reverse=test != "used")


def _measures(finding: Finding, test: str) -> dict[str, str]:
    """Those that the verdict rests on. Where coherence is untested, the next-token scores."""
    judged = {m: name for m, name in MEASURES[test].items() if m in finding.marks}
    return judged or {m: name for m, name in NEXT_TOKEN.items() if m in finding.scores}


def _pass_mark(finding: Finding, measure: str) -> Bar | None:
    name = "Pass: under" if measure in MEASURES["used"] else "Pass: over"
    return bar(name, "chosen", finding.marks[measure]) if measure in finding.marks else None


def _bar(
    name: str, concept: str, score: Estimate, mark: Bar | None = None, gap: bool = False
) -> Bar:
    interval = score.interval if score.value >= 0 else None  # an R² may be below 0
    return bar(
        name,
        concept,
        None if score.mean is None else round(score.mean, 3) + 0.0,
        interval,
        gap,
        mark=mark,
    )


@figure_of(Comparison)
def comparison_charts(compared: Comparison) -> list[Chart]:
    """A chart for each measure, with a bar for each report and its best control."""
    charts = []
    for test in TESTS:
        for measure, label in MEASURES[test].items():
            items = []
            for name, report in compared.reports.items():
                if measure not in (finding := report.findings[test]).marks:
                    continue
                row, mark = finding.scores[measure], _pass_mark(finding, measure)
                own = _bar(f"{name}: {finding.verdict}", "network", row["model"], mark, gap=True)
                items += [
                    own,
                    *(_bar(*LOOKS[rival], row[rival]) for rival in _rivals(row, test)[:1]),
                ]
            title = test.title() if test == "readable" else f"{test.title()}: {label.lower()}"
            x = AXES.get("distance" if test == "used" else measure, share_axis("Score"))
            charts += [bars(title, items, x)] if items else []
    return charts or [bars("No test could be run", [], share_axis("Score"))]


@figure_of(History)
def history_chart(history: History, last_step: int | None = None) -> Chart:
    """Each line is a score for which 100% is best. Step 0 has no place on a logarithmic axis."""
    series = []
    for name, concept, test, measure in (
        ("Top move is legal", "baseline", "coherent", "top_legal"),
        ("Probe", "probe", "readable", "accuracy"),
        ("Edit", "mean_difference", "used", "closed"),
        ("Recall", "recall", "coherent", "recall"),
        ("Compression", "compression", "coherent", "compression"),
    ):
        if found := {step: e for step, e in history.scores(test, measure).items() if step}:
            band = list(zip(*(e.interval or (None, None) for e in found.values()), strict=True))
            series.append(line(name, concept, list(found), [e.mean for e in found.values()], band))
    steps = axis("Training steps", high=last_step, log=True)
    return lines("The usual score, and the three tests", series, steps, share_axis("Score"), 340)
