"""What the views share: the recording and its label, menus that take typing, and the live model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from core.errors import InputError
from core.experiments.experiment import Table
from core.experiments.language.live import load_live_model
from core.experiments.language.recordings import COMMAND, Recording, recorded_llm
from core.language.loading import DEFAULT, KNOWN, require_extra

from ...blocks import Blocks, Box, Part, Text, note
from ...context import PageContext
from ...controls import bound, button
from ...jobs.profile import PROFILE, PROFILES

T = TypeVar("T")
WORKER = "language"  # one process, and so one copy of the model for all visitors


def recording(ctx: PageContext) -> Recording:
    return recorded_llm(ctx.settings.model)


def model_label(ctx: PageContext) -> str:
    return KNOWN[ctx.settings.model].label


def provenance(ctx: PageContext, *commands: str) -> Blocks:
    known = KNOWN[ctx.settings.model]
    lines = "".join(f", by “wmlab {command} --model {ctx.settings.model}”" for command in commands)
    yield note(
        f"Recorded from {known.name} ({known.maker}), revision {known.revision[:7]}{lines}. "
        f"“{COMMAND}” rebuilds every recording. Cities: GeoNames, CC BY 4.0. Coasts: Natural Earth."
    )


def pick(
    ctx: PageContext, name: str, value: str, labels: Mapping[str, str], hint: str = ""
) -> None:
    """A menu for a text setting. With a `hint` it also takes what is typed."""
    spec = ctx.lesson.settings.specs()[name]

    def change(text: str | None) -> None:
        try:
            ctx.set(**{name: text or ""})
        except InputError as error:
            ctx.session.notes["refused"] = f"The {error}"

    options = list(dict.fromkeys([*labels, value] if value else labels))
    shown = bound(f"control-language-{name}", value or None, change)
    st.selectbox(
        spec.label,
        options,
        None if shown.pop("value") is None else options.index(value),
        lambda option: labels.get(option, option),
        help=spec.help,
        placeholder=hint,
        accept_new_options=bool(hint),
        **shown,
    )


class Unanswered(InputError):
    """The model could answer this, but is not there to be asked."""


def require_rules(ctx: PageContext) -> None:
    """The rules of chess come with the extra, and do not need the model."""
    try:
        require_extra()
    except InputError:
        raise Unanswered(f"That is not in the recording. {_why_not(ctx)}") from None


def ask(ctx: PageContext, function: Callable[..., T], *args: Any) -> T:
    """The live model's answer, or an `InputError` that says why there is none."""
    if reason := _why_not(ctx):
        raise Unanswered(f"That is not in the recording. {reason}")
    if not ctx.session.notes.get("live"):
        raise Unanswered("That is not in the recording. Load the model with the button to ask it.")
    if not _loading(ctx).done:
        raise Unanswered("That is not in the recording, and the model is not loaded yet.")
    label = "Asking the model"
    return ctx.compute(function, *args, label=label, worker=WORKER)


def or_reason(answer: Callable[[PageContext], T]) -> Callable[[PageContext], T | Text]:
    """A case with no answer gets its reason, and no other case in its place."""

    def tried(ctx: PageContext) -> T | Text:
        try:
            return answer(ctx)
        except InputError as error:
            return Text("info" if isinstance(error, Unanswered) else "warning", str(error))

    return tried


@dataclass(frozen=True)
class OnScreen:
    """What a view exports where no experiment's result is what it shows."""

    columns: Table

    def table(self) -> Table:
        return self.columns

    def summary(self) -> dict[str, Any]:
        return {name: list(values) for name, values in self.columns.items()}


def offer(ctx: PageContext, what: str, needed: bool) -> Blocks:
    """The one click that fetches the model, and then its progress.

    A projector or an embed has room for it only when `needed`, for what is not recorded.
    """
    if refused := ctx.session.notes.pop("refused", ""):
        yield Text("warning", refused)
    if ctx.session.mode in ("projector", "embed") and not needed:
        return
    if reason := _why_not(ctx):
        yield note(f"Asking about {what} needs the model itself. {reason}")
    else:
        yield Box("model", [Part(partial(_load_button, what=what), (or_reason(_loaded),))])


def _loaded(ctx: PageContext) -> bool:
    wanted = ctx.session.notes.get("live", False)
    return wanted and bool(ctx.wait([_loading(ctx)], f"Fetching and loading {DEFAULT.label}"))


def _load_button(ctx: PageContext, loaded: bool | Text, what: str) -> Blocks:
    def start() -> None:
        ctx.session.notes["live"] = True
        ctx.session.jobs.resume()

    if isinstance(loaded, Text):
        yield loaded
    if loaded is True:
        yield note(f"{DEFAULT.label} is loaded, and answers about {what}.")
    else:
        yield button(f"Try {what} ({DEFAULT.megabytes} MB download)", start, key="go-live")


def _loading(ctx: PageContext) -> Any:
    return ctx.request(load_live_model, keep="model", worker=WORKER)


def _why_not(ctx: PageContext) -> str:
    if PROFILE is PROFILES["hosted"]:
        return "This server is too small to hold it. Run the lab on your own computer to ask."
    try:
        require_extra()
    except InputError as error:
        return str(error)
    if KNOWN[ctx.settings.model] is not DEFAULT:
        return f"Only {DEFAULT.label} answers live, so choose it as the model."
    return ""
