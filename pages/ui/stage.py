"""Showing a view's blocks in Streamlit, and its progress until its jobs are done."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from core.errors import InputError
from core.worlds.presets import PRESETS

from .blocks import Block, Blocks, Box, Figure, Fold, Html, Part, Text
from .canvas import draw_figure
from .context import PageContext
from .jobs.profile import PROFILE
from .jobs.session_jobs import POOL, Waiting
from .text import plain

POLL_SECONDS = 0.5
QUEUED_POLL_SECONDS = 2.0  # a long queue would otherwise keep the server busy asking
CROWDED_POLL_SECONDS = 4.0


class Refusal(InputError):
    """Bad input, with a way out to show under its message."""

    def __init__(self, message: str, offer: Blocks) -> None:
        super().__init__(message)
        self.offer = offer


def put(ctx: PageContext, blocks: Blocks) -> None:
    for block in blocks:
        _put(ctx, block)


def _put(ctx: PageContext, block: Block) -> None:
    match block:
        case Figure():
            draw_figure(ctx.placed(block), ctx.session.notes, ctx.made_with())
        case Text("say", text):
            st.html(f'<p class="wm-say" role="status">{escape(text)}</p>')
        case Text("note", text):
            st.html(f'<p class="wm-note">{escape(text)}</p>')
        case Text(look, text):
            getattr(st, look)(plain(text))
        case Html(body):
            st.html(body)
        case Part():
            put(ctx, block.blocks(ctx))
        case Box(key, blocks, layout):
            with st.container(key=key, **layout), guarded(ctx, key):
                put(ctx, blocks)
        case Fold(key, label, blocks_of):
            if (section := st.expander(label, key=f"fold-{key}", on_change="rerun")).open:
                with section, guarded(ctx, key):
                    put(ctx, blocks_of())
        case _:
            block()


@contextmanager
def guarded(ctx: PageContext, key: str) -> Iterator[None]:
    """Show progress in place of a result that is not ready, and a message for bad input."""
    try:
        yield
    except Waiting as waiting:
        if key != "view":
            waiting.meanwhile = tuple  # the stage already shows what there is so far
        leads = key == "view" and ctx.take_lead("waiting")
        with st.container(key="lead-waiting" if leads else f"waiting-{key}"):
            _show_waiting(ctx, waiting, key)
        if any(job.error for job in waiting.jobs):
            _offer_world(ctx, key)
    except InputError as error:
        st.warning(plain(str(error)))
        put(ctx, error.offer if isinstance(error, Refusal) and key == "view" else ())
        _offer_world(ctx, key)


def _offer_world(ctx: PageContext, key: str) -> None:
    if (worlds := ctx.lesson.worlds) and ctx.source != PRESETS[worlds[0]][1]:
        label = f"Use {PRESETS[worlds[0]][0]} on this page"
        st.button(label, key=f"offer-{key}", on_click=ctx.set_world, args=(worlds[0],))


def redraw_when_complete(ctx: PageContext) -> None:
    """A view that was drawn in part is drawn whole once its visitor has stayed on it a while."""
    if not ctx.session.jobs.put_off:
        return
    drawn = time.monotonic()

    @st.fragment(run_every=_patience())
    def watch() -> None:
        if time.monotonic() - drawn > _patience() - POLL_SECONDS:  # the crowd may have grown
            ctx.session.jobs.stayed = True
            st.rerun()

    with st.container(key="rest"):
        watch()


def _patience() -> float:
    """Seconds, which grow with the crowd, so that all of it together asks no more often."""
    return 1 + round(3.5 * POOL.crowd())


def _show_waiting(ctx: PageContext, waiting: Waiting, key: str) -> None:
    """Progress with a Stop button, or why the work ended, above what can be drawn so far."""
    own, jobs = ctx.session.jobs, waiting.jobs
    failure = next((job.error for job in jobs if job.state == "failed"), None)
    if failure or any(job.key in own.stopped for job in jobs):
        with st.container(horizontal=True, vertical_alignment="center", key=f"halted-{key}"):
            (st.error if failure else st.info)(plain(failure or f"{waiting.label}: stopped."))
            st.button("Run again", key=f"again-{key}", on_click=own.restart, args=(jobs,))
        return put(ctx, waiting.meanwhile())

    def place() -> int:
        return min((POOL.place(job) for job in jobs if not job.done), default=0)

    def pace() -> float:
        if POOL.crowd() > 1:
            return CROWDED_POLL_SECONDS
        return POLL_SECONDS if place() <= PROFILE.background_workers else QUEUED_POLL_SECONDS

    @st.fragment(run_every=(interval := pace()))
    def progress() -> None:
        ended = [job for job in jobs if job.ended.is_set()]
        over = len(ended) == len(jobs) or not all(job.done for job in ended)
        if over or pace() != interval:
            st.rerun()
        text = waiting.label + (f": waiting, number {place()} in the queue" if place() > 0 else "")
        with st.container(horizontal=True, vertical_alignment="center", key=f"progress-{key}"):
            st.progress(sum(job.progress for job in jobs) / len(jobs), plain(text))
            if st.button("Stop", key=f"stop-{key}"):
                own.stop(jobs)
                st.rerun()
        put(ctx, waiting.meanwhile())

    progress()
