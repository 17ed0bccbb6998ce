"""The lab's own world file: readable, versioned text. See docs/formats.md."""

import json
import re
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from ..worlds.grid import MAX_SIDE, TILES, Grid
from ..worlds.world import MAX_ACTIONS, MAX_STATES, Log, Transitions, check_size
from .readers.text import HEAD, Line, head, tidy
from .readers.values import MAX_LABEL, parse_flag, parse_weight

MAGIC = "wmlab-world"
VERSION = 2  # adds a log's `start` and `chance`. A file with neither is written as version 1

_FIRST_LINE = re.compile(rf"^[ \t]*{MAGIC}\b(.*)", re.IGNORECASE | re.MULTILINE)
_ANY_CASE = str.maketrans(TILES.swapcase(), TILES)


def to_text(source: Grid | Log) -> str:
    """The text of a world file. It is ASCII, so that its encoding cannot be mistaken."""
    body = _grid_lines(source) if isinstance(source, Grid) else _log_lines(source)
    newer = isinstance(source, Log) and (source.start is not None or source.hidden_start)
    return "\n".join([f"{MAGIC} {VERSION if newer else 1}", *body, ""])


def _grid_lines(grid: Grid) -> list[str]:
    start = "anywhere" if grid.start is None else "{}, {}".format(*grid.start)
    edges = "wrap" if grid.wrap else "block"
    return [f"edges: {edges}", f"slip: {float(grid.slip)!r}", f"start: {start}", "map:", *grid.rows]


def _log_lines(log: Log) -> list[str]:
    rows = log.rows
    columns = (rows.state, rows.action, rows.next_state, rows.weight, log.done)
    return [
        f"rows: {'samples' if log.sampled else 'table'}",
        *([] if log.start is None else [f"start: {json.dumps(log.states[log.start])}"]),
        *(f"state: {json.dumps(label)}" for label in log.states),
        *(f"action: {json.dumps(label)}" for label in log.actions),
        *(f"chance: {chance!r}" for chance in log.hidden_start or ()),
        "log:",
        *(
            f"{state},{action},{next_state},{repr(weight).removesuffix('.0')},{done:d}"
            for state, action, next_state, weight, done in zip(
                *(column.tolist() for column in columns), strict=True
            )
        ),
    ]


def is_world_file(text: str) -> bool:
    return bool(_FIRST_LINE.search(text, 0, HEAD))


def from_text(text: str) -> Grid | Log:
    """The drawing or log in a world file."""
    text = tidy(text)
    first = _FIRST_LINE.search(text, 0, HEAD)
    begins = text.count("\n", 0, first.start()) + 1 if first else 1
    if not first or not re.fullmatch("[0-9]{1,6}", first[1].strip()):
        raise InputError(f"Line {begins}: a world file begins with '{MAGIC} 1'.")
    if not 1 <= int(first[1]) <= VERSION:
        raise InputError(
            f"Line {begins}: this world file has version {int(first[1])}, and this lab reads "
            f"up to version {VERSION}. Update the lab to open it."
        )
    rest = (line for line in head(text, begins + 3 * MAX_STATES) if line[0] > begins)
    header: list[Line] = []
    for number, line in rest:
        section = line.lower().replace(" ", "").strip()
        if section == "map:":
            return _grid(header, number, list(islice(rest, MAX_SIDE + 1)))
        if section == "log:":
            return _log(header, number, text)
        header.append((number, line))
        if len(header) > 2 * (MAX_STATES + MAX_ACTIONS):
            raise InputError(f"Line {number}: a world has at most {MAX_STATES:,} states.")
    raise InputError("The world file has no 'map:' line and no 'log:' line.")


def _entries(header: list[Line], parsers: dict[str, Callable[[str], Any]]) -> dict[str, list[Any]]:
    """The values given for each key, in order."""
    entries: dict[str, list[Any]] = {key: [] for key in parsers}
    for number, line in header:
        key, _, value = (part.strip() for part in line.partition(":"))
        key = key.lower()
        if key not in parsers:
            raise InputError(
                f"Line {number}: {quoted(key)} is not one of the keys {', '.join(parsers)}."
            )
        if entries[key] and parsers[key] not in (_label, parse_weight):  # those make lists
            raise InputError(f"Line {number}: '{key}' is given twice.")
        try:
            entries[key].append(parsers[key](value))
        except ValueError as error:
            raise InputError(f"Line {number}: the {key} {quoted(value)} {error}.") from None
    return entries


