"""From a world to its task: where walks start, which states they reach, and what is legal."""

from dataclasses import replace
from typing import overload

import numpy as np
from scipy import sparse

from ..errors import InputError, quoted
from ..worlds.grid import COLORS, FLOOR, GOAL, HOLE, MOVES, WALL, Grid
from ..worlds.world import World, grid_world
from .rules import RESTART, Rules, RulesTask
from .task import Task
from .walks import N_MOVES, N_READS, WalkTask

MAX_CELLS = 256


@overload
def make_task(world: World, kind: str | None = None, start: str | None = None) -> WalkTask: ...
@overload
def make_task(world: Rules | Task, kind: str | None = None) -> Task: ...
def make_task(
    world: World | Rules | Task, kind: str | None = None, start: str | None = None
) -> Task:
    """The task on a world, or on rules. With no `kind`: `colors` if a floor has several.

    `start` names the state in which every walk begins. Without it, a log's walks begin in its
    first row's state, and a grid's on its start cell, or anywhere if it has none.
    """
    if kind is not None and kind not in N_READS:
        raise InputError(f"The task must be moves or colors, not {quoted(kind)}.")
    if kind == "colors" and not getattr(world, "grid", None):
        raise InputError("Only a grid has colors. Choose the moves task for this world.")
    if not isinstance(world, World):
        if start is not None:
            raise InputError("Rules begin where their start() says, so they take no start here.")
        return world if isinstance(world, Task) else RulesTask(world)
    if start is not None and start not in world.states:
        raise InputError(
            f"No state is named {quoted(start)}; the first is {quoted(world.states[0])}."
        )
    first = None if start is None else world.states.index(start)
    if world.hidden_markov:
        task = _task_on_table(world, first)
    elif world.grid is None:
        task = _task_on_log(world, first)
    else:
        grid = world.grid if first is None else replace(world.grid, start=world.cell_of(first))
        task = _task_on_grid(_walkable(grid), kind)
    _check_predictable(task)
    return task


def _task_on_grid(grid: Grid, kind: str | None) -> WalkTask:
    tiles = [tile for row in grid.rows for tile in row if tile != WALL]
    present = [tile for tile in FLOOR + COLORS if tile in tiles]
    kind = kind or ("colors" if len(present) > 1 else "moves")
    world = grid_world(grid)

    if kind == "colors":
        names = tuple("plain" if tile == FLOOR else f"tile {tile}" for tile in present)
        color = np.array([N_MOVES + present.index(tile) for tile in tiles])
        return WalkTask(world, MOVES + names, np.full((len(tiles), N_MOVES), 1 / N_MOVES), color)
    cells = map(world.cell_of, range(world.n_states))
    legal = np.array([[grid.neighbor(c, move) != c for move in range(N_MOVES)] for c in cells])
    return WalkTask(world, MOVES, legal / legal.sum(axis=1, keepdims=True))


def _task_on_table(world: World, first: int | None) -> WalkTask:
    """A hidden Markov world, which keeps all its states and has a policy of its own."""
    log = world.log
    assert log
    _check_size(world.n_states, "states")
    if first is not None:
        world = replace(world, start=np.eye(world.n_states)[first])
    chances = log.rows.counts(world.n_states, world.n_actions).sum(axis=1)
    policy = chances.reshape(world.n_states, world.n_actions)
    return WalkTask(world, world.actions, policy / policy.sum(axis=1, keepdims=True))


def _task_on_log(world: World, first: int | None) -> WalkTask:
    """Walks have a fixed length, so a state with no action gets one, which leads to the start."""
    if first is None:
        unsaid = world.log and world.log.start is None
        first = int(world.log.rows.state[0] if world.log and unsaid else world.start.argmax())
    # Only the states that can be reached from the first are kept, and they are numbered afresh.
    kept = np.flatnonzero(replace(world, start=np.arange(world.n_states) == first).reachable)
    _check_size(len(kept), "states")
    start = (kept == first).astype(float)
    pairs = kept[:, None] * world.n_actions + np.arange(world.n_actions)
    outcomes = world.outcomes[pairs.ravel()][:, kept].toarray().reshape(*pairs.shape, -1)
    actions, stuck = world.actions, ~world.available[kept].any(axis=1)
    if stuck.any():
        actions = (*actions, RESTART)
        outcomes = np.hstack([outcomes, np.outer(stuck, start)[:, None]])  # (S, A + 1, S)

    legal = outcomes.any(axis=2)  # (S, A)
    if (legal[~stuck] == legal[~stuck][:1]).all():  # nothing to predict, unless bumps are left out
        bumps = np.diagonal(outcomes, axis1=0, axis2=2).T == 1  # (S, A) sure to stay put
        only_bumps = (bumps | ~legal).all(axis=1, keepdims=True)  # such a state keeps them
        legal &= ~bumps | only_bumps
    table = sparse.csr_array(outcomes.reshape(-1, len(kept)))
    states = tuple(world.states[state] for state in kept)
    walked = World(states, actions, table, np.zeros(len(kept), bool), start)
    return WalkTask(walked, actions, legal / legal.sum(axis=1, keepdims=True))


def _walkable(grid: Grid) -> Grid:
    """Walks have a fixed length, so holes and goals become walls. So do cells that are cut off."""
    rows = tuple(row.replace(HOLE, WALL).replace(GOAL, WALL) for row in grid.rows)
    grid = replace(grid, rows=rows)
    world = grid_world(grid)
    usable = world.reachable & (np.bincount(world.regions)[world.regions] > 1)
    if not usable.any():
        raise InputError(
            "The agent can never leave its cell, so there are no places to tell apart. "
            "Open a neighboring cell; here, holes and goals count as walls."
        )
    _check_size(int(usable.sum()), "cells")
    tiles = np.array([list(row) for row in rows])
    tiles[tuple(world.cells[~usable].T)] = WALL
    return replace(grid, rows=tuple("".join(row) for row in tiles))


def _check_size(count: int, noun: str) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"This world has {count:,} {noun} to walk on, too many to train on in seconds. "
            f"The limit is {MAX_CELLS}. In Python, a world given as rules may have any number."
        )


def _check_predictable(task: WalkTask) -> None:
    visited = task.occupancy.any(axis=0)
    if visited.sum() < 2:
        raise InputError("No walk ever leaves its start, so there are no places to tell apart.")
    if np.ptp(task.emission[visited], axis=0).any():
        return
    if task.hidden_markov:
        raise InputError("Every state shows the tokens alike, so there is nothing to predict.")
    if task.world.grid is None:
        raise InputError(
            "Every state that a walk reaches has the same actions, so there is nothing to "
            "predict. Leave out the rows of actions that are not legal in their state."
        )
    if task.kind == "colors":
        raise InputError(
            "Every tile that a walk reaches has the same color, so there is nothing to predict. "
            "Paint some tiles in another color, or choose the moves task."
        )
    raise InputError(
        "The same moves are legal in every cell, so there is nothing to predict. "
        "Add a wall, or paint some tiles and choose the colors task."
    )
