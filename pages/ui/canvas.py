"""The bridge to the browser: sends figures to the scripts in web/, and takes their clicks."""

import gzip
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import streamlit as st
from streamlit.components.v1 import declare_component

from core.figures.palette import COLORS, CONCEPTS, CORNERS

from .figures import Frames, Panel

_WEB = Path(__file__).with_name("web")

# The scripts are sent once, as a message that never changes and that Streamlit therefore
# caches. Each figure sends only its data and these few lines.
_MOUNT = """export default ({ parentElement, data, setStateValue }) => {
  const figure = parentElement.querySelector("wm-figure");
  figure.input = { ...data, send: (events) => setStateValue("events", events) };
  figure.update?.();
}"""
_START = """export default ({ data, setStateValue }) => {
  document.documentElement.dataset.wmMode = data.mode;
  document.querySelector(".stApp").runAgain = () => setStateValue("asked", Date.now());
}"""


@dataclass(frozen=True)
class Player:
    """A scrubber that runs in the browser, and picks from each `Frames` of its figure."""

    label: str
    ticks: Sequence[str]  # what each frame is called
    start: int = 0
    play: bool = True  # offers play and step buttons
    on_rest: Callable[[int], None] | None = None  # hears where it is left, to put that in the link
    autoplay: str = ""  # whenever this changes, it plays from the beginning


def plotly_path() -> str:
    """Where a browser finds Plotly, below the app's address."""
    return f"component/{__name__}.plotly/plotly-{version('plotly')}.js.gz"


@st.cache_resource(show_spinner=False, validate=lambda folder: any(Path(folder.name).glob("*")))
def _plotly_folder() -> TemporaryDirectory[str]:
    """Plotly's own script, compressed once. Streamlit would do it anew for every visitor."""
    folder = TemporaryDirectory(prefix="wmlab-")
    script = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    Path(folder.name, Path(plotly_path()).name).write_bytes(gzip.compress(script, 6))
    declare_component("plotly", path=folder.name)
    return folder


@cache
def _library() -> str:
    first = [_WEB / "figure" / name for name in ("draw.js", "chart.js", "download.js")]
    last = _WEB / "figure/figure.js"
    scripts = [*first, *sorted(set(_WEB.rglob("*.js")) - {*first, last}), last]
    sheets = sorted(_WEB.rglob("*.css"), key=lambda path: path.name)
    colors = "".join(f"--wm-{name}: light-dark({', '.join(c)});" for name, c in COLORS.items())
    css = f'.stApp, [data-testid="stPopoverBody"] {{{colors}}}\n'
    css += "\n".join(path.read_text("utf-8") for path in sheets)
    shared = {"CSS": css, "PLOTLY_PATH": plotly_path()}
    constants = shared | {"COLORS": COLORS, "CONCEPTS": CONCEPTS, "CORNERS": CORNERS}
    body = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    for path in scripts:  # those of page/ share no names, so each gets a block of its own
        code = path.read_text("utf-8")
        body.append(f"{{\n{code}}}" if path.parent.name == "page" else code)
    return "\n".join(['if (!customElements.get("wm-figure")) {', *body, "}", _START])


def load_library(mode: str | None) -> None:
    _plotly_folder()
    mount = st.components.v2.component("wmlab_library", js=_library(), isolate_styles=False)
    mount(key="wm-library", data={"mode": mode or "page"})


def draw_figure(
    key: str,
    panels: Sequence[Panel],
    players: Sequence[Player],
    actions: Mapping[str, Callable[[Any], None]],
    notes: dict[str, Any],
    made_with: Mapping[str, str],
) -> None:
    """The browser resends its numbered events until they are acknowledged, so none is lost.

    `made_with` are the settings that a saved copy of the figure carries.
    """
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


def picture(panels: Sequence[Panel], players: Sequence[Player], actions: Mapping[str, Any]) -> str:
    """A figure as JSON, which the browser compares as text to see if it has changed."""
    figure = {
        "panels": [panel.spec for panel in panels],
        "players": [vars(player) | {"on_rest": bool(player.on_rest)} for player in players],
        "actions": list(actions),
    }
    return json.dumps(figure, default=_plain, separators=(",", ":"), allow_nan=False)


def _plain(value: Any) -> Any:
    """Arrays as lists, to four decimals, with null for a missing value."""
    if isinstance(value, Frames):
        return {"$frames": value.values, "player": value.player}
    array = np.asarray(value)
    if array.dtype.kind != "f":
        return array.tolist()
    rounded, known = array.astype(float).round(4), np.isfinite(array)
    return (rounded if known.all() else np.where(known, rounded, np.array(None))).tolist()
