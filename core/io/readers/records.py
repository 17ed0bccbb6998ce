"""Bracketed text as rows: JSON, JSON Lines, and the lists, tuples and dicts that Python prints."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, chain, islice, zip_longest
from typing import Any

from ...errors import InputError
from ..environments import is_transition_table, transition_rows
from .columns import names_a_log, needed_names
from .text import HEAD, HEAD_ROWS, MOST_TITLES, line_at
from .values import CUT_SHORT, is_list, parse_value, spell

MAX_DEPTH = 30  # of brackets
TOO_DEEP = f"The lists and objects are nested too deep; the limit is {MAX_DEPTH} levels."
LONGEST_VECTOR = 4  # an action of up to so many numbers, such as a move (dx, dy)
NEW_EPISODE = None  # stands between the rows of two lists

# Numbers stay as they were written, because a float would round a 64-bit id.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).raw_decode
_OPENING = re.compile(r"(?m)^[ \t]*(?:[\w.]+ *[=:] *)?(?:[\w.]+\((?=\[))?([\[{(]|[A-Z]\w*\(\w+=)")
_GAP = re.compile(r"(?:[\s,;)\]]++|#.*|(?:dtype|shape|device)=(?:\(.*?\)|[^\s,)]+))*+")
_named = lru_cache(maxsize=64)(needed_names)


def depth(text: str, opening: str = "[{", closing: str = "]}") -> int:
    """How deep the brackets outside quotes go."""
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*+"', "", text)
    return max(accumulate((mark in opening) - (mark in closing) for mark in bare), default=0)


def first_record(text: str) -> int | None:
    """Where the first value begins, if this text is a series of bracketed values."""
    top = text[:HEAD]
    for found in _OPENING.finditer(top):
        if line_at(top, start := found.start(1)) > MOST_TITLES:
            break
        if depth(top[start:]) > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        try:
            value, end = parse_value(top, start)
        except ValueError as error:  # it is very long, or damaged
            nested = re.match(r"""[\[\s]*\{\s*["'\d]|\[\s*[\[(]\s*[\w"'\[(]""", top[start:])
            if nested or str(error) == CUT_SHORT:
                return start
            continue
        after = _after_gap(top, end)
        ends_line = after == len(top) or "\n" in top[end:after] or top[after] == "{"
        if not (ends_line and value and _is_nested(value)):
            continue  # such as a table whose first label is (0, 1)
        # A flat list may be a title in brackets, unless it is quoted, alone, or one of several.
        flat = isinstance(value, list) and not any(map(_is_nested, value))
        alone = after == len(top) and not top[: found.start()].strip()
        if not flat or alone or re.search("[\"']", top[start:end]) or top[after:][:1] == top[start]:
            return start
    return None


def _after_gap(text: str, at: int) -> int:
    return _GAP.match(text, at).end()  # type: ignore[union-attr]  # the pattern matches anywhere


def records(text: str, start: int) -> Iterator[tuple[int, Any]]:
    """Each value with its line. In a large file, the items of an outer list are, to save memory."""
    if len(text) > HEAD and (outer := re.compile(r"\[\s*(?=[\[{(])").match(text, start)):
        try:
            parse_value(text[start : start + HEAD])
        except ValueError:
            start = outer.end()
    if odd := re.search(r"(?i)\\u0000|\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]", text):
        raise InputError(f"Line {line_at(text, odd.start())} has a character that is not text.")
    number = line_at(text, start)
    parse: Callable[[str, int], tuple[Any, int]] = _decode  # for as long as the text is JSON
    while start < len(text):
        try:
            value, end = parse(text, start)
        except json.JSONDecodeError as error:
            parse, fault = parse_value, f"Line {error.lineno} is not valid JSON: {error.msg}."
            continue
        except ValueError as error:
            is_json = text[start : start + HEAD].lstrip("[{ \t\n")[:1] == '"'
            cause = f"The list that begins on line {number} {error}."
            raise InputError(fault if is_json and str(error) != CUT_SHORT else cause) from None
        yield number, value
        end = _after_gap(text, end)
        number, start = number + text.count("\n", start, end), end


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping)


def _action(value: Any) -> Any:
    named = _named(tuple(islice(value, HEAD_ROWS))) if isinstance(value, Mapping) else {}
    return value[named["action"]] if "action" in named else None


def flatten(values: Iterable[Any]) -> Iterator[Any]:
    """The rows in some values, however they nest: each a dict, a list, or NEW_EPISODE."""
    values = iter(values)
    top = list(islice(values, HEAD_ROWS))
    # Lists under "action" are an episode's actions, unless all are one short vector's length.
    lengths = {len(action) if is_list(action) else 0 for action in map(_action, top)}
    vectors = len(top) > 1 and len(lengths) == 1 and max(lengths) <= LONGEST_VECTOR
    vectors = vectors and not (isinstance(top[0], Mapping) and "actions" in top[0])
    for value in chain(top, values):
        if isinstance(value, Mapping):
            yield from _rows_of_dict(value, vectors)
        elif _holds_rows(value, 3 if top[1:] else 1):
            yield from chain([NEW_EPISODE], flatten(value))
        else:
            yield value


def _holds_rows(value: Any, shortest: int = 3) -> bool:
    rows: Any = value if is_list(value) and value else [None]
    return all(isinstance(row, Mapping) or (is_list(row) and len(row) >= shortest) for row in rows)


def _rows_of_dict(value: Mapping[Any, Any], vectors: bool) -> Iterable[Any]:
    action = _action(value)
    if action is not None and (vectors or not _is_nested(action)):
        return [value]
    if is_transition_table(value):
        return transition_rows(value)
    if is_list(value.get("columns")) and _holds_rows(value.get("data"), 1):  # pandas' "split"
        return [dict(zip(map(spell, value["columns"]), row, strict=False)) for row in value["data"]]
    if inner := _inner_rows(value, action):
        return inner
    columns = {
        key: list(column.values()) if isinstance(column, Mapping) else column
        for key, column in value.items()
        if is_list(column) or (_is_nested(column) and all(str(k).isdigit() for k in column))
    }
    if len(columns) < 2 or (action is None and (vectors or len(columns) < len(value))):
        return [value]
    steps = len(action or max(columns.values(), key=len))
    named = _named(tuple(columns)).values()
    columns = {key: c for key, c in columns.items() if key in named or len(c) == steps}
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip_longest(*columns.values()))
    return chain([NEW_EPISODE], rows)


def _inner_rows(value: Mapping[Any, Any], action: Any) -> list[Any]:
    """The rows under a dict's keys: those that name an action, or else the most of one shape."""
    own = _named(tuple(islice(value, HEAD_ROWS))).values()
    groups: dict[int | str, list[Any]] = defaultdict(list)
    for key, child in value.items():
        if key not in own and (isinstance(child, Mapping) or _holds_rows(child)):
            rows = list(flatten([child]))
            first = next((row for row in rows if row is not NEW_EPISODE), ())
            if _action(first) is not None:
                groups["action"] += rows
            elif not action or len(child) - len(action) not in (0, 1):  # or else it is a column
                groups[len(first)] += rows
    most = max(groups.values(), key=len, default=[])
    return groups["action"] or (most if len(most) > 2 and len(own) < 3 else [])


def nested_states(value: Any) -> dict[str, dict[str, Any]] | None:
    """An automaton's {state: {action: …}} or {(state, action): …}, if the value is one."""
    if not isinstance(value, Mapping) or is_transition_table(value) or names_a_log(value):
        return None
    if all(isinstance(row, Mapping) and not names_a_log(row) for row in value.values()):
        states = {spell(s): {spell(a): to for a, to in row.items()} for s, row in value.items()}
    else:
        states = defaultdict(dict)
        for key, to in value.items():
            if not (pair := re.fullmatch(r"\('?(.+?)'?, '?([^,']+)'?\)", spell(key))):
                return None
            states[pair[1]][pair[2]] = to
    keys = {key for row in states.values() for key in row}
    return states if 0 < len(keys) < HEAD_ROWS else None
