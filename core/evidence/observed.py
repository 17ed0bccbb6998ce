"""What a model holds and answers on some walks, beside the truth. A row is one read of one walk."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, softmax
from ..networks.network import Model
from ..networks.readout import outputs
from ..tasks.task import Sequences, States, Task

MOST_NUMBERS = 25_000_000  # kept from one set of walks. Past that, only some walks and reads are
FEWEST_WALKS, FEWEST_ROWS = 100, 3000
SURE = 0.9  # the belief at which the tokens count as having revealed the state


@dataclass(frozen=True, eq=False)
class Observed:
    tokens: Ints  # (walks, T)
    walk: Ints  # (N,)
    read: Ints  # (N,)
    states: States  # (N,)
    labels: Ints  # (N, K)
    beliefs: Any  # (N, S), or None where the tokens always tell the state
    truth: Floats  # (N, V) the best that can be predicted
    answers: Floats  # (N, V) what the model predicts
    layers: Floats  # (L, N, H) its activations

    def __getitem__(self, rows: Ints) -> "Observed":
        by_row = vars(self).keys() - {"tokens", "layers"}
        some = {name: each[rows] for name in by_row if (each := getattr(self, name)) is not None}
        return replace(self, layers=self.layers[:, rows], **some)

    @property
    def certainty(self) -> Floats:
        """(N,): the Bayes filter's belief in the true state."""
        if self.beliefs is None:
            return np.ones(len(self.walk))
        return self.beliefs[np.arange(len(self.walk)), self.states]

    def baselines(self, task: Task) -> dict[str, Floats]:
        """(N, F) each."""
        by_position = task.baselines(task.inputs(self.tokens)).items()
        return {name: each[:, task.reads][self.walk, self.read] for name, each in by_position}


def observe(model: Model, task: Task, walks: Sequences, width: int = 0) -> Observed:
    """`width` is L·H. The wider a model is, the fewer reads are kept."""
    # The answers, the truth, the beliefs and the baselines take room too.
    most = max(MOST_NUMBERS // (width + 8 * len(task.tokens)), FEWEST_ROWS)
    walks = walks[: max(most // task.n_reads, FEWEST_WALKS)]
    kept = np.sort(np.random.default_rng(0).permutation(walks.states.size)[:most])
    walk, read = np.divmod(kept, walks.states.shape[1])
    answers, layers = answers_and_layers(model, task, walks.tokens, walk, read)
    known, states = task.follow(walks.tokens), walks.states[walk, read]
    beliefs = None if known.beliefs is None else known.beliefs[walk, read]
    truth, labels = known.predictions[walk, read], task.labels(states)
    return Observed(walks.tokens, walk, read, states, labels, beliefs, truth, answers, layers)


def answers_and_layers(
    model: Model, task: Task, tokens: Ints, walk: Ints, read: Ints
) -> tuple[Floats, Floats]:
    """(N, V) and (L, N, H), at these reads alone. `walk` (N,) is sorted."""
    position = task.reads.start + task.stride * read
    answers, layers = np.empty((len(walk), len(task.tokens)), np.float32), np.empty(0)
    for some, output in outputs(model, task.inputs(tokens)):
        if some.start == 0:
            depth, _, _, hidden = output.activations.shape
            layers = np.empty((depth, len(walk), hidden), np.float32)
        rows = slice(*np.searchsorted(walk, [some.start, some.stop]))
        at = walk[rows] - some.start, position[rows]
        answers[rows], layers[:, rows] = softmax(output.logits[at]), output.activations[:, *at]
    return answers, layers


def observe_by_asking(model: Any, task: Task, walks: Sequences) -> Observed:
    """One read of each walk, for a model that is paid by the question. It may leave some blank."""
    walk, inputs = np.arange(len(walks)), task.inputs(walks.tokens)
    read = np.random.default_rng(0).integers(task.n_reads, size=len(walks))
    ends = task.reads.start + task.stride * read + 1
    answers = softmax(model.after([row[:end] for row, end in zip(inputs, ends, strict=True)]))
    heard = ~np.isnan(answers[:, 0])
    walk, read, known = walk[heard], read[heard], task.follow(walks.tokens)
    states, truth = walks.states[walk, read], known.predictions[walk, read]
    nothing = np.empty((0, len(walk), 0))
    return Observed(
        walks.tokens, walk, read, states, task.labels(states), None, truth, answers[heard], nothing
    )
