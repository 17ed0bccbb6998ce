"""Edits to a drawing. Each returns a new grid."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Bools
from .grid import FLOOR, GOAL, HOLE, WALL, Cell, Grid
from .world import World

START = "S"  # a brush, not a tile
MAX_DRAWN_SIDE = 32


def paint(grid: Grid, brush: str, cells: Iterable[Cell]) -> Grid:
    """Paint a tile on each cell, or put the start on the last. Tapping the start removes it."""
    inside = [cell for cell in cells if grid.contains(cell)]
    tiles, start = [list(row) for row in grid.rows], grid.start
    if brush != START:
        for row, col in inside:
            tiles[row][col] = brush
        if start in inside and brush in (WALL, HOLE, GOAL):
            start = None
    elif inside:
        start = None if inside == [start] else inside[-1]
        if start and grid.tile(start) in (WALL, HOLE, GOAL):
            tiles[start[0]][start[1]] = FLOOR
    return replace(grid, rows=tuple(map("".join, tiles)), start=start)


def resize(grid: Grid, height: int, width: int) -> Grid:
    """Crop or add floor at the bottom and the right."""
    rows = (*grid.rows, *[""] * height)[:height]
    kept = grid.start is not None and grid.start[0] < height and grid.start[1] < width
    padded = tuple(row[:width].ljust(width, FLOOR) for row in rows)
    return replace(grid, rows=padded, start=grid.start if kept else None)


def clear(grid: Grid) -> Grid:
    height, width = grid.shape
    return replace(grid, rows=(FLOOR * width,) * height, start=None)


def cut_off(world: World) -> Bools:
    """(S,): cells out of reach of the start, or with no start, of the largest region."""
    if world.grid is not None and world.grid.start is None:
        return ~world.reachable | (world.regions != np.bincount(world.regions).argmax())
    return ~world.reachable
