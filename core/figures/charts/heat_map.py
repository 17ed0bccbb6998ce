"""Numbers as shades of a color."""

from collections.abc import Mapping
from typing import Any

from ..palette import FLOOR, INK, color
from .axes import BOTTOM, FONT, TOP, Axis, Chart, Trace, chart, label, numbers, text


def heatmap(title: str, values: Any, x: Axis, y: Axis, scale: Axis, concept: str) -> Chart:
    """`values[row][column]`, with row 0 at the bottom."""
    z = numbers(values)
    rows, columns = len(z), len(z[0])
    low, high = scale.layout([0, *(value for row in z for value in row)], pad=0)["range"]
    across = x.across([0, columns - 1]) | {"range": [-0.5, columns - 0.5]}
    up = y.layout([0, rows - 1]) | {"range": [-0.5, rows - 0.5]}
    cells = {"showgrid": False, "ticks": ""}
    named = zip((x, y, scale), ("%{x}", "%{y}", f"<b>%{{z:{scale.format}}}</b>"), strict=True)
    hover = "<br>".join(f"{text(axis.label)} {value}" for axis, value in named)
    key = {"thickness": 10, "outlinewidth": 0, "xpad": 4, "ypad": 0, "x": 1, "nticks": 5}
    heading = {"text": text(scale.label), "side": "right", "font": {"size": FONT}}
    trace = _shaded(z, low, high, [FLOOR, color(concept)], hover) | {
        "ygap": 1,
        "colorbar": key | {"tickformat": ".0%" if scale.percent else ",~g", "title": heading},
        "hoverongaps": False,
    }
    return chart(
        "heatmap",
        title,
        [trace],
        {"x": x.label, "y": y.label, "z": scale.label},
        xaxis=across | cells,
        yaxis=up | cells,
        annotations=[y.heading()],
        margin={"l": 50, "r": 6.6 * FONT, "t": TOP, "b": BOTTOM},
        height=TOP + BOTTOM + round(min(max(1.15 * FONT * rows, 238), 2.6 * FONT * max(rows, 4))),
    )


def strips(title: str, vectors: Mapping[str, Any], notes: Mapping[str, str]) -> Chart:
    """Each vector as a strip of color, scaled to its own largest number."""
    data, annotations = [], []
    for row, (name, vector) in enumerate(vectors.items()):
        values = numbers(vector)
        most = max([1e-9, *(abs(value) for value in values if value)])
        hover = f"{text(name)}, number %{{x}} <b>%{{z:.3~g}}</b>"
        strip = _shaded([values], -most, most, [color("wrong"), FLOOR, color("cleanup")], hover)
        data.append(strip | {"name": text(name), "y": [row + 0.55, row + 1], "showscale": False})
        note = text(notes.get(name, ""))
        above = {"yref": "y", "yanchor": "bottom", "font": {"color": INK}}
        annotations.append(label(f"<b>{text(name)}</b>\u2002{note}", 0, row + 0.55, **above))
    bare = {"showgrid": False, "zeroline": False, "showticklabels": False, "ticks": ""}
    key = {"text": "Blue is positive, and red negative", "standoff": 6, "font": {"size": FONT}}
    return chart(
        "strips",
        title,
        data,
        {"x": "Number", "z": "Value"},
        xaxis=bare | {"title": key},
        yaxis=bare | {"range": [len(data), 0], "fixedrange": True},
        annotations=annotations,
        margin={"l": 0, "r": 0, "t": 0, "b": 2 * FONT},
        height=(3 * len(data) + 2) * FONT,
    )


def _shaded(z: Any, low: float, high: float, colors: list[str], hover: str) -> Trace:
    stops = [(n / (len(colors) - 1), each) for n, each in enumerate(colors)]
    shades = {"colorscale": stops, "zmin": low, "zmax": high, "xgap": 1}
    return {"type": "heatmap", "z": z, **shades, "hovertemplate": f"{hover}<extra></extra>"}
