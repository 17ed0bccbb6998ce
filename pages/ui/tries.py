"""'Try this': ask for a guess, set up the surprise, and judge the guess by the live result."""

from dataclasses import dataclass
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError

from .lesson import TryThis
from .session import DEFAULT_WORLD
from .visit import Visit
from .work import Waiting


@dataclass
class Attempt:
    number: int
    guess: int | None = None
    setup: Any = None  # the world and settings that the guess is about


def set_up(visit: Visit, trial: TryThis) -> None:
    """Apply a trial. The visitor's drawing stays as it is, in the world menu."""
    lesson = visit.lesson
    fresh = lesson.settings(**trial.settings)
    visit.set(**{name: getattr(fresh, name) for name in fresh.specs()})
    if lesson.worlds is not None:
        visit.set_world(trial.world or (lesson.worlds[0] if lesson.own_world else DEFAULT_WORLD))
    visit.session.views[lesson.path] = lesson.view(trial.view).key


def show_tries(visit: Visit) -> None:
    tries, notes, key = visit.lesson.tries, visit.session.notes, f"try-{visit.lesson.path}"
    if not tries:
        return
    with st.container(horizontal=True, key="tries", vertical_alignment="center", gap="xsmall"):
        st.html('<b class="wm-try">Try this</b>', width="content")
        for number, trial in enumerate(tries):
            opened = {key: Attempt(number)}
            st.button(trial.label, key=f"try-{number}", on_click=notes.update, args=(opened,))

    attempt: Attempt | None = notes.get(key)
    with st.container(key="attempt", gap="xsmall"):
        if attempt is None:
            return
        trial = tries[attempt.number]

        def guess(option: int) -> None:
            set_up(visit, trial)
            attempt.guess, attempt.setup = option, (visit.source, visit.settings)

        if attempt.guess is None:
            ask(trial.question, trial.options, guess, "try")
        elif attempt.setup != (visit.source, visit.settings):  # the visitor has moved on
            del notes[key]
        else:
            try:
                reveal(trial.options, attempt.guess, *trial.judge(visit))
            except (Waiting, InputError):  # the view says why
                visit.note("The answer comes with the result.")


def ask(question: str, options: tuple[str, ...], guess: Any, key: str) -> None:
    st.html(f'<p class="wm-question"><b>Guess first.</b> {escape(question)}</p>')
    with st.container(horizontal=True, gap="xsmall"):
        for number, option in enumerate(options):
            st.button(option, key=f"guess-{key}-{number}", on_click=guess, args=(number,))


def reveal(options: tuple[str, ...], guess: int, answer: int, why: str) -> None:
    verdict = "As you guessed" if guess == answer else f"You guessed “{options[guess]}”. The answer"
    opening = escape(f"{verdict}: “{options[answer]}”.")
    st.html(f'<p class="wm-reveal" role="status"><b>{opening}</b> {escape(why)}</p>')
