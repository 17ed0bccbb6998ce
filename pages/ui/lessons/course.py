"""A 75-minute class and its homework, as data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.experiments.coherence import CoherenceSettings, coherence_seconds, run_coherence
from core.experiments.editing import EditSettings
from core.experiments.links import VERSION
from core.experiments.one_step import StepSettings, run_chance
from core.experiments.othello import othello_seconds, run_othello
from core.experiments.othello_settings import OthelloSettings
from core.experiments.rollouts import RolloutSettings
from core.experiments.sweeps import SweepSettings, run_sweep, sweep_seconds
from core.experiments.training import TrainSettings
from core.experiments.unseen import UnseenSettings, run_unseen, unseen_seconds
from core.worlds.presets import preset

from ..text import percent
from ..visit import Visit
from . import edit, networks, probe
from .memory import rollouts
from .sweeps import first_holding


@dataclass(frozen=True)
class Stop:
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


# (minutes, the activity, what the class should see)
PLAN: tuple[tuple[int, Stop, str], ...] = (
    (
        5,
        Stop("opening", "The question", "home", None, "Take a vote on the first guess."),
        "Without cleanup, the memory is lost within a few steps.",
    ),
    (
        7,
        Stop("step", "One step", "step", "open-9x9", "Step through the four stages."),
        "The residual only faintly resembles the right cell, and cleanup still finds it.",
    ),
    (
        8,
        Stop(
            "beta",
            "Noise compounds",
            "sweeps",
            "open-9x9",
            "First ask which β the raw arm will need. Then open the link, and drag β.",
            {"budget": "all"},
        ),
        "The raw arm turns from failing to holding between β = 7 and 10.",
    ),
    (
        7,
        Stop(
            "gaps",
            "Two ways to be wrong",
            "rollouts",
            "open-9x9",
            "Let students try to fix it with D alone.",
            {"budget": 240, "dim": 4096, "view": "errors"},
        ),
        "Nearly every first error is a move that was never written, whatever D is.",
    ),
    (
        10,
        Stop(
            "draw",
            "Their own worlds",
            "draw",
            None,
            "In pairs, draw a world that a 4,000-step wander covers badly, and check it in "
            "Rollouts.",
        ),
        "The page counts the transitions that there are to learn.",
    ),
    (
        6,
        Stop(
            "train",
            "A model that must be found",
            "train",
            "world-a",
            "Ask why the loss stops falling.",
        ),
        "The loss reaches its floor, which is far above zero.",
    ),
    (
        7,
        Stop(
            "counts",
            "A perfect probe",
            "probe",
            "world-a",
            "First ask what a probe score of 100% would prove.",
        ),
        "The network and plain token counts both score about 100%.",
    ),
    (
        6,
        Stop(
            "ceiling",
            "A probe that means something",
            "probe",
            "world-b",
            "Ask which baseline changed, and why.",
        ),
        "Only the trained network comes near the ceiling.",
    ),
    (
        8,
        Stop(
            "edit",
            "Is it used?",
            "edit",
            "world-a",
            "First ask what a random edit will do, and what an aimed one.",
            {"view": "roll"},
        ),
        "The mean difference and the patch hold; the random edit does not.",
    ),
    (
        7,
        Stop(
            "detours", "Is it coherent?", "coherence", "open-5x5", "Drag the detours from 0 to 50%."
        ),
        "Both networks pass the next-token test, and only one survives detours.",
    ),
    (
        4,
        Stop(
            "othello",
            "The real thing, in small",
            "othello",
            None,
            "Flip a disc, then ask what would count as evidence in a language model.",
            {"view": "scores"},
        ),
        "The edit at least halves the wrong predictions, and a random one does not.",
    ),
)


def _causes(visit: Visit, seed: int) -> str:
    told = []
    for dim in (64, 4096):
        scored = rollouts(
            visit, preset("open-9x9"), RolloutSettings(seed=seed, budget=650, dim=dim)
        )
        never, blurred, _ = map(percent, scored.causes.mean(axis=0))
        told.append(f"D = {dim:,}: never written {never}, interference {blurred}.")
    return (
        " ".join(told) + " D removes interference. The rollouts that it saves go on to meet a gap."
    )


def _turning_point(visit: Visit, seed: int) -> str:
    world, settings = preset("open-9x9"), SweepSettings(seed=seed, budget=None)
    swept = visit.compute(run_sweep, world, settings, seconds=sweep_seconds(world, settings))
    column = first_holding(swept, "raw")
    found = "Nowhere in the range" if column is None else f"First at β = {swept.x[column]:g}"
    return f"{found}. A sharp read puts nearly all its weight on one map, which is a cleanup."


def _walls(visit: Visit, seed: int) -> str:
    world, settings = preset("open-9x9"), UnseenSettings(seed=seed, train_states=24)
    scored = visit.compute(run_unseen, world, settings, seconds=unseen_seconds(world, settings))
    return (
        f"Structured codes {percent(scored.accuracy['structured'].mean())}, stay-put "
        f"{percent(scored.stay_put)}. Stay-put is right exactly on the bumps, which an operator "
        "misses."
    )


def _calibration(visit: Visit, seed: int) -> str:
    reads = visit.compute(run_chance, preset("frozen-lake"), StepSettings(seed=seed), seconds=0.05)
    softmax, calibrated = (percent(reads.distance(name)) for name in ("softmax", "calibrated"))
    return (
        f"Softmax {softmax}, calibrated {calibrated}. Only the second would shrink: it is the "
        "sampling error of the wander."
    )


def _probe_gap(visit: Visit, seed: int) -> str:
    found = networks.trained(visit, preset("world-b"), TrainSettings(seed=seed), keep="")
    read = {
        name: percent(reading.accuracy) for name, reading in probe.readings(visit, found).items()
    }
    return (
        f"Trained {read['trained']}, counts {read['counts']}, untrained {read['untrained']}, "
        f"ceiling {read['ceiling']}. Early in a walk the tokens do not yet settle the cell."
    )


def _edits(visit: Visit, seed: int) -> str:
    done = edit.edited(visit, preset("world-a"), EditSettings(seed=seed), keep="")
    off = {name: percent(arm.distance[0]) for name, arm in done.arms.items()}
    return (
        f"No edit {off['none']}, random {off['random']}, probe direction {off['probe']}. Any large "
        "push changes the output, so only a change toward the new place is evidence."
    )


def _detours(visit: Visit, seed: int) -> str:
    world, each = preset("open-5x5"), [CoherenceSettings(seed=seed).at(c) for c in (0, 0.6)]
    jobs = [
        visit.request(run_coherence, world, s, seconds=coherence_seconds(world, s)) for s in each
    ]
    visit.wait(jobs, "Training")
    narrow, broad = (percent(job.result.scores.valid(0.5).mean) for job in jobs)
    return (
        f"Shortest paths {narrow}, coverage 0.6 {broad}. The next-token test only asks about "
        "histories like those in training."
    )


def _coordinates(visit: Visit, seed: int) -> str:
    settings = OthelloSettings(seed=seed)
    scored = visit.compute(run_othello, settings, seconds=othello_seconds(settings)).summary()[
        "probe"
    ]
    return (
        f"Mine/theirs {percent(scored['mine_theirs'])}, black/white "
        f"{percent(scored['black_white'])}. A probe that fails may only be asking in the wrong "
        "coordinates."
    )


# (the exercise, its answer for a seed)
HOMEWORK: tuple[tuple[Stop, Callable[[Visit, int], str]], ...] = (
    (
        Stop(
            "causes",
            "Two kinds of error",
            "rollouts",
            "open-9x9",
            "Report the share of each cause at D = 64 and at D = 4,096. Which does D remove, and "
            "why does the other grow?",
            {"budget": 650, "dim": 64, "view": "errors"},
        ),
        _causes,
    ),
    (
        Stop(
            "turn",
            "The turning point",
            "sweeps",
            "open-9x9",
            "At which β is the raw arm first usable for all 32 steps? Why does a sharp read make "
            "cleanup unnecessary?",
            {"budget": "all"},
        ),
        _turning_point,
    ),
    (
        Stop(
            "walls",
            "Operators and edges",
            "unseen",
            "open-9x9",
            "Report the scores of structured codes and of staying put. Why do they add up to "
            "about 100%?",
            {"train_states": 24},
        ),
        _walls,
    ),
    (
        Stop(
            "ice",
            "Weights are not chances",
            "chance",
            "frozen-lake",
            "How much chance does each read misplace? Which error would a longer wander shrink?",
        ),
        _calibration,
    ),
    (
        Stop(
            "gap",
            "Baselines and ceilings",
            "probe",
            "world-b",
            "Report the three bars and the ceiling. Why is the ceiling below 100%?",
        ),
        _probe_gap,
    ),
    (
        Stop(
            "control",
            "The random control",
            "edit",
            "world-a",
            "How far off is the prediction with no edit, a random edit and the probe direction? "
            "Why is the random edit needed?",
        ),
        _edits,
    ),
    (
        Stop(
            "trips",
            "Detours",
            "coherence",
            "open-5x5",
            "How many trips does each network complete at 50% detours? Why did the next-token "
            "test not warn of this?",
        ),
        _detours,
    ),
    (
        Stop(
            "discs",
            "The right coordinates",
            "othello",
            None,
            "Report the linear probe's score for mine/theirs and for black/white. What does a "
            "failed probe prove?",
            {"view": "layers"},
        ),
        _coordinates,
    ),
)
