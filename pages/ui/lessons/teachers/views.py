"""The views of For teachers."""

from collections.abc import Sequence
from hmac import compare_digest
from html import escape

import streamlit as st

from core.io.links import make_url

from ...context import PageContext
from ...exercises import Activity
from ...jobs.pool import Job
from ...jobs.session_jobs import Waiting
from ...navigation import TITLES, page
from ...share import page_url
from .classes import FIRST, SECOND, Slot
from .course import HOMEWORK
from .notebooks import show_notebooks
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


def first_class(ctx: PageContext) -> None:
    aim = "How far a written model can be trusted, and three tests for one that must be found."
    _plan(ctx, "plan of class 1", FIRST, aim)


def second_class(ctx: PageContext) -> None:
    aim = "The same tests on Othello, on a real language model, and on students' own models."
    _plan(ctx, "plan of class 2", SECOND, aim)


def _plan(ctx: PageContext, name: str, slots: Sequence[Slot], aim: str) -> None:
    ctx.say(f"75 minutes. {aim}")
    ctx.note(
        "Every link uses seed 0, so the whole room shares one computation. Once the answer key is "
        "unlocked, this plan also says what the class will see, except in projector mode."
    )
    clock = 0
    for minutes, activity, outcome in slots:
        spoiler = f'<i class="wm-spoiler">They see: {escape(outcome)}</i>' if _unlocked(ctx) else ""
        _row(activity, 0, f"{clock}–{clock + minutes}<br>min", spoiler)
        clock += minutes
    _handout(name, [slot.activity for slot in slots], 0)


def homework(ctx: PageContext) -> None:
    seed = ctx.settings.seed
    ctx.say(
        f"Type your personal seed above: these links now use seed {seed}. For each exercise, hand "
        "in your answer, the link from Share, and the CSV of the whole result."
    )
    for number, (activity, _) in enumerate(HOMEWORK, 1):
        _row(activity, seed, str(number))
    _handout("homework", [activity for activity, _ in HOMEWORK], seed)
    show_notebooks(ctx, solutions=False)


def _unlocked(ctx: PageContext) -> bool:
    """It lasts for the session, and is in no link."""
    return ctx.session.notes.get("key-unlocked", False)


def _ask_for_password(ctx: PageContext) -> None:
    ctx.take_lead("password")
    if (wanted := key_password()) is None:
        return ctx.say(f"The answer key is off on this server, until its owner sets {VARIABLE}.")

    def check() -> None:
        typed = st.session_state["key-password"].strip()
        ctx.session.notes["key-unlocked"] = compare_digest(typed.encode(), wanted.encode())

    ctx.say("The answer key is for teachers.")
    if st.text_input("Password", type="password", key="key-password", on_change=check, width=320):
        st.error("That is not the password.")
    ctx.note(f"The server printed it in its terminal as it started, unless {VARIABLE} was set.")


def answer_key(ctx: PageContext) -> None:
    if not _unlocked(ctx):
        return _ask_for_password(ctx)
    seed, pending, answers = ctx.settings.seed, list[Job](), []
    for _, answer in HOMEWORK:
        try:
            answers.append(answer(ctx, seed))
        except Waiting as waiting:  # go on, so that all the jobs start together
            pending += waiting.jobs
            answers.append("Not computed yet.")

    def draw() -> None:
        for number, ((activity, _), answer) in enumerate(zip(HOMEWORK, answers, strict=True), 1):
            _row(activity, seed, str(number), f"<i>{escape(answer)}</i>")
        show_notebooks(ctx, solutions=True)

    if pending:
        ctx.take_lead("answers")  # the rows stay under the seed box, also while they wait
        raise Waiting(pending, f"Computing the answers for seed {seed}", draw)
    draw()
    ctx.note(
        "A network trained on another computer can differ by a few points, because rounding "
        "differs."
    )
