"""Home: four beats, each with one picture, one control, and a guess before the reveal."""

from contextlib import suppress
from dataclasses import dataclass
from html import escape

import streamlit as st

from core.errors import InputError
from core.experiments.coherence import CoherenceSettings, coherence_seconds, run_coherence
from core.experiments.editing import ARMS, EditSettings
from core.experiments.rollouts import RolloutSettings
from core.experiments.settings import Settings, choice, number
from core.experiments.training import (
    TrainSettings,
    run_training,
    training_seconds,
    training_settings,
)
from core.experiments.writing import DIMS
from core.worlds.grid import LEFT, RIGHT
from core.worlds.presets import preset

from .. import figures as fig
from ..canvas import Player
from ..figures import Frames
from ..jobs import Job
from ..navigation import page
from ..text import percent
from ..tries import ask, reveal
from ..visit import Visit
from . import edit, networks, probe
from .memory import need_grid, rollouts, traced
from .rollouts import arm_line, track

OPEN, WORLD_A, CITY = preset("open-9x9"), preset("world-a"), preset("open-5x5")
PROBED = {"world-a": WORLD_A, "world-b": preset("world-b")}
NAVIGATORS = {0.0: ("Shortest paths", "narrow"), 0.6: ("Stray paths", "broad")}


@dataclass(frozen=True, kw_only=True)
class TourSettings(Settings):
    dim: int = number(
        1024, 8, 8192, "Numbers in each vector", "With fewer, memories blur together.", DIMS[:-2]
    )
    probed: str = choice(
        "world-a", {"world-a": "Known start", "world-b": "Unknown start"}, "The world",
        "With an unknown start, the network must find its place from the colors of the floor.",
    )  # fmt: skip
    strength: float = number(
        1.0, 0.0, 2, "Strength of the edit", "At 1, the edit moves the belief to the east wall.",
        (0, 0.25, 0.5, 0.75, 1, 1.5, 2),
    )  # fmt: skip
    detours: float = number(
        0.5, 0.0, 0.75, "Share of moves forced off course", "Each is a legal wrong turn.",
        (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75),
    )  # fmt: skip


def _lead(text: str) -> None:
    with st.container(key="lead-in"):
        st.html(f'<p class="wm-question">{escape(text)}</p>')


def _guessed(visit: Visit) -> bool:
    return f"tour-{visit.view.key}" in visit.session.notes


def _close(
    visit: Visit, question: str, options: tuple[str, ...], answer: int, why: str, lesson: str
) -> None:
    """The guess, or once it is made, the answer and the ways on."""
    notes, key, views = visit.session.notes, f"tour-{visit.view.key}", visit.lesson.views
    with st.container(key="lead-guess", gap="xsmall"):
        if key not in notes:
            ask(question, options, lambda guess: notes.update({key: guess}), "tour")
        else:
            reveal(options, notes[key], answer, why)
    if key in notes and visit.session.mode != "embed":
        following = views[views.index(visit.view) + 1]
        with st.container(horizontal=True, vertical_alignment="center"):
            step = {visit.lesson.path: following.key}
            st.button(
                "Next →",
                "next-beat",
                type="primary",
                on_click=visit.session.views.update,
                args=(step,),
            )
            st.page_link(page(lesson), label="Open the full lesson")
    _look_ahead(visit)


def _look_ahead(visit: Visit) -> None:
    """Train the later beats' networks while this one is being read."""
    with suppress(InputError):
        settings = training_settings(WORLD_A, TrainSettings(seed=visit.settings.seed))
        visit.request(run_training, WORLD_A, settings, seconds=training_seconds(WORLD_A, settings))
        if visit.view.key != "memory":
            _navigators(visit)


def _navigators(visit: Visit) -> list[Job]:
    each = [CoherenceSettings(seed=visit.settings.seed).at(coverage) for coverage in NAVIGATORS]
    return [visit.request(run_coherence, CITY, s, seconds=coherence_seconds(CITY, s)) for s in each]


def memory(visit: Visit) -> None:
    _lead(
        "This memory has walked a 9×9 grid and stored each step in vectors. Asked to imagine a "
        "journey, it feeds each slightly noisy answer back in."
    )
    settings = RolloutSettings(dim=visit.settings.dim, seed=visit.settings.seed)
    scored, guessed = rollouts(visit, OPEN, settings), _guessed(visit)
    series = [arm_line(scored, "stay_put", "No model", "baseline")]
    for arm, name in (("raw", "Noise kept"), ("cleanup", "Cleaned up"))[: 1 + guessed]:
        series.append(arm_line(scored, arm, name, arm))
    x, y = fig.axis("Steps imagined"), fig.share_axis("Journeys still in the right cell")
    visit.figure("memory", fig.lines("", series, x, y), half=True)

    trace = traced(visit, OPEN, settings)
    board = fig.board(
        "One journey",
        need_grid(OPEN),
        fig.heat("raw", Frames(trace.cloud), "its belief", top=None),
        fig.markers("truth", track(OPEN, trace.true), "the truth"),
        fig.markers("cleanup", track(OPEN, trace.cleanup), "cleaned up") if guessed else None,
        size=210,
    )
    player = Player("Step", [str(step) for step in range(len(trace.true))], start=2)
    visit.figure("journey", board, players=[player], half=True)
    cleanup = scored.final("cleanup")
    _close(
        visit,
        "Now snap each answer to the nearest real cell before going on. How does step 32 fare?",
        ("Still lost", "Somewhat better", "Almost always right"),
        int(cleanup > 0.15) + int(cleanup > 0.8),
        f"With this cleanup it is right {percent(cleanup)} of the time, against "
        f"{percent(scored.final('raw'))} without. The memory is the same: a model is only as good "
        "as the way it is run.",
        "rollouts",
    )


