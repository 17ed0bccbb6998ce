"""The view at each stop of a slider, sent ahead so that the browser follows the hand alone.

A round trip for each stop would be too slow, above all over a real network. web/page/ahead.js asks.
"""

import time
from typing import Any

import streamlit as st

from core.errors import InputError

from .context import PageContext
from .controls import control_key, slider_stops, take_value
from .jobs.session_jobs import POOL, Waiting
from .screen import frame_of
from .state.address import shared_parameters, write_address

BATCH_SECONDS = 0.12  # each message costs the browser as much as drawing a frame
ROUGH = "One seed so far. "
_RELAY = """export default ({ data, setTriggerValue }) => {
  document.querySelector(".stApp").askForFrames = (wanted) => setTriggerValue("wanted", wanted);
  dispatchEvent(new CustomEvent("wm-frames", { detail: data }));
}"""


def offer_frames(ctx: PageContext) -> None:
    sliders = {
        control_key(ctx, name): name
        for name in ctx.lesson.settings.specs()
        if name not in ctx.lesson.staged and slider_stops(ctx, name)
    }

    @st.fragment
    def relay() -> None:
        wanted, answer = (st.session_state.get("wm-ahead") or {}).get("wanted"), {}
        if wanted:
            # A change in the same instant shares the message, which runs this fragment alone.
            if ctx.session.notes.get("drawn") != shared_parameters(ctx):
                st.rerun()
            write_address(ctx)  # by which the browser knows that a frame still applies
            name = sliders.get(wanted["slider"])
            frames = _frames(ctx, name, wanted["stops"], wanted["rough"]) if name else []
            answer = {"slider": wanted["slider"], "frames": frames}
        mount = st.components.v2.component("wmlab_ahead", js=_RELAY, isolate_styles=False)
        mount(key="wm-ahead", data=answer | {"sent": time.time()}, on_wanted_change=lambda: None)

    if sliders:
        with st.container(key="ahead"):
            relay()


def _frames(ctx: PageContext, name: str, wanted: list[int], rough: bool) -> list[dict[str, Any]]:
    """As many as take a moment. Nobody has asked to see them yet, so a busy server makes none."""
    stops, link = slider_stops(ctx, name), {"at": None, **shared_parameters(ctx)}
    link = {k: text for k, text in link.items() if k not in (name, ctx.lesson.resets.get(name))}
    frames: list[dict[str, Any]] = []
    deadline = time.monotonic() + BATCH_SECONDS
    for stop in wanted:
        if stop in range(len(stops)) and time.monotonic() < deadline and not POOL.busy():
            frame = frame_at(ctx, name, stops[stop], rough) or {}
            frames.append({"stop": stop, "stops": len(stops), "link": link} | frame)
    return frames


def frame_at(ctx: PageContext, name: str, stop: str, rough: bool = False) -> dict[str, Any] | None:
    """What the view would show, unless that takes slow work or is refused. Nothing is changed.

    A `rough` frame has one seed, for a stop that the handle may only pass.
    """
    twin = ctx.twin(ctx.session.jobs.for_frames())
    take_value(twin, name, stop)
    if rough := rough and name != "repeats" and getattr(ctx.settings, "repeats", 1) > 1:
        twin.set(repeats=1)
    try:
        frame = frame_of(twin)
    except (Waiting, InputError):
        return None
    finally:
        twin.session.jobs.release_all()
    sentences = [ROUGH + said if rough else said for said in frame["sentences"]]
    return frame | {"rough": rough, "sentences": sentences}
