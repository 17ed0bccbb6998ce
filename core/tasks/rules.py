"""A world given as rules in plain Python, as a task. worlds/tic_tac_toe.py is an example.

The rules are someone else's code, so each answer is checked, and a bad one names its method.
"""

import math
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, quoted
from .task import States, Task

RESTART = "(restart)"
METHODS = ("start", "legal", "step", "labels")
SHORTEST, LONGEST, MOST_TOKENS = 4, 256, 256
TRIAL_WALKS = 300
REMEMBERED = 20_000  # answers of a method, so that common states are asked about once


class Rules(Protocol):
    """Also `tokens`, a list of names, and `length`, the number of tokens in a walk."""

    def start(self) -> Hashable: ...

    def legal(self, state: Any) -> Iterable[int] | Mapping[int, float] | None:
        """Token numbers, which are equally likely, or {token: chance}. None means restart."""

    def step(self, state: Any, token: int) -> Hashable: ...

    def labels(self, state: Any) -> Iterable[int]:
        """K whole numbers for a probe to read."""


class RulesTask(Task):
    """Build one with `make_task`.

    If a trial walk meets a state with no legal token, the task has one more token, RESTART, which
    leads from there to the start. Where they are too rare for that, such a state acts as the start.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.names, self.n_reads = _names_and_length(rules)
        self._choices = lru_cache(REMEMBERED)(self._ask_legal)
        self._labels = lru_cache(REMEMBERED)(self._ask_labels)
        self.first = self._ask_state("start")
        if self._ask_state("start") != self.first:
            raise InputError("start() must give the same state each time. Let a token choose.")
        if not self._choices(self.first).any():
            raise InputError("legal(state) gives no token in the start state.")

        self.tokens = (*self.names, RESTART)
        trial = self.sample(TRIAL_WALKS, np.random.default_rng(0))
        if not (trial.tokens == len(self.names)).any():
            self.tokens = self.names
        self.n_states = len(set(trial.states.ravel()))
        before, after = trial.states[:, :-1].ravel(), trial.states[:, 1:].ravel()
        if self.step(before, trial.tokens[:, :-1].ravel()).tolist() != after.tolist():
            raise InputError(
                "step(state, token) must give an equal state each time, and leave the old one as "
                "it was. For chance, give each outcome a token, or use hidden_markov."
            )
        if not np.ptp(self.labels(before), axis=0).any():
            raise InputError("labels(state) is the same in every state, so no probe can be tested.")

    def __reduce__(self) -> tuple[Any, ...]:
        return RulesTask, (self.rules,)  # the caches cannot be copied to another process

    def start(self, count: int, rng: np.random.Generator) -> States:
        return np.fromiter([self.first] * count, object, count)

    def truth(self, states: States) -> Floats:
        chances = np.array([*map(self._choices, states)]).reshape(len(states), len(self.names))
        stuck = ~chances.any(axis=1, keepdims=True)
        if self.tokens == self.names:
            return np.where(stuck, self._choices(self.first), chances)
        return np.hstack([chances, stuck])

    def step(self, states: States, tokens: Ints) -> States:
        def after(state: Hashable, token: int) -> Hashable:
            if token == len(self.names):
                return self.first
            stuck = self._choices(state)[token] == 0
            return self._ask_state("step", self.first if stuck else state, token)

        return np.fromiter(map(after, states, tokens.tolist()), object, len(states))

    def labels(self, states: States) -> Ints:
        rows, count = [*map(self._labels, states)], len(self._labels(self.first))
        for state, row in zip(states, rows, strict=True):
            if len(row) != count:
                raise InputError(
                    f"labels(state) must always give as many numbers: it gave {count} for the "
                    f"start, and {len(row)} for {quoted(state)}."
                )
        return np.array(rows, int).reshape(len(states), count)

    def _ask(self, method: str, *arguments: Any) -> Any:
        try:
            answer = getattr(self.rules, method)(*arguments)
            return list(answer) if method != "step" and hasattr(answer, "__next__") else answer
        except Exception as error:
            shown = ", ".join(quoted(argument)[1:-1] for argument in arguments)
            raise InputError(f"{method}({shown}) raised {error!r}.") from error

    def _ask_state(self, method: str, *arguments: Any) -> Hashable:
        state = self._ask(method, *arguments)
        try:
            hash(state)
        except TypeError as error:
            raise InputError(
                f"{method} must give a hashable state, such as a tuple of numbers: {error}."
            ) from None
        if state is None:
            raise InputError(f"{method} gave None. It must return a state.")
        return state

    def _ask_legal(self, state: Hashable) -> Floats:
        """(tokens,): the chance of each, or all 0."""
        answer, chances = self._ask("legal", state), np.zeros(len(self.names))
        fault = f"legal(state) gave {quoted(answer)} for {quoted(state)}."
        if answer is not None and not isinstance(answer, Iterable):
            raise InputError(f"{fault} It must give a list of token numbers.")
        pairs = [(token, 1) for token in (() if answer is None else answer)]
        for token, chance in answer.items() if isinstance(answer, Mapping) else pairs:
            if not _whole(token) or not 0 <= token < len(chances):
                raise InputError(f"{fault} A token is a number from 0 to {len(chances) - 1}.")
            if not isinstance(chance, Real) or not 0 <= float(chance) < math.inf:
                raise InputError(f"{fault} A chance is a number, and not below 0.")
            chances[token] = chance
        return chances / (chances.sum() or 1)

    def _ask_labels(self, state: Hashable) -> list[int]:
        answer = self._ask("labels", state)
        row = list(answer) if isinstance(answer, Iterable) else [answer]
        if not row or not all(isinstance(n, Integral | np.bool_) and abs(n) < 2**62 for n in row):  # type: ignore
            raise InputError(
                f"labels(state) must give whole numbers, not {quoted(answer)} for {quoted(state)}."
            )
        return row


def _whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _names_and_length(rules: Any) -> tuple[tuple[str, ...], int]:
    if isinstance(rules, type):
        raise InputError(f"make_task needs an object, not its class: write {rules.__name__}().")
    if missing := [name for name in ("tokens", "length", *METHODS) if not hasattr(rules, name)]:
        raise InputError(
            f"make_task needs a world, or rules with tokens, length, {', '.join(METHODS)}. "
            f"This {type(rules).__name__} has no {', '.join(missing)}."
        )
    names = tuple(map(str, rules.tokens)) if isinstance(rules.tokens, Iterable) else ()
    if not 2 <= len(names) <= MOST_TOKENS or len({*names, RESTART}) <= len(names):
        raise InputError(f"tokens must be a list of 2 to {MOST_TOKENS} different names.")
    if not _whole(rules.length) or not SHORTEST <= rules.length <= LONGEST:
        raise InputError(
            f"length must be from {SHORTEST} to {LONGEST}, not {quoted(rules.length)}."
        )
    return names, int(rules.length)
