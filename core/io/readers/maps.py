"""Maps: find the format, and turn its symbols into tiles. One symbol may mean different things."""

import re
from collections import Counter
from itertools import dropwhile

from ...errors import InputError, quoted
from ...worlds.grid import MAX_SIDE
from . import cells
from .cells import MISSING, SPACE, WALLS, check_sides, count_symbols, symbol_name
from .parsed import MEANINGS, Ambiguity, ParsedFile, as_flag
from .text import MOST_TITLES, Row, head, line_at, lines

MAX_SYMBOLS, LONGEST_SYMBOL = 24, 40
MOVING_AI_HEADER = re.compile(r"(?im)^(?: *(?:height +(\d{1,9})|width +(\d{1,9}))\s+){2}map *$")
MINIGRID_TOP = re.compile(r"(?im)^( *)(WG){3,} *$")

Legend = dict[str, str]  # symbol in capitals: meaning


def _legend(**symbols: str) -> Legend:
    return {symbol: meaning for meaning, group in symbols.items() for symbol in group}


def parse_symbols(text: str) -> Legend:
    """The legend in an override such as `0=wall,1=floor,space=floor`."""
    entry = rf"(?i)(.{{1,{LONGEST_SYMBOL}}}?)=\s*(\w+)\s*(?:[,;]|$)"
    legend = {symbol_name(symbol): meaning.lower() for symbol, meaning in re.findall(entry, text)}
    if re.sub(entry, "", text).strip() or set(legend.values()) - MEANINGS.keys():
        raise InputError(
            f"Cannot read the symbols {quoted(text)}. Write SYMBOL=MEANING, joined by commas, with "
            f"the meanings {', '.join(MEANINGS)}."
        )
    return legend


def read_map(parsed: ParsedFile, text: str, chosen: Legend, suffix: str) -> None:
    """Fill in `parsed`. The `chosen` meanings win over the format's own."""
    parsed.format, legend, rows = _cut(text, suffix, parsed.notes)
    check_sides(len(rows), width := max(len(row) for _, row in rows))
    parsed.cells = [row + [MISSING] * (width - len(row)) for _, row in rows]
    first_line: dict[str, int] = {}
    for (number, _), row in zip(rows, parsed.cells, strict=True):
        first_line |= {symbol: number for symbol in dict.fromkeys(row) if symbol not in first_line}
        if len(first_line) > MAX_SYMBOLS or max(map(len, first_line)) > LONGEST_SYMBOL:
            raise InputError(
                f"Line {number}: this is not a map, which has at most {MAX_SYMBOLS} different "
                "short symbols, and not a log, which has columns for state, action and next state."
            )
    legend |= chosen
    parsed.parts = [(symbol, legend.get(symbol)) for symbol in first_line]
    if absent := [symbol for symbol in chosen if symbol not in first_line]:
        parsed.notes.append(f"The map has no {quoted(absent[0])}, so its meaning was not used.")
    if unknown := [symbol for symbol in first_line if symbol not in legend]:
        # Only the user knows what these mean, so the flag has gaps that must be filled.
        answer = ",".join(f"{k}={v}" for k, v in (chosen | dict.fromkeys(unknown, "?")).items())
        line, listed = first_line[unknown[0]], ", ".join(map(quoted, unknown))
        fault = "is shorter than the longest row" if unknown[0] == MISSING else "is unclear"
        raise Ambiguity(
            f"Line {line} {fault}: there is no sure meaning here for {listed}.",
            f"{as_flag('symbols', answer)}, putting for each ? one of {', '.join(MEANINGS)}",
        )
    if short := first_line.get(MISSING):
        parsed.notes.append(f"Short lines, first line {short}, were filled with {legend[MISSING]}.")
    starts = [
        (r, c) for r, (_, row) in enumerate(rows) for c, s in enumerate(row) if legend[s] == "start"
    ]
    if len(starts) > 1:
        parsed.notes.append(f"There are {len(starts):,} starts, so a walk may start anywhere.")
    parsed.source = parsed.sketch(starts[0] if len(starts) == 1 else None)


