"""The end of the tour: a real language model, the answer, a glossary, and the literature."""

from functools import partial

import streamlit as st

from core.experiments.report.examine import Report

from ... import figures as fig
from ...blocks import Blocks, Box, figure, note, shows
from ...context import PageContext
from ...strip import verdict_cards
from ..language.findings import findings, finished_map, plain_reasons, standing
from .beats import lead, link_to_lesson

ANSWER = (
    "A system has a world model when its inner map can be <b>read</b>, is <b>used</b>, and is "
    "<b>coherent</b>, or whole."
)
CAVEAT = (
    "Models thousands of times as large may do better: the tests carry over, and the scores do "
    "not. Whether theirs add up to a coherent model of anything is an open question."
)

GLOSSARY = {
    "World model": "an inner stand-in for the state of the world, and for how actions change it.",
    "Rollout": "a chain of predictions, each made from the one before.",
    "Cleanup": "replacing a noisy vector by the nearest known one.",
    "Token": "one symbol of a sequence, such as a move, a color or a piece of a word.",
    "Hidden state": "the numbers inside a network that carry what it has read so far.",
    "Probe": "a small classifier, trained to read some fact from a hidden state.",
    "Baseline": "the score reached without the thing being tested.",
    "Ceiling": "the best score that the available information allows.",
    "Coverage": "how much of the world's possible behavior the training data shows.",
    "Seed": "a number that fixes every random draw, so that a run can be repeated.",
}

LITERATURE = """
- **Li et al. (2023)**, [arXiv:2210.13382](https://arxiv.org/abs/2210.13382), found an editable
  board inside a transformer trained only on Othello moves.
- **Nanda, Lee and Wattenberg (2023)**, [arXiv:2309.00941](https://arxiv.org/abs/2309.00941), showed
  that this board is linear once discs are called mine and theirs.
- **Hewitt and Liang (2019)**, [arXiv:1909.03368](https://arxiv.org/abs/1909.03368), warned that a
  strong probe can do the task by itself.
- **Vafa et al. (2024)**, [arXiv:2406.03689](https://arxiv.org/abs/2406.03689), broke a
  near-perfect model of taxi routes with detours, and defined the coherence tests.
- **Gurnee and Tegmark (2023)**, [arXiv:2310.02207](https://arxiv.org/abs/2310.02207), read places
  and dates from a large language model.
- The article *Do LLMs Have World Models? What Othello-GPT Shows and What It Doesn't* devised Worlds
  A and B. The [HeatherDB](https://github.com/aphorion/heatherdb) guide *Build a world model*
  describes the memory.
"""


@shows(lambda ctx: findings())
def meaning(ctx: PageContext, found: Report) -> Blocks:
    yield lead(
        ctx,
        "Last, a small but real language model, which only learned to predict text. Each dot is a "
        "city, drawn where a probe reads it from the model's numbers. Many are far off.",
    )
    yield figure("map", fig.chart(finished_map()), half=True)
    answer = ctx.paragraph("wm-say", f"{ANSWER} <b>{standing(found)}</b>", "verdict")
    yield Box("verdicts", [answer, verdict_cards(found, plain_reasons())])
    yield note(CAVEAT)
    if ctx.session.mode != "embed":
        yield partial(
            link_to_lesson, "meaning", "**See the evidence, and ask the model yourself →**"
        )
    words = "\n".join(f"- **{word}:** {sense}" for word, sense in GLOSSARY.items())
    yield lambda: st.expander("Glossary").markdown(words)
    yield lambda: st.expander("Where these ideas come from").markdown(LITERATURE)
