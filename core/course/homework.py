"""The homework. Each question is written above the code that answers it, for a student's seed.

A question asks for one number or one choice, and then for an explanation. The memory's numbers
repeat on any computer. A trained network's do not, since training magnifies rounding, so their
tolerances are about as wide as the spread between seeds.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..experiments.coherence.scoring import run_coherence
from ..experiments.coherence.settings import CoherenceSettings
from ..experiments.language.recordings import recorded_llm
from ..experiments.memory.one_step import run_chance
from ..experiments.memory.plans import run_plan
from ..experiments.memory.rollouts import run_rollouts
from ..experiments.memory.settings import (
    PlanSettings,
    RolloutSettings,
    StepSettings,
    SweepSettings,
    UnseenSettings,
)
from ..experiments.memory.sweeps import run_sweep
from ..experiments.memory.unseen import run_unseen
from ..experiments.networks.editing import run_edits
from ..experiments.networks.probing import run_probes
from ..experiments.networks.settings import EditSettings, ProbeSettings, TrainSettings
from ..experiments.othello.scores import run_othello
from ..experiments.othello.settings import OthelloSettings
from ..experiments.report.training import run_report
from ..experiments.transfer import TransferSettings, run_transfer
from ..io.links import VERSION
from ..runtime.progress import ProgressCallback, silent
from ..worlds.presets import preset

Answer = float | str


@dataclass(frozen=True)
class Activity:
    """A page, set up by a link. With no world, it uses the student's own."""

    key: str
    title: str
    path: str
    world: str | None
    task: str
    setup: Mapping[str, Any] = field(default_factory=dict)

    def parameters(self, seed: int) -> dict[str, str]:
        named = {"world": self.world} if self.world else {}
        setup = {name: str(value) for name, value in self.setup.items()}
        return {"v": VERSION, **named, **setup, "seed": str(seed)}


@dataclass(frozen=True)
class Question:
    activity: Activity
    work: Callable[[int], Answer]  # from a seed
    why: str  # a model of the explanation, which the lecturer marks
    tolerance: float  # in the answer's own unit
    unit: str  # "%", or nothing
    choices: tuple[str, ...]

    def written(self, answer: Answer) -> str:
        return answer if isinstance(answer, str) else f"{answer:g}{self.unit}"


HOMEWORK: list[Question] = []  # q1, q2, … in this order. Answer sheets depend on it


def question(
    title: str,
    where: str,
    asks: str,
    explain: str,
    why: str,
    tolerance: float = 0,
    unit: str = "%",
    choices: tuple[str, ...] = (),
    **setup: Any,
) -> Callable[[Callable[[int], Answer]], None]:
    """`where` is a page, and after a space its world."""
    path, _, world = where.partition(" ")
    form = f"in percent, within {tolerance:g} points" if unit else f"within {tolerance:g}"
    task = f"{asks} (Answer {' or '.join(choices) or form}.) {explain}"

    def add(work: Callable[[int], Answer]) -> None:
        activity = Activity(work.__name__, title, path, world or None, task, setup)
        HOMEWORK.append(Question(activity, work, why, tolerance, unit, choices))

    return add


def right_answer(number: int, seed: int, report: ProgressCallback = silent) -> Answer:
    """Of the question at this place in `HOMEWORK`, from 0."""
    asked = HOMEWORK[number]
    found = asked.work(seed)
    return found if isinstance(found, str) else round(float(found) * (100 if asked.unit else 1), 1)


@question(
    "Two kinds of error", "rollouts open-9x9",
    "What share of rollouts first go wrong because memories blur?",
    "Then raise D to 4,096, and explain why the other cause grows.",
    "A larger D removes the blur. The rollouts that it saves go on to meet a move never stored.",
    1, view="errors", budget=650, dim=64,
)  # fmt: skip
def causes(seed: int) -> float:
    scored = run_rollouts(preset("open-9x9"), RolloutSettings(seed=seed, budget=650, dim=64))
    return scored.causes.mean(axis=0)[1]


@question(
    "Plans seek out errors", "plan four-rooms",
    "What share of the trusting planner's trips arrive?",
    "Then raise D to 8,192, and explain why that does not rescue it.",
    "A move that was never stored unlocks to noise at any D, and cleanup still names a cell.",
    1, view="trip", budget=1500,
)  # fmt: skip
def plans(seed: int) -> float:
    return run_plan(preset("four-rooms"), PlanSettings(seed=seed, budget=1500)).mean("trusting")


