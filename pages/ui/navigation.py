"""The table of contents, which is found in the pages' own files.

A page's path is its file's name, and links depend on it.
"""

import ast
from collections import defaultdict
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st

from .lesson import Lesson
from .state.session import current_session

APP_NAME = "World Model Lab"
SIDE_TRIPS = "Side trips"
_FOLDER = Path(__file__).resolve().parents[1]
_navigated: ContextVar[bool] = ContextVar("navigated", default=False)


def _menu_of(file: Path) -> dict[str, Any]:
    """A page's `MENU`. It is read and not imported, since each page imports this file."""
    given = {"title": file.stem.capitalize(), "place": 100, "section": SIDE_TRIPS, "beside": "home"}
    for node in ast.parse(file.read_text("utf-8")).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "MENU":
            given |= ast.literal_eval(node.value)
    return given


_MENUS = {file.stem: _menu_of(file) for file in sorted(_FOLDER.glob("[a-z]*.py"))}
_MENUS = dict(sorted(_MENUS.items(), key=lambda item: item[1]["place"]))
TITLES: dict[str, str] = {path: menu["title"] for path, menu in _MENUS.items()}
MAIN_PATH = tuple(path for path, menu in _MENUS.items() if menu["section"] != SIDE_TRIPS)
# Each side trip, with the page of the main path that it branches from.
BESIDE = {path: menu["beside"] for path, menu in _MENUS.items() if path not in MAIN_PATH}


def lesson_at(path: str) -> Lesson:
    return import_module(f"pages.{path}").LESSON


def page(path: str) -> Any:
    """The page to give `st.page_link` or `st.switch_page`."""
    home = path == "home"  # it is served at /, and leaves the name /home to its hidden twin
    file = _FOLDER / f"{path}.py"
    return st.Page(file, title=TITLES[path], url_path="start" if home else path, default=home)


def show_ways_on(path: str, label: str = "Next") -> None:
    """The next page of the main path, and the side trips that branch off here."""
    stop = BESIDE.get(path, path)
    with st.container(horizontal=True, key="ways-on", vertical_alignment="center", gap="xsmall"):
        for following in MAIN_PATH[MAIN_PATH.index(stop) + 1 :][:1]:
            st.page_link(page(following), label=f"**{label}: {TITLES[following]} →**")
        if trips := [trip for trip, main in BESIDE.items() if main == stop and trip != path]:
            st.html('<span class="wm-aside">Side trips</span>', width="content")
            for trip in trips:
                st.page_link(page(trip), label=TITLES[trip])


def run_current_page() -> None:
    bare = current_session().mode or "mode" in st.query_params  # the link is not read yet
    sidebar: Any = "collapsed" if bare else 230  # pixels
    st.set_page_config(layout="wide", initial_sidebar_state=sidebar)
    menu = defaultdict(list)
    for path in (*MAIN_PATH, *BESIDE):
        menu[_MENUS[path]["section"]].append(page(path))
    menu[""].append(st.Page(_FOLDER / "home.py", title=TITLES["home"], visibility="hidden"))
    current = st.navigation(menu, expanded=len(MAIN_PATH))
    if current.url_path in BESIDE:
        current = st.navigation(menu, expanded=True)
    st.sidebar.html("<span></span>")  # Streamlit folds a menu only above something else
    token = _navigated.set(True)
    try:
        current.run()
    finally:
        _navigated.reset(token)


def ensure_navigation() -> None:
    """A deep link to a fresh server runs its page without app.py, so do as app.py would.

    A menu alone is not enough: widgets would get other identities than in later runs, and the
    first click on one would be lost.
    """
    if not _navigated.get():
        run_current_page()
        st.stop()
