"""A copy of the visitor's work in their browser tab, which outlives a reload, a link or a restart.

Each of those begins a new session. The tab sees a token that is not the one in its copy, and sends
the copy back. The browser also keeps the last world that the visitor made, for a new tab to offer.
"""

import json
from contextlib import suppress
from typing import Any

import streamlit as st

from core.errors import InputError
from core.io.links import decode_world
from core.worlds.grid import Grid
from core.worlds.presets import PRESETS, preset_name

from ..context import PageContext
from .address import NO_WORLD
from .session import BACKUP_ROOM, MINE, History, Offer, Session, Version

STEPS = 20  # of Undo, and of Redo
_SCRIPT = """export default ({ data, setTriggerValue }) => {
  const arrival = window.wmToken ? "reload" : performance.getEntriesByType("navigation")[0]?.type;
  try {
    const copy = JSON.parse(sessionStorage.getItem("wmlab-backup-1"));
    if (copy && copy.token !== data.token) return setTriggerValue("copy", { ...copy, arrival });
    sessionStorage.setItem("wmlab-backup-1", JSON.stringify(data));
    const DRAWING = "wmlab-drawing-1", last = localStorage.getItem(DRAWING);
    const arriving = window.wmToken !== data.token, world = data.worlds[data.place];
    window.wmToken = data.token;
    if (last && arriving && !data.worlds.includes(last)) setTriggerValue("last", last);
    if (last && last === data.discarded) localStorage.removeItem(DRAWING);
    // Only a change counts, or an idle tab would write over the work of a busy one.
    if (data.made && world !== copy?.worlds?.[copy.place]) localStorage.setItem(DRAWING, world);
  } catch {} // a browser may refuse storage, and the link still holds the drawing
}"""


def keep_backup(ctx: PageContext) -> None:
    if ctx.session.mode == "embed":  # the embeds of one article would share a copy
        return
    mount = st.components.v2.component("wmlab_backup", js=_SCRIPT, isolate_styles=False)

    def receive() -> None:
        if copy := st.session_state["wm-backup"].get("copy"):
            restore(ctx, copy)

    def receive_last() -> None:
        if code := st.session_state["wm-backup"].get("last"):
            with suppress(InputError):  # damaged, and the next drawing takes its place
                ctx.session.offer = Offer(code, decode_world(code, BACKUP_ROOM), ctx.lesson.path)

    mount(key="wm-backup", data=backup(ctx), on_copy_change=receive, on_last_change=receive_last)


def offer_last_drawing(ctx: PageContext) -> None:
    """It is not opened unasked: a link must show what it says, and a computer may be shared."""
    session, offer = ctx.session, ctx.session.offer
    if not offer or offer.discarded or ctx.lesson.path not in (offer.page, "draw", "data"):
        return
    drawn = isinstance(offer.source, Grid)

    def reopen() -> None:
        session.set_drawing(offer.source)
        session.offer = None
        session.values["data"]["example"] = "own"  # or that page would show an example in its place
        if not ctx.lesson.has_world or ctx.world_choice != MINE:
            ctx.go("draw" if drawn else "data")

    def discard() -> None:
        offer.discarded = True

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        kept = "drawing" if drawn else "world"
        st.html(f'<p class="wm-note">Your last {kept} was kept.</p>', width="content")
        st.button("Open it", key="last-open", on_click=reopen)
        st.button("Discard", key="last-discard", on_click=discard, type="tertiary")


def backup(ctx: PageContext) -> dict[str, Any]:
    """The link holds this page's own settings. Leaving them out saves sending it all again."""
    session, history, own = ctx.session, ctx.session.history, ctx.lesson.settings.specs()
    near = range(
        max(history.place - STEPS, 0), min(history.place + STEPS + 1, len(history.versions))
    )
    codes, room = {}, BACKUP_ROOM
    for place in sorted(near, key=lambda place: abs(place - history.place)):
        if (code := history.versions[place].code) and len(code) <= room:
            codes[place], room = code, room - len(code)
    values = {group: dict(each) for group, each in session.values.items()}
    here = values.get(ctx.lesson.group, {})
    values[ctx.lesson.group] = {name: value for name, value in here.items() if name not in own}
    linked, offer = session.linked == session.drawing, session.offer
    made = history.can_undo and not linked and not preset_name(session.drawing)
    return {
        "token": session.token,
        "worlds": [codes[place] for place in sorted(codes)],
        "place": max(sum(place <= history.place for place in codes) - 1, 0),
        "whole": history.survives,
        "linked": linked,
        "made": made and history.survives,
        "discarded": offer.code if offer and offer.discarded else None,
        "chosen": {group: session.worlds[group] for group in sorted(session.chose)},
        "values": json.dumps(values),
    }


def restore(ctx: PageContext, copy: dict[str, Any]) -> None:
    """Put the tab's earlier work under what the link, and the visitor since, have asked for."""
    session = ctx.session
    if copy.get("token") == session.token:
        return
    session.token = str(copy.get("token"))  # also of a damaged copy, which is then written over
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        codes = copy["worlds"][: 2 * STEPS + 1]
        versions = [Version(decode_world(code, BACKUP_ROOM)) for code in codes]
        earlier = History(versions, range(len(versions))[copy["place"]])
        # Back leaves a link's world for the one before it, but never leaves the visitor's own.
        stays = copy["arrival"] == "back_forward" or session.linked == earlier.current
        if stays and not copy["linked"]:
            session.linked = None
        _restore_history(ctx, earlier)
        if copy["arrival"] == "reload":  # another person's link must show what it showed them
            _restore_settings(session, copy)
            ctx.drop_invalid_values()
            if copy["whole"] and NO_WORLD in session.problems:
                session.problems.remove(NO_WORLD)


def _restore_history(ctx: PageContext, earlier: History) -> None:
    session, shown = ctx.session, ctx.source
    if earlier.untouched:
        return
    if session.linked is not None or session.history.can_undo:
        earlier.add(session.drawing)
    named = session.worlds.get(ctx.lesson.group) == MINE and ctx.lesson.worlds is not None
    session.history = earlier
    if named and shown != ctx.source and (preset := preset_name(shown)):
        ctx.set_world(preset)  # the link's preset had stood in for a drawing


def _restore_settings(session: Session, copy: dict[str, Any]) -> None:
    for group, choice in copy["chosen"].items():
        if group not in session.worlds and (choice == MINE or choice in PRESETS):
            session.worlds[group] = choice
            session.chose.add(group)
    for group, values in json.loads(copy["values"]).items():
        earlier = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
        session.values[group] = earlier | session.values[group]
