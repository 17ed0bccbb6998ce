"""What the views share: the recording and its label, menus that take typing, and the live model."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from core.errors import InputError
from core.experiments.experiment import Table
from core.experiments.language.live import load_live_model
from core.experiments.language.recordings import COMMAND, Recording, recorded_llm
from core.language.loading import DEFAULT, KNOWN, require_extra

from ...context import PageContext
from ...controls import bound
from ...jobs.profile import PROFILE, PROFILES
from ...jobs.progress import show_waiting
from ...jobs.session_jobs import Waiting
from ...text import plain

T = TypeVar("T")
WORKER = "language"  # one process, and so one copy of the model for all visitors
ANSWER_SECONDS, LOAD_SECONDS = 1, 30


def recording(ctx: PageContext) -> Recording:
    return recorded_llm(ctx.settings.model)


def model_label(ctx: PageContext) -> str:
    return KNOWN[ctx.settings.model].label


def provenance(ctx: PageContext, *commands: str) -> None:
    known = KNOWN[ctx.settings.model]
    lines = ", ".join(f"“wmlab {command} --model {ctx.settings.model}”" for command in commands)
    ctx.note(
        f"Recorded from {known.name} ({known.maker}), revision {known.revision[:7]}, by {lines}. "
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
    return ctx.compute(function, *args, seconds=ANSWER_SECONDS, label=label, worker=WORKER)


@contextmanager
def explained() -> Iterator[None]:
    """A case with no answer gets its reason, and no other case in its place."""
    try:
        yield
    except InputError as error:
        (st.info if isinstance(error, Unanswered) else st.warning)(plain(str(error)))


@dataclass(frozen=True)
class OnScreen:
    """What a view exports where no experiment's result is what it shows."""

    columns: Table

    def table(self) -> Table:
        return self.columns

    def summary(self) -> dict[str, Any]:
        return {}


def offer(ctx: PageContext, what: str, needed: bool) -> None:
    """The one click that fetches the model, and then its progress.

    A projector has room for it only when it is `needed`, for something that is not recorded.
    """
    notes = ctx.session.notes
    if refused := notes.pop("refused", ""):
        st.warning(plain(refused))
    if ctx.session.mode == "projector" and not needed:
        return None
    if reason := _why_not(ctx):
        return ctx.note(f"Asking about {what} needs the model itself. {reason}")
    if notes.get("live"):
        job, label = _loading(ctx), f"Fetching and loading {DEFAULT.label}"
        if job.done:
            return ctx.note(f"{DEFAULT.label} is loaded, and answers about {what}.")
        if job.state != "refused":
            return show_waiting(ctx.session.jobs, Waiting([job], label, None), "model")
        st.warning(plain(job.error))

    def start() -> None:
        notes["live"] = True
        ctx.session.jobs.resume()

    label = f"Try {what} ({DEFAULT.megabytes} MB download)"
    with st.container(horizontal=True):
        st.button(label, key="go-live", on_click=start)


def _loading(ctx: PageContext) -> Any:
    return ctx.request(load_live_model, seconds=LOAD_SECONDS, keep="model", worker=WORKER)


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
