"""When a network has not learned its world: the one change most likely to put that right."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...arrays import stream
from ...errors import InputError
from ...tasks.make_task import make_task
from ...worlds.grid import COLORS, FLOOR, Grid
from ...worlds.world import World, grid_world
from .settings import MOST_STEPS
from .training import TrainingRun


@dataclass(frozen=True)
class Remedy:
    label: str
    reason: str
    settings: dict[str, Any] = field(default_factory=dict)  # changes to them
    grid: Grid | None = None  # in place of the world


def remedy_for(world: World, trained: TrainingRun) -> Remedy | None:
    """None if `trained`, a run on `world`, has learned it, or if there is nothing left to try."""
    if trained.learned:
        return None
    task, settings, grid = trained.task, trained.settings, world.grid
    assert settings.hidden and settings.steps
    hidden, steps = trained.kind.size(task)
    if settings.hidden < hidden or settings.steps < steps:
        reason = f"This world calls for {hidden} hidden units and {steps:,} steps."
        return Remedy("Train at that size", reason, {"hidden": None, "steps": None})
    if grid and grid.start is None:
        started = replace(grid, start=_middle(task.world))
        if grid.slip and _is_plain(grid):  # slips soon lose a start, unless colors find it again
            return replace(_add_colors(started), label="Add a start and colors")
        reason = "With no start, the network must weigh every cell at once, from few clues."
        return Remedy("Add a start", reason, grid=started)
    if grid and _is_plain(grid):
        return _add_colors(grid)
    if settings.steps < MOST_STEPS:
        longer = min(3 * settings.steps, MOST_STEPS)
        return Remedy(f"Train for {longer:,} steps", "More training may help.", {"steps": longer})
    return None


def remedy_for_refusal(world: World) -> Remedy | None:
    """For a task that cannot be made: the world's own task, or else colors, if that can."""
    remedies = [Remedy("Use the task that suits this world", "", {"task": None})]
    for remedy in remedies + ([_add_colors(world.grid)] if world.grid else []):
        with suppress(InputError):
            make_task(grid_world(remedy.grid) if remedy.grid else world)
            return remedy
    return None


def _is_plain(grid: Grid) -> bool:
    return not set(COLORS) & set("".join(grid.rows))


def _add_colors(grid: Grid) -> Remedy:
    tiles = np.array([list(row) for row in grid.rows])
    floor = tiles == FLOOR
    tiles[floor] = stream(0, "colors").permutation(np.resize(list(FLOOR + COLORS), floor.sum()))
    reason = "Moves alone say too little about where the agent is."
    return Remedy(
        "Color the floor", reason, {"task": None}, replace(grid, rows=tuple(map("".join, tiles)))
    )


def _middle(world: World) -> tuple[int, int]:
    """The cell nearest the center of the largest region."""
    cells = world.cells[world.regions == np.bincount(world.regions).argmax()]
    row, column = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
    return int(row), int(column)
