"""Can a network learn the task? Train one, and watch its loss fall toward the exact floor."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, softmax, stream
from ..networks.bayes import bayes_filter, cross_entropy, frequency_loss
from ..networks.models import (
    BATCH,
    MODELS,
    default_size,
    predictions,
    recipe_for,
    untrained_network,
)
from ..networks.network import Network
from ..networks.tasks import Sequences, Task, fresh_batches, make_task, sample_walks
from ..networks.training import train
from ..worlds.world import World
from .experiment import Experiment, Report, Table, silent
from .settings import Settings, choice, integers, number

N_WALKS = 1000  # to fit a probe on, and as many again to test on
LEARNED = 0.9  # the share of the way from blind guessing to the floor that counts as learned


@dataclass(frozen=True, kw_only=True)
class TrainSettings(Settings):
    task: str | None = choice(
        None, {"moves": "Moves", "colors": "Colors"}, "Task",
        "Moves: see only moves, which never bump. Colors: see each move and then the tile's "
        "color. Auto takes colors if the floor has more than one.", word="auto",
    )  # fmt: skip
    model: str = choice(
        "rnn", MODELS, "Model",
        "An RNN carries one vector from token to token. A transformer rereads all earlier tokens.",
    )  # fmt: skip
    hidden: int | None = number(
        None, 2, 192, "Hidden units",
        "How many numbers the network has to think with. Auto grows with the world.",
        (2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192), word="auto",
    )  # fmt: skip
    steps: int | None = number(
        None, 1, 20_000, "Training steps",
        "Each step learns from a batch of new walks. Auto grows with the world.",
        (10, 30, 100, 300, 600, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000), word="auto",
    )  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class WalkSettings(TrainSettings):
    moves: tuple[int, ...] = integers(
        (), 32, 3, "Moves", "The walk steered on the page: 0 up, 1 down, 2 left, 3 right."
    )


def training_settings(world: World, settings: TrainSettings) -> TrainSettings:
    """Only what affects training, with each auto filled in, so that equal networks share a job."""
    task = make_task(world, settings.task)
    hidden, steps = default_size(settings.model, task)
    return TrainSettings(
        seed=settings.seed,
        task=task.kind,
        model=settings.model,
        hidden=settings.hidden or hidden,
        steps=settings.steps or steps,
    )


def fitting_walks(task: Task, seed: int) -> Sequences:
    """What probes and edit directions are fitted on. Training draws other walks."""
    return sample_walks(task, N_WALKS, stream(seed, "fitting walks"))


def scoring_walks(task: Task, seed: int) -> Sequences:
    """What every loss, floor, accuracy and ceiling is measured on."""
    return sample_walks(task, N_WALKS, stream(seed, "scoring walks"))


@dataclass(frozen=True, eq=False)
class LossCurve:
    """Losses in nats per read, all on the same unseen walks."""

    steps: list[int]
    losses: list[float]
    floor: float  # the Bayes filter's
    blind: float  # from token frequencies alone


@dataclass(frozen=True, eq=False)
class Trained:
    task: Task
    settings: TrainSettings  # with no auto left
    curve: LossCurve
    checkpoints: dict[int, Network]  # by step, from 0 to the last
    impossible: float  # mean probability given to tokens that the filter rules out

    @property
    def network(self) -> Network:
        return self.checkpoints[self.curve.steps[-1]]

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


def run_training(world: World, settings: TrainSettings, report: Report = silent) -> Trained:
    """Train from scratch. `report` is handed the `LossCurve` so far."""
    settings = training_settings(world, settings)
    assert settings.hidden and settings.steps
    task = make_task(world, settings.task)
    tokens = scoring_walks(task, settings.seed).tokens
    targets, truth = tokens[:, task.reads], bayes_filter(task, tokens).predictions
    curve = LossCurve([], [], cross_entropy(truth, targets), frequency_loss(targets))

    def score(step: int, network: Network) -> Floats:
        predicted = predictions(network, task, tokens)
        curve.steps.append(step)
        curve.losses.append(cross_entropy(predicted, targets))
        return predicted

    rng = stream(settings.seed, "weights")
    checkpoints = {0: untrained_network(settings.model, task, settings.hidden, rng)}
    predicted = score(0, checkpoints[0])
    scored, kept = _milestones(settings.steps, 21, power=2), _milestones(settings.steps, 8, power=3)
    batches = fresh_batches(task, BATCH[settings.model], settings.seed)
    recipe = recipe_for(settings.model, settings.hidden, settings.steps)
    for progress in train(checkpoints[0], batches, recipe):
        if progress.step in scored:
            predicted = score(progress.step, progress.network)
        if progress.step in kept:
            checkpoints[progress.step] = progress.network
        report(progress.step / settings.steps, curve)
    impossible = float((predicted * (truth == 0)).sum(axis=-1).mean())
    return Trained(task, settings, curve, checkpoints, impossible)


def _milestones(steps: int, count: int, power: int) -> set[int]:
    """Steps up to the last that crowd early, where most changes."""
    return {round(steps * share**power) for share in np.linspace(0, 1, count).tolist()}


def forward_seconds(task: Task, settings: TrainSettings, walks: int) -> float:
    """A rough one-core time for reading `walks` walks, with no auto left in `settings`."""
    hidden = settings.hidden or 0
    if settings.model == "rnn":
        per_token = 4e-8 + 2e-9 * hidden + 2.5e-11 * hidden**2
    else:
        per_token = 8e-7 + 2.5e-8 * hidden + 4e-10 * hidden**2
    return walks * task.n_reads * task.stride * per_token


def training_seconds(world: World, settings: TrainSettings) -> float:
    settings = training_settings(world, settings)
    assert settings.hidden and settings.steps
    task = make_task(world, settings.task)
    matrices = 1 if settings.model == "rnn" else 14  # in squares of the width, for Muon
    optimizer = 2e-4 + matrices * 3.5e-10 * settings.hidden**3
    step = 3 * forward_seconds(task, settings, BATCH[settings.model]) + optimizer
    return (
        0.1
        + settings.steps * step
        + min(settings.steps, 21) * forward_seconds(task, settings, N_WALKS)
    )


@dataclass(frozen=True, eq=False)
class Steered:
    """One walk that the user chose, at its last read."""

    trail: Ints  # (n + 1,) the cells walked through
    moves: tuple[int, ...]  # those that were made
    tokens: tuple[str, ...]  # what the network has been shown
    predicted: Floats  # (V,)
    truth: Floats  # (V,) given those tokens alone
    full: bool  # as long as a training walk, so it takes no more moves


def steer(trained: Trained, moves: tuple[int, ...]) -> Steered:
    """Walk by `moves`, passing over any that the task never makes there."""
    task, rng = trained.task, stream(trained.settings.seed, "steering")
    trail = [int(rng.choice(task.world.n_states, p=task.world.start))]
    tokens: list[int] = []
    for move in moves:
        here = trail[-1]
        if task.policy[here, move] == 0 or len(trail) > task.move_numbers[-1]:
            continue
        if task.color is not None and tokens:
            tokens.append(int(task.color[here]))
        tokens.append(move)
        trail.append(int(rng.choice(task.world.n_states, p=task.transition[move, here])))

    # The filter follows whole reads, so add a token that could come next. Nothing reads it.
    walk = np.array([[*tokens, task.emission[trail[-1]].argmax()]])
    if task.color is not None and not tokens:  # before the first read, any move may come
        truth = np.append(task.policy[0], np.zeros(len(task.tokens) - task.policy.shape[1]))
    else:
        truth = bayes_filter(task, walk).predictions[0, -1]
    predicted = softmax(trained.network.forward(task.inputs(walk)).logits[0, -1])
    names = tuple(task.tokens[token] for token in tokens)
    made, full = tuple(tokens[:: task.stride]), bool(len(trail) > task.move_numbers[-1])
    return Steered(np.array(trail), made, names, predicted, truth, full)


TRAIN = Experiment(
    "train", "Train a next-token network, and compare its loss with the floor.",
    run_training, WalkSettings, "world-a",
)  # fmt: skip
