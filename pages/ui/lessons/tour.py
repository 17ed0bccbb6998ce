"""Home: four beats, each with one picture, one control, and a guess before the reveal."""

from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError
from core.experiments.coherence import CoherenceSettings, coherence_seconds, run_coherence
from core.experiments.editing import EditResult, EditSettings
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
from ..text import change, percent
from ..tries import ask, judged
from ..visit import Visit
from . import edit, networks, probe
from .coherence import detour_rate
from .memory import need_grid, rollouts, traced
from .rollouts import arm_line, track

OPEN, WORLD_A, CITY = preset("open-9x9"), preset("world-a"), preset("open-5x5")
PROBED = {"world-a": WORLD_A, "world-b": preset("world-b")}
PUSHES = {
    "none": ("No push", "baseline"),
    "random": ("Random push", "random"),
    "probe": ("Pushed east", "probe"),
}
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
        1.0, 0.0, 2, "Strength of the push", "At 1, the push moves the belief to the east wall.",
        (0, 0.25, 0.5, 0.75, 1, 1.5, 2),
    )  # fmt: skip
    detours: float = number(
        0.5, 0.0, 0.75, "Share of moves forced off course", "Each is a legal wrong turn.",
        (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75), percent=True,
    )  # fmt: skip


def lead(visit: Visit, text: str) -> None:
    with st.container(key="lead-in"):
        visit.paragraph("wm-question", escape(text), "lead")


def _guessed(visit: Visit) -> bool:
    return f"tour-{visit.view.key}" in visit.session.notes


def _close(
    visit: Visit, question: str, options: tuple[str, ...], answer: int, why: str, lesson: str
) -> None:
    """The guess, or once it is made, the answer and the ways on."""
    notes, key = visit.session.notes, f"tour-{visit.view.key}"

    def guess(option: int) -> None:
        notes[key] = option, _asked_at(visit)
        visit.point_to("reveal")

    with st.container(key="lead-guess", gap="xsmall"):
        if key not in notes:
            ask(visit, question, options, guess, "tour")
        else:
            option, asked_at = notes[key]  # a guess is not judged by a question never asked
            text = judged(options, option, answer, why) if asked_at == _asked_at(visit) else None
            visit.paragraph("wm-reveal", text or escape(why), "reveal")
            if visit.session.mode != "embed":
                _ways_on(visit, lesson)
    _look_ahead(visit)


def _asked_at(visit: Visit) -> list[Any]:
    return [getattr(visit.settings, name) for name in visit.view.controls or ()]


