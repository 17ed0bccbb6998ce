"""The panels of a figure: charts from `core.figures`, and boards, which web/ draws as SVG.

Any value may be a numpy array, and any value may be `Frames`, which a `Player` picks from.
A `concept` is a name from `core.figures.palette`, which gives it one look across the app.
"""

import html
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.figures.charts import Chart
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


@dataclass(frozen=True)
class Player:
    """A scrubber that runs in the browser, and picks from each `Frames` of its figure."""

    label: str
    ticks: Sequence[str]  # what each frame is called
    start: int = 0
    play: bool = True  # offers play and step buttons
    on_rest: Callable[[int], None] | None = None  # hears where it is left, to put that in the link
    autoplay: str = ""  # whenever this changes, it plays from the beginning


def chart(
    figure: Chart | Frames,
    cursor: Any = None,
    selected: Any = None,
    on_click: Callable[[Cell], None] | None = None,
    caption: Any = "",
) -> Panel:
    """`cursor` is an x to mark. A heat map's `selected` and `on_click` speak of (row, column)."""
    title = _framed(figure, lambda each: html.unescape(each["layout"]["title"]["text"]))
    shape = _framed(figure, lambda each: each["layout"]["meta"]["kind"])
    spec = {"chart": _framed(figure, lambda each: each), "shape": shape, "caption": caption}
    spec |= {"cursor": cursor, "selected": selected, "clickable": bool(on_click)}
    return Panel({"kind": "chart", "title": title, **spec}, _click(on_click))


def _framed(figure: Chart | Frames, part: Callable[[Chart], Any]) -> Any:
    if not isinstance(figure, Frames):
        return part(figure)
    return _shared([_framed(frame, part) for frame in figure.values], figure.player)


def _shared(frames: list[Any], player: int) -> Any:
    """One value, with `Frames` only at the places where the frames differ."""
    first = frames[0]
    if all(frame == first for frame in frames):
        return first
    if all(isinstance(frame, dict) and frame.keys() == first.keys() for frame in frames):
        return {key: _shared([frame[key] for frame in frames], player) for key in first}
    lists = all(isinstance(frame, list) and len(frame) == len(first) for frame in frames)
    if lists and isinstance(first[0], dict):  # traces, or annotations
        return [_shared(list(items), player) for items in zip(*frames, strict=True)]
    return Frames(frames, player)


def board(
    title: Any,
    grid: Grid,
    *layers: Any,
    caption: Any = "",
    on_click: Callable[[Cell], None] | None = None,
    on_move: Callable[[int], None] | None = None,
    size: int = 340,
    key: bool = True,
    drags: Any = None,
) -> Panel:
    """The world with layers drawn on it. A layer with a label gets a legend entry.

    `on_click` hears of open cells; `on_move` adds arrow buttons and keys. `size` is its largest.
    Without `key` there is no legend. A drag from the cell `drags` clicks each cell on its way.
    """
    spec = {"rows": grid.rows, "wrap": grid.wrap, "layers": layers, "caption": caption}
    spec |= {"drags": drags} if drags is not None else {}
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


def arrows(
    concept: str, cells: Any, chances: Any, label: str = "", top: float = 1, percent: bool = False
) -> Spec:
    """From each cell, four arrows (up, down, left, right), which are longest at `top`.

    With `percent` their lengths are true chances, which the pointer reads out.
    """
    spec = {"cells": cells, "chances": chances, "top": top, "percent": percent}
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


def texts(cells: Any, words: Any, label: str = "") -> Spec:
    """A short text on each cell. Where cells are too small to hold one, the pointer reads it."""
    return {"type": "texts", "cells": cells, "words": words, "label": label}


def route(concept: str, steps: Any, upto: Any, label: str = "") -> Spec:
    """The first `upto` of `steps`, each (from, to, move, kind). A "bump" is drawn as a cross."""
    return {"type": "route", "concept": concept, "label": label, "steps": steps, "upto": upto}


def jumps(ends: Any, label: str, shares: Any = None) -> Spec:
    """Red arcs between cells, `ends` (n, 2, 2), for moves that the world does not have."""
    return {"type": "jumps", "label": label, "ends": ends, "shares": shares}


def cups(
    title: Any,
    concept: str,
    names: Sequence[str],
    chances: Any,
    swap: Any = None,
    caption: Any = "",
) -> Panel:
    """The shell game: the ball's chance under each cup, and the two that were just swapped."""
    spec = {
        "concept": concept,
        "names": list(names),
        "chances": chances,
        "swap": swap,
        "caption": caption,
    }
    return Panel({"kind": "cups", "shape": "board", "title": title, **spec})


def _click(on_click: Callable[[Cell], None] | None) -> dict[str, Callable[[Any], None]]:
    return {"click": lambda cell: on_click((int(cell[0]), int(cell[1])))} if on_click else {}


def picture(panels: Sequence[Panel], players: Sequence[Player], actions: Mapping[str, Any]) -> str:
    """A figure as JSON, which the browser compares as text to see if it has changed."""
    figure = {
        "panels": [panel.spec for panel in panels],
        "players": [vars(player) | {"on_rest": bool(player.on_rest)} for player in players],
        "actions": list(actions),
    }
    return json.dumps(figure, default=_plain, separators=(",", ":"), allow_nan=False)


def _plain(value: Any) -> Any:
    """Arrays as lists, to four decimals, with null for a missing value."""
    if isinstance(value, Frames):
        return {"$frames": value.values, "player": value.player}
    array = np.asarray(value)
    if array.dtype.kind != "f":
        return array.tolist()
    rounded, known = array.astype(float).round(4), np.isfinite(array)
    return (rounded if known.all() else np.where(known, rounded, np.array(None))).tolist()
