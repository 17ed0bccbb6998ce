"""'Try this': ask for a guess, set up the surprise, and judge the guess by the live result."""

from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError

from .context import PageContext
from .exercises import TryThis
from .jobs.session_jobs import Waiting
from .stage import put
from .state.session import DEFAULT_WORLD, Session

UNJUDGED = "wm-reveal wm-unjudged"  # the look of an answer that no guess is held against


@dataclass
class Attempt:
    path: str
    number: int
    guess: str | None = None
    setup: Any = None  # the world and settings that the guess is about
    look: str = UNJUDGED
    answer: str = ""  # HTML, once the result is in
    past: bool = False  # the visitor has changed the set-up since


def awaits_change(session: Session) -> bool:
    """Whether an answer is on show that a change of settings would outdate."""
    attempt = session.notes.get("try")
    return attempt is not None and attempt.guess is not None and not attempt.past


def set_up(ctx: PageContext, trial: TryThis) -> None:
    """Apply a trial. The visitor's seed stays, and so does their drawing, in the world menu."""
    ctx.open_view(ctx.page.view(trial.view).key)
    lesson = ctx.lesson
    fresh = lesson.settings(seed=ctx.settings.seed, **trial.settings)
    if lesson.worlds is not None:
        ctx.set_world(trial.world or (lesson.worlds[0] if lesson.own_world else DEFAULT_WORLD))
    ctx.set(**{name: getattr(fresh, name) for name in fresh.specs()})
    ctx.view_state.steps.clear()


def show_tries(ctx: PageContext, above_stage: Any) -> None:
    """The buttons and the question. The answer goes above the figure that it speaks of."""
    lesson, notes = ctx.lesson, ctx.session.notes
    attempt: Attempt | None = notes.get("try")
    if attempt and not _belongs_here(ctx, attempt):
        attempt = notes["try"] = None
    if not lesson.tries:
        return

    def begin(number: int) -> None:
        notes["try"] = Attempt(lesson.path, number)
        ctx.point_to("question")

    with st.container(horizontal=True, key="tries", vertical_alignment="center", gap="xsmall"):
        st.html('<b class="wm-try">Try this</b>', width="content")
        for number, trial in enumerate(lesson.tries):
            st.button(trial.label, key=f"try-{number}", on_click=begin, args=(number,))
    with st.container(key="attempt", gap="xsmall"):
        if attempt and attempt.guess is None:
            _question(ctx, attempt)
    if attempt and attempt.guess is not None:
        with above_stage:
            _answer(ctx, attempt, attempt.guess)


def _belongs_here(ctx: PageContext, attempt: Attempt) -> bool:
    lesson = ctx.lesson
    if attempt.path != lesson.path:
        return False
    return attempt.guess is None or ctx.view is lesson.view(lesson.tries[attempt.number].view)


def _question(ctx: PageContext, attempt: Attempt) -> None:
    trial = ctx.lesson.tries[attempt.number]

    def guess(option: str) -> None:
        set_up(ctx, trial)
        attempt.guess, attempt.setup = option, (ctx.source, ctx.settings)
        ctx.point_to("answer")

    ask(ctx, trial.question, trial.options, guess, "try")


def _answer(ctx: PageContext, attempt: Attempt, guess: str) -> None:
    """An outdated answer fades but stays, so that no slider jumps from under the pointer."""
    trial = ctx.lesson.tries[attempt.number]
    attempt.past = attempt.setup != (ctx.source, ctx.settings)
    if not attempt.past:
        with suppress(Waiting, InputError):  # the view says why
            option, why = trial.judge(ctx)
            attempt.look, attempt.answer = judged(guess, option, why)
    if attempt.answer or not attempt.past:
        answer = attempt.answer or "The answer comes with the result."
        look = "wm-reveal wm-past" if attempt.past else attempt.look
        put(ctx, [ctx.paragraph(look, f"<i>{escape(trial.label)}.</i> {answer}", "answer")])


def ask(ctx: PageContext, question: str, options: tuple[str, ...], guess: Any, key: str) -> None:
    put(ctx, [ctx.paragraph("wm-question", f"<b>Guess first.</b> {escape(question)}", "question")])
    with st.container(horizontal=True, gap="xsmall"):
        for number, option in enumerate(options):
            st.button(option, key=f"guess-{key}-{number}", on_click=guess, args=(option,))


def judged(guess: str, answer: str, why: str) -> tuple[str, str]:
    """The look of its box, and in HTML how the guess fared and why."""
    look = "wm-reveal" if guess == answer else "wm-reveal wm-missed"
    verdict = "As you guessed" if guess == answer else f"You guessed “{guess}”. The answer"
    return look, f"<b>{escape(f'{verdict}: “{answer}”.')}</b> {escape(why)}"