def _ways_on(visit: Visit, lesson: str) -> None:
    views = visit.lesson.views
    following = views[views.index(visit.view) + 1]

    def go_on() -> None:
        visit.open_view(following.key)
        visit.point_to("lead")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Next →", "next-beat", type="primary", on_click=go_on)
        st.page_link(page(lesson), label="**Open the full lesson**")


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
    lead(
        visit,
        "This memory has walked a 9×9 grid and stored each step in vectors. Asked to imagine a "
        "journey, it feeds each slightly noisy answer back in.",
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
    cleanup, raw = scored.final("cleanup"), scored.final("raw")
    moral = "The memory is the same: a model is only as good as the way it is run."
    if cleanup < raw + 0.15:
        moral = "With so few numbers the memories blur together, and it snaps to wrong cells."
    _close(
        visit,
        "Now snap each answer to the nearest real cell before going on. How does step 32 fare?",
        ("Still lost", "Somewhat better", "Almost always right"),
        int(cleanup > 0.15) + int(cleanup > 0.8),
        f"With this cleanup it is right {percent(cleanup)} of the time, against {percent(raw)} "
        f"without. {moral}",
        "rollouts",
    )


def readable(visit: Visit) -> None:
    lead(
        visit,
        "This network only learned to predict a walk's next step. Yet a simple classifier, a "
        "probe, can read the walker's cell from the numbers inside it.",
    )
    settings = visit.settings
    found = networks.trained(
        visit, PROBED[settings.probed], TrainSettings(seed=settings.seed), keep=""
    )
    read = probe.readings(visit, found)
    shown = read if _guessed(visit) else {name: read[name] for name in ("trained", "ceiling")}
    bars = probe.score_bars(shown, best="Best possible")
    visit.figure("readable", bars, networks.sample_board(found, "", size=150))
    matched = read["counts"].accuracy >= read["trained"].accuracy - probe.CLOSE
    _close(
        visit,
        "Give the probe no network, only counts of each symbol, or token. How does it do?",
        ("Far worse", "Just as well"),
        int(matched),
        probe.verdict(read) + " Now try the unknown start." * (settings.probed == "world-a"),
        "probe",
    )


def used(visit: Visit) -> None:
    lead(
        visit,
        "The walker stands at the west wall, so the network never predicts a step left. At the "
        "east wall it should never predict a step right.",
    )
    settings = EditSettings(seed=visit.settings.seed, strength=visit.settings.strength)
    done = edit.edited(visit, WORLD_A, settings, keep="")
    visit.figure("used", _two_walls(done), _predicted_moves(done, _guessed(visit)))
    before, after = (done.arms[name].predicted[0] for name in ("none", "probe"))
    if done.works("probe", 0):
        moral = "Changing the map changed the mind in the matching way, so the map is used."
    else:
        fault = "overshoots" if after[LEFT] > done.truth[0, LEFT] + 0.1 else "falls short"
        moral = f"This push {fault}: at the east wall, left gets {percent(done.truth[0, LEFT])}."
    _close(
        visit,
        "We leave the walker alone, and push the network's numbers until the probe reads “east "
        "wall”. What does the network predict?",
        ("Much the same", "As if in the east"),
        int(after[LEFT] > after[RIGHT]),
        f"Left {change(before[LEFT], after[LEFT])}, and right {change(before[RIGHT], after[RIGHT])}"
        ". After a random push of the same size, left is "
        f"{percent(done.arms['random'].predicted[0, LEFT])}. {moral}",
        "edit",
    )


def _two_walls(done: EditResult) -> fig.Panel:
    west, east = done.task.world.cells[list(done.pairs[len(done.pairs) // 2])]
    return fig.board(
        "The world",
        networks.grid_of(done.task),
        fig.markers("truth", [west], "the walker"),
        fig.markers("probe", [east], "east wall"),
        size=190,
    )


def _predicted_moves(done: EditResult, guessed: bool) -> fig.Panel:
    names = list(PUSHES)[: 3 if guessed else 1]
    items = [networks.prediction(*PUSHES[name], done.arms[name].predicted[0]) for name in names]
    return networks.predictions(
        "The predicted move",
        done.task.tokens,
        items,
        done.truth[0] * guessed,
        "the truth at the east wall" * guessed,
        top=max(done.truth[0].max(), *(item["chances"].max() for item in items)),
    )


def coherent(visit: Visit) -> None:
    lead(
        visit,
        "Two networks learned to give directions: one from shortest paths only, and one from paths "
        "that stray. The usual test asks whether the next move is legal.",
    )
    jobs = _navigators(visit)
    visit.wait(jobs, "Training two networks")
    both = list(zip(NAVIGATORS.values(), (job.result.scores for job in jobs), strict=True))
    rate = detour_rate(visit)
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
    apart = broad - narrow > 0.1
    moral = "Good predictions on familiar ground are no proof of a whole map."
    if not apart:
        moral = "At this rate, the test can hardly tell them apart."
    _close(
        visit,
        f"Now force a wrong turn on {rate:.0%} of the moves. Which network still arrives?",
        ("Both about equally", "Mainly the one that saw stray paths"),
        int(apart),
        f"The shortest-path network completes {percent(narrow)} of its trips and the other "
        f"{percent(broad)}. {moral}",
        "coherence",
    )
