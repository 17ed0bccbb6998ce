"""The bridge to the browser: sends figures to the scripts in web/, and takes their clicks."""

import gzip
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from .blocks import Figure
from .figures import picture
from .scripts import PLOTLY, library, plotly_script

PLOTLY_PATH = f"component/{__name__}.plotly/{PLOTLY}.gz"  # below the app's address

# The scripts are sent once, as a message that never changes and that Streamlit therefore
# caches. Each figure sends only its data and these few lines.
_MOUNT = """export default ({ parentElement, data, setStateValue }) => {
  const figure = parentElement.querySelector("wm-figure");
  figure.input = { ...data, send: (events) => setStateValue("events", events) };
  figure.update?.();
}"""
_SLIDER = """export default ({ parentElement, data, setStateValue }) => {
  const slider = parentElement.querySelector("wm-slider");
  slider.input = { ...data, send: (moved) => setStateValue("moved", moved) };
  slider.update?.();
}"""
_START = """export default ({ data, setStateValue }) => {
  document.documentElement.dataset.wmMode = data.mode;
  document.querySelector(".stApp").runAgain = () => setStateValue("asked", Date.now());
}"""


@st.cache_resource(show_spinner=False, validate=lambda folder: any(Path(folder.name).glob("*")))
def _plotly_folder() -> TemporaryDirectory[str]:
    """Plotly's own script, compressed once. Streamlit would do it anew for every visitor."""
    folder = TemporaryDirectory(prefix="wmlab-")
    Path(folder.name, f"{PLOTLY}.gz").write_bytes(gzip.compress(plotly_script(), 6))
    declare_component("plotly", path=folder.name)
    return folder


def load_library(mode: str | None) -> None:
    _plotly_folder()
    script = f"{library('page', PLOTLY_PATH)}\n{_START}"
    mount = st.components.v2.component("wmlab_library", js=script, isolate_styles=False)
    mount(key="wm-library", data={"mode": mode or "page"})


def draw_figure(figure: Figure, notes: dict[str, Any], made_with: Mapping[str, str]) -> None:
    """The browser resends its numbered events until they are acknowledged, so none is lost.

    `made_with` are the settings that a saved copy of the figure carries.
    """
    key, panels, players, actions = figure.key, figure.panels, figure.players, figure.actions
    acknowledged = notes.setdefault(f"events-{key}", {"client": None, "id": 0})
    handlers: dict[int | None, Any] = {index: panel.handlers for index, panel in enumerate(panels)}
    handlers[None] = {**actions, **{f"rest-{n}": p.on_rest for n, p in enumerate(players)}}

    def receive() -> None:
        message = st.session_state[key].get("events")
        if not message:
            return
        if message["client"] != acknowledged["client"]:
            acknowledged.update(client=message["client"], id=0)
        for event in message["events"]:
            if event["id"] > acknowledged["id"]:
                acknowledged["id"] = event["id"]
                if handler := handlers.get(event["panel"], {}).get(event["name"]):
                    handler(event["value"])

    mount = st.components.v2.component(
        "wmlab_figure", html="<wm-figure></wm-figure>\n", js=_MOUNT, isolate_styles=False
    )
    data = {"figure": picture(panels, players, actions), "acknowledged": acknowledged}
    data |= {"key": key, "madeWith": made_with}
    mount(key=key, data=data, on_events_change=receive)


def draw_slider(
    key: str,
    label: str,
    stops: Sequence[str],
    at: int,
    change: Callable[[int], None],
    help: str = "",
) -> None:
    """A slider over `stops`, as they are written. `change` hears the one where it is let go."""

    def receive() -> None:
        if (moved := st.session_state[key].get("moved")) and moved["stop"] in stops:
            change(stops.index(moved["stop"]))

    # Until its last move is heard, the handle stays where the hand put it.
    heard = (st.session_state.get(key) or {}).get("moved") or {}
    data = {"key": key, "label": label, "stops": stops, "at": at, "help": help}
    mount = st.components.v2.component(
        "wmlab_slider", html="<wm-slider></wm-slider>\n", js=_SLIDER, isolate_styles=False
    )
    mount(key=key, data=data | {"heard": heard.get("id")}, on_moved_change=receive)
