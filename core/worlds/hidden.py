"""Hidden Markov worlds, which move by themselves and show only a token at each step.

    table[v, s, s′] = the chance, in state s, of showing token v and going to state s′

The tokens may never tell the state for sure. The most that can be known is then the *belief*, the
chance of each state, which worlds/bayes.py works out.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .world import Log, Transitions, World, check_size, log_world


def hidden_markov(
    table: Any, tokens: Sequence[str], start: Any = None, states: Sequence[str] | None = None
) -> World:
    """The world of `table` (V, S, S). `start` (S,) is by default the chances in the long run."""
    return log_world(_as_log(table, tokens, start, states))


def _as_log(table: Any, tokens: Sequence[str], start: Any, states: Sequence[str] | None) -> Log:
    table = _chances(table, "table")
    if table.ndim != 3 or table.shape[1] != table.shape[2] or not table.size:
        raise InputError(f"The table must be (tokens, states, states), not {table.shape}.")
    n_tokens, n_states, _ = table.shape
    check_size(n_states, n_tokens)
    for state, total in enumerate(table.sum(axis=(0, 2))):
        if abs(total - 1) > 1e-3:
            raise InputError(
                f"The table's chances out of state {state} add up to {total:g}, not 1."
            )
    start = _long_run(table.sum(axis=0)) if start is None else _chances(start, "start")
    if start.shape != (n_states,) or abs(start.sum() - 1) > 1e-3:
        raise InputError(f"start must be {n_states} chances that add up to 1.")
    state_names = _names(range(n_states) if states is None else states, n_states, "states")
    token, before, after = np.nonzero(table)
    rows = Transitions(before, token, after, table[token, before, after])
    names, done = _names(tokens, n_tokens, "tokens"), np.zeros(len(rows), bool)
    return Log(state_names, names, rows, done, sampled=False, hidden_start=tuple(start.tolist()))


def _chances(given: Any, name: str) -> Floats:
    try:
        array = np.asarray(given, float)
    except (TypeError, ValueError):
        raise InputError(f"The {name} is not one array of numbers.") from None
    if not (array >= 0).all():
        raise InputError(f"The {name} holds a chance that is below 0, or not a number.")
    return array


def _names(given: Any, count: int, noun: str) -> tuple[str, ...]:
    names = tuple(map(str, given)) if np.iterable(given) else ()
    if len(set(names)) != count or len(names) != count:
        raise InputError(
            f"The table has {count} {noun}, so {noun} must be {count} different names."
        )
    return names


def _long_run(step: Floats) -> Floats:
    """(S,): chances that a `step` (S, S) leaves as they are."""
    equations = np.vstack([step.T - np.eye(len(step)), np.ones(len(step))])
    chances = np.linalg.lstsq(equations, np.arange(len(equations)) == len(step))[0]
    return chances.round(12).clip(0)


def shell_game(looks: float = 0.2) -> Log:
    """A ball starts under cup A. A token swaps two cups, or is a look that names the ball's."""
    cups, pairs = "ABC", list(combinations(range(3), 2))
    table = np.zeros((6, 3, 3))
    for token, (one, other) in enumerate(pairs):
        swap = np.eye(3)
        swap[[one, other]] = swap[[other, one]]
        table[token] = swap * (1 - looks) / 3
    for cup in range(3):
        table[3 + cup, cup, cup] = looks
    swaps = [f"swap {cups[one]}{cups[other]}" for one, other in pairs]
    return _as_log(table, [*swaps, *(f"look {cup}" for cup in cups)], [1, 0, 0], cups)


def mess3(stay: float = 0.9, own: float = 0.85) -> Log:
    """Three states that tend to `stay`. The new state tends to show its `own` token."""
    step, shows = (np.where(np.eye(3), chance, (1 - chance) / 2) for chance in (stay, own))
    return _as_log(step * shows[:, None, :], "abc", None, "ABC")


def rrxor() -> Log:
    """Two random bits and then their exclusive or, over and over, from an unknown phase."""
    table = np.zeros((2, 5, 5))
    for bit in (0, 1):
        table[bit, 0, 1 + bit] = 0.5
        table[bit, 1, 3 + bit] = table[bit, 2, 4 - bit] = 0.5
        table[bit, 3 + bit, 0] = 1
    return _as_log(table, "01", None, ["new", "after 0", "after 1", "xor 0", "xor 1"])
