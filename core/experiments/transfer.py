"""Does the model help with a new task? Pretrain on a line of states, then fine-tune on labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, stream
from ..evidence.estimates import Estimate, mean_of
from ..evidence.transfer import LABEL_SETS, fine_tune, inductive_bias, label_sets
from ..networks.network import Network
from ..runtime.progress import ProgressCallback, silent, stage
from ..settings import Settings, choice, number
from ..tasks.task import sample_walks
from ..worlds.world import World, labeled_log, log_world
from .experiment import Drawable, Experiment, Table
from .networks.settings import MODELS, TrainSettings
from .networks.training import run_training

HIDDEN, PRETRAINING_STEPS, LENGTH, PREFIXES = 32, 400, 32, 1000
MOVES = {"left": -1, "stay": 0, "right": 1}


@dataclass(frozen=True, kw_only=True)
class TransferSettings(Settings):
    states: int = number(5, 2, 12, "States", "How long the line is.", (2, 3, 4, 5, 6, 8, 10, 12))
    model: str = choice("rnn", MODELS, "Model", "Which kind of network is fine-tuned.")
    examples: int = number(
        100, 5, 200, "Labeled examples",
        "Walks to fine-tune on. Each has one label, at a random position.",
        (5, 10, 25, 50, 100, 200),
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class TransferResult(Drawable):
    """Each dict is by "trained" and "untrained"; `scores` also has "oracle", "constant", "coin"."""

    settings: TransferSettings
    labels: Ints  # (K, S) each new task
    examples: list[list[tuple[list[str], int]]]  # for each task, a few (moves, the state reached)
    says_one: dict[str, Floats]  # (K, S) the share of a state's unseen prefixes labeled 1
    accuracy: dict[str, Floats]  # (K,) on those prefixes
    scores: dict[str, dict[str, Floats]]  # (K,) each measure of `inductive_bias`
    pretraining: float  # how far the loss came, from blind guessing (0) to its floor (1)

    def score(self, name: str, measure: str) -> Estimate:
        return mean_of(self.scores[name][measure])

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {"states": self.settings.states, "model": self.settings.model}
        for name, measures in self.scores.items():
            summary[name] = {measure: self.score(name, measure).mean for measure in measures}
            summary[name]["standard_error"] = {m: self.score(name, m).error for m in measures}
        for name, accuracy in self.accuracy.items():
            summary[name]["accuracy"] = float(accuracy.mean())
        return summary | {"pretraining": self.pretraining}

    def table(self) -> Table:
        names, measures = list(self.scores), self.scores["trained"]
        return {"of": names} | {m: [self.score(name, m).mean for name in names] for m in measures}


def line_world(n_states: int) -> World:
    """States 1 to n in a row. Neither end allows the move off it."""
    cells = range(1, n_states + 1)
    steps = [(s, move, s + by) for s in cells for move, by in MOVES.items() if s + by in cells]
    return log_world(labeled_log([(str(s), move, str(to)) for s, move, to in steps]))


def run_transfer(settings: TransferSettings, report: ProgressCallback = silent) -> TransferResult:
    """Both networks get the same labels, examples and new heads."""
    seed, parts = settings.seed, LABEL_SETS + 3
    sizes = TrainSettings(seed=seed, model=settings.model, hidden=HIDDEN, steps=PRETRAINING_STEPS)
    pretrained = run_training(line_world(settings.states), sizes, stage(report, 0, parts, 3))
    task = pretrained.task
    networks = {"trained": pretrained.network, "untrained": pretrained.checkpoints[0]}

    def prefixes(count: int, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
        """Inputs (N, T), and one random position in each (N,), with its state (N,)."""
        walks, ends = sample_walks(task, count, rng), rng.integers(1, LENGTH, size=count)
        return task.inputs(walks.tokens)[:, :LENGTH], ends, walks.states[np.arange(count), ends]

    unseen, ends, states = prefixes(PREFIXES, stream(seed, "unseen prefixes"))
    labels = label_sets(settings.states, stream(seed, "labels"))

    def answers(network: Network) -> Ints:
        return network.forward(unseen).logits[np.arange(PREFIXES), ends].argmax(axis=-1)

    predicted = {name: np.zeros((LABEL_SETS, PREFIXES), int) for name in networks}
    examples = []
    for k, label in enumerate(labels):
        inputs, at, reached = prefixes(settings.examples, stream(seed, "examples", k))
        targets = np.where(np.arange(LENGTH) == at[:, None], label[reached, None], -1)
        for half, (name, network) in enumerate(networks.items()):
            report((3 + k + half / 2) / parts)
            predicted[name][k] = answers(
                fine_tune(network, inputs, targets, stream(seed, "head", k))
            )
        short = np.argsort(np.abs(at - 3), kind="stable")[:3]  # few enough moves to follow by eye
        moves = [[task.tokens[token] for token in inputs[n, 1 : at[n] + 1]] for n in short]
        examples.append(list(zip(moves, reached[short].tolist(), strict=True)))

    truth, member = labels[:, states], np.eye(settings.states)[states]
    coin = stream(seed, "coin").integers(2, size=truth.shape)
    everyone = predicted | {"oracle": truth, "constant": 0 * truth, "coin": coin}
    return TransferResult(
        settings,
        labels,
        examples,
        says_one={
            name: p @ member / np.maximum(member.sum(axis=0), 1) for name, p in predicted.items()
        },
        accuracy={name: (p == truth).mean(axis=1) for name, p in predicted.items()},
        scores={
            name: inductive_bias(p, states, labels, task.policy > 0) for name, p in everyone.items()
        },
        pretraining=pretrained.progress,
    )


TRANSFER = Experiment(
    "transfer", "Fine-tune a pretrained network on new labels, and score its inductive bias.",
    run_transfer, TransferSettings, None,
)  # fmt: skip
