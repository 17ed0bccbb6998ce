"""The frame around every lesson: title, link, controls, the chosen view, and what is folded."""

import itertools
from collections.abc import Callable
from contextlib import nullcontext
from html import escape
from typing import Any

import streamlit as st

from .blocks import Fold
from .canvas import load_library
from .context import PageContext
from .controls import bound, buttons, control_row, world_menu
from .exports import show_exports
from .frames_ahead import offer_frames
from .jobs.defaults import prepare_once
from .jobs.tuning import through_the_door, tune_server
from .lesson import Lesson
from .navigation import APP_NAME, TITLES, ensure_navigation, page, show_ways_on
from .share import share_button
from .stage import guarded, put, redraw_when_complete
from .state.address import read_address, shared_parameters, write_address
from .state.backup import keep_backup, offer_last_drawing
from .state.session import current_session
from .strip import show_strip
from .text import plain
from .tries import awaits_change, show_tries

FOLLOWERS = ("share", "fold-formulas", "fold-exports")  # open, these show the current settings


def show(lesson: Lesson) -> None:
    tune_server()
    ensure_navigation()
    with through_the_door() if current_session().page is None else nullcontext():
        _show(lesson)


def _show(lesson: Lesson) -> None:
    st.set_page_config(page_title=f"{TITLES[lesson.path]} · {APP_NAME}")
    session = current_session()
    ctx = PageContext(lesson, session)
    if destination := session.destination:
        session.destination = None
        write_address(ctx)  # Back returns to what the click has just chosen
        st.switch_page(page(destination))
    arriving = session.page is None
    read_address(ctx)
    if not arriving:  # until web/history.js has loaded, a write costs the Back button a press
        write_address(ctx)
    with st.container(key="page", height=1, border=False):  # page.css opens it, so none is unstyled
        load_library(session.mode)
        keep_backup(ctx)
        _page(ctx)
    if not arriving:
        write_address(ctx)  # the view may have moved a scrubber
    session.jobs.release_unasked()
    prepare_once()
    offer_frames(ctx)


def _page(ctx: PageContext) -> None:
    lesson, session = ctx.lesson, ctx.session
    embedded = session.mode == "embed"
    if not embedded:
        st.title(lesson.question, anchor=False)
        st.html(f'<p class="wm-intro">{escape(lesson.intro)}</p>')
        with st.container(key="corner", width="content"):
            share_button(ctx)
        if len(lesson.views) > 1 or lesson.worlds is not None:
            _toolbar(ctx)
    with st.container(key="problems"):
        if session.problems:
            st.warning(plain(" ".join([*session.problems, "The rest of the link was kept."])))
        if not session.mode:
            offer_last_drawing(ctx)
    above_stage = st.container(key="answer")

    main = ctx.controls if session.shown_controls is None else session.shown_controls
    if lesson.quick:
        _quick_stage(ctx, main)
    else:
        _stage(ctx, main)
    if not embedded:
        _below(ctx, main, above_stage)


def _stage(ctx: PageContext, main: tuple[str, ...]) -> None:
    ctx.session.jobs.begin_run()
    with st.container(key="stage"):
        if main:
            control_row(ctx, main, "controls")
        with guarded(ctx, "view"):
            put(ctx, [ctx.view.draw])
    ctx.session.notes["drawn"] = shared_parameters(ctx)
    redraw_when_complete(ctx)


def _quick_stage(ctx: PageContext, main: tuple[str, ...]) -> None:
    """A stage whose controls redraw it alone, unless something else on the page follows them."""
    session, world, runs = ctx.session, ctx.world_choice, itertools.count()

    def others_follow() -> bool:
        opened = any(st.session_state.get(key) for key in FOLLOWERS)
        return opened or session.jobs.busy or awaits_change(session) or ctx.world_choice != world

    @st.fragment
    def stage() -> None:
        alone = next(runs) > 0
        if alone and others_follow():
            st.rerun()
        _stage(ctx, main)
        if alone:
            write_address(ctx)
            session.jobs.release_unasked()
            if others_follow():  # a job has just begun, and its progress needs the whole page
                st.rerun()

    stage()


def _toolbar(ctx: PageContext) -> None:
    lesson = ctx.lesson
    with st.container(horizontal=True, key="toolbar", vertical_alignment="center", gap="xsmall"):
        if len(lesson.views) > 1:
            labels = {v.key: v.label for v in lesson.views if v is ctx.view or v.offered(ctx)}
            shown = bound(f"view-{lesson.path}", ctx.view.key, ctx.open_view)
            buttons("View", labels, label_visibility="collapsed", wrap=False, **shown)
        if lesson.worlds is not None and not ctx.view.own_file:
            world_menu(ctx)


def _below(ctx: PageContext, main: tuple[str, ...], above_stage: Any) -> None:
    lesson = ctx.lesson
    if lesson.report:
        show_strip(lesson.report(ctx))
    show_tries(ctx, above_stage)
    more = [name for name in dict.fromkeys((*lesson.controls, *lesson.more)) if name not in main]
    with st.container(key="folds", gap="xsmall"):
        if more and not ctx.view.own_file:
            _fold(ctx, "More settings", "more", lambda: control_row(ctx, more, "more-controls"))
        if ctx.session.mode == "projector":
            return
        if formulas := lesson.formulas:
            label = "The formulas, with these numbers"
            _fold(ctx, label, "formulas", lambda: st.markdown(formulas(ctx)))
        if lesson.limits:
            _fold(ctx, "What this does not show", "limits", lambda: st.markdown(lesson.limits))
        if lesson.result:
            label = "The data, and the code that makes it"
            _fold(ctx, label, "exports", lambda: show_exports(ctx))
    touring = lesson.path == "home" and ctx.view is not lesson.views[-1]
    show_ways_on(lesson.path, "Skip the tour" if touring else "Next")


def _fold(ctx: PageContext, label: str, key: str, draw: Callable[[], object]) -> None:
    put(ctx, [Fold(key, label, lambda: [draw])])
