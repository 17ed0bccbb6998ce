"""Your own data's two guesses, each judged by what the reader makes of an example."""

from typing import Any

from core.io.loading import understand

from ...context import PageContext
from ...exercises import try_this
from .examples import EXAMPLES

GHOST = {"goal": "A goal", "floor": "Plain floor"}
STRAY = {"wall": "A wall", "floor": "Floor", None: "It asks"}


def _option(options: dict[Any, str], example: str, symbol: str) -> str:
    return options[dict(understand(EXAMPLES[example][1].encode()).parts)[symbol]]


@try_this(
    "One letter, two meanings",
    "On a frozen lake, G is the goal. What does it become in a Pacman layout?",
    tuple(GHOST.values()),
    expected=GHOST["floor"],
    settings={"example": "pacman"},
)
def judge_ghost(ctx: PageContext) -> tuple[str, str]:
    why = "There G is a ghost, standing on the floor. A symbol's meaning belongs to its format."
    return _option(GHOST, "pacman", "G"), why


@try_this(
    "A stray symbol",
    "This maze has both # and X in it. What does the lab take X for?",
    tuple(STRAY.values()),
    expected=STRAY[None],
    settings={"example": "unclear"},
)
def judge_stray_symbol(ctx: PageContext) -> tuple[str, str]:
    why = (
        "Alone, X draws walls. Beside # it may mark the treasure, and a wrong guess would not show."
    )
    return _option(STRAY, "unclear", "X"), why
