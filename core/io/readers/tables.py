"""Rows of text as a pandas table: where it begins, its header, and the line of each row."""

import csv
import re
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, quoted
from .columns import bare_name, needed_names
from .kinds import BRACKETED, SEPARATORS, find_separator
from .parsed import Choices, ParsedFile
from .records import NEW_EPISODE, flatten
from .text import HEAD_ROWS, MAX_ROWS, MOST_TITLES, Row, check_limit, head, lines, skipped_above
from .values import canonical, is_list, is_number, spell

MAX_COLUMNS, MAX_CELLS = 200, 20_000_000
_COMMENT = re.compile(r"\s*(#|\+[-+=]+$|\[\d+ rows x \d+ columns\])")  # or a printed table's frame


@dataclass
class Table:
    cells: pd.DataFrame  # of text, with numbered columns; the index is each row's line
    header: list[str] | None
    heading: str  # where the table begins, as a message says it
    start: str | None = None  # the state where walks begin

    @property
    def names(self) -> list[str]:
        header = self.header or [""] * self.cells.shape[1]
        return [" ".join(name.split()) or f"column {n}" for n, name in enumerate(header, 1)]


def frame_of(rows: Iterable[Row], width: int, unit: str = "Line") -> pd.DataFrame:
    """The rows that are neither blank nor comments. `read_csv` would pad a short row silently."""
    check_limit("table", width, "columns", MAX_COLUMNS)
    numbers, most = array("i"), min(MAX_ROWS, MAX_CELLS // max(1, width))

    def whole_rows() -> Iterator[list[str]]:
        for number, cells in rows:
            if not "".join(cells).strip(" \t:-"):  # or the rule under a header
                continue
            if len(cells) == width or (cells[width:] and not "".join(cells[width:]).strip()):
                numbers.append(number)
                yield cells[:width] if len(numbers) <= most else []
            elif not _COMMENT.match(cells[0]):
                raise InputError(
                    f"{unit} {number} has {len(cells)} cells, but the table has {width} columns."
                    + (
                        " Put quotes around a value that holds the separator."
                        if cells[width:]
                        else ""
                    )
                )

    # Interned, a text is held once however many cells have it.
    cells = np.fromiter(map(sys.intern, chain.from_iterable(whole_rows())), object)
    check_limit("log", len(numbers), "rows", most)
    if not numbers:
        raise InputError("The log has no rows of data. It needs state, action and next state.")
    return pd.DataFrame(cells.reshape(-1, width), pd.Index(numbers, name=unit), dtype=object)


def where(chosen: pd.Series) -> str:
    """The first row that is chosen, as a message names it."""
    return f"{chosen.index.name} {chosen.idxmax()}"


def parse_cells(column: pd.Series, name: str, parse: Callable[[str], Any]) -> pd.Series:
    """`parse` of each cell, called once for each different text."""
    values = {}
    for text in column.unique():
        try:
            values[text] = parse(text.strip())
        except ValueError as error:
            shown = f" {quoted(text.strip())}" if text.strip() else ""
            raise InputError(f"{where(column == text)}: the {name}{shown} {error}.") from None
    return column.map(values)


def delimited_rows(text: str, separator: str, first_line: int) -> Iterator[Row]:
    source: Iterable[str] = islice(lines(text), first_line - 1, None)
    if separator == " ":
        source = (line.replace("\t", " ").strip() for line in source)
    if separator in ", " and any(
        mark in text for mark in "([{"
    ):  # a label such as (0, 1), unquoted
        cell = re.compile(rf"(?<![^{separator}]) ?([\w.]*+(?:{BRACKETED}))(?= *(?:{separator}|$))")
        source = (line if '"' in line else cell.sub(r'"\1"', line) for line in source)
    reader, number = csv.reader(source, delimiter=separator, skipinitialspace=True), first_line
    try:
        for cells in reader:
            yield number, cells
            number = first_line + reader.line_num
    except csv.Error:
        raise InputError(f"Line {number}: a quote is never closed, or a cell is huge.") from None


def delimited_table(parsed: ParsedFile, text: str, choices: Choices) -> Table:
    found = head(text, HEAD_ROWS)
    separator = find_separator(found) or find_separator(found, fewest=2) or ","
    parsed.format = SEPARATORS[separator]
    every = delimited_rows(text, separator, found[0][0])
    top = list(islice((r for r in every if "".join(r[1]).strip().strip(" \t:-")), HEAD_ROWS))
    place, named = _first_row([cells for _, cells in top]) if top else (0, False)
    (number, first), *below = top[place:] or [(1, [""])]
    names, rest = first[first[0] == "#" :], [cells for _, cells in below if cells[1:]]
    labels = {cells[0] for cells in rest if len(cells) == len(names) + 1}
    if rest and len(labels) == len(rest) and (separator == " " or labels == set(names)):
        names = ["", *names]  # pandas and R write no name over the rows' labels
    named = named or any(not column.isdigit() for _, column in choices.roles)
    parsed.notes += skipped_above(text, number)
    question = f"Line {number} could name the columns or be the first transition."
    parsed.show(
        [f"column {n + 1}" for n in range(len(first))],
        [cells for _, cells in top[place:] if len(cells) == len(first)],
    )
    headed = choices.settle(parsed, "header", named or _is_header(names, rest), question)
    names = names if headed else first
    # A separator at the end of every line makes no column.
    used = (
        n for cells in (names, *rest) for n, c in enumerate(cells[: len(names)], 1) if c.strip()
    )
    width, rows = max(used, default=1), delimited_rows(text, separator, number)
    cells = frame_of((row for row in rows if row[1] != first) if headed else rows, width)
    return Table(cells, names[:width] if headed else None, f"Line {number}")


def _first_row(top: list[list[str]]) -> tuple[int, bool]:
    """Where the table begins, after any titles, and whether that row names the needed columns."""
    for fewest in (3, 2):
        for place, cells in enumerate(top[:MOST_TITLES]):
            names = set(needed_names(cells[:MAX_COLUMNS]).values())
            # States may be called s and a too, but then they turn up again.
            recurs = any(names & set(other) for other in top if other != cells)
            if len(names) >= fewest and (fewest == 3 or not recurs):
                return place, True
    usual = mode(map(len, top[::-1]))
    for place, cells in enumerate(top[:MOST_TITLES]):
        words = [cell.strip() for cell in cells if cell.strip()]
        prose = len(cells) != usual and (" " in words[0] or words[0].startswith(("#", "sep=")))
        if not prose and (len(words) > 1 or is_number(words[0])):
            return place, False
    return 0, False


def counts_columns(names: list[str]) -> bool:
    """0, 1, 2, …, which pandas writes over columns that have no names."""
    numbers = [canonical(name.strip()) for name in names if is_number(name) or name.strip()]
    return len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))