@question(
    "The turning point", "sweeps open-9x9",
    "At which β can the memory first be trusted for 32 steps without cleanup?",
    "Explain why a sharp read makes cleanup unnecessary.",
    "A sharp read puts nearly all its weight on one cell's store, which is a cleanup.",
    0.2, "", view="sweep", budget="all",
)  # fmt: skip
def turn(seed: int) -> Answer:
    swept = run_sweep(preset("open-9x9"), SweepSettings(seed=seed, budget=None))
    first = swept.first_holding("raw")
    return float(swept.x[first[1]] or 0) if first else "none"


@question(
    "Rules and edges", "unseen open-9x9",
    "What share of the moves from other cells do structured codes predict?",
    "Explain which moves they get wrong.",
    "The bumps: one rule does the same everywhere, so it cannot tell a bump from a step.",
    1, view="cells", train_states=24,
)  # fmt: skip
def walls(seed: int) -> float:
    scored = run_unseen(preset("open-9x9"), UnseenSettings(seed=seed, train_states=24))
    return scored.accuracy["structured"].mean()


@question(
    "Weights are not chances", "chance frozen-lake",
    "How much of the chance does the usual read put in the wrong cells?",
    "Then set the budget to all, and explain which read's error goes away.",
    "The calibrated read's, since its only error was the luck of a short wander.",
    1,
)  # fmt: skip
def ice(seed: int) -> float:
    return run_chance(preset("frozen-lake"), StepSettings(seed=seed)).distance("softmax")


@question(
    "Baselines and ceilings", "probe world-b",
    "How often is the probe right on the untrained network?",
    "Explain why the best possible score is below 100%.",
    "Early in a walk, the tokens do not yet settle the cell.",
    2, view="scores",
)  # fmt: skip
def gap(seed: int) -> float:
    barely_trained = ProbeSettings(seed=seed, steps=1)  # since training does not change the answer
    return run_probes(preset("world-b"), barely_trained).readings["untrained"].accuracy


@question(
    "The random control", "edit world-a",
    "In the bars under the boards, how large is the error after the mean difference?",
    "Explain why the random edit is needed beside it.",
    "A push of that size may change the output in any direction. Only a change toward the new "
    "place counts.",
    4, view="predicted",
)  # fmt: skip
def control(seed: int) -> float:
    done = run_edits(preset("world-a"), EditSettings(seed=seed))
    return done.arms["mean_difference"].distance[done.telling_step]


@question(
    "Detours", "coherence walled-5x5",
    "What share of its trips does the shortest-path network complete at 50% detours?",
    "Explain why its nearly perfect next moves gave no warning.",
    "The next-move test only asks about histories like those that it was trained on.",
    10, view="detours",
)  # fmt: skip
def trips(seed: int) -> float:
    result = run_coherence(preset("walled-5x5"), CoherenceSettings(seed=seed, coverage=0))
    return result.scores.test("detours").value


@question(
    "Right moves, wrong map", "report hanoi",
    "What is the verdict on whether this network is coherent?",
    "Its top move is nearly always legal. Explain why that says so little.",
    "The last move can always be undone, so naming one legal move needs no map.",
    choices=("yes", "no", "unclear"), view="report", steps=100,
)  # fmt: skip
def report(seed: int) -> str:
    settings = TrainSettings(seed=seed, steps=100)
    return run_report(preset("hanoi"), settings, tests=["coherent"]).coherent.verdict


@question(
    "A new task", "transfer",
    "What share of new walks does the pretrained network label correctly, over all the tasks?",
    "Explain why a network that predicts so well can still get so many wrong.",
    "The inner states allow the same moves, so predicting the next move hardly tells them apart.",
    6, view="task",
)  # fmt: skip
def bias(seed: int) -> float:
    return run_transfer(TransferSettings(seed=seed)).accuracy["trained"].mean()


@question(
    "The right way to ask", "othello",
    "Asked for black and white, what share of the turned discs does the probe read correctly?",
    "Then ask for mine and theirs, and explain what a failed probe proves.",
    "Little: it may only be asking in the wrong terms.",
    1, view="read", coordinates="black_white",
)  # fmt: skip
def discs(seed: int) -> float:
    scored = run_othello(OthelloSettings(seed=seed))
    return scored.on_discs("turned", "black_white", "linear", OthelloSettings.layer)[
        "trained"
    ].value


@question(
    "A move that looks right", "language",
    "Your seed picks a chess position. What probability does the model give its likeliest move?",
    "Explain why that move is illegal, and why a legal one would have been weak evidence.",
    "Common moves are legal in many positions, so a model can be right without looking.",
    1, view="track", game="chess",
)  # fmt: skip
def notation(seed: int) -> float:
    position = recorded_llm().chess.failure(seed)
    return position.offered.get(position.top, 0)
