"""Transition logs: from a table's columns to a `Log`."""

import re
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, quoted
from ...worlds.world import MAX_STATES, Log, Transitions, check_size
from .automata import ROUNDING, from_rows_of_states
from .columns import Roles, bare_name, chosen_roles, roles_by_name
from .labels import number_labels
from .parsed import NEEDED, Ambiguity, Choices, ParsedFile
from .tables import Table, counts_columns, parse_cells, where
from .text import HEAD_ROWS
from .values import (
    FLAGS,
    canonical,
    is_number,
    parse_flag,
    parse_label,
    parse_weight,
    spell,
    weight_or_nan,
    without_info,
)

MOST_UNNAMED = 8  # columns of a table with no header whose values are searched for roles
MOST_ENVIRONMENTS = 64  # whose rows take turns in one log
_NO_ACTION = ("", "None", "nan", "NaN", "NA", "N/A", "<NA>", "null")
_NO_STATE = ("r", "rew", "reward", "rewards", "return", "cost", "index", "unnamed0", "column1")


def read_log(parsed: ParsedFile, table: Table, choices: Choices) -> None:
    """Fill in `parsed`. The user's `choices` win over the header, and that over the values."""
    parsed.show(table.names, table.cells.to_numpy())
    table = from_rows_of_states(parsed, table, choices) or table
    parsed.show(table.names, table.cells.to_numpy())
    rows = _by_role(table, _roles(parsed, table, choices))
    rows = _without_resets(parsed, rows, choices) if "next_state" in rows else _follow(parsed, rows)
    if all(without_info(label) == label for label in rows.next_state.unique()):
        rows = rows.assign(state=parse_cells(rows.state, "state", without_info))
    ends = number_labels(parsed, pd.concat([rows.state, rows.next_state]), choices)
    moves = number_labels(parsed, rows.action, choices)
    states, actions = tuple(ends.categories), tuple(moves.categories)
    check_size(len(states), len(actions))
    state, next_state = ends.codes.astype(np.int64).reshape(2, -1)
    action, done = moves.codes.astype(np.int64), rows.done.to_numpy(bool)
    rows = rows.assign(state=state, action=action, next_state=next_state)
    stranded = ~np.isin(next_state, state) & ~done
    if stranded.sum() > 0.75 * max(2, (~done).sum()):
        parsed.notes.append(
            f"The rows do not chain: {stranded.sum():,} of {len(rows):,} lead to a state that no "
            "row starts from. Check that the state and the next state are the right columns."
        )
    weights = _weights(parsed, rows, choices) if "probability" in rows else None
    weight = np.ones(len(rows)) if weights is None else weights.to_numpy(float)
    # A table of edges or of probabilities lists each transition once; experience repeats itself.
    sampled = weights is None and bool(rows.duplicated(list(NEEDED)).any())
    start = states.index(table.start) if table.start in states else None
    transitions = Transitions(state, action, next_state, weight)
    parsed.source = Log(states, actions, transitions, done, sampled, start)


def _roles(parsed: ParsedFile, table: Table, choices: Choices) -> dict[str, list[int]]:
    """The columns of each role, once no question about them is open."""
    names, named = table.names, bool(table.header) and not counts_columns(table.header or [])
    roles = chosen_roles(names, choices)
    if len(names) < (2 if named else 3):
        raise InputError(
            f"{table.heading} has too few columns. A log needs state, action and next state, set "
            "apart by commas, semicolons or tabs."
        )
    if named:
        roles = roles_by_name(names, roles)
    elif len(names) <= MOST_UNNAMED:
        index = {0: "ignore"} if table.header and not table.header[0].strip() else {}
        roles = _roles_by_value(table.cells, {**index, **roles})
    if "next_state" in roles.values():  # then the order of the rows decides nothing
        roles = {p: "ignore" if role in ("episode", "step") else role for p, role in roles.items()}
    parsed.parts = [(name, roles.get(place)) for place, name in enumerate(names)]
    lacking = [role for role in NEEDED if role not in roles.values()]
    if lacking == ["next_state"] and (named or "steps" in choices.options):
        rival = _next_state_rival(table, roles)
        if rival is not None and "steps" not in choices.options:
            parsed.options["steps"] = None
            raise Ambiguity(
                f"{table.heading}: the next state could be {quoted(names[rival])}, or the state in "
                "the row below.",
                choices.offer(f"next_state={rival + 1}", "steps=yes"),
            )
        lacking = [] if choices.settle(parsed, "steps", None not in roles.values()) else lacking
    if lacking:
        raise Ambiguity(
            f"{table.heading}: nothing says which column is the "
            f"{' or the '.join(lacking).replace('_', ' ')}. "
            f"The columns are {', '.join(map(quoted, names[:12]))}.",
            choices.offer(",".join(f"{role}=?" for role in lacking))
            + ", putting a column's name or number for each ?",
        )
    parsed.parts = [(name, roles.get(place, "ignore")) for place, name in enumerate(names)]
    places: dict[str, list[int]] = {}
    for place, role in roles.items():
        if role is None:
            raise Ambiguity(
                f"{table.heading}: {quoted(names[place])} could weight the rows, end episodes, or "
                "be something to ignore.",
                choices.offer(*(f"{use}={place + 1}" for use in ("probability", "done", "ignore"))),
            )
        if role in places and role not in (*NEEDED, "episode", "ignore"):
            raise InputError(f"Only one column can be the {role}.")
        places.setdefault(role, []).append(place)
    if len(places.get("next_state", places["state"])) != len(places["state"]):
        raise InputError("The state and the next state must take the same number of columns.")
    return {role: own for role, own in places.items() if role != "ignore"}


