"""A link's view at every stop of its controls, computed by the functions that the app calls."""

import re
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from core.errors import InputError, quoted
from core.settings import Choice
from core.worlds.grid import Grid

from ..blocks import Figure, Html, Text
from ..context import PageContext
from ..controls import choice_labels, slider_stops, written_stops
from ..figures import Panel, board, markers, picture
from ..navigation import TITLES, lesson_at
from ..screen import finished, screen
from ..state.address import apply_link
from ..state.session import Session
from .document import LabLink

SLOW_COST = 12  # of the budget, for a setting of a view that trains or sweeps
_NEEDS_PYTHON = re.compile(r" ?\b(Tap|Drag|Steer|Keep steering) [^.\"]*\.")


@dataclass
class Control:
    name: str
    label: str
    help: str
    is_slider: bool
    stops: dict[str, str]  # as a link writes each, and as the page does
    opening: str
    offered: int  # stops in the app

    def keep(self, count: int, slow: bool) -> None:
        """Spread evenly, with the link's own. A slow view's largest stops would take minutes."""
        texts = list(self.stops)
        last = (len(texts) - 1) * (0.7 if slow and self.is_slider else 1)
        places, own = np.linspace(0, last, count).round(), texts.index(self.opening)
        places[np.abs(places - own).argmin()] = own
        if count < len(texts):
            self.stops = {texts[n]: self.stops[texts[n]] for n in np.unique(places).astype(int)}


def opened(link: LabLink) -> PageContext:
    """Raises `InputError` for a bad link, and computes nothing."""
    if link.page not in TITLES:
        raise InputError(f"There is no page {quoted(link.page)}. Pages: {', '.join(TITLES)}.")
    ctx = PageContext(lesson_at(link.page), Session())
    apply_link(ctx, dict(parse_qsl(urlsplit(link.url).query, keep_blank_values=True)))
    if ctx.session.problems:
        raise InputError(" ".join(ctx.session.problems))
    if ctx.lesson.has_world and not ctx.world.n_states:  # building it refuses one with no floor
        raise InputError("The link's world is empty.")
    ctx.session.mode = "embed"
    return ctx


def controls_of(ctx: PageContext) -> list[Control]:
    """A seed or a text has no stops, so it stays as the link has it."""
    found, chosen = [], ctx.session.shown_controls
    for name in ctx.controls if chosen is None else chosen:
        spec, texts = ctx.settings.specs()[name], slider_stops(ctx, name)
        stops = dict(zip(texts, written_stops(ctx, name), strict=True))
        if isinstance(spec, Choice):
            stops = choice_labels(ctx, name)
        if stops:
            opening = ctx.settings.as_text()[name]
            found.append(
                Control(name, spec.label, spec.help, bool(texts), stops, opening, len(stops))
            )
    return found


def fit_budget(controls: list[Control], budget: int, slow: bool) -> None:
    """The longest slider gives up a stop at a time, and a choice only when no slider can."""
    counts = [len(control.stops) for control in controls]
    while prod(counts) > max(budget // SLOW_COST if slow else budget, 1):
        spare = [(c.is_slider and n > 2, n) for c, n in zip(controls, counts, strict=True)]
        counts[spare.index(max(spare))] -= 1
    for control, count in zip(controls, counts, strict=True):
        control.keep(count, slow)


def combinations(controls: list[Control]) -> list[dict[str, str]]:
    """The last control changes fastest."""
    names = [control.name for control in controls]
    return [dict(zip(names, each, strict=True)) for each in product(*(c.stops for c in controls))]


def frame(link: LabLink, changes: dict[str, str]) -> dict[str, Any]:
    """A setting that is refused shows its reason."""
    ctx = opened(link)
    before, specs = ctx.settings.as_text(), ctx.settings.specs()
    for name in (name for name, text in changes.items() if text != before[name]):
        ctx.set(**{name: specs[name].parse(name, changes[name])})
        if name in ctx.lesson.resets:
            ctx.set(**{ctx.lesson.resets[name]: None})
    try:
        blocks = finished(screen, ctx)
    except InputError as error:
        blocks = [Text("refused", str(error))]
    slow = any(not job.quick for job in ctx.session.jobs.watched.values())
    ctx.session.jobs.release_all()
    return {"blocks": [_as_data(b) for b in blocks], "madeWith": ctx.made_with(), "slow": slow}


def summary(link: LabLink) -> dict[str, Any]:
    """What the view's command prints with --json."""
    ctx = opened(link)
    result = ctx.view.result or ctx.lesson.result
    return finished(result, ctx).summary() if result else {}


def _as_data(block: Figure | Text | Html) -> dict[str, Any]:
    """With all that would need Python taken out, and the words that ask for it."""
    if isinstance(block, Html):
        return {"look": "html", "text": block.body}
    if isinstance(block, Text):
        return {"look": block.look, "text": _NEEDS_PYTHON.sub("", block.text).strip()}
    panels = [Panel(_inert(panel.spec)) for panel in block.panels]
    players = [replace(player, on_rest=None, autoplay="") for player in block.players]
    text = _NEEDS_PYTHON.sub("", picture(panels, players, {}))
    return {"look": "figure", "text": text, "key": block.key, "half": block.half}


def _inert(spec: dict[str, Any]) -> dict[str, Any]:
    if spec["kind"] == "editor":
        start = [markers("truth", [spec["start"]], "start")] if spec["start"] else []
        return board("", Grid(spec["rows"], wrap=spec["wrap"]), *start).spec
    return spec | {"clickable": False, "steerable": False}
