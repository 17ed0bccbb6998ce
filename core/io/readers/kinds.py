"""Is this text a map, a log, a graph, or something that only looks like one?"""

import re
from collections import Counter

from ...errors import InputError
from .cells import (
    SPACE,
    WALLS,
    count_symbols,
    is_text,
    listed_cells,
    separated_cells,
    without_titles,
)
from .columns import bare_name, names_a_log
from .maps import MINIGRID_TOP, MOVING_AI_HEADER
from .records import first_record
from .text import HEAD_ROWS, MOST_TITLES, Line, Row, head
from .values import CUT_SHORT

NARROW = 6  # a table with no more columns than this could be a log without a header
LONGEST_LISTED_MAP = 2_000_000  # characters
SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", ",": "CSV", "|": "table", " ": "table"}
BRACKETED = r"\((?:[^()]|\([^()]*\))*\)|\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\{[^{}]*\}"
_SIDES = ("n s e w", "north south east west", "up down left right", "top bottom left right")
_NODE = r'(?:"[^"\n]*"|\w+)'
_GRAPH = rf"(?im)^\W*(strict +)?(di)?graph\b *{_NODE}?\s*\{{|^\s*{_NODE} *-> *{_NODE} *(\[|;|->|$)"
_NOT_READ = {
    r"<structure>|<automaton>": "a JFLAP file",
    r"(?m)^ *(discount *: *[0-9.]+\s*$|T *:.*\n *(identity|uniform))": "a .pomdp or .mdp file",
    r"(?m)^ *(stateDiagram|(flowchart|graph) +[LRTB][LRDBT];?$|@startuml)": "Mermaid or PlantUML",
    r"(?m)^(states|transitions): *\n +(- )?\w+:": "YAML",
    r"\bcreateMachine\(": "an XState machine",
    r"\A\s*<[?!]?[a-zA-Z]{3}": "XML or HTML",
}


def kind_of(text: str, told: str | None) -> str | None:
    """One of "map", "log" and "graph", or None for a small table of digits that could be either.

    What the user has `told` wins, unless the text is of a form that no reader can take.
    """
    found = [(number, line[:2000]) for number, line in head(text, HEAD_ROWS)]
    top, headed = "\n".join(line for _, line in found), any(map(_is_header, found[:MOST_TITLES]))
    for pattern, name in _NOT_READ.items():
        if re.search(pattern, top) and not headed:
            raise InputError(f"This is {name}. List its transitions as state, action, next state.")
    if told != "map" and re.search(_GRAPH, top) and not headed:
        return "graph"
    if first_record(text) is not None:
        listed = not told and len(text) < LONGEST_LISTED_MAP and listed_cells(text, [])
        return told or ("log" if not listed else _by_symbols(listed[0]) if listed[1] else "map")
    if MOVING_AI_HEADER.search(top) or MINIGRID_TOP.search(top):
        return told or "map"
    _refuse_cut_short(found)
    if headed:
        return told or "log"
    _refuse_walls_between_cells(found)
    if told:
        return told
    _refuse_prose(found)
    if rows := separated_cells(body := without_titles(found), []):
        above = re.split("[,;\t]", dict(found).get(body[0][0] - 1, ""))
        named = 2 < len(above) == len(rows[0][1]) and all(map(str.isalpha, above))
        return "log" if named else _by_symbols(rows)
    words = any(re.search(r"\w", line) for _, line in body)
    drawn = sum(line.count(wall) for _, line in body for wall in WALLS + "+") >= len(body)
    fewest = 2 if re.search(r"\b0\.[0-9]|e-0", top) else 3  # a Markov matrix may have two states
    return "log" if words and not drawn and find_separator(body, fewest) else "map"


def _cells(line: str) -> list[str]:
    return re.split("[,;\t|]", line) if re.search("[,;\t|]", line) else line.split()


def _is_header(found: Line) -> bool:
    cells = _cells(line := found[1])
    in_a_table = len(cells) <= 2 * NARROW or bool(re.search("[,;\t|]", line))
    named = names_a_log(cells) or bool(re.match(r'(?i)\W*states?"? *[,;\t|].+[,;\t|]', line))
    return in_a_table and named and not re.search(r"\.$|->.*\[", line)


