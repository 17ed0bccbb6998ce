"""Models whose map is known, for testing the tests: one right, and two wrong in known ways."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..worlds.grid import FLOOR, WALL
from ..worlds.world import grid_world
from .navigation import ANSWERS, END, NONE, Navigation, navigation
from .network import Edit, Output

_NEVER = 1e-12  # added to probabilities, so that their logarithms are finite


@dataclass(frozen=True, eq=False)
class MapFollower:
    """Tracks its cell exactly on some map, and answers from a table. It ignores edits."""

    leads_to: Ints  # (S, 5)
    policy: Floats  # (S, S, 5)
    named: Ints  # the cell of its own map that it takes each true cell for

    def forward(
        self, inputs: Ints, edit: Edit | None = None, past: tuple[Any, ...] | None = None
    ) -> Output:
        cell, destination = past or (np.full(len(inputs), NONE),) * 2
        cells, destinations = [], []
        for token in inputs.T:
            named = self.named[np.maximum(token - len(ANSWERS), 0) // 2]
            moved = self.leads_to[cell, np.minimum(token, END)]
            destination = np.where((cell != NONE) & (destination == NONE), named, destination)
            cell = np.where(cell == NONE, named, moved)
            cells.append(cell)
            destinations.append(destination)
        at = np.stack(cells, axis=1)  # (B, T)
        logits = np.log(self.policy[at, np.stack(destinations, axis=1)] + _NEVER)
        return Output(logits, at[None, ..., None].astype(np.float32), (cell, destination))


@dataclass(frozen=True, eq=False)
class LastMove:
    """Knows nothing but the token that it has just read."""

    chances: Floats  # (5, 5): after each move, and in row END after the destination

    def forward(
        self, inputs: Ints, edit: Edit | None = None, past: tuple[Any, ...] | None = None
    ) -> Output:
        last = np.minimum(inputs, END)
        activations = last[None, ..., None].astype(np.float32)
        return Output(np.log(self.chances[last] + _NEVER), activations, (last[:, -1],))


def true_world(task: Navigation, coverage: float = 0.5) -> MapFollower:
    """The true map, with the probabilities of the routes at this coverage.

    At 0.5 it passes every test. At 0 it rejects legal moves, and at 1 it never aims to arrive.
    """
    return MapFollower(task.leads_to, task.policy(coverage), np.arange(task.world.n_states))


def last_move(task: Navigation, rng: np.random.Generator) -> LastMove:
    """The frequencies of each token after each move, counted in the true world's own routes."""
    routes = task.sample_routes(task.policy(0.5), 2000, rng)
    last, counted = np.minimum(routes.inputs[:, 1:-1], END), routes.tokens != NONE
    counts = np.zeros((len(ANSWERS), len(ANSWERS)))
    np.add.at(counts, (last[counted], routes.tokens[counted]), 1)
    return LastMove(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def moved_wall(task: Navigation) -> MapFollower | None:
    """The true map, but for one wall moved onto the middlemost floor cell.

    A world with no walls gains one. None if what remains is too small to navigate.
    """
    grid, cells = task.world.grid, task.world.cells
    assert grid is not None
    tiles = np.array([list(row) for row in grid.rows])
    closed = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
    if len(walls := np.argwhere(tiles == WALL)):
        tiles[tuple(walls[np.abs(walls - closed).sum(axis=1).argmin()])] = FLOOR
    tiles[tuple(closed)] = WALL
    try:
        other = navigation(grid_world(replace(grid, rows=tuple(map("".join, tiles)), start=None)))
    except InputError:
        return None
    nearest = np.abs(cells[:, None] - other.world.cells).sum(axis=-1).argmin(axis=1)
    return MapFollower(other.leads_to, other.policy(0.5), nearest)
