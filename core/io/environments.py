"""Gymnasium's transition tables, and a check that an environment steps as its table says."""

import copy
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from .readers.values import canonical, is_list, parse_flag, parse_weight, spell

TRIAL_STEPS, EPISODE_STEPS = 20_000, 200
MOST_SURPRISE = 6  # standard deviations, by which an outcome's count may miss its chance


def check_steps(environment: Any, table: Mapping[Any, Any]) -> None:
    """Walk a copy of the environment, wrappers and all, and refuse it if it leaves its table."""
    inner = getattr(environment, "unwrapped", environment)
    try:
        fault = _departure(copy.deepcopy(environment), table)
    except Exception as error:  # the user's own code
        if inner is environment:
            return  # no wrapper stands between it and its table
        fault = f"it could not be copied and stepped, because of {quoted(repr(error), 100)}"
    if fault:
        raise InputError(
            f"The table P does not describe {quoted(environment, 200)}: {fault}. Step through it "
            "and load the rows of state, action and next_state, or take off what changes it."
        )


def _departure(environment: Any, table: Mapping[Any, Any]) -> str | None:
    """The first way in which seeded random walks differ from the table."""
    inner, rng = getattr(environment, "unwrapped", environment), np.random.default_rng(0)
    inner.render_mode = None
    if (count := getattr(environment.action_space, "n", None)) != max(map(len, table.values())):
        return f"its actions are {environment.action_space if count is None else count}"
    starts = getattr(inner, "initial_state_distrib", None)
    seen: dict[tuple[Any, Any], Counter[Any]] = defaultdict(Counter)
    names = {row["state"] for row in transition_rows(table)}
    live, steps = [state for state in table if _name(state) in names], 0
    while steps < TRIAL_STEPS:
        state = _key(environment.reset(seed=steps)[0])
        if state not in table or (starts is not None and not starts[state]):
            return f"an episode began with the observation {quoted(state)}"
        if live and getattr(inner, "s", None) == state and rng.random() < 0.5:
            state = inner.s = live[rng.integers(len(live))]  # to visit what a walk seldom finds
        for _ in range(EPISODE_STEPS):
            action, steps = list(table[state])[rng.integers(len(table[state]))], steps + 1
            observation, _, terminated, truncated, _ = environment.step(action)
            lands = _key(observation)
            if (lands, terminated) not in _chances(table[state][action]):
                ended = ", and ended the episode" if terminated else ""
                return f"action {action} led from state {state} to {quoted(lands)}{ended}"
            seen[state, action][lands, terminated] += 1
            if terminated or truncated:
                break
            state = lands
    for (state, action), counts in seen.items():
        for outcome, chance in _chances(table[state][action]).items():
            expected = chance * counts.total()
            if abs(counts[outcome] - expected) > MOST_SURPRISE * (expected**0.5 + 0.5):
                return f"action {action} in state {state} has other chances than are listed"
    return None


def _key(observation: Any) -> Any:
    """As the table would list it. An array cannot be a key, so it is given as text."""
    return observation if isinstance(observation, Hashable) else str(observation)


def _chances(outcomes: Sequence[Any]) -> dict[tuple[Any, bool], float]:
    """Of each next state, with whether it ends the episode."""
    chances: dict[tuple[Any, bool], float] = defaultdict(float)
    for chance, lands, _, *ended in outcomes:
        if chance > 0:
            chances[lands, any(ended)] += chance
    return chances


def is_transition_table(value: Any) -> bool:
    """Gymnasium's P[state][action] = [(probability, next state, reward, terminated), …]."""
    if not isinstance(value, Mapping) or not all(isinstance(v, Mapping) for v in value.values()):
        return False
    outcomes = [listed for actions in value.values() for listed in actions.values()]
    return any(outcomes) and all(
        is_list(listed) and all(is_list(o) and len(o) in (3, 4) for o in listed)
        for listed in outcomes
    )


def transition_rows(table: Mapping[Any, Any], starts: Sequence[Any] = ()) -> list[dict[str, Any]]:
    """The rows of such a table, those of the first start first.

    A table lists moves out of its end states too. They are left out: an end state is one that a
    terminated move enters, and that no episode can reach otherwise.
    """
    moves = defaultdict(list)
    for state, actions in table.items():
        for action, outcomes in actions.items():
            try:
                for chance, lands, _, *ended in outcomes:
                    if parse_weight(spell(chance)) > 0:
                        done = any(parse_flag(spell(flag)) for flag in ended)
                        moves[_name(state)].append((action, _name(lands), chance, done))
            except ValueError:
                raise InputError(
                    f"The outcomes of state {quoted(state)} and action {quoted(action)} are not "
                    "each (probability, next state, reward, terminated)."
                ) from None
    ends = {to for at, row in moves.items() for _, to, _, done in row if done and to != at}
    live = [_name(state) for state in starts] or [state for state in moves if state not in ends]
    order, seen = dict.fromkeys([*live[: len(starts)], *moves]), set(live)
    for state in live:  # which grows as it is read
        onward = {to for _, to, _, done in moves[state] if not done} - seen
        seen |= onward
        live += onward
    ends -= seen
    return [
        {"state": at, "action": a, "next_state": to, "probability": p, "done": done or to in ends}
        for at in order
        if at not in ends
        for a, to, p, done in moves[at]
    ]


def _name(state: Any) -> str:
    return canonical(spell(state))
