"""The lab's own world file: readable, versioned text. See docs/formats.md."""

import re
from typing import Any

from ..errors import InputError, quoted
from .grid import Grid
from .world import Log

MAGIC = "wmlab-world"
VERSION = 1


def to_text(source: Grid | Log) -> str:
    """The text of a world file."""
    assert isinstance(source, Grid)
    start = "anywhere" if source.start is None else "{}, {}".format(*source.start)
    header = [f"edges: {'wrap' if source.wrap else 'block'}", f"slip: {source.slip!r}"]
    return "\n".join([f"{MAGIC} {VERSION}", *header, f"start: {start}", "map:", *source.rows, ""])


def from_text(text: str) -> Grid | Log:
    """The drawing or log in a world file."""
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    first = re.fullmatch(rf"{MAGIC}\s+([0-9]{{1,6}})", lines[0][1], re.I) if lines else None
    if not first:
        raise InputError(f"Line 1: a world file begins with '{MAGIC} {VERSION}'.")
    if int(first[1]) != VERSION:
        raise InputError(f"This world file has version {first[1]}; this lab reads {VERSION}.")
    rules: dict[str, Any] = {}
    for position, (number, line) in enumerate(lines[1:], 1):
        key, _, value = (part.strip() for part in line.lower().partition(":"))
        if key == "map":
            return Grid(tuple(row for _, row in lines[position + 1 :]), **rules)
        try:
            if key == "edges":
                rules["wrap"] = {"wrap": True, "block": False}[value]
            elif key == "slip":
                rules["slip"] = float(value)
            elif key == "start" and value != "anywhere":
                row, col = value.split(",")
                rules["start"] = (int(row), int(col))
            elif key != "start":
                raise KeyError(key)
        except (KeyError, ValueError):
            raise InputError(f"Line {number}: cannot read {quoted(line)}.") from None
    raise InputError("The world file has no 'map:' line.")
