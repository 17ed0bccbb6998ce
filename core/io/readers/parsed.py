"""How a file was understood, and what the user has said to correct that."""

import re
import shlex
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError, quoted
from ...worlds.grid import COLORS, FLOOR, GOAL, HOLE, WALL, Cell, Grid
from ...worlds.world import Log

# What a map's symbol may mean, and the tile that it then becomes.
MEANINGS = {"wall": WALL, "floor": FLOOR, "start": FLOOR, "goal": GOAL, "hole": HOLE}
MEANINGS |= {f"color{number}": color for number, color in enumerate(COLORS, 1)}
PREVIEW_ROWS = 6
NEEDED = ("state", "action", "next_state")
ROLES = (*NEEDED, "probability", "done", "truncated", "episode", "step", "ignore")
OPTIONS = {
    "header": ("yes", "no"),
    "wide": ("yes", "no"),  # each column is an action
    "case": ("merge", "keep"),
    "steps": ("yes", "no"),  # each row leads to the one after it
    "resets": ("skip", "keep"),  # the row after an episode's end
}


@dataclass(eq=False)
class ParsedFile:
    """A reader fills this in as far as it gets, and ends with a `source` or a `problem`."""

    kind: str = ""  # "map", "log", "automaton", or "world" for the lab's own file
    format: str = ""
    cells: list[list[str]] = field(default_factory=list)  # a map's symbols; a log's first rows
    parts: list[tuple[str, str | None]] = field(default_factory=list)  # symbol or column; meaning
    options: dict[str, str | None] = field(default_factory=dict)  # None, in both: the user must say
    notes: list[str] = field(default_factory=list)  # what was skipped, filled in or doubted
    source: Grid | Log | None = None
    problem: str = ""
    fix: str = ""  # the flag that would settle the problem, if it is a question

    def show(self, names: list[str], rows: Any) -> None:
        """A table's first rows, under columns that have no roles yet."""
        self.parts = [(name, None) for name in names]
        self.cells = [[cell.strip()[:60] for cell in row] for row in rows[:PREVIEW_ROWS]]

    def sketch(self, start: Cell | None = None) -> Grid:
        """A map as far as it is understood, with floor for the symbols that are not."""
        tiles = {symbol: MEANINGS[meaning or "floor"] for symbol, meaning in self.parts}
        return Grid(tuple("".join(map(tiles.__getitem__, row)) for row in self.cells), start)


class Ambiguity(InputError):
    """Stops a reader with a question, and the flag that answers it. It never leaves the readers."""


class Choices:
    """What the user said about a log, as in `state=from,action=2,ignore=p,header=yes`."""

    def __init__(self, text: str) -> None:
        self.entries = list(filter(str.strip, text.split(",")))
        self.roles: list[tuple[str, str]] = []  # role; column's name or number
        self.options: dict[str, str] = {}
        for entry in self.entries:
            key, _, value = (part.strip() for part in entry.partition("="))
            key = re.sub("[- ]", "_", key.lower())
            if value.lower() in OPTIONS.get(key, ()):
                self.options[key] = value.lower()
            elif key in ROLES and value:
                self.roles.append((key, value))
            else:
                options = ", ".join(f"{key}={yes}|{no}" for key, (yes, no) in OPTIONS.items())
                raise InputError(
                    f"Cannot read the columns {quoted(entry)}. Write ROLE=COLUMN, joined by "
                    f"commas, with the roles {', '.join(ROLES)}; or one of {options}."
                )

    def offer(self, *answers: str) -> str:
        """A flag for each answer, which keeps what the user has said so far."""
        return " or ".join(as_flag("columns", ",".join([*self.entries, a])) for a in answers)

    def settle(
        self, parsed: ParsedFile, option: str, guess: bool | None, question: str = ""
    ) -> bool:
        """Whether an option has its first value. With no choice and no guess, the user is asked."""
        yes, no = OPTIONS[option]
        parsed.options[option] = (
            self.options.get(option) or {True: yes, False: no, None: None}[guess]
        )
        if parsed.options[option] is None:
            raise Ambiguity(question, self.offer(f"{option}={yes}", f"{option}={no}"))
        return parsed.options[option] == yes


def as_flag(name: str, value: str) -> str:
    """As it can be pasted into a shell. A value that begins with a dash would pass for a flag."""
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
