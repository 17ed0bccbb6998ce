"""Detours, compression and distinction, each beside a perfect learner's score."""

from collections.abc import Mapping, Sequence

from ..experiments.coherence.coverage import WITH_CEILING, CoverageResult
from ..experiments.coherence.scores import Scores
from ..experiments.coherence.scoring import CoherenceResult
from ..experiments.coherence.settings import RATES, TELLING_RATE
from .charts import Bar, Chart, Line, axis, bar, bars, line, lines, share_axis
from .notebook import figure_of

TRUE_MAP, NO_MAP = "Perfect learner", "No map"
TESTS = {  # name, and what it asks
    "detours": (f"{TELLING_RATE:.0%} detours", "trips that arrive"),
    "compression": ("Compression", "same state, same answers"),
    "distinction_precision": ("Precision", "its distinctions that are true"),
    "distinction_recall": ("Recall", "true distinctions that it draws"),
}
REFERENCES = {
    "true_world": ("Perfect", "truth"),
    "moved_wall": ("One wall off", "baseline"),
    "offset_counter": (NO_MAP, "baseline"),
    "last_move": ("Last move only", "baseline"),
}
CURVES = {  # title: each curve's measure, name and concept
    "Trips that arrive despite 50% detours": [("valid_50", "Network", "network")],
    "Compression": [("compression", "Network", "network")],
    "Distinction precision": [("distinction_precision", "Network", "network")],
    "Distinction recall": [("distinction_recall", "Network", "network")],
    "Legal next token": [
        ("next_token", "Own routes", "network"),
        ("next_token_random", "Random routes", "random"),
    ],
    "What a probe reads": [
        ("probe_untrained", "Cell, untrained", "baseline"),
        ("probe", "Its cell", "probe"),
        ("probe_offset", "Offset to goal", "target"),
    ],
}


def taught(result: CoherenceResult) -> str:
    return "Saw straying routes" if result.coverage else "Saw shortest paths"


def concept_of(result: CoherenceResult) -> str:
    return "broad" if result.coverage else "narrow"


@figure_of(CoherenceResult)
def coherence_charts(result: CoherenceResult) -> list[Chart]:
    return [detour_chart([result]), verdict_chart(result)]


def detour_chart(results: Sequence[CoherenceResult], height: int = 290) -> Chart:
    """The ceiling and the baseline are those of the last result."""
    last = results[-1]
    best = [(last.scores.ceiling or last.scores).valid(rate).mean for rate in RATES]
    series = [
        line(TRUE_MAP, "ceiling", RATES, best),
        line(NO_MAP, "baseline", RATES, [last.no_map[rate].mean for rate in RATES]),
    ]
    for result in results:
        valid = [result.scores.valid(rate) for rate in RATES]
        band = list(zip(*(found.interval or (None, None) for found in valid), strict=True))
        series.append(
            line(taught(result), concept_of(result), RATES, [v.mean for v in valid], band)
        )
    x = axis("Detours: the share of moves forced into a wrong turn", 0, RATES[-1], percent=True)
    return lines(
        "Do they still reach the destination?", series, x, share_axis("Trips that arrive"), height
    )


def verdict_chart(result: CoherenceResult) -> Chart:
    """The usual test, and the four that the verdict rests on."""
    concept, scores = concept_of(result), result.scores
    items = [_bar("Legal next move", concept, scores, "next_token")]
    for test, (name, _) in TESTS.items():
        items.append(_bar(name, concept, scores, test, gap=test == "detours"))
    return bars(f"{result.name}, tested", items, share_axis("Outline: a perfect learner"))


def scorecards(results: Sequence[CoherenceResult], known: Mapping[str, Scores]) -> list[Chart]:
    """One chart for each test: the networks, and the navigators whose map is known."""
    models = [(taught(result), concept_of(result), result.scores) for result in results]
    models += [(*REFERENCES[name], scores) for name, scores in known.items()]
    return [
        bars(
            f"{name}: {asks}",
            [_bar(*model, test, gap=row == len(results)) for row, model in enumerate(models)],
            share_axis(""),
        )
        for test, (name, asks) in TESTS.items()
    ]


def _bar(name: str, concept: str, scores: Scores, test: str, gap: bool = False) -> Bar:
    found = scores.test(test)
    return bar(name, concept, found.mean, found.interval, gap, scores.ceiling and scores.best(test))


@figure_of(CoverageResult)
def coverage_charts(study: CoverageResult) -> list[Chart]:
    charts = []
    for title, curves in CURVES.items():
        series: list[Line] = []
        for measure, name, concept in curves:
            if measure in WITH_CEILING:
                best = study.bounds.curve(measure)[0]
                series.append(line(TRUE_MAP, "ceiling", study.coverages, best))
            mean, _, low, high = study.curve(measure)
            series.append(line(name, concept, study.coverages, mean, (low, high)))
        charts.append(lines(title, series, axis("Coverage", 0, 1), share_axis(""), 190))
    return charts
