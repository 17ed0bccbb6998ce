"""Figures as data. The scripts in web/ draw them as SVG, in the colors of the current theme.

Any value may be a numpy array, and any value may be `Frames`, which a `Player` picks from.
A `concept` is a name from CONCEPTS in web/draw.js, which gives it one color, dash and marker
across the app.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.worlds.grid import Cell, Grid

Spec = dict[str, Any]


@dataclass(frozen=True)
class Frames:
    """One value per frame. Nest two to follow two players."""

    values: Any
    player: int = 0


@dataclass(frozen=True)
class Panel:
    """`spec["kind"]` names a drawing function in web/. Each handler takes an event's value."""

    spec: Spec
    handlers: Mapping[str, Callable[[Any], None]] = field(default_factory=dict)


def axis(
    label: str = "",
    low: float | None = None,
    high: float | None = None,
    percent: bool = False,
    log: bool = False,
    names: Sequence[str] | None = None,
) -> Spec:
    """A missing end follows the data. With `names`, the values 0, 1, 2… are those categories."""
    return {
        "label": label,
        "low": low,
        "high": high,
        "percent": percent,
        "log": log,
        "names": names,
    }


def share_axis(label: str) -> Spec:
    """Fixed at 0 to 100%, so that it holds still while a slider moves."""
    return axis(label, 0, 1, percent=True)


def line(
    name: Any, concept: str, x: Any, y: Any, band: Any = None, dash: str | None = None
) -> Spec:
    """`band` is (low, high). `dash` is "solid", "dashed" or "dotted", in place of the concept's."""
    return {"name": name, "concept": concept, "x": x, "y": y, "band": band, "dash": dash}


def lines(
    title: Any, series: Any, x: Spec, y: Spec, cursor: Any = None, height: int = 300
) -> Panel:
    """Lines labeled at their ends. `cursor` is an x to mark."""
    spec = {"series": series, "x": x, "y": y, "cursor": cursor, "height": height}
    return Panel({"kind": "lines", "title": title, **spec})


def bar(name: Any, concept: str, value: Any, interval: Any = None, gap: bool = False) -> Spec:
    """`interval` is (low, high). `gap` starts a new group."""
    return {"name": name, "concept": concept, "value": value, "interval": interval, "gap": gap}


def bars(title: Any, items: Any, x: Spec, marks: Sequence[Spec] = ()) -> Panel:
    """Horizontal bars. Each of `marks` is a `bar`, drawn as a line across them: a ceiling."""
    return Panel({"kind": "bars", "title": title, "items": items, "x": x, "marks": marks})


def heatmap(
    title: Any,
    values: Any,
    x: Spec,
    y: Spec,
    scale: Spec,
    concept: str,
    selected: Any = None,
    on_click: Callable[[Cell], None] | None = None,
) -> Panel:
    """`values[row][column]`, with row 0 at the bottom. Both axes need `names`."""
    spec = {"values": values, "x": x, "y": y, "scale": scale, "concept": concept}
    spec |= {"selected": selected, "clickable": bool(on_click)}
    return Panel({"kind": "heatmap", "title": title, **spec}, _click(on_click))


def scatter(title: Any, points: Any, places: Any, links: Any = (), caption: Any = "") -> Panel:
    """`points` (n, 2), each colored by a place (n, 2) in the unit square, as by `places` below.

    `links` (m, 2, 2) are segments drawn over them.
    """
    spec = {"points": points, "places": places, "links": links, "caption": caption}
    return Panel({"kind": "scatter", "title": title, **spec})


def vectors(title: Any, rows: Any) -> Panel:
    """Vectors as strips of color. Each row is {"name", "values", "note"}."""
    return Panel({"kind": "vectors", "title": title, "rows": rows})


def board(
    title: Any,
    grid: Grid,
    *layers: Any,
    caption: Any = "",
    on_click: Callable[[Cell], None] | None = None,
    on_move: Callable[[int], None] | None = None,
    size: int = 340,
    key: bool = True,
) -> Panel:
    """The world with layers drawn on it. A layer with a label gets a legend entry.

    `on_click` hears of open cells; `on_move` adds arrow buttons and keys. `size` is its largest.
    Without `key` there is no legend.
    """
    spec = {"rows": grid.rows, "wrap": grid.wrap, "layers": layers, "caption": caption}
    spec |= {"clickable": bool(on_click), "steerable": bool(on_move), "size": size, "key": key}
    handlers = _click(on_click) | ({"move": on_move} if on_move else {})
    return Panel({"kind": "board", "title": title, **spec}, handlers)


def heat(concept: str, values: Any, label: str = "", top: Any = 1, percent: bool = True) -> Spec:
    """One value per state, as shading from 0 to `top` (None: the largest value)."""
    spec = {"values": values, "top": top, "percent": percent}
    return {"type": "heat", "concept": concept, "label": label, **spec}


def markers(concept: str, cells: Any, label: str = "", scale: Any = 1) -> Spec:
    """The concept's marker on each (row, column). `scale` is one size, or one for each."""
    return {"type": "markers", "concept": concept, "label": label, "cells": cells, "scale": scale}


def arrows(concept: str, cells: Any, chances: Any, label: str = "", top: float = 1) -> Spec:
    """From each cell, four arrows (up, down, left, right), which are longest at `top`."""
    spec = {"cells": cells, "chances": chances, "top": top}
    return {"type": "arrows", "concept": concept, "label": label, **spec}


def segments(concept: str, ends: Any, label: str = "", weights: Any = None) -> Spec:
    """Lines between cells, `ends` (n, 2, 2), with `weights` from 0 to 1. Cells may be fractions."""
    return {
        "type": "segments",
        "concept": concept,
        "label": label,
        "ends": ends,
        "weights": weights,
    }


def texts(cells: Any, words: Any) -> Spec:
    """A short text on each cell, where cells are large enough to hold one."""
    return {"type": "texts", "cells": cells, "words": words}


def places() -> Spec:
    """Colors each cell by its place, (column, row) scaled to 0…1: the key to a `scatter`."""
    return {"type": "places"}


def _click(on_click: Callable[[Cell], None] | None) -> dict[str, Callable[[Any], None]]:
    return {"click": lambda cell: on_click((int(cell[0]), int(cell[1])))} if on_click else {}
