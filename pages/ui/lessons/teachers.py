"""The views of For teachers."""

from html import escape

import streamlit as st

from core.experiments.links import make_url

from ..jobs import Job
from ..navigation import TITLES, page
from ..share import page_url
from ..visit import Visit
from ..work import Waiting
from .course import HOMEWORK, PLAN, Stop


def _row(stop: Stop, seed: int, label: str, extra: str = "") -> None:
    """`extra` is HTML."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"stop-{stop.key}"):
        st.html(
            f'<div class="wm-stop"><span>{label}</span><p><b>{escape(stop.title)}</b><br>'
            f"{escape(stop.task)}{extra}</p></div>"
        )
        link = f"**{TITLES[stop.path]} →**"
        st.page_link(page(stop.path), label=link, query_params=stop.parameters(seed))


def _handout(name: str, stops: list[Stop], seed: int) -> None:
    lines = [
        f"{number}. **{stop.title}**\n   {stop.task}\n   "
        f"<{make_url(page_url(stop.path, 'teachers'), stop.parameters(seed))}>"
        for number, stop in enumerate(stops, 1)
    ]
    text = "\n".join([f"# World Model Lab: {name}", "", *lines, ""])
    st.container(horizontal=True).download_button(
        f"Download the {name}, with links", text, f"{name}.md", "text/markdown", on_click="ignore"
    )


def plan(visit: Visit) -> None:
    visit.note(
        "Every link uses seed 0, so the whole room shares one computation. Open each once before "
        "class, and turn on projector mode under Share, which hides what they will see."
    )
    clock = 0
    for minutes, stop, expected in PLAN:
        _row(
            stop,
            0,
            f"{clock}–{clock + minutes}<br>min",
            f'<i class="wm-spoiler">They see: {escape(expected[0].lower() + expected[1:])}</i>',
        )
        clock += minutes
    _handout("plan", [stop for _, stop, _ in PLAN], 0)


def homework(visit: Visit) -> None:
    seed = visit.settings.seed
    visit.say(
        f"Type your personal seed above: these links now use seed {seed}. For each exercise, hand "
        "in your answer, the link from Share, and the CSV."
    )
    for number, (stop, _) in enumerate(HOMEWORK, 1):
        _row(stop, seed, str(number))
    _handout("homework", [stop for stop, _ in HOMEWORK], seed)


def answer_key(visit: Visit) -> None:
    seed, pending, answers = visit.settings.seed, list[Job](), []
    for _, answer in HOMEWORK:
        try:
            answers.append(answer(visit, seed))
        except Waiting as waiting:  # go on, so that all the jobs start together
            pending += waiting.jobs
            answers.append("Not computed yet.")

    def draw() -> None:
        for number, ((stop, _), answer) in enumerate(zip(HOMEWORK, answers, strict=True), 1):
            _row(stop, seed, str(number), f"<i>{escape(answer)}</i>")

    if pending:
        visit.take_lead("answers")  # the rows stay under the seed box, also while they wait
        raise Waiting(pending, f"Computing the answers for seed {seed}", draw)
    draw()
    visit.note(
        "Students can open this key too, so grade the explanations. A network trained on another "
        "computer can differ by a few points, because rounding differs."
    )