def _comparable(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.apply(parse_cells, args=("cell", lambda text: without_info(canonical(text))))


def _next_state_rival(table: Table, roles: Roles) -> int | None:
    """A column with no role that may be the next state, by its name or by the labels in it."""
    cells = _comparable(table.cells.head(HEAD_ROWS))
    states = {label for place, role in roles.items() if role == "state" for label in cells[place]}
    for place, name in enumerate(table.names):
        labels, free = set(cells[place]), place not in roles and bare_name(name) not in _NO_STATE
        alike = 2 * len(labels & states) >= max(len(labels), len(states))
        if free and (alike or re.search("next|new", name.lower())):
            return place
    return None


def _roles_by_value(cells: pd.DataFrame, chosen: Roles) -> Roles:
    """The roles in a table with no header: state, action, next state, if the values agree."""
    roles = dict(chosen)
    if not set(NEEDED) <= set(roles.values()):
        ignored = [place for place, role in chosen.items() if role == "ignore"]
        found = _needed_roles(_comparable(cells.drop(columns=ignored).head(100 * HEAD_ROWS)))
        if all(chosen.get(place, role) == role for place, role in found.items()):
            roles |= {place: role for place, role in found.items() if role not in chosen.values()}
    at = {role: place for place, role in roles.items()}
    for place in sorted(set(cells) - roles.keys()) if set(NEEDED) <= at.keys() else ():
        pair = [cells[p] for p, role in roles.items() if role in ("state", "action")]
        role = _extra_role(cells[place], pair, set(roles.values()))
        # What stands before the next state is a row number or, by custom, the reward.
        roles[place] = "ignore" if role is None and place < at["next_state"] else role
    return roles


def _needed_roles(cells: pd.DataFrame) -> Roles:
    places, labels = list(cells), {place: set(cells[place].unique()) for place in cells}

    def chained(state: int, next_state: int) -> float:
        """How often a row starts where the last one ended."""
        return float((cells[state] == cells[next_state].shift()).mean())

    # States and next states share many labels, and few others.
    likeness = {
        (a, b): len(labels[a] & labels[b]) ** 2 / len(labels[a] | labels[b])
        for a, b in combinations(places, 2)
    }
    close = [pair for pair in likeness if likeness[pair] >= 0.7 * max(likeness.values())]
    walks = [pair for pair in close if chained(*pair) > 0.6]
    usual = [pair for pair in close if pair[0] == places[0] and pair[1] > places[1]]
    if len(pairs := [pair for pair in walks if pair in usual] or walks or usual) != 1:
        return {}
    state, lands = pairs[0]
    if len(cells) >= 10 and chained(lands, state) > max(0.6, chained(state, lands) + 0.2):
        return {}  # either the columns or the rows run backward
    between = [p for p in places if state < p < lands or (len(places) == 3 and p not in pairs[0])]
    return {state: "state", lands: "next_state", **dict.fromkeys(between[:1], "action")}


def _extra_role(column: pd.Series, pair: list[pd.Series], taken: set[str | None]) -> str | None:
    texts = {canonical(text.strip()).lower() for text in column.unique()}
    if texts <= {"true", "false"}:
        return next((role for role in ("done", "truncated") if role not in taken), "ignore")
    weights = column.map({text: weight_or_nan(text.strip()) for text in column.unique()})
    # Judged by most of the pairs, so that one spoiled cell is reported, and not passed over.
    adds_up = ((weights.groupby(pair).sum() - 1).abs() <= ROUNDING).mean()
    fractions = weights.between(0, 1, "neither").any()
    if "probability" not in taken and (adds_up == 1 or (fractions and adds_up > 0.7)):
        return "probability"
    weighs = "probability" not in taken and (fractions or (weights > 0).all())
    ends = "done" not in taken and texts <= FLAGS.keys()
    return None if len(texts) > 1 and (weighs or ends) else "ignore"  # or it is a reward


def _by_role(table: Table, places: dict[str, list[int]]) -> pd.DataFrame:
    """A column of values for each role. The parts of a state or an action become one tuple."""
    cells = table.cells
    rows = pd.DataFrame({"done": False, "truncated": False, "episode": 0}, cells.index)
    parsers: dict[str, Any] = {
        "probability": parse_weight,
        "done": parse_flag,
        "truncated": parse_flag,
    }
    if "next_state" not in places and len(places["action"]) == 1:
        parsers["action"] = lambda text: "" if text in _NO_ACTION else parse_label(text)
    ends = (cells[places[role]].to_numpy() for role in ("state", "next_state") if role in places)
    texts = pd.DataFrame(np.vstack(list(ends)), dtype=object), cells[places["action"]]
    if max(sizes := [len(own.drop_duplicates()) for own in texts]) > 10 * MAX_STATES:
        check_size(*sizes)  # parsing cannot bring so many under the limits, and would take seconds
    for role, own in places.items():
        parse = str if role == "step" else parsers.get(role, parse_label)
        parts = cells[own].apply(parse_cells, args=(role.replace("_", " "), parse))
        rows[role] = parts[own[0]]
        if own[1:] or role == "episode":
            group = parts.groupby(own, sort=False).ngroup()
            tuples = map(spell, parts.drop_duplicates().itertuples(index=False))
            rows[role] = group if role == "episode" else group.map(dict(enumerate(tuples)))
    return rows


def _follow(parsed: ParsedFile, rows: pd.DataFrame) -> pd.DataFrame:
    """The transitions of a log with no next state: each row leads to the next of its episode."""
    timed = "step" in rows and all(map(is_number, rows.step.unique()))
    rows["step"] = rows.step.str.replace(",", ".").astype(float) if timed else 0
    repeated = rows.duplicated(["episode", "step"]).any()
    rows = rows.sort_values("episode" if repeated else ["episode", "step"], kind="stable")
    here, there = rows.iloc[:-1], rows.iloc[1:].set_axis(rows.index[:-1])
    gaps = there.step - here.step
    counted = (gaps == 1).mean() > 0.5  # then a larger gap is a missing row
    follows = (there.episode == here.episode) & (gaps == 1 if counted else gaps >= 0)
    ended, last = here.done | here.truncated, there.action == ""
    if rows.action.iloc[0] == "":  # then each row holds the action that led to it
        moves = there.assign(state=here.state, next_state=there.state)[follows & ~last & ~ended]
    else:  # a last row with no action may show where the episode ended
        moves = here.assign(next_state=there.state, done=here.done | (there.done & last))
        moves = moves[follows & (here.action != "") & (~ended | last)]
    if moves.empty:
        raise InputError("The log has no next state, and no row is followed by one of its episode.")
    lost = (rows.action != "").sum() - len(moves)
    parsed.notes.append(
        "No column is the next state, so each row leads to the one after it."
        + (f" That leaves out the last action of an episode, {lost:,} in all." if lost else "")
    )
    return moves


def _without_resets(parsed: ParsedFile, rows: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """A vector environment spends the step after an episode's end on a reset, which is no move.

    Such a row starts where the episode ended, and shows a move that is seen nowhere else.
    """
    ended, top = rows.done | rows.truncated, rows.head(10 * HEAD_ROWS)
    if not ended.iloc[:-1].any():
        return rows
    lags = range(1, min(MOST_ENVIRONMENTS, len(rows) // 2) + 1)
    chained, lag = max(((top.state == top.next_state.shift(n)).iloc[n:].mean(), -n) for n in lags)
    after = ended.shift(-lag, fill_value=False)
    resets = after & ~ended & (rows.state == rows.next_state.shift(-lag))
    if chained < 0.9 or resets.sum() <= 0.8 * after.sum():
        return rows
    move = rows.groupby(list(NEEDED), sort=False).ngroup()
    skip = choices.settle(parsed, "resets", bool(move[resets].isin(move[~resets]).mean() < 0.7))
    parsed.notes.append(
        f"Episodes begin where the last one ended, as on {where(resets).lower()}. Those "
        f"{resets.sum():,} rows are {'skipped as resets' if skip else 'kept as moves, not resets'}."
    )
    return rows[~resets] if skip else rows


def _weights(parsed: ParsedFile, rows: pd.DataFrame, choices: Choices) -> pd.Series | None:
    """None if the rows are samples that state their own chance, which counting would square."""
    weight, repeats = rows.probability, rows.value_counts(list(NEEDED))
    totals = rows.groupby(["state", "action"]).probability.transform("sum")
    off, named = (totals - 1).abs() > ROUNDING, "probability" in dict(choices.roles)
    copies = np.gcd.reduce(repeats)  # of a whole table, as when files are joined
    counted = repeats.max() > 1 and ((totals / copies - 1).abs() > ROUNDING).any()
    if counted and weight.max() <= 1 and off.mean() > 0.5 and not named:
        parsed.parts = [(n, "ignore" if r == "probability" else r) for n, r in parsed.parts]
        parsed.notes.append("The rows repeat, so they are counted, and their chances are not used.")
        return None
    if off.any() and (weight % 1).any():  # whole numbers are counts, and need no note
        parsed.notes.append(
            f"The weights of the state and action on {where(off).lower()} add up to "
            f"{totals[off].iloc[0]:.4g}. Each pair's weights were scaled to add up to 1."
        )
    return weight
