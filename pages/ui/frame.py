"""The frame around every lesson: title, link, controls, the chosen view, and what is folded."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError
from core.worlds.presets import PRESETS

from .address import read_address, write_address
from .canvas import load_library
from .controls import bound, buttons, control_row, world_menu
from .exports import show_exports
from .lesson import Lesson
from .navigation import APP_NAME, TITLES, ensure_navigation, page
from .session import current_session
from .share import share_button
from .text import plain
from .tries import awaits_change, show_tries
from .visit import Visit
from .work import Waiting, show_waiting

FOLLOWERS = ("share", "fold-formulas", "fold-exports")  # open, these show the current settings
EVIDENCE = {"readable": "probe", "used": "edit", "coherent": "coherence"}  # the page that tests it


def show(lesson: Lesson) -> None:
    ensure_navigation()
    st.set_page_config(page_title=f"{TITLES[lesson.path]} · {APP_NAME}")
    session = current_session()
    if destination := session.destination:
        session.destination = None
        st.switch_page(page(destination))
    visit = Visit(lesson, session)
    arriving = session.page is None
    read_address(visit)
    if not arriving:  # until web/history.js has loaded, a write costs the Back button a press
        write_address(visit)
    load_library(session.mode)
    embedded = session.mode == "embed"

    if not embedded:
        st.title(lesson.question, anchor=False)
        st.html(f'<p class="wm-intro">{escape(lesson.intro)}</p>')
        with st.container(key="corner", width="content"):
            share_button(visit)
        if len(lesson.views) > 1 or lesson.worlds is not None:
            _toolbar(visit)
    with st.container(key="problems"):
        if session.problems:
            st.warning(plain(" ".join([*session.problems, "The rest of the link was kept."])))
    above_stage = st.container(key="answer")

    main = lesson.controls if visit.view.controls is None else visit.view.controls
    main = main if session.shown_controls is None else session.shown_controls
    if lesson.quick:
        _quick_stage(visit, main)
    else:
        _stage(visit, main)
    if not embedded:
        _below(visit, main, above_stage)
    session.errands.release_unasked()


def _stage(visit: Visit, main: tuple[str, ...]) -> None:
    with st.container(key="stage"):
        if main:
            control_row(visit, main, "controls")
        with guarded(visit, "view"):
            visit.view.draw(visit)


def _quick_stage(visit: Visit, main: tuple[str, ...]) -> None:
    """A stage whose controls redraw it alone, unless something else on the page follows them."""
    session, world, runs = visit.session, visit.world_choice, itertools.count()

    def others_follow() -> bool:
        opened = any(st.session_state.get(key) for key in FOLLOWERS)
        busy = not all(job.done for job in session.errands.jobs.values())
        return opened or busy or awaits_change(session) or visit.world_choice != world

    @st.fragment
    def stage() -> None:
        alone = next(runs) > 0
        if alone and others_follow():
            st.rerun()
        _stage(visit, main)
        if alone:
            write_address(visit)
            session.errands.release_unasked()
            if others_follow():  # a job has just begun, and its progress needs the whole page
                st.rerun()

    stage()


@contextmanager
def guarded(visit: Visit, key: str) -> Iterator[None]:
    """Show progress in place of a result that is not ready, and a message for bad input."""
    try:
        yield
    except Waiting as waiting:
        if key != "view":
            waiting.draw = None  # the stage already shows what there is so far
        leads = key == "view" and visit.take_lead("waiting")
        with st.container(key="lead-waiting" if leads else f"waiting-{key}"):
            show_waiting(visit.session.errands, waiting, key)
        _offer_world(visit, key, when=any(job.error for job in waiting.jobs))
    except InputError as error:
        st.warning(plain(str(error)))
        _offer_world(visit, key, when=True)


def _offer_world(visit: Visit, key: str, when: bool) -> None:
    worlds = visit.lesson.worlds
    if when and worlds and visit.source != PRESETS[worlds[0]][1]:
        label = f"Use {PRESETS[worlds[0]][0]} on this page"
        st.button(label, key=f"offer-{key}", on_click=visit.set_world, args=(worlds[0],))


def _toolbar(visit: Visit) -> None:
    lesson = visit.lesson
    with st.container(horizontal=True, key="toolbar", vertical_alignment="center", gap="xsmall"):
        if len(lesson.views) > 1:
            labels = {view.key: view.label for view in lesson.views}
            buttons(
                "View",
                labels,
                label_visibility="collapsed",
                wrap=False,
                **bound(f"view-{lesson.path}", visit.view.key, visit.open_view),
            )
        if lesson.worlds is not None:
            world_menu(visit)


def _below(visit: Visit, main: tuple[str, ...], above_stage: Any) -> None:
    lesson = visit.lesson
    if lesson.evidence:
        _evidence_strip(visit)
    show_tries(visit, above_stage)
    more = [name for name in dict.fromkeys((*lesson.controls, *lesson.more)) if name not in main]
    with st.container(key="folds", gap="xsmall"):
        if more:
            _fold(visit, "More settings", "more", lambda: control_row(visit, more, "more-controls"))
        if visit.session.mode == "projector":
            return
        if formulas := lesson.formulas:
            label = "The formulas, with these numbers"
            _fold(visit, label, "formulas", lambda: st.markdown(formulas(visit)))
        if lesson.limits:
            _fold(visit, "What this does not show", "limits", lambda: st.markdown(lesson.limits))
        if lesson.result:
            label = "The data, and the code that makes it"
            _fold(visit, label, "exports", lambda: show_exports(visit))
    paths = list(TITLES)
    if following := paths[paths.index(lesson.path) + 1 :]:
        way = "Skip the tour" if lesson.path == "home" and visit.view.controls else "Next"
        st.page_link(page(following[0]), label=f"{way}: {TITLES[following[0]]} →")


def _fold(visit: Visit, label: str, key: str, draw: Callable[[], object]) -> None:
    """A folded section, which costs nothing until it is opened."""
    section = st.expander(label, key=f"fold-{key}", on_change="rerun")
    if section.open:
        with section, guarded(visit, key):
            draw()


def _evidence_strip(visit: Visit) -> None:
    """Each verdict is a link to the page that tests it."""
    with st.container(horizontal=True, key="evidence", gap="xsmall"):
        for kind, path in EVIDENCE.items():
            untested = None, f"Test it in {TITLES[path]} →"
            holds, finding = visit.session.evidence.get(kind, untested)
            verdict = {True: "yes", False: "no", None: "untested"}[holds]
            with st.container(key=f"evidence-{verdict}-{kind}"):
                label = f"**{kind.capitalize()}: {verdict}** {plain(finding)}"
                st.page_link(page(path), label=label, width="stretch")
