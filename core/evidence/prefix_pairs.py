"""The pairs of prefixes that coherence is tested on, for any task."""

import numpy as np

from ..arrays import Ints
from ..tasks.task import Sequences, States, Task, numbered
from .myhill_nerode import BOUNDARY_LENGTH, Automaton, Pairs

SUFFIX_MOVES = 6
ROUNDS, PAIRS_TO_A_ROUND = 8, 20
MOST_SUFFIXES = 2000  # that the search for one pair's boundary may have to keep
FORK_MOVES, FORKS = 4, 150


def automaton(task: Task) -> Automaton:
    states = task.sample(50, np.random.default_rng(0)).states.ravel()
    branching = max((task.truth(states) > 0).sum(axis=1).max(), 2)
    length = min(
        BOUNDARY_LENGTH, _room(task) + 1, int(np.log(MOST_SUFFIXES) / np.log(branching)) + 1
    )
    return Automaton(
        len(task.tokens), lambda s: task.truth(s) > 0, task.step, boundary_length=length
    )


def prefix_pairs(
    task: Task, walks: Sequences, rng: np.random.Generator
) -> tuple[list[Pairs], list[Pairs]]:
    """Different prefixes that surely reach one state, and prefixes that surely reach two."""
    beliefs, inputs = task.follow(walks.tokens).beliefs, task.inputs(walks.tokens)
    sure = np.ones(walks.states.shape, bool) if beliefs is None else beliefs.max(axis=-1) > 1 - 1e-6
    last = task.n_reads - 1 - _room(task) // task.stride  # some models cannot read any further

    def up_to(read: int) -> tuple[Ints, States]:
        rows = sure[:, read]
        return inputs[rows, : task.reads.start + task.stride * read + 1], walks.states[rows, read]

    same, different = [], []
    for read in np.linspace(last / 3, last, ROUNDS).round().astype(int):
        different.append(_paired(task, *up_to(read), False, rng))
        found = _paired(task, *up_to(read), True, rng)
        if len(found) < PAIRS_TO_A_ROUND:
            # In a large world, walks seldom meet by chance. Those that fork a few moves back do.
            moves = min(FORK_MOVES, read)
            prefixes, states = (
                each[:PAIRS_TO_A_ROUND].repeat(FORKS, 0) for each in up_to(read - moves)
            )
            on = task.walk(states, moves + 1, rng)
            prefixes = np.hstack([prefixes, on.tokens[:, : moves * task.stride]])
            found = max(found, _paired(task, prefixes, on.states[:, -1], True, rng), key=len)
        same.append(found)
    return [*filter(len, same)], [*filter(len, different)]


def _room(task: Task) -> int:
    return task.stride * min(SUFFIX_MOVES, task.n_reads // 3)


def _paired(
    task: Task, prefixes: Ints, states: States, alike: bool, rng: np.random.Generator
) -> Pairs:
    """Neighbors in a list make a pair: sorted by state they mostly share one, shuffled seldom."""
    numbers, rows = (
        numbered(states),
        rng.permutation(np.unique(prefixes, axis=0, return_index=True)[1]),
    )
    if alike:
        rows = rows[np.argsort(numbers[rows], kind="stable")]
    pairs = rows[: len(rows) // 2 * 2].reshape(-1, 2)  # no prefix is used twice
    pairs = pairs[(numbers[pairs[:, 0]] == numbers[pairs[:, 1]]) == alike]
    pairs = rng.permutation(pairs)[:PAIRS_TO_A_ROUND].T
    return Pairs(prefixes[pairs], states[pairs], _room(task))
