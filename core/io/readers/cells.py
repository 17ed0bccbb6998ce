"""Cutting a map's lines into symbols, and leaving out the text and numbers around them."""

import csv
import re
from collections import Counter
from functools import lru_cache
from itertools import chain, islice, pairwise

from ...errors import InputError, quoted
from ...worlds.grid import MAX_SIDE
from .records import NEW_EPISODE, first_record, flatten, records
from .text import MOST_TITLES, Line, Row, skipped_above
from .values import canonical, is_list

SPACE, MISSING = "space", "missing"  # the names of a blank cell, and of one past a line's end
WALLS = "#X%@█■"
SEVERAL = "the file holds several maps. Keep just one."


@lru_cache(maxsize=256)
def symbol_name(cell: str) -> str:
    """A cell as a legend names it. Letter case never matters, nor how a number is written."""
    cell = cell.strip() or SPACE
    cell = canonical(cell.replace(",", ".")) if re.fullmatch(r"[-0-9][-+0-9.,eE]+", cell) else cell
    return cell.lower() if cell.lower() in (SPACE, MISSING) else cell.upper()


def count_symbols(rows: list[Row]) -> Counter[str]:
    return Counter(chain.from_iterable(row for _, row in rows))


def check_sides(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        raise InputError(f"The map is {height:,}×{width:,}; the limit is {MAX_SIDE} a side.")


def is_text(line: str) -> bool:
    """A comment, a spreadsheet's hint or empty row, or a word that is no run of map symbols."""
    line = line[:2000]
    if re.fullmatch(r"[\s,;\[\]]*|sep=.?|\s*(;+|//|#+ )\s*[0-9]+|\s*(;|//)[^;]+|\s*\(\w+\)", line):
        return True
    cells = re.split("[,;\t]", line)
    if sum(len(cell.strip(' "')) == 1 for cell in cells) > max(1, len(cells) / 2):
        return False  # a row of a matrix, even if one of its cells is spoiled
    words = map(set, re.findall(r"[^\W\d_]{3,}", line.upper()))
    return any(len(letters) >= 3 and letters - set("SFHGXABCPO") for letters in words)


def without_titles(found: list[Line]) -> list[Line]:
    """A map's lines, without quotes, the text above and below, or a line that gives its size."""
    drawn = [place for place, (_, line) in enumerate(found) if not is_text(line)]
    most_below = MOST_TITLES if drawn[1:] else 2  # one line over many is a table's header
    if not drawn or drawn[0] > MOST_TITLES or len(found) - drawn[-1] > most_below:
        return found
    body = found[drawn[0] : drawn[-1] + 1]
    if all(re.fullmatch(r"""\s*("[^"]+"|'[^']+'),?""", line) for _, line in body):
        body = [(number, line.strip().rstrip(",")[1:-1]) for number, line in body]
    size = r"[\s(]*([1-9][0-9]{0,2})(?:[\s,;x×]+([1-9][0-9]{0,2}))?[\s,;)]*"
    for skip in (2, 1):  # the height and the width may have a line each
        stated = re.fullmatch(size, " ".join(line for _, line in body[:skip]))
        if stated and str(len(body) - skip) in stated.groups():
            could_be_row = set(stated[0]) <= set("01 ,;") and len(stated[0]) >= len(body[-1][1])
            return body if could_be_row else body[skip:]
        rows = body[skip:]
        sure = stated and stated[2] and re.search("[2-9]", stated[0])
        if stated and sure and rows and not re.search("[0-9]", rows[0][1]):
            size = "×".join(stated.groups())
            raise InputError(
                f"Line {body[0][0]} gives the size {size}, but {len(rows)} rows follow."
            )
    return body


def check_one_map(body: list[Line], notes: list[str]) -> None:
    """Refuse maps one below another, which would otherwise be read as one tall map."""
    captions = [(n, line) for n, line in body if is_text(line) and line.strip(" \t\n,;")]
    if captions and len(captions) < len(body) / 2 and captions[0] != body[0]:
        number, line = captions[0]
        raise InputError(f"Line {number}, {quoted(line)}, is no row of a map, or {SEVERAL}")
    breaks = [place for place in range(1, len(body)) if body[place][0] > body[place - 1][0] + 1]
    blocks = [body[a:b] for a, b in pairwise([0, *breaks, len(body)])]
    if breaks and min(map(len, blocks)) > 1:
        gap = blocks[0][-1][0] + 1
        if all(any("S" in line.upper() for _, line in block) for block in blocks):
            raise InputError(f"Line {gap} is blank, with a start on each side: {SEVERAL}")
        notes.append(f"Line {gap} is blank. The rows above and below it are read as one map.")


def listed_cells(text: str, notes: list[str]) -> tuple[list[Row], bool] | None:
    """The rows of a map that is a list or an array, and whether each is a list and not a string."""
    if (start := first_record(text)) is None:
        return None
    found = records(text, start)
    number, first = next(found)
    flat = is_list(first) and all(isinstance(item, str) for item in first)
    typed = flat and text[start + 1 :].lstrip("b \t\n")[0] in "\"'" and min(map(len, first)) > 1
    if typed and len(set(map(len, first))) == 1 and not re.search(r"\]\s*,?\s*\[", text):
        rows = list(map(list, first))
    else:
        typed = False
        values = chain([first], (value for _, value in found)) if flat else [first]
        rows = list(islice((r for r in flatten(values) if r is not NEW_EPISODE), 100 * MAX_SIDE))
    if not rows or not all(is_list(r) and r and not any(map(is_list, r)) for r in rows):
        return None
    notes += skipped_above(text, number)
    if (typed or not flat) and (following := next(found, None)):
        below = following[1]
        if is_list(below) and below[1:] and (is_list(below[0]) or (typed and len(below) > 2)):
            if typed or (rows[0][2:] and len({str(cell) for row in rows for cell in row}) <= 2):
                raise InputError(f"Another list begins on line {following[0]}: {SEVERAL}")
            return None  # episodes, each a list of transitions
        notes.append(f"Skipped the text below the map, from line {following[0]}.")
    return [(n, list(map(symbol_name, map(str, row)))) for n, row in enumerate(rows, 1)], not typed


def separated_cells(body: list[Line], notes: list[str]) -> list[Row] | None:
    """The rows of a map whose cells are set apart by commas, semicolons, tabs or spaces."""
    for separator in ";\t, ":
        if sum(separator in line.strip() for _, line in body) <= len(body) / 2:
            continue
        if (widest := max(len(line) for _, line in body)) > 30 * MAX_SIDE or body[2 * MAX_SIDE :]:
            check_sides(len(body), widest // 2)
        rows = [(n, cells) for n, line in body if (cells := _split(line, separator))]
        inner = _without_numbering(rows)
        if inner != rows and inner:
            notes.append("Skipped the numbers of the rows or columns.")
            return inner
        if rows and (separator != " " or _is_spaced_out(rows, body)):
            return rows
    return None


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
    while cells and not cells[-1].strip():
        cells.pop()
    return [symbol_name(cell) for cell in cells if cell or separator != " "]


def _without_numbering(rows: list[Row]) -> list[Row]:
    """Without a first row and a first column that count from 0 or 1, as pandas and R write."""

    def counts(cells: list[str], fewest: int) -> bool:
        numbers = [cell.removeprefix("V") for cell in cells]
        runs = ([str(n + first) for n in range(len(cells))] for first in (0, 1))
        return len(cells) >= fewest and numbers in runs

    if len(rows) < 2:
        return rows
    top = rows[0][1]
    corner = top[0] == SPACE or len(top) == len(rows[1][1]) - 1
    headed = counts(top[top[0] == SPACE :], 2 if corner else 3)
    body = rows[headed:]
    # A narrow table with a first column that counts may be a log whose states come in order.
    fewest = 1 if corner and headed else 3 if len(body[0][1]) > 4 else len(rows) + 1
    if counts([row[0] for _, row in body], fewest):
        return [(number, row[1:]) for number, row in body if row[1:]]
    return body


def _is_spaced_out(rows: list[Row], body: list[Line]) -> bool:
    """Spaces set these cells apart; they are not the floor of a maze."""
    counts = count_symbols(rows)
    if counts["0"] + counts["1"] > counts.total() / 2:
        return True
    single = all(len(symbol) == 1 for symbol in counts)
    even = len({len(row) for _, row in rows}) == 1 or not any("  " in s.strip() for _, s in body)
    return single and even and bool(counts.keys() - set(WALLS + "SGABE"))
