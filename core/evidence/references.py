"""Two models whose answers are known: the true world, and one that knows only its last token."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..networks.network import Edit, Output, Past
from ..tasks.task import Task
from ..tasks.walks import WalkTask
from ..worlds.bayes import beliefs

NEVER = 1e-12  # added to probabilities, so that their logarithms are finite


@dataclass(frozen=True, eq=False)
class TrueWorld:
    """The task itself as a model. Its activations are the Bayes filter's belief.

    A task that does not list its states has no belief to show, so there it is a black box.
    """

    task: Task
    resumes = True

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        task = self.task
        if isinstance(task, WalkTask):
            return _filter(task, inputs, edit, past)
        states = task.start(len(inputs), np.random.default_rng(0)) if past is None else past[0]
        chances = [task.truth(states)]
        for tokens in inputs.T:  # the start token, or an illegal one, changes nothing
            legal = np.pad(chances[-1], ((0, 0), (0, 1)))[np.arange(len(tokens)), tokens] > 0
            states = states.copy()
            states[legal] = task.step(states[legal], tokens[legal])
            chances.append(task.truth(states))
        logits = np.log(np.stack(chances[1:], axis=1) + NEVER)
        return Output(logits, np.empty((0, *inputs.shape, 0)), (states,))


def _filter(task: WalkTask, inputs: Ints, edit: Edit | None, past: Past | None) -> Output:
    world, n_tokens, n_moves = task.world, len(task.tokens), task.world.n_actions
    # By input token. A token that no state gives at a read, such as the start, tells nothing.
    given = np.vstack([task.emission.T, np.zeros(world.n_states)]) + NEVER
    belief = np.tile(world.start, (len(inputs), 1)) if past is None else past[0]
    history = []
    for t, tokens in enumerate(inputs.T):
        step = given[tokens], np.where(tokens < n_moves, tokens, -1)
        _, belief = beliefs(world, belief, [step])
        if edit is not None:
            belief = edit(0, t, belief)
        belief = np.maximum(belief, NEVER)  # an illegal move or an edit may have left none
        history.append(belief)
    held = np.stack(history, axis=1)  # (B, T, S)
    chances = held @ task.emission
    if task.color is not None:  # between reads, any move may come
        chances[inputs >= n_moves] = np.arange(n_tokens) < n_moves
    return Output(np.log(chances + NEVER), held[None], (belief,))


@dataclass(frozen=True, eq=False)
class LastToken:
    """Predicts from how often each token followed the last one. Its activations are that token."""

    chances: Floats  # (V + 1, V)
    resumes = True

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        held = np.eye(len(self.chances))[inputs]  # (B, T, V + 1)
        if edit is not None:
            held = np.stack([edit(0, t, h) for t, h in enumerate(held.swapaxes(0, 1))], axis=1)
        return Output(np.log(np.maximum(held @ self.chances, NEVER)), held[None], ())


def last_token(task: Task, tokens: Ints) -> LastToken:
    """Counted in the walks `tokens` (N, T)."""
    counts = np.zeros((len(task.tokens) + 1, len(task.tokens)))
    np.add.at(counts, (task.inputs(tokens), tokens), 1)
    return LastToken(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
