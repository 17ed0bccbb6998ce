"""A walk that the user steers, and what the network predicts along it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, softmax, stream
from .training import TrainingRun

AT_RANDOM = 10  # moves, after which an unknown start has usually shown


@dataclass(frozen=True, eq=False)
class Steered:
    """One walk that the user chose, at its last read."""

    trail: Ints  # (n + 1,) the cells walked through
    moves: tuple[int, ...]  # those that were made
    tokens: tuple[str, ...]  # what the network has been shown
    predicted: Floats  # (V,)
    truth: Floats  # (V,) given those tokens alone
    full: bool  # as long as a training walk, so it takes no more moves
    refused: int | None  # the last move asked for, if the agent never makes it there


def steer(trained: TrainingRun, moves: tuple[int, ...] | None) -> Steered:
    """Walk by `moves`, passing over any that the task never makes there. None walks at random."""
    task, rng = trained.task, stream(trained.settings.seed, "steering")
    chooser = stream(trained.settings.seed, "opening")
    trail = [int(rng.choice(task.world.n_states, p=task.world.start))]
    tokens: list[int] = []
    refused = None
    for step in range(min(AT_RANDOM, task.move_numbers[-1] // 2) if moves is None else len(moves)):
        here = trail[-1]
        move = (
            int(chooser.choice(task.policy.shape[1], p=task.policy[here]))
            if moves is None
            else moves[step]
        )
        if move >= task.policy.shape[1] or len(trail) > task.move_numbers[-1]:
            continue
        refused = None if task.policy[here, move] else move
        if refused is not None:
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
        truth = task.follow(walk).predictions[0, -1]
    predicted = softmax(trained.network.forward(task.inputs(walk)).logits[0, -1])
    names = tuple(task.tokens[token] for token in tokens)
    made, full = tuple(tokens[:: task.stride]), bool(len(trail) > task.move_numbers[-1])
    return Steered(np.array(trail), made, names, predicted, truth, full, refused)
