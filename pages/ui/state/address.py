"""Keeping the address bar and the session in step."""

import re
from contextlib import suppress

import streamlit as st

from core.errors import quoted
from core.io.links import Link, decode_link, encode_world, link_parameters
from core.worlds.presets import preset_name

from ..context import PageContext
from ..lesson import Lesson
from .session import BLANK, DEFAULT_WORLD, MINE, History, Version

MODES = ("projector", "embed")
MAX_PROBLEMS = 6
NO_WORLD = "The link holds no world. If it came with a file, open that."
_STEP = re.compile(r"([\w-]{1,40})\.([0-9]{1,5})")


def by_back_or_forward() -> bool:
    """The one use of a name that Streamlit does not document, since it has no public way to say.

    Without it, Back to a link with an older drawing is still known by the history of drawings.
    """
    with suppress(ImportError, AttributeError):
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        return bool(get_script_run_ctx().is_history_navigation)  # type: ignore[union-attr]
    return False


def read_address(ctx: PageContext) -> None:
    """Apply the link on arrival at a page. Later runs may carry a stale one, so they do not."""
    session = ctx.session
    if session.page == ctx.page.path:
        return
    session.jobs.resume()
    apply_link(ctx, st.query_params.to_dict())


def _in_todays_terms(page: Lesson, parameters: dict[str, str]) -> dict[str, str]:
    """A released link may name a view that has been merged, or count on another first one."""
    implied = [page.view_of[name] for name in parameters if name in page.view_of]
    parameters = {"view": implied[0], **parameters} if implied else parameters
    return parameters | dict(page.former_views.get(parameters.get("view", ""), {}))


def apply_link(ctx: PageContext, parameters: dict[str, str]) -> None:
    parameters = _in_todays_terms(ctx.page, parameters)
    session, views = ctx.session, tuple(view.key for view in ctx.page.views)
    if parameters.get("view") in views or "v" in parameters:  # first, since it has the settings
        session.views[ctx.page.path] = ctx.page.view(parameters.get("view")).key
    lesson = ctx.lesson
    link = decode_link(parameters, lesson.settings)
    # Back and Forward bring a page's settings as they were left, but never an older drawing.
    seen = link.world in session.history and not preset_name(link.world)
    returning = session.page is not None and (by_back_or_forward() or seen)
    if "v" in parameters and not returning:  # a whole link: what it leaves out is the default
        for state in (session.values, session.world_states, session.drafts):
            state.pop(lesson.group, None)
        link.values = {n: getattr(lesson.settings(), n) for n in lesson.opening} | link.values
        # The class plans' links to Draw and to an example file leave the world out on purpose.
        own_file = lesson.path == "data" and parameters.get("example", "own") == "own"
        expects_world = lesson.worlds is not None or own_file
        if expects_world and "world" not in parameters:
            link.problems.append(NO_WORLD)
    (_return_to_world if returning else _open_world)(ctx, link)
    outdated = returning and lesson.has_world and link.world != ctx.source
    ctx.set(**{k: v for k, v in link.values.items() if not (outdated and lesson.is_of_world(k))})
    ctx.drop_invalid_values()

    def choose(name: str, text: str, allowed: tuple[str, ...]) -> bool:
        if text not in allowed:
            options = f" Its choices are: {', '.join(allowed)}." if allowed else ""
            link.problems.append(f"The link's {name} {quoted(text)} is unknown.{options}")
        return text in allowed

    if "view" in parameters:
        choose("view", parameters["view"], views)
    for text in filter(None, () if outdated else parameters.get("at", "").split(",")):
        if step := _STEP.fullmatch(text):
            ctx.set_step(step[1], int(step[2]))
        else:
            choose("step", text, ())
    if "mode" in parameters and not returning and choose("mode", parameters["mode"], MODES):
        session.mode = parameters["mode"]
    session.shown_controls = None
    if "controls" in parameters:
        names = dict.fromkeys(filter(None, parameters["controls"].split(",")))
        known = offered_controls(ctx)
        session.shown_controls = tuple(name for name in names if choose("control", name, known))
    session.problems, session.page = link.problems[:MAX_PROBLEMS], lesson.path


def _open_world(ctx: PageContext, link: Link) -> None:
    lesson, session = ctx.lesson, ctx.session
    first = session.page is None
    if first and link.drawing is not None:
        session.history = History([Version(link.drawing)])
    if link.world is None:
        return
    preset = preset_name(link.world) if lesson.worlds is not None else None
    if preset and (lesson.own_world or not session.history.untouched):
        return ctx.set_world(preset)  # shown beside the visitor's drawing, not in its place
    if first and session.history.untouched:  # there is nothing before it for Undo to go back to
        session.history = History([Version(link.world)])
    nothing_imported = lesson.path == "data" and link.world == BLANK
    if first and not preset and lesson.has_world and not nothing_imported:
        session.linked = link.world
    session.set_drawing(link.world)
    ctx.set_world(MINE)


def _return_to_world(ctx: PageContext, link: Link) -> None:
    """The preset that the page showed, or else the visitor's own world as it is now."""
    lesson = ctx.lesson
    if lesson.worlds is not None:
        was_mine = not lesson.own_world and not link.drawing and link.world in ctx.session.history
        ctx.set_world(MINE if was_mine else preset_name(link.world) or MINE)


def offered_controls(ctx: PageContext) -> tuple[str, ...]:
    lesson = ctx.lesson
    by_view = (name for view in lesson.views for name in view.controls or ())
    names = dict.fromkeys((*lesson.controls, *by_view, *lesson.more))
    return tuple(name for name in names if name in lesson.settings.specs())


def shared_parameters(ctx: PageContext) -> dict[str, str]:
    """What another browser needs to show this page as it is."""
    lesson = ctx.lesson
    parameters = link_parameters(ctx.source if lesson.has_world else None, ctx.settings)
    if len(lesson.views) > 1:
        parameters["view"] = ctx.view.key
    if steps := ctx.view_state.steps:
        parameters["at"] = ",".join(f"{name}.{step}" for name, step in steps.items())
    return parameters


def write_address(ctx: PageContext) -> None:
    """The shared link, and what else a reload should bring back."""
    session, parameters = ctx.session, shared_parameters(ctx)
    if ctx.world_choice != MINE or not ctx.lesson.has_world:
        code = encode_world(session.drawing)
        if code and code != DEFAULT_WORLD:
            parameters["drawing"] = code
    if session.mode:
        parameters["mode"] = session.mode
    if session.shown_controls is not None:
        parameters["controls"] = ",".join(session.shown_controls)
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
