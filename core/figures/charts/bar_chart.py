"""Horizontal bars, with intervals, ceilings and pass marks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import Any

from ...wording import percent
from ..palette import INK, PAPER, color, stroke
from .axes import BOTTOM, FONT, Axis, Chart, Trace, chart, label, numbers, text

GAP, MARK_LABEL = 0.375, 0.7  # rows left free above a new group, and above a bar's own mark


@dataclass(frozen=True)
class Bar:
    """`interval` is (low, high). `gap` starts a new group. `truth` is outlined over the bar.

    `mark` is a labeled line across this bar. Neighbors with the same mark share one line.
    """

    name: str
    concept: str
    value: Any
    interval: Any = None
    gap: bool = False
    truth: Any = None
    mark: "Bar | None" = None


def bars(title: str, items: Sequence[Bar], x: Axis, marks: Sequence[Bar] = ()) -> Chart:
    """Each of `marks` is a labeled line across all bars: a ceiling, a baseline or a pass mark."""
    runs = [(mark, list(run)) for mark, run in groupby(items, lambda item: item.mark)]
    labeled = [mark is not None and i == 0 for mark, run in runs for i in range(len(run))]
    gaps = [item.gap and i > 0 for i, item in enumerate(items)]
    rows = list(
        accumulate(1 + GAP * a + MARK_LABEL * b for a, b in zip(gaps, labeled, strict=True))
    )
    names, bottom = [text(item.name) for item in items], max(rows, default=1) + 0.6
    values, truths = numbers([i.value for i in items]), numbers([i.truth for i in items])
    edges = [(None, None) if i.interval is None else numbers(i.interval) for i in items]
    spans = [[value, *edge] for value, edge in zip(values, edges, strict=True)]
    # A value is written past its bar. The words for a missing one are too long to fit there.
    ends = [0 if s[0] is None else max([0, *(v for v in s if v is not None)]) for s in spans]
    levels = numbers([mark.value for mark in (*marks, *(mark for mark, _ in runs if mark))])
    everything = [v for span in (*spans, truths, levels) for v in span if v is not None]
    across = replace(x, low=min([0, *everything]) if x.low is None and not x.log else x.low)
    xaxis = across.across(everything, pad=0.002)
    low, high = xaxis["range"]

    shape = {"type": "bar", "orientation": "h", "y": rows, "width": 0.74, "hovertext": names}
    fill = {"color": [color(item.concept) for item in items], "cornerradius": 3}
    hovers = x.hovers("%{hovertext} <b>%{x}</b>", edges)
    data = [shape | {"x": values, "customdata": edges, "marker": fill, "hovertemplate": hovers}]
    if any(truth is not None for truth in truths):
        outline = {"color": "rgba(0,0,0,0)", "line": {"color": INK, "width": 1.3}}
        hover = "%{hovertext}, true <b>%{x}</b><extra></extra>"
        data += [shape | {"name": "True", "x": truths, "marker": outline, "hovertemplate": hover}]
    data.append(_whiskers(rows, edges))
    # Each mark's line runs between two rows, and its label stands some lines of text above it.
    drawn = [(mark, 0.4, bottom, lift) for lift, mark in enumerate(marks)]
    for (mark, run), end in zip(runs, accumulate(len(run) for _, run in runs), strict=True):
        drawn += [(mark, rows[end - len(run)] - 0.5, rows[end - 1] + 0.5, 0)] if mark else []
    annotations = []
    for (mark, first, last, lift), level in zip(drawn, levels, strict=True):
        if level is not None:
            data.append(_mark(mark, level, first, last))
            words, at = f"{text(mark.name)} {_written(level, x)}", x.position(level)
            place = {"xanchor": "right" if at > (low + high) / 2 else "left", "yanchor": "bottom"}
            annotations.append(_words("mark", words, at, first, yshift=1.3 * FONT * lift, **place))
    for value, end, row in zip(values, ends, rows, strict=True):
        at = min(max(x.position(end), low), high)
        annotations.append(_words("value", _written(value, x), at, row, xshift=5))
    top, pitch = (0.4 + 1.3 * len(marks)) * FONT, (1.85 if len(items) > 6 else 2.7) * FONT
    yaxis = {"range": [bottom, 0.4], "tickvals": rows, "ticktext": names, "fixedrange": True}
    yaxis |= {"showgrid": False, "zeroline": False, "ticks": "", "automargin": True}
    longest = max((len(item.name) for item in items), default=0)
    return chart(
        "bars",
        title,
        data,
        {"x": x.label},
        xaxis=xaxis,
        yaxis=yaxis | {"tickfont": {"color": INK}, "ticklabelstandoff": 8},
        annotations=annotations,
        margin={"l": 20 + 0.5 * FONT * longest, "r": 3.6 * FONT, "t": top, "b": BOTTOM},
        barmode="overlay",
        hovermode="closest",
        height=round(top + pitch * (bottom - 0.4) + BOTTOM),
    )


def _whiskers(rows: list[float], edges: list[Any]) -> Trace:
    """A line across each interval, with a tick at either end."""
    wide = [(row, *e) for row, e in zip(rows, edges, strict=True) if None not in e and e[0] < e[1]]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [x for _, low, high in wide for x in (low, high, None)],
        "y": [y for row, _, _ in wide for y in (row, row, None)],
        "line": {"color": INK, "width": 1.3},
        "marker": {"symbol": "line-ns-open", "color": INK, "size": 6},
        "hoverinfo": "skip",
    }


def _words(name: str, markup: str, x: float, row: float, **place: Any) -> dict[str, Any]:
    """On a patch of paper, so that no line strikes through them."""
    look = {"font": {"color": INK, "weight": 600}, "bgcolor": PAPER, "borderwidth": 0}
    return label(markup, x, row, name=name, xref="x", yref="y", **look, **place)


def _mark(mark: Bar, level: float, first: float, last: float) -> Trace:
    name = text(mark.name)
    trace = {"type": "scatter", "mode": "lines", "name": name, "x": [level] * 2, "y": [first, last]}
    hover = f"{name} <b>%{{x}}</b><extra></extra>"
    return trace | {"line": stroke(mark.concept, width=1.5), "hovertemplate": hover}


def _written(value: float | None, x: Axis) -> str:
    if value is None:
        return "nothing to score"
    if x.percent:
        return percent(value)
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}").replace("-", "−")
