"""The table of contents. A page's path is its file's name, and links depend on it."""

from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

from .session import current_session

APP_NAME = "World Model Lab"
CONTENTS = {
    "Start": {"home": "Home", "draw": "Draw a world"},
    "The memory": {
        "step": "Inside one step",
        "rollouts": "Rollouts",
        "sweeps": "Sweeps",
        "unseen": "Unseen states",
        "chance": "Worlds with chance",
    },
    "The network": {
        "train": "Train",
        "probe": "Probe",
        "edit": "Causal edit",
        "coherence": "Coherence",
    },
    "Go further": {
        "othello": "Othello",
        "data": "Your own data",
        "published": "Published results",
        "teachers": "For teachers",
    },
}
TITLES = {path: title for group in CONTENTS.values() for path, title in group.items()}
_FOLDER = Path(__file__).resolve().parents[1]
_navigated: ContextVar[bool] = ContextVar("navigated", default=False)


def page(path: str) -> Any:
    """The page to give `st.page_link` or `st.switch_page`."""
    return st.Page(_FOLDER / f"{path}.py", title=TITLES[path], default=path == "home")


def run_current_page() -> None:
    bare = current_session().mode or "mode" in st.query_params  # the link is not read yet
    sidebar: Any = "collapsed" if bare else 230  # pixels
    st.set_page_config(layout="wide", initial_sidebar_state=sidebar)
    menu = {group: list(map(page, paths)) for group, paths in CONTENTS.items()}
    current = st.navigation(menu, expanded=True)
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