def _either(yes: str, no: str) -> Callable[[str], bool]:
    def parse(text: str) -> bool:
        if text.lower() not in (yes, no):
            raise ValueError(f"must be '{yes}' or '{no}'")
        return text.lower() == yes

    return parse


def _slip(text: str) -> float:
    if (chance := parse_weight(text)) > 1:
        raise ValueError("is not a chance from 0 to 1")
    return chance


def _start(text: str) -> tuple[int, int] | None:
    if found := re.fullmatch(r"\(?([0-9]{1,6}) *[,; ] *([0-9]{1,6})\)?", text):
        return int(found[1]), int(found[2])
    if text.lower() != "anywhere":
        raise ValueError("must be 'anywhere', or a row and a column such as '0, 2'")
    return None


def _label(text: str) -> str:
    try:
        label: str = json.loads(text) if text.startswith('"') else ""
    except ValueError:
        label = ""
    if not 0 < len(label) <= MAX_LABEL or re.search(r"[\ud800-\udfff]", label):
        raise ValueError(f"must be 1 to {MAX_LABEL} characters in double quotes")
    return label


def _grid(header: list[Line], begins: int, body: list[Line]) -> Grid:
    given = _entries(header, {"edges": _either("wrap", "block"), "slip": _slip, "start": _start})
    rules = {"wrap" if key == "edges" else key: found[0] for key, found in given.items() if found}
    if not 0 < len(body) <= MAX_SIDE:
        raise InputError(f"Line {begins}: a map has from 1 to {MAX_SIDE} rows.")
    rows = tuple(line.strip().translate(_ANY_CASE) for _, line in body)
    for (number, _), row in zip(body, rows, strict=True):
        if unknown := set(row) - set(TILES):
            raise InputError(
                f"Line {number} has the unknown tile {quoted(min(unknown))}. "
                f"Tiles are {' '.join(TILES)}."
            )
        if len(row) != len(rows[0]):
            raise InputError(
                f"Line {number} has {len(row)} cells, but the first row has {len(rows[0])}."
            )
    return Grid(rows, **rules)


def _log(header: list[Line], begins: int, text: str) -> Log:
    from .readers.tables import delimited_rows, frame_of, parse_cells  # only a log loads pandas

    labels = dict.fromkeys(("start", "state", "action"), _label)
    given = _entries(
        header, {"rows": _either("samples", "table"), "chance": parse_weight, **labels}
    )
    states, actions, chances = (tuple(given[key]) for key in ("state", "action", "chance"))
    check_size(len(states), len(actions))
    if len(set(states)) < len(states) or len(set(actions)) < len(actions):
        raise InputError(f"Above line {begins}, two states or two actions have the same label.")
    if not set(given["start"]) <= set(states):
        raise InputError(f"Above line {begins}, the start is not one of the states.")
    cells = frame_of(delimited_rows(text, ",", begins + 1), 5)
    parsers = {
        "state": _index_among(states),
        "action": _index_among(actions),
        "next state": _index_among(states),
        "weight": parse_weight,
        "done flag": parse_flag,
    }
    *rows, done = (
        parse_cells(cells[n], *named).to_numpy() for n, named in enumerate(parsers.items())
    )
    transitions = Transitions(*rows)
    leaving = np.bincount(transitions.state, transitions.weight, len(states))
    whole = len(chances) == len(states) and any(chances) and leaving.all() and not done.any()
    if chances and not whole:
        raise InputError(
            "A hidden Markov world needs a 'chance' of starting in each state, a row out of each "
            "state, and no row that is done."
        )
    start = states.index(given["start"][0]) if given["start"] else None
    return Log(states, actions, transitions, done, any(given["rows"]), start, chances or None)


def _index_among(labels: tuple[str, ...]) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", text) or int(text) >= len(labels):
            raise ValueError(
                f"is not the number, from 0, of one of the {len(labels):,} listed above"
            )
        return int(text)

    return parse
