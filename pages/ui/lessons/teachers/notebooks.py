"""The three notebooks, as downloads."""

import json
from functools import cache, partial
from pathlib import Path

import streamlit as st

from ...blocks import Blocks, Box, note

FOLDER = Path(__file__).resolve().parents[4] / "notebooks"
TITLES = {
    "1-memory": "Write the memory",
    "2-probe": "Write a probe",
    "3-examine": "Examine a model",
}


@cache
def notebook(name: str, solutions: bool) -> str:
    whole = json.loads((FOLDER / f"{name}.ipynb").read_text("utf-8"))
    cells = [c for c in whole["cells"] if solutions or c["metadata"].get("tags") != ["solution"]]
    return json.dumps(whole | {"cells": cells}, indent=1)


def offer_notebooks(solutions: bool) -> Blocks:
    held = "with their solutions" if solutions else "with stubs, and checks that say what is wrong"
    yield note(f"For students who code: three Jupyter notebooks of about an hour, {held}.")
    buttons = []
    for name, title in TITLES.items():
        file = f"{name}-solutions.ipynb" if solutions else f"{name}.ipynb"
        arguments = title, notebook(name, solutions), file, "application/x-ipynb+json"
        buttons.append(partial(st.download_button, *arguments, on_click="ignore"))
    yield Box("notebooks", buttons, {"horizontal": True})
