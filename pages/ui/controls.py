"""Widgets made from settings records. The session owns each value; a widget only shows it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from core.errors import InputError
from core.settings import Choice, Number
from core.worlds.presets import PRESETS, preset_name

from .blocks import Widgets
from .canvas import draw_slider
from .context import PageContext
from .state.session import DEFAULT_WORLD, MINE
from .text import plain

CONTROL_ROW: dict[str, Any] = {"horizontal": True, "vertical_alignment": "top"}


def bound(key: str, value: Any, change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand a new one to `change`.

    The value is also the widget's default. A browser that draws the widget late, after the run
    that set it, would otherwise show the lowest value and send that back as a change. Streamlit
    also reports a change when a widget that has left the page sends the value that it last showed.
    """

    def changed() -> None:
        nonlocal value
        if st.session_state[key] != value:
            value = st.session_state[key]
            change(value)

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"value": value, "key": key, "on_change": changed}


def control(ctx: PageContext, name: str, label: str | None = None) -> None:
    """The widget for one setting: a slider, a number box, or a choice."""
    lesson, spec = ctx.lesson, ctx.lesson.settings.specs()[name]
    if name in lesson.live:
        return _live_box(ctx, name)
    value, change = _shown_value(ctx, name), partial(take_value, ctx, name)
    key, label = control_key(ctx, name), label or spec.label
    if stops := slider_stops(ctx, name):
        at = stops.index(spec.format(value))
        return draw_slider(
            key, label, written_stops(ctx, name), at, lambda n: change(stops[n]), spec.help
        )
    shown = bound(key, value if isinstance(spec, Number) else spec.format(value), change)
    if isinstance(spec, Choice):
        choose(label, choice_labels(ctx, name), help=spec.help, **shown)
    elif isinstance(spec, Number):
        st.number_input(label, spec.low, spec.high, help=spec.help, **shown)
    else:
        raise TypeError(f"{name} is set by clicking on a figure, and has no widget.")


def choice_labels(ctx: PageContext, name: str) -> dict[str, str]:
    """With the value in use, since a link may name one that is not on offer."""
    spec = ctx.lesson.settings.specs()[name]
    assert isinstance(spec, Choice)
    labels = {spec.word: spec.word.capitalize()} if spec.word else {}
    labels |= ctx.lesson.options(name, ctx.settings) or spec.options
    value = spec.format(_shown_value(ctx, name))
    return labels if value in labels else labels | {value: spec.options[value]}


def control_key(ctx: PageContext, name: str) -> str:
    return f"control-{ctx.lesson.path}-{name}"


def slider_stops(ctx: PageContext, name: str) -> list[str]:
    """With the value in use, which a link may put between two. Empty if it has no slider."""
    spec = ctx.lesson.settings.specs()[name]
    if not isinstance(spec, Number) or not spec.stops:
        return []
    stops = [spec.format(stop) for stop in sorted({*spec.stops, _shown_value(ctx, name)} - {None})]
    if spec.word:  # "all" lies past the largest number, and "auto" before the smallest
        stops.insert(len(stops) if spec.word == "all" else 0, spec.word)
    return stops


def take_value(ctx: PageContext, name: str, new: Any) -> None:
    """What a change of that setting's widget does."""
    lesson = ctx.lesson
    new = lesson.settings.specs()[name].parse(name, str(new))
    if name in lesson.staged:
        ctx.session.drafts[lesson.group][name] = new
    else:
        ctx.set(**{name: new})
    if name in lesson.resets:
        ctx.set(**{lesson.resets[name]: None})


def _shown_value(ctx: PageContext, name: str) -> Any:
    drafts = ctx.session.drafts[ctx.lesson.group] if name in ctx.lesson.staged else {}
    return drafts.get(name, getattr(ctx.settings, name))


def _live_box(ctx: PageContext, name: str) -> None:
    """A number box waits for Enter, so a link tapped straight after typing would miss the value."""
    spec, key = ctx.lesson.settings.specs()[name], control_key(ctx, name)

    def take(text: str) -> None:
        with suppress(InputError):  # said below
            ctx.set(**{name: spec.parse(name, text)})

    value = spec.format(getattr(ctx.settings, name))
    text, problem = st.session_state.get(key, value), ""  # what is being typed is left alone
    try:
        text = text if spec.format(spec.parse(name, text)) == value else value
    except InputError as error:
        problem = f"The {error} It is still {value}."
    st.text_input(spec.label, help=spec.help, live=True, **bound(key, text, take))
    if problem and text.strip():
        st.warning(plain(problem))


def written_stops(ctx: PageContext, name: str) -> list[str]:
    stops = slider_stops(ctx, name)
    if getattr(ctx.lesson.settings.specs()[name], "percent", False):
        return [f"{100 * float(text):g}%" for text in stops]
    return [f"{int(text):,}" if text.isdigit() else text for text in stops]


def button(label: str, action: Callable[[], None], **look: Any) -> Widgets:
    """A button as a view's block, as wide as its label."""
    return lambda: st.container(horizontal=True).button(label, on_click=action, **look)


def download(label: str, data: Any, name: str, mime: str | None = None) -> Widgets:
    row = partial(st.container, horizontal=True)
    return lambda: row().download_button(label, data, name, mime, on_click="ignore")


def choose(label: str, labels: dict[str, str], **arguments: Any) -> None:
    """Buttons for a few short options, and a menu for more."""
    if len(labels) <= 4 and sum(map(len, labels.values())) <= 26:
        buttons(label, labels, **arguments)
    else:
        menu(label, labels, **arguments)


def buttons(label: str, labels: dict[str, str], value: str, **arguments: Any) -> None:
    shown = labels.__getitem__
    st.segmented_control(
        label, labels, default=value, format_func=shown, required=True, **arguments
    )


def menu(label: str, labels: dict[str, str], value: str | None, **arguments: Any) -> None:
    index = None if value is None else list(labels).index(value)
    st.selectbox(label, labels, index, labels.__getitem__, **arguments)


def control_row(ctx: PageContext, names: Sequence[str], key: str) -> None:
    with st.container(key=key, **CONTROL_ROW):
        for name in names:
            control(ctx, name)
        if set(names) & set(ctx.lesson.staged):
            drafts, label = ctx.session.drafts[ctx.lesson.group], ctx.lesson.apply_label
            st.button(label, f"apply-{key}", type="primary", on_click=_apply, args=(ctx, drafts))
            if any(drafts[n] != getattr(ctx.settings, n) for n in names if n in drafts):
                cue = f"Press {label} to use these settings."
                st.html(f'<p class="wm-pending" role="status">{cue}</p>')


def _apply(ctx: PageContext, drafts: dict[str, Any]) -> None:
    ctx.set(**{name: drafts[name] for name in ctx.lesson.staged if name in drafts})
    ctx.session.jobs.resume()


def world_menu(ctx: PageContext) -> None:
    lesson, mine = ctx.lesson, preset_name(ctx.session.drawing)
    presets = dict.fromkeys((*(lesson.worlds or ()), ctx.world_choice))
    labels = {name: PRESETS[name][0] for name in presets if name != MINE}
    if lesson.own_world:
        labels[MINE] = "Use my world"
    else:
        labels = {MINE: f"My world: {PRESETS[mine][0]}" if mine else "My world", **labels}
    # A menu keeps its text for as long as it keeps its value, so a new label needs a new widget.
    named = "" if lesson.own_world or mine == DEFAULT_WORLD else f"-{mine or MINE}"
    shown = bound(f"world-{lesson.path}{named}", ctx.world_choice, ctx.set_world)
    menu("World", labels, label_visibility="collapsed", **shown)
