"""The views of For teachers."""

from collections.abc import Sequence
from functools import partial
from hmac import compare_digest
from html import escape

import streamlit as st

from core.course.homework import HOMEWORK, Activity, Answer, right_answer
from core.io.links import make_url

from ...blocks import Blocks, note, say, shows
from ...context import PageContext
from ...navigation import TITLES, page
from ...share import page_url
from .classes import FIRST, SECOND, Slot
from .notebooks import offer_notebooks
from .password import VARIABLE, key_password


def _row(activity: Activity, seed: int, label: str, extra: str = "") -> None:
    """`extra` is HTML."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"stop-{activity.key}"):
        st.html(
            f'<div class="wm-stop"><span>{label}</span><p><b>{escape(activity.title)}</b><br>'
            f"{escape(activity.task)}{extra}</p></div>"
        )
        link = f"**{TITLES[activity.path]} →**"
        st.page_link(page(activity.path), label=link, query_params=activity.parameters(seed))


def _handout(name: str, activities: list[Activity], seed: int) -> None:
    lines = [
        f"{number}. **{activity.title}**\n   {activity.task}\n   "
        f"<{make_url(page_url(activity.path, 'teachers'), activity.parameters(seed))}>"
        for number, activity in enumerate(activities, 1)
    ]
    text = "\n".join([f"# World Model Lab: {name}", "", *lines, ""])
    st.container(horizontal=True).download_button(
        f"Download the {name}, with links",
        text,
        f"{name.replace(' ', '-')}.md",
        "text/markdown",
        on_click="ignore",
    )


@shows()
def first_class(ctx: PageContext) -> Blocks:
    aim = "How far a written model can be trusted, and three tests for one that must be found."
    return _plan(ctx, "plan of class 1", FIRST, aim)


@shows()
def second_class(ctx: PageContext) -> Blocks:
    aim = "The same tests on Othello, on a real language model, and on students' own models."
    return _plan(ctx, "plan of class 2", SECOND, aim)


def _plan(ctx: PageContext, name: str, slots: Sequence[Slot], aim: str) -> Blocks:
    yield say(f"75 minutes. {aim}")
    yield note(
        "Every link uses seed 0, so the whole room shares one computation. Once the answer key is "
        "unlocked, this plan also says what the class will see, except in projector mode."
    )
    clock = 0
    for minutes, activity, outcome in slots:
        spoiler = f'<i class="wm-spoiler">They see: {escape(outcome)}</i>' if _unlocked(ctx) else ""
        yield partial(_row, activity, 0, f"{clock}–{clock + minutes}<br>min", spoiler)
        clock += minutes
    yield partial(_handout, name, [slot.activity for slot in slots], 0)


@shows()
def homework(ctx: PageContext) -> Blocks:
    seed = ctx.settings.seed
    yield say(
        f"Type your personal seed above: these links now use seed {seed}. For each question, hand "
        "in one number or one choice, and then your explanation."
    )
    activities = [asked.activity for asked in HOMEWORK]
    for number, activity in enumerate(activities, 1):
        yield partial(_row, activity, seed, f"q{number}")
    yield partial(_handout, "homework", activities, seed)
    yield from offer_notebooks(solutions=False)


def _unlocked(ctx: PageContext) -> bool:
    """It lasts for the session, and is in no link."""
    return ctx.session.notes.get("key-unlocked", False)


def _ask_for_password(ctx: PageContext) -> Blocks:
    ctx.take_lead("password")
    if (wanted := key_password()) is None:
        yield say(f"The answer key is off on this server, until its owner sets {VARIABLE}.")
        return

    def check() -> None:
        typed = st.session_state["key-password"].strip()
        ctx.session.notes["key-unlocked"] = compare_digest(typed.encode(), wanted.encode())

    def box() -> None:
        if st.text_input(
            "Password", type="password", key="key-password", on_change=check, width=320
        ):
            st.error("That is not the password.")

    yield say("The answer key is for teachers.")
    yield box
    yield note(f"The server printed it in its terminal as it started, unless {VARIABLE} was set.")


@shows()
def answer_key(ctx: PageContext) -> Blocks:
    return [_key] if _unlocked(ctx) else _ask_for_password(ctx)


def _answers(ctx: PageContext) -> list[Answer | None]:
    seed = ctx.settings.seed
    jobs = [ctx.request(right_answer, number, seed) for number in range(len(HOMEWORK))]
    ctx.take_lead("answers")  # the rows stay under the seed box, also while they wait
    label = f"Computing the answers for seed {seed}"
    return ctx.wait(jobs, label, lambda: _key.draw(ctx, [job.result for job in jobs]))


@shows(_answers)
def _key(ctx: PageContext, answers: list[Answer | None]) -> Blocks:
    for number, (asked, answer) in enumerate(zip(HOMEWORK, answers, strict=True), 1):
        told = "Not computed yet." if answer is None else f"{asked.written(answer)}. {asked.why}"
        yield partial(
            _row, asked.activity, ctx.settings.seed, f"q{number}", f"<i>{escape(told)}</i>"
        )
    yield from offer_notebooks(solutions=True)
    yield note(
        "To mark a whole class, put its answers in a sheet with the columns student, seed, q1, q2 "
        "and so on, and run “wmlab grade answers.csv”. The tolerances allow for another computer."
    )
