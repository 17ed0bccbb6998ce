"""A sheet of answers, as a form or a spreadsheet exports it: a row for each student."""

import csv
import io
import re
from dataclasses import dataclass

from ..errors import InputError, quoted
from ..io.readers.text import decode
from .homework import HOMEWORK, Answer, Question

MOST_BYTES, MOST_STUDENTS, MOST_TITLES = 10_000_000, 2000, 20
NAMES = (
    "student",
    "student name",
    "name",
    "full name",
    "your name",
    "student id",
    "email address",
    "email",
)
_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}(?:[,.\s][0-9]{3})+(?![0-9.,])")
_NUMBER = re.compile(r"(?:\w+ ?= ?|[~≈] ?|about )?([0-9]*[.,]?[0-9]+) ?(%|percent)?\.?")


@dataclass(frozen=True)
class Row:
    line: int
    student: str
    seed: int | None  # None if the row cannot be marked
    answers: dict[int, str]  # by the question's place in HOMEWORK, as typed
    problem: str = ""


def read_sheet(data: bytes) -> list[Row]:
    if len(data) > MOST_BYTES:
        raise InputError(f"The sheet is over {MOST_BYTES // 10**6} MB.")
    text = decode(data, [])
    for separator in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
        except csv.Error as error:
            raise InputError(
                f"Line {reader.line_num} of the sheet cannot be read: {error}."
            ) from None
        for place, (_, header) in enumerate(lines[:MOST_TITLES]):
            if columns := _columns(header):
                if not 0 < len(lines) - place - 1 <= MOST_STUDENTS:
                    raise InputError(f"The sheet must have from 1 to {MOST_STUDENTS:,} students.")
                return [_row(*line, columns, len(header)) for line in lines[place + 1 :]]
    raise InputError(
        "The sheet needs a header row with the columns student, seed, q1, q2 and so on."
    )


def _columns(header: list[str]) -> dict[int | str, int] | None:
    """Where "student", "seed" and each question are. A form may add its wording to a name."""
    names = [" ".join(re.sub(r"[_\W]+", " ", name).lower().split()) for name in header]
    seeds = [n for n, name in enumerate(names) if re.match(r"(your |personal )*seed\b", name)]
    students = [names.index(name) for name in NAMES if name in names]
    if not (seeds and students):
        return None
    columns: dict[int | str, int] = {"student": students[0], "seed": seeds[0]}
    for place, name in enumerate(names):
        asked = re.match(r"(?:q|question) ?([0-9]{1,3})\b(.*)", name)
        if not asked or re.match(r" (explain|explanation|why|reason|comment)", asked[2]):
            continue
        if not 1 <= int(asked[1]) <= len(HOMEWORK):
            raise InputError(
                f"The sheet has {quoted(header[place])}, but there are {len(HOMEWORK)} questions."
            )
        if columns.setdefault(int(asked[1]) - 1, place) != place:
            raise InputError(
                f"Two columns could hold the answer to q{asked[1]}. Name an explanation's column "
                f"“q{asked[1]} explanation”."
            )
    return columns


def _row(line: int, cells: list[str], columns: dict[int | str, int], width: int) -> Row:
    cells = [cell.strip() for cell in cells] + [""] * width
    student, seed = cells[columns["student"]], cells[columns["seed"]]
    answers = {number: cells[place] for number, place in columns.items() if isinstance(number, int)}
    whole = re.fullmatch(r"([0-9]{1,10})(\.0)?", _ungrouped(seed))
    if student.lower().rstrip(":") in ("total", "sum", "average", "mean"):
        problem = "it sums up the other rows"
    elif any(cells[width:]):
        problem = "it has more cells than the header. Put quotes around a value with a separator"
    elif not whole or int(whole[1]) >= 2**32:
        problem = f"its seed must be a whole number from 0 to {2**32 - 1}, not {quoted(seed)}"
    else:
        return Row(line, student, int(whole[1]), answers)
    return Row(line, student, None, answers, problem)


def _ungrouped(text: str) -> str:
    """With 1,024 or 1 024 as 1024."""
    return _THOUSANDS.sub(lambda found: re.sub(r"[^0-9]", "", found[0]), text)


def is_right(asked: Question, typed: str, expected: Answer) -> bool:
    """Raises `InputError` for what is no answer of this kind."""
    text = " ".join(typed.lower().split())
    if asked.choices or text == "none":
        if (text := text.rstrip(".")) not in (*asked.choices, "none"):
            raise InputError(f"{quoted(typed)} is not one of {', '.join(asked.choices)}")
        return text == expected
    meant = []
    for found in filter(None, map(_NUMBER.fullmatch, (text, _ungrouped(text)))):  # 1,024 is either
        meant.append(value := float(found[1].replace(",", ".")))
        if asked.unit and value < 1 and not found[2]:  # a spreadsheet writes 37% as 0.37
            meant.append(100 * value)
    if not meant:
        raise InputError(f"{quoted(typed)} is not one number")
    return not isinstance(expected, str) and any(
        abs(each - expected) <= asked.tolerance + 1e-9 for each in meant
    )
