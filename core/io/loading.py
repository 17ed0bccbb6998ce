"""From a preset's name, a file, a pandas table or a Gymnasium environment to a world."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from ..worlds.presets import PRESETS, preset
from ..worlds.world import World, build_world
from .environments import check_steps, is_transition_table, transition_rows
from .readers.kinds import kind_of
from .readers.maps import parse_symbols, read_map
from .readers.parsed import Ambiguity, Choices, ParsedFile
from .readers.records import TOO_DEEP, first_record, records
from .readers.text import MAX_BYTES, check_limit, decode, line_at, skipped_above, tidy
from .world_file import from_text, is_world_file

Note = Callable[[str], None]  # is told of each thing that was skipped, merged or doubted


def warn(note: str) -> None:
    warnings.warn(note, stacklevel=4)


def load_world(
    name: Any, symbols: str | None = None, columns: str | None = None, *, note: Note = warn
) -> World:
    """The world of a preset's name, a file's path, a table or an environment.

    See `read_world`, `table_world` and `gymnasium_world`.
    """
    if not isinstance(name, str | bytes | os.PathLike):
        if symbols or (columns and hasattr(name, "step")):
            raise InputError("Symbols describe a map's file, and columns a log or a table.")
        is_environment = hasattr(name, "unwrapped") or hasattr(type(name), "step")
        return gymnasium_world(name) if is_environment else table_world(name, columns, note=note)
    if name in PRESETS:
        if symbols or columns:
            raise InputError(f"Symbols and columns describe a file, and {name!s} is a preset.")
        return preset(str(name))
    try:
        with open(name, "rb") as file:
            check_limit("file", os.fstat(file.fileno()).st_size, "bytes", MAX_BYTES)
            data = file.read(MAX_BYTES + 1)  # a pipe does not state its size
    except (OSError, UnicodeError):
        raise InputError(
            f"{quoted(name, 200)} is neither a readable file nor a preset ({', '.join(PRESETS)})."
        ) from None
    return read_world(data, symbols, columns, name=str(name), note=note)


def read_world(
    data: bytes,
    symbols: str | None = None,
    columns: str | None = None,
    *,
    name: str = "",
    note: Note = warn,
) -> World:
    """The world in a map, a transition log or a world file.

    `symbols` corrects a map's legend, as in `0=wall,1=floor`, and `columns` says which of a log's
    columns is which, as in `state=from,action=2,next_state=to`. Anything ambiguous that they
    leave open raises `InputError`. Each note on the reading is a warning, or goes to `note`.

    >>> read_world(b"S.#\\n..G").n_states
    5
    """
    return _world(understand(data, symbols or None, columns or None, name=name), note)


def table_world(table: Any, columns: str | None = None, *, note: Note = warn) -> World:
    """The world in a pandas table, a dict of columns or a list of rows, read as a log's file is.

    >>> table_world({"state": [0, 1], "action": ["on", "off"], "next_state": [1, 0]}).actions
    ('off', 'on')
    """
    from .readers import automata, logs, tables  # here, so that only a log loads pandas

    if not hasattr(table, "itertuples") and not isinstance(
        table, Mapping | list | tuple | np.ndarray
    ):
        raise InputError(
            "A world comes from a preset's name, a file's path, a table or a Gymnasium "
            f"environment, and this is a {type(table).__name__}."
        )
    parsed, choices = ParsedFile("log"), Choices(columns or "")
    with _catching(parsed):
        if hasattr(table, "itertuples"):
            found = tables.table_of_frame(table)
        else:
            value = table.tolist() if isinstance(table, np.ndarray) else table
            nested = automata.from_nested_dict(parsed, value, choices)
            found = nested or tables.table_of_records([(1, value)], "Row")
        logs.read_log(parsed, found, choices)
    return _world(parsed, note)


def gymnasium_world(environment: Any) -> World:
    """The world of an environment with a transition table `P`, such as FrozenLake or Taxi.

    States and actions keep their numbers, and walks start as its episodes do.
    """
    inner = getattr(environment, "unwrapped", environment)
    table: Any = getattr(inner, "P", None)
    if not is_transition_table(table):
        raise InputError(
            f"{type(inner).__name__} has no transition table P[state][action]. Step through it, "
            "and load a table of state, action and next_state."
        )
    check_steps(environment, table)
    chances = np.asarray(getattr(inner, "initial_state_distrib", ()), float)
    starts = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)].tolist()
    world = table_world(transition_rows(table, starts))
    known = {str(state): chances[state] for state in starts}
    start = np.array([known.get(state, 0) for state in world.states]) * world.available.any(axis=1)
    return replace(world, start=start / start.sum()) if start.any() else world


def _world(parsed: ParsedFile, note: Note) -> World:
    for text in parsed.notes:
        note(text)
    if parsed.source is None:
        raise InputError(parsed.problem + (f" Answer with {parsed.fix}." if parsed.fix else ""))
    return build_world(parsed.source)


@contextmanager
def _catching(parsed: ParsedFile) -> Iterator[None]:
    try:
        yield
    except Ambiguity as unclear:
        parsed.problem, parsed.fix = unclear.args
    except InputError as error:
        parsed.problem = str(error)
    except RecursionError:
        parsed.problem = TOO_DEEP


def understand(
    data: bytes, symbols: str | None = None, columns: str | None = None, *, name: str = ""
) -> ParsedFile:
    """As much of a file as can be read, for a preview. What stopped it is in `problem`.

    Giving `symbols`, even empty, says that the file is a map, and `columns` that it is a log.
    """
    parsed = ParsedFile()
    with _catching(parsed):
        text = tidy(decode(data, parsed.notes))
        _read(parsed, text, symbols, columns, PurePath(name).suffix.lower())
    return parsed


def _read(
    parsed: ParsedFile, text: str, symbols: str | None, columns: str | None, suffix: str
) -> None:
    if symbols is not None and columns is not None:
        raise InputError("Symbols describe a map and columns describe a log. Give only one.")
    if is_world_file(text):
        parsed.kind, parsed.format = "world", "world file"
        if symbols or columns:
            raise InputError("A world file's symbols and columns have fixed meanings.")
        parsed.source = from_text(text)
        return
    kind = kind_of(text, "map" if symbols is not None else "log" if columns is not None else None)
    if kind is None:
        raise Ambiguity(
            "This table of digits could be a map, or a log with no header. Which is it?",
            "--symbols 1=wall for a map, or --columns header=no for a log",
        )
    parsed.kind = "map" if kind == "map" else "log"
    if kind == "map":
        read_map(parsed, text, parse_symbols(symbols or ""), suffix)
    else:
        _read_log(parsed, text, kind, Choices(columns or ""))


def _read_log(parsed: ParsedFile, text: str, kind: str, choices: Choices) -> None:
    from .readers import automata, logs, tables  # here, so that only a log loads pandas

    if kind == "graph":
        table = automata.graphviz_table(parsed, text)
    elif (start := first_record(text)) is None:
        table = tables.delimited_table(parsed, text, choices)
    else:
        parsed.format = "JSON" if '"' in text[start : start + 200] else "printed values"
        parsed.notes += skipped_above(text, line_at(text, start))
        found = records(text, start)
        first, *second = islice(found, 2)
        nested = None if second else automata.from_nested_dict(parsed, first[1], choices)
        table = nested or tables.table_of_records(chain([first], second, found))
    logs.read_log(parsed, table, choices)