def readable(visit: Visit) -> None:
    _lead(
        "This network only learned to predict what comes next on a walk. Yet a probe, a simple "
        "classifier, can read the walker's cell from the numbers inside it."
    )
    settings = visit.settings
    found = networks.trained(
        visit, PROBED[settings.probed], TrainSettings(seed=settings.seed), keep=""
    )
    read = probe.readings(visit, found)
    shown = read if _guessed(visit) else {name: read[name] for name in ("trained", "ceiling")}
    visit.figure("readable", probe.score_bars(shown), networks.sample_board(found, "", size=170))
    matched = read["counts"].accuracy >= read["trained"].accuracy - probe.CLOSE
    _close(
        visit,
        "Give the same probe no network at all, only a count of each kind of token. How does it "
        "do?",
        ("Far worse", "Just as well"),
        int(matched),
        probe.verdict(read) + " Now try the unknown start." * (settings.probed == "world-a"),
        "probe",
    )


def used(visit: Visit) -> None:
    _lead(
        "The walker stands at the west wall, so the network never predicts a step left. At the "
        "east wall it should never predict a step right."
    )
    settings = EditSettings(seed=visit.settings.seed, strength=visit.settings.strength)
    done = edit.edited(visit, WORLD_A, settings, keep="")
    items = [
        networks.prediction(
            ARMS[name], concept, arm.predicted[0], f"{percent(arm.distance[0])} off"
        )
        for name, concept in (("none", "baseline"), ("random", "random"), ("probe", "probe"))
        for arm in [done.arms[name]]
    ]
    panel = networks.predictions(
        "The predicted next move",
        done.task.tokens,
        items if _guessed(visit) else items[:1],
        done.truth[0],
        "the truth at the east wall",
        top=max(done.truth[0].max(), *(item["chances"].max() for item in items)),
    )
    visit.figure("used", panel)
    before, after = (done.arms[name].predicted[0] for name in ("none", "probe"))
    _close(
        visit,
        "We leave the walker alone, and push the network's numbers until the probe reads “east "
        "wall”. What does the network predict?",
        ("Much the same as before", "As if it were in the east"),
        int(after[LEFT] > after[RIGHT]),
        f"Left goes from {percent(before[LEFT])} to {percent(after[LEFT])}, and right from "
        f"{percent(before[RIGHT])} to {percent(after[RIGHT])}. After a random push of the same "
        f"size, left is {percent(done.arms['random'].predicted[0, LEFT])}. A map is used if "
        "changing it changes the mind in the matching way.",
        "edit",
    )


def coherent(visit: Visit) -> None:
    _lead(
        "Two networks learned to give directions: one from shortest paths only, and one from paths "
        "that stray. The usual test asks whether the next move is legal."
    )
    jobs = _navigators(visit)
    visit.wait(jobs, "Training two networks")
    both = list(zip(NAVIGATORS.values(), (job.result.scores for job in jobs), strict=True))
    rate = min(both[0][1].outcomes, key=lambda known: abs(known - visit.settings.detours))
    tests = {"The next move is legal": [scores.measures["next_token"] for _, scores in both]}
    arrivals = [scores.valid(rate) for _, scores in both]
    if _guessed(visit):
        tests[f"Arrives despite {rate:.0%} detours"] = arrivals
    panels = [
        fig.bars(
            title,
            [fig.bar(*look, e.mean, e.interval) for (look, _), e in zip(both, found, strict=True)],
            fig.share_axis(""),
        )
        for title, found in tests.items()
    ]
    visit.figure("coherent", *panels)
    narrow, broad = (estimate.mean for estimate in arrivals)
    _close(
        visit,
        f"Now force a wrong turn on {rate:.0%} of the moves. Which network still arrives?",
        ("Both about equally", "Mainly the one that saw stray paths"),
        int(broad - narrow > 0.1),
        f"The shortest-path network completes {percent(narrow)} of its trips and the other "
        f"{percent(broad)}. Good predictions on familiar ground are no proof of a whole map.",
        "coherence",
    )