def _cut(text: str, suffix: str, notes: list[str]) -> tuple[str, Legend, list[Row]]:
    """A map's format, the meanings which that documents, and its rows of symbols."""
    if listed := cells.listed_cells(text, notes):
        return *_format(listed[0], suffix, separated=listed[1]), listed[0]
    if header := MOVING_AI_HEADER.search(text):
        return "Moving AI map", _legend(floor=".GS", wall="@OTW"), _moving_ai(text, header, notes)
    found = head(text, 100 * MAX_SIDE)
    if top := MINIGRID_TOP.search(text):
        body = [(n, line[len(top[1]) :]) for n, line in found if n >= line_at(text, top.start())]
        check_sides(len(body), max(len(line) for _, line in body) // 2)
        rows = [(n, list(map(symbol_name, re.findall("..?", line)))) for n, line in body]
        # A cell is an object's letter and then its color's. Doors and things to pick up are floor.
        objects = _legend(wall="W", goal="G", hole="V", floor="FDLKAB_")
        legend = {
            symbol: objects[symbol[0]] for symbol in count_symbols(rows) if symbol[0] in objects
        }
        agent = dict.fromkeys((">>", "VV", "<<", "^^"), "start")
        return "MiniGrid printout", legend | agent | {SPACE: "floor"}, rows
    body = cells.without_titles(found)
    if skipped := [line for line in found if not body[0][0] <= line[0] <= body[-1][0]]:
        more = f", and {len(skipped) - 1} more" if skipped[1:] else ""
        notes.append(f"Skipped line {skipped[0][0]}, {quoted(skipped[0][1])}{more}.")
    if separated := cells.separated_cells(body, notes):
        cells.check_one_map(body, notes)
        return *_format(separated, suffix, separated=True), separated
    indent = min(len(line) - len(line.lstrip()) for _, line in body)
    check_sides(len(body), (width := max(len(line) for _, line in body)) - indent)
    if tabbed := next((n for n, line in body if "\t" in line[indent:]), None):
        raise InputError(f"Line {tabbed} has a tab, whose width is unknown. Use spaces.")
    rows = [(n, list(map(symbol_name, line[indent:]))) for n, line in body]
    format, legend = _format(rows, suffix, separated=False)
    blank = [  # where spaces are floor, a full line of them is a row, not a gap
        (n, line)
        for n, line in enumerate(lines(text) if legend.get(SPACE) == "floor" else (), 1)
        if body[0][0] < n < body[-1][0] and line.isspace() and len(line) > width
    ]
    cells.check_one_map(sorted(body + blank), notes)
    return format, legend, sorted(rows + [(n, [SPACE] * (width - indent)) for n, _ in blank])


def _moving_ai(text: str, header: re.Match[str], notes: list[str]) -> list[Row]:
    height, width = (int(side or 0) for side in header.groups())
    check_sides(height, width)
    begins = line_at(text, header.end())
    body = [(n, line.strip()) for n, line in head(text, MAX_SIDE + 2 * MOST_TITLES) if n > begins]
    for number, line in body:
        if len(line) != width:
            raise InputError(f"Line {number} has {len(line):,} cells, but the width is {width}.")
    if len(body) != height or not body:
        raise InputError(f"The map ends after {len(body)} rows, but its height is {height}.")
    if water := next((number for number, line in body if "W" in line.upper()), None):
        notes.append(f"Line {water} has water (W), which is a wall unless you say otherwise.")
    return [(number, list(map(symbol_name, line))) for number, line in body]


def _format(rows: list[Row], suffix: str, separated: bool) -> tuple[str, Legend]:
    counts = count_symbols(rows)
    present = set(counts)
    pacman = _legend(wall="%", start="P", floor=".OG1234") | {SPACE: "floor", MISSING: "wall"}
    if "%" in present <= set(pacman) and (suffix == ".lay" or present & set("PO")):
        return "Pacman layout", pacman
    if present <= set("SFHG") and present & set("FH"):
        return "FrozenLake map", _legend(start="S", floor="F", hole="H", goal="G")
    if counts["0"] + counts["1"] > counts.total() / 2 or present <= set("01SG"):
        return "0/1 matrix", _legend(wall="1", floor="0", start="S", goal="GFE")
    inner_spaces = any(SPACE in dropwhile(SPACE.__eq__, row) for _, row in rows)
    return "character grid", _typed_legend(counts, inner_spaces or separated)


def _typed_legend(counts: Counter[str], inner_spaces: bool) -> Legend:
    """The symbols of a typed grid that can be read only one way, given the others in it."""
    walls = "".join(symbol for symbol in WALLS if symbol in counts)
    legend = _legend(
        wall=walls if len(walls) == 1 else "#█",  # beside a #, an X may be the treasure
        floor=".·□" if counts.keys() & set(".|+") else "·□-_",
        goal="GE" if "S" in counts and "G" not in counts else "G",
    )
    legend |= _legend(start="S", hole="H")
    if counts["A"] == 1 and counts["B"] <= 1 and not counts.keys() & set("CS"):
        legend |= _legend(start="A", goal="B")
    elif max(counts[color] for color in "ABC") > 1:
        legend |= _legend(color1="A", color2="B", color3="C")
    # Editors trim trailing spaces, so where spaces are floor, so is the rest of a short line.
    drawn_floor = any(legend.get(symbol, "").startswith(("floor", "color")) for symbol in counts)
    return legend | dict.fromkeys(
        (SPACE, MISSING), "wall" if drawn_floor and not inner_spaces else "floor"
    )
