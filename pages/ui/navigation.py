"""The table of contents. A page's path is its file's name, and links depend on it."""

from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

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


def _navigate() -> Any:
    st.set_page_config(layout="wide", initial_sidebar_state=230)
    menu = {group: list(map(page, paths)) for group, paths in CONTENTS.items()}
    return st.navigation(menu, expanded=True)


def run_current_page() -> None:
    current = _navigate()
    token = _navigated.set(True)
    try:
        current.run()
    finally:
        _navigated.reset(token)


def ensure_navigation() -> None:
    """A deep link to a fresh server runs its page without app.py, and so without a menu."""
    if not _navigated.get():
        _navigate()
