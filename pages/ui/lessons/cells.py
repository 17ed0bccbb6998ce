"""Choosing a cell to act from, on the memory's boards."""

import streamlit as st

from core.worlds.grid import GOAL, HOLE, WALL, Cell

from ..blocks import Blocks, note
from ..context import PageContext
from .memory import need_grid

_WHAT = {
    WALL: "a wall",
    HOLE: "a hole, where a walk ends",
    GOAL: "a goal, where a walk ends",
}


def obstacle(ctx: PageContext, cell: Cell) -> str | None:
    """Why no move can be made from a cell."""
    grid = need_grid(ctx.world)
    what = _WHAT.get(grid.tile(cell)) if grid.contains(cell) else "outside this world"
    return what and f"{cell} is {what}, so no move starts there."


def choose_cell(ctx: PageContext, name: str, cell: Cell, **others: object) -> None:
    """From a tap: set the cell, or say why not and leave all as it was."""
    if reason := obstacle(ctx, cell):
        st.toast(reason)
    else:
        ctx.set(**{name: cell}, **others)


def note_unusable(ctx: PageContext, cell: Cell | None) -> Blocks:
    """A link can name any cell."""
    if cell and (reason := obstacle(ctx, cell)):
        yield note(f"{reason} Another cell is shown.")