def _is_header(first: list[str], rest: list[list[str]]) -> bool | None:
    """Whether a row that names no roles is a header all the same. None if that is unclear."""
    rest = [[cell.strip() for cell in cells] for cells in rest if cells != first]
    if not rest:
        return False
    margin = next((n for n, cell in enumerate(rest[0][: len(first)]) if cell), 0)
    corner, *names = (cell.strip() for cell in first[margin:])
    below, names = set(chain.from_iterable(rest)), list(filter(None, names))
    if not corner or (
        corner not in below and re.fullmatch("states?|from.*|δ|q", bare_name(corner))
    ):
        return True
    if counts_columns(first):  # 0, 1, 2 is a transition too, unless the rows below deny it
        outcomes = {cells[2] for cells in rest if cells[:2] == ["0", "1"] and cells[2:]}
        if (
            len(names) > 2
            or not all(map(is_number, rest[0][:2]))
            or (outcomes and "2" not in outcomes)
        ):
            return True
        return False if rest[0][0] == "2" else None
    numbers = list(map(is_number, names))
    if is_number(corner) or corner in below or (below & set(names) and not all(numbers)):
        return False
    if any(numbers):
        return None if all(numbers) and not below & set(names) else False
    return True if any(map(is_number, rest[0])) else None


def table_of_records(found: Iterable[tuple[int, Any]], unit: str = "Line") -> Table:
    """The table in some lists and dicts. Unless each of them is a row, the rows are counted."""
    found = iter(found)
    top = list(islice(found, HEAD_ROWS))
    values = [value for _, value in top]
    if unit == "Row" or list(islice(flatten(values), len(values) + 1)) != values:
        numbers, unit = count(1), "Row"
        inner = flatten(value for _, value in chain(top, found))
        found = ((0 if row is NEW_EPISODE else next(numbers), row) for row in inner)
        top = list(islice(found, HEAD_ROWS))
    number, first = next(((n, row) for n, row in top if n), (1, ()))
    keys = list({key: 0 for _, row in top if isinstance(row, Mapping) for key in row if key != ""})
    header = list(map(str, keys)) if (keyed := isinstance(first, Mapping)) else None
    # Where the next state is the next row, the lists that held the rows mark the episodes.
    walks = keyed and unit == "Row" and "next_state" not in needed_names(keys)

    def rows() -> Iterator[Row]:
        episode = 0
        for number, row in chain(top, found):
            if not number:
                episode += 1
            elif isinstance(row, dict) if keyed else is_list(row):
                cells = [
                    v if type(v) is str else spell(v)
                    for v in (map(row.get, keys) if keyed else row)
                ]
                yield number, [*cells, str(episode)] if walks else cells
            else:
                raise InputError(
                    f"{unit} {number} is not {'an object' if keyed else 'a list'}, as a row is."
                )

    header = [*header, "episode"] if header and walks else header
    return Table(
        frame_of(rows(), len(header or (first if is_list(first) else ())), unit),
        header,
        f"{unit} {number}",
    )


def table_of_frame(frame: pd.DataFrame) -> Table:
    """A user's own table. An index with a name, or of names, counts as columns."""
    check_limit("log", len(frame), "rows", MAX_ROWS)
    named = any(name is not None and name not in frame.columns for name in frame.index.names)
    if named or (frame.index.names == [None] and frame.index.inferred_type == "string"):
        frame = frame.reset_index()
    values = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    rows = enumerate(list(map(spell, row)) for row in values)  # from 0, as `iloc` counts
    header = None if isinstance(frame.columns, pd.RangeIndex) else list(map(str, frame.columns))
    return Table(frame_of(rows, frame.shape[1], "Row"), header, "The table")
