"""What the memory lessons share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from core.errors import InputError
from core.experiments.rollouts import RolloutResult, RolloutSettings, rollout_seconds, run_rollouts
from core.experiments.writing import wander_loops
from core.worlds.grid import Grid
from core.worlds.world import World

from ..profile import PROFILE
from ..visit import Visit
from ..work import LANE_SECONDS

T = TypeVar("T")

WORLDS = ("open-9x9", "torus-9x9", "four-rooms", "maze", "corridor", "frozen-lake")
ARROWS = "↑↓←→"
NOWHERE = (-1, -1)  # a marker here is not drawn


def need_grid(world: World) -> Grid:
    if world.grid is None:
        raise InputError("This is drawn on a grid, and a world read from a log has none.")
    return world.grid


def check_room(world: World, dim: int) -> None:
    if world.n_states * dim > PROFILE.codebook:
        raise InputError(
            f"{world.n_states:,} states at D = {dim:,} need {world.n_states * dim:,} numbers, and "
            f"this server allows {PROFILE.codebook:,}. "
            f"Lower D to {PROFILE.codebook // world.n_states:,} or less."
        )


def write_seconds(world: World, settings: Any) -> float:
    """A rough one-core time to write one memory."""
    check_room(world, settings.dim)
    return (
        world.n_states * settings.dim * (world.n_actions + 4) / 3e8
        + wander_loops(world, settings.budget) / 2e6
    )


def cells_of(world: World, states: Any) -> Any:
    """The cell of each state, and NOWHERE for -1."""
    return np.vstack([world.cells, NOWHERE])[states]


def rollouts(visit: Visit, world: World, settings: RolloutSettings) -> RolloutResult:
    check_room(world, settings.dim)
    settings = replace(settings, start=None, moves=None)  # steering changes no score
    seconds = rollout_seconds(world, settings)
    return slide(visit, run_rollouts, world, settings, seconds)


def slide(visit: Visit, run: Callable[..., T], world: World, settings: Any, seconds: float) -> T:
    """Quick work goes to a lane, which redoes only the stages that the slider changed."""
    if seconds > LANE_SECONDS:
        return visit.compute(run, world, settings, seconds=seconds, label="Rolling out")
    return visit.session.errands.in_lane(run, world, settings)