def _by_symbols(rows: list[Row]) -> str | None:
    counts = count_symbols(rows)
    height, width = len(rows), max(len(row) for _, row in rows)

    def share(symbols: list[str]) -> float:
        return sum(counts[symbol] for symbol in symbols) / counts.total()

    if abs(height - width) < 2 and any(re.match(r"0?\.[0-9]|[0-9]+/", s) for s in counts):
        return "log"  # a Markov matrix
    if share([*WALLS, ".", SPACE]) > 0.5 or counts.keys() <= {*"SFHG", "TRUE", "FALSE"}:
        return "map"
    if len({row[0] for _, row in rows if re.match(r"[^\W\d]\w", row[0])}) >= max(3, height - 1):
        return "log"  # with a named row for each state
    if width > NARROW:
        return "map" if share([symbol for symbol in counts if len(symbol) == 1]) > 0.9 else "log"
    if counts.keys() <= set("01SGFE"):
        if height <= 2 * width or width < 3 or counts.keys() - set("01"):
            return "map"
        return None if height < HEAD_ROWS - MOST_TITLES else "log"
    return None if share(["0", "1"]) >= 0.75 and 3 < width >= height - 1 else "log"


def _agreeing_lines(found: list[Line], separator: str, fewest: int = 3) -> int:
    """How many lines it cuts into the same number of cells, if that is at least `fewest`."""
    bare = (re.sub(rf'"[^"]*"|{BRACKETED}', "_", line[:2000]) for _, line in found)
    widths = Counter(len(line.split(separator.strip(" ") or None)) for line in bare)
    return max((n for width, n in widths.items() if width >= fewest), default=0)


def find_separator(found: list[Line], fewest: int = 3) -> str | None:
    """The one on which most of the first lines agree."""
    agreeing = {separator: _agreeing_lines(found, separator, fewest) for separator in SEPARATORS}
    best = max("\t;,|", key=agreeing.__getitem__)
    # Labels and titles have spaces in them, so spaces separate only where little else does.
    return " " if agreeing[best] < agreeing[" "] / 2 else best if agreeing[best] else None


def _refuse_cut_short(found: list[Line]) -> None:
    """pandas prints a row of dots for the rows that it leaves out, and a column for the columns."""
    if sum(bool(re.match(r"[0-9]+  ", line)) for _, line in found) > len(found) / 3:
        for number, line in found:
            if re.match(r"\.{2,3} +\.{2,3}( |$)", line) or re.fullmatch(r" .*\w +\.\.\. .*", line):
                raise InputError(f"Line {number}: this {CUT_SHORT}.")


def _refuse_walls_between_cells(found: list[Line]) -> None:
    edge = r"(?=.*[-_=─━═])(([^\s|=-])((-+|=+| +)\2)+|[-+ ]*\+[-+ ]*|[ _.|]*_[ _.|]*|.*[─━═].*)"
    edges = [number for number, line in found if re.fullmatch(edge, line.strip()[:200])]
    drawn = (
        edges[1:] and sum(bool(re.search("[|│┃║]", line)) for _, line in found) >= len(found) / 4
    )
    cells = (cell for _, line in found[:MOST_TITLES] for cell in _cells(line))
    names = {re.sub("walls?|open|has|can", "", bare_name(cell)) for cell in cells}
    flags = re.findall(r"(?i)\b(0|1|true|false|yes|no)\b", found[-1][1])
    if drawn or (flags[3:] and any(names >= set(sides.split()) for sides in _SIDES)):
        raise InputError(
            f"Line {edges[0] if drawn else found[0][0]}: this maze has its walls between cells, "
            "and is not a log. Redraw it with a whole cell for each wall: # for wall, . for floor."
        )


def _refuse_prose(found: list[Line]) -> None:
    lines = [(number, line) for number, line in found if line.strip(" \t,;")]
    if not lines or sum(is_text(line) for _, line in lines) < 0.8 * len(lines):
        return
    agreeing = _agreeing_lines(lines, find_separator(lines) or ",")
    wordy = sum(bool(re.search(r"\b([^\W\d_]+,? ){3}[^\W\d_]", line)) for _, line in lines)
    paired = max(_agreeing_lines(lines, mark, fewest=2) for mark in ",;\t") == len(lines) > 1
    regular = agreeing >= max(3, 0.7 * len(lines))
    if not regular and (wordy >= len(lines) / 2 or (agreeing < len(lines) / 2 and not paired)):
        raise InputError(
            f"Line {lines[0][0]}: this is prose, not a map or a log. A map has a symbol for each "
            "cell, and a log has columns for state, action and next state."
        )
