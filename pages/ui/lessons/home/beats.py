"""What every beat of the tour has: a lead, a guess, its answer, and the way on."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from ...blocks import Box
from ...context import PageContext
from ...navigation import page
from ...tries import UNJUDGED, ask, judged

# Each beat's view, and the lesson and view that it samples. Two beats share a view and a network.
BEATS = {
    "memory": ("memory", "rollouts", "decay"),
    "readable": ("network", "probe", "scores"),
    "used": ("network", "edit", "predicted"),
    "coherent": ("coherent", "coherence", "detours"),
    "meaning": ("meaning", "language", "verdict"),
}


def beat_of(ctx: PageContext) -> str:
    return ctx.settings.test if ctx.view.key == "network" else ctx.view.key


def lead(ctx: PageContext, text: str) -> Box:
    return Box("lead-in", [ctx.paragraph("wm-question", escape(text), "lead")], {})


def revealed(ctx: PageContext) -> bool:
    """By the visitor's own guess, or by a link that was shared after one."""
    beat = beat_of(ctx)
    if f"tour-{beat}" in ctx.session.notes:
        ctx.set_step(f"{beat}-answer", 1)
    return bool(ctx.step(f"{beat}-answer"))


def guess_then_answer(
    ctx: PageContext, question: str, options: Sequence[str], answer: str | None, why: str
) -> Box:
    """`answer` is None where no option is true."""
    notes, key = ctx.session.notes, f"tour-{beat_of(ctx)}"

    def guess(option: str) -> None:
        notes[key] = option, _asked_at(ctx)
        ctx.point_to("reveal")

    if not revealed(ctx):
        return Box("lead-guess", [partial(ask, ctx, question, tuple(options), guess, "tour")])
    option, asked_at = notes.get(key, ("", None))
    fair = asked_at == _asked_at(ctx)  # a guess is not judged by a question never asked
    look, body = judged(option, answer, why) if answer and fair else (UNJUDGED, escape(why))
    onward = [] if ctx.session.mode == "embed" else [partial(_ways_on, ctx)]
    return Box("lead-guess", [ctx.paragraph(look, body, "reveal"), *onward])


def _asked_at(ctx: PageContext) -> list[object]:
    return [getattr(ctx.settings, name) for name in ctx.controls]


def link_to_lesson(beat: str, label: str) -> None:
    _, path, view = BEATS[beat]
    st.page_link(page(path), label=label, query_params={"view": view})


def _ways_on(ctx: PageContext) -> None:
    beat, beats = beat_of(ctx), list(BEATS)

    def open_beat(name: str) -> None:
        view = BEATS[name][0]
        ctx.open_view(view)
        ctx.set(test=name if view == "network" else "readable")
        ctx.point_to("lead")

    with st.container(horizontal=True, vertical_alignment="center"):
        following = beats[beats.index(beat) + 1]
        st.button("Next →", "next-beat", type="primary", on_click=open_beat, args=(following,))
        link_to_lesson(beat, "**Open the full lesson**")
        if beat == "used":  # no tab leads there
            st.button("Back", "last-beat", type="tertiary", on_click=open_beat, args=("readable",))
