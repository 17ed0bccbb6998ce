"""Can a network learn the task? Train one, and watch its loss fall toward the exact floor."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, stream
from ...evidence.observed import Observed, observe
from ...networks.kind import ModelKind
from ...networks.loss import cross_entropy, frequency_loss
from ...networks.models import KINDS
from ...networks.network import Network
from ...networks.readout import predictions
from ...networks.training import train
from ...runtime.progress import ProgressCallback, silent
from ...tasks.make_task import make_task
from ...tasks.task import Sequences, Task, fresh_batches
from ...tasks.walks import WalkTask
from ...worlds.world import World
from ..experiment import Drawable, Experiment, Table
from .settings import N_WALKS, TrainSettings, WalkSettings

LEARNED = 0.9  # the share of the way from blind guessing to the floor that counts as learned


def training_settings(world: World, settings: TrainSettings) -> TrainSettings:
    """Only what affects training, with each auto filled in, so that equal networks share a job."""
    task = make_task(world, settings.task)
    hidden, steps = KINDS[settings.model].size(task)
    return TrainSettings(
        seed=settings.seed,
        task=task.kind,
        model=settings.model,
        hidden=settings.hidden or hidden,
        steps=settings.steps or steps,
    )


def fitting_walks(task: Task, seed: int) -> Sequences:
    """What probes and edit directions are fitted on. Training draws other walks."""
    return task.sample(N_WALKS, stream(seed, "fitting walks"))


def scoring_walks(task: Task, seed: int) -> Sequences:
    """What every loss, floor, accuracy and ceiling is measured on."""
    return task.sample(N_WALKS, stream(seed, "scoring walks"))


@dataclass(frozen=True, eq=False)
class LossCurve:
    """Losses in nats per read, all on the same unseen walks."""

    steps: list[int]
    losses: list[float]
    floor: float  # the Bayes filter's
    blind: float  # from token frequencies alone
    checkpoints: dict[int, Network]  # by step, from 0 on


@dataclass(frozen=True, eq=False)
class TrainingRun(Drawable):
    task: WalkTask
    settings: TrainSettings  # with no auto left
    curve: LossCurve
    impossible: float  # mean probability given to tokens that the filter rules out

    @property
    def checkpoints(self) -> dict[int, Network]:
        return self.curve.checkpoints

    @property
    def network(self) -> Network:
        return self.checkpoints[max(self.checkpoints)]

    @property
    def loss(self) -> float:
        return self.curve.losses[-1]

    @property
    def progress(self) -> float:
        """How far the loss has come from blind guessing (0) toward the floor (1)."""
        room = max(self.curve.blind - self.curve.floor, 1e-9)
        return float(np.clip((self.curve.blind - self.loss) / room, 0, 1))

    @property
    def learned(self) -> bool:
        return self.progress >= LEARNED

    @property
    def kind(self) -> ModelKind:
        return KINDS[self.settings.model]

    def layer(self, number: int | None) -> int:
        """The index of the layer with this number, from 1. None, or too many, is the last."""
        return min(number or self.kind.layers, self.kind.layers) - 1

    def summary(self) -> dict[str, Any]:
        return {
            **{name: getattr(self.settings, name) for name in ("task", "model", "hidden", "steps")},
            "loss": self.loss,
            "floor": self.curve.floor,
            "blind": self.curve.blind,
            "impossible": self.impossible,
            "learned": self.learned,
        }

    def table(self) -> Table:
        floors = [self.curve.floor] * len(self.curve.steps)
        return {"step": self.curve.steps, "loss": self.curve.losses, "floor": floors}


def run_training(
    world: World, settings: TrainSettings, report: ProgressCallback = silent
) -> TrainingRun:
    """Train from scratch. `report` is handed the `LossCurve` so far."""
    settings = training_settings(world, settings)
    assert settings.hidden and settings.steps
    task, kind = make_task(world, settings.task), KINDS[settings.model]
    tokens = scoring_walks(task, settings.seed).tokens
    targets, truth = tokens[:, task.reads], task.follow(tokens).predictions
    checkpoints = {0: kind.untrained(task, settings.hidden, stream(settings.seed, "weights"))}
    curve = LossCurve([], [], cross_entropy(truth, targets), frequency_loss(targets), checkpoints)

    def score(step: int, network: Network) -> Floats:
        predicted = predictions(network, task, tokens)
        curve.steps.append(step)
        curve.losses.append(cross_entropy(predicted, targets))
        return predicted

    predicted = score(0, checkpoints[0])
    scored, kept = _milestones(settings.steps, 21, power=2), _milestones(settings.steps, 8, power=3)
    batches = fresh_batches(task, kind.batch, settings.seed)
    recipe = kind.recipe(settings.hidden, settings.steps)
    for progress in train(checkpoints[0], batches, recipe):
        if progress.step in scored:
            predicted = score(progress.step, progress.network)
        if progress.step in kept:
            checkpoints[progress.step] = progress.network
        report(progress.step / settings.steps, curve)
    impossible = float((predicted * (truth == 0)).sum(axis=-1).mean())
    return TrainingRun(task, settings, curve, impossible)


def observed(trained: TrainingRun, network: Network) -> tuple[Observed, Observed]:
    """On the walks that `examine` fits on, and on those that it scores on."""
    task, settings = trained.task, trained.settings
    width = trained.kind.layers * (settings.hidden or 0)
    fitting, scoring = fitting_walks(task, settings.seed), scoring_walks(task, settings.seed)
    return observe(network, task, fitting, width), observe(network, task, scoring, width)


def _milestones(steps: int, count: int, power: int) -> set[int]:
    """Steps up to the last that crowd early, where most changes."""
    return {round(steps * share**power) for share in np.linspace(0, 1, count).tolist()}


TRAIN = Experiment(
    "train", "Train a next-token network, and compare its loss with the floor.",
    run_training, WalkSettings, "world-a",
)  # fmt: skip
