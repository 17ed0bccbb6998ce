"""Lines with bands, named at their ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..palette import GRAY, color, marker, stroke
from .axes import BOTTOM, FONT, TOP, Axis, Chart, Trace, chart, label, numbers, text

REFERENCES = ("ceiling", "baseline")  # not measurements, so their points are not marked
MOST_MARKERS = 13


@dataclass(frozen=True)
class Line:
    """`band` is (lows, highs). `dash` is one of `palette.DASHES`, in place of the concept's."""

    name: str
    concept: str
    x: Any
    y: Any
    band: Any = None
    dash: str | None = None


def lines(title: str, series: Sequence[Line], x: Axis, y: Axis, height: int = 300) -> Chart:
    curves = [_curve(each, y) for each in series]
    bands = [_band(curve) for curve in curves if "customdata" in curve]
    across = x.across(value for curve in curves for value in curve["x"]) | {
        "showgrid": False,
        "ticks": "outside",
        "ticklen": 4,
        "spikecolor": GRAY,
        "spikethickness": -2,  # negative: with no outline
        "spikedash": "dot",
    }
    if not x.names:  # a template would give a category's number, and not its name
        across["unifiedhovertitle"] = {"text": f"{text(x.label)}: %{{x}}"}
    up = y.layout(value for trace in bands + curves for value in trace["y"])
    longest = max((len(each.name) for each in series), default=0)
    return chart(
        "lines",
        title,
        bands + curves,
        {"x": x.label, "y": y.label},
        xaxis=across,
        yaxis=up | {"zeroline": True, "zerolinecolor": GRAY, "zerolinewidth": 1},
        annotations=[y.heading(), *_end_labels(curves, y, up["range"], height - TOP - BOTTOM)],
        margin={"l": 50, "r": 24 + 0.6 * FONT * longest, "t": TOP, "b": BOTTOM},
        hovermode="x unified",
        height=height,
    )


def _curve(series: Line, y: Axis) -> Trace:
    values = numbers(series.y)
    points = len(values) - values.count(None)
    marked = points == 1 or (points <= MOST_MARKERS and series.concept not in REFERENCES)
    trace = {
        "type": "scatter",
        "name": text(series.name),
        "meta": series.concept,
        "x": numbers(series.x),
        "y": values,
        "mode": "lines+markers" if marked else "lines",
        "line": stroke(series.concept, series.dash),
        "marker": marker(series.concept),
        "connectgaps": True,
        "cliponaxis": False,
    }
    hover = f"{trace['name']} <b>%{{y}}</b>"
    if series.band is None:
        return trace | {"hovertemplate": f"{hover}<extra></extra>"}
    edges = list(zip(*map(numbers, series.band), strict=True))
    each = y.hovers(hover, edges)
    return trace | {"customdata": edges, "hovertemplate": each[0] if len(set(each)) == 1 else each}


def _band(curve: Trace) -> Trace:
    """One outline: out along the low edge, and back along the high one."""
    known = [(x, *e) for x, e in zip(curve["x"], curve["customdata"], strict=True) if None not in e]
    outline = [(x, low) for x, low, _ in known] + [(x, high) for x, _, high in known[::-1]]
    return {
        "type": "scatter",
        "x": [x for x, _ in outline],
        "y": [y for _, y in outline],
        "mode": "none",
        "fill": "toself",
        "fillcolor": color(curve["meta"]),
        "opacity": 0.17,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _end_labels(curves: list[Trace], y: Axis, ends: list[float], pixels: int) -> list[Trace]:
    """Each name beside its line's last value, pushed apart so that none overlap."""
    low, high = ends
    last = [
        (min(max(y.position(known[-1]), low), high), curve)
        for curve in curves
        if curve["name"] and (known := [value for value in curve["y"] if value is not None])
    ]
    last.sort(key=lambda pair: -pair[0])
    wanted = [pixels * (high - value) / (high - low) for value, _ in last]  # from the top
    return [
        label(curve["name"], 1, value, name="end", yref="y", ax=14, ay=round(placed - at, 1))
        | {"showarrow": True, "arrowhead": 0, "arrowwidth": 1, "standoff": 3}
        | {"arrowcolor": color(curve["meta"])}
        | {"font": {"color": color(curve["meta"]), "weight": 600}}
        for (value, curve), at, placed in zip(last, wanted, _spread(wanted, pixels), strict=True)
    ]


def _spread(places: list[float], most: float, gap: float = 1.15 * FONT) -> list[float]:
    """Rising places, moved until they are `gap` apart and none is past `most`."""
    places = list(places)
    for i in range(1, len(places)):
        places[i] = max(places[i], places[i - 1] + gap)
    return [min(place, most - gap * (len(places) - 1 - i)) for i, place in enumerate(places)]
