"""One rollout in full, to be played on the grid."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, stream
from ..memory.memory import cleanup, cleanup_rollout, raw_rollout, read_weights
from ..worlds.grid import Cell
from ..worlds.wander import ENDED, sample_paths, take_step
from ..worlds.world import World
from .cache import NO_CACHE, Cache
from .experiment import Report, silent
from .rollouts import RolloutSettings
from .writing import write_memory


@dataclass(frozen=True, eq=False)
class Trace:
    """Steps 0 to T of one path, with the first seed's memory."""

    actions: list[int]  # (T,)
    true: list[int]  # (T + 1,)
    cleanup: list[int]  # (T + 1,) NOTHING once it reads an empty map
    raw: list[int]  # (T + 1,) the code nearest to the raw vector
    cloud: Floats  # (T + 1, S) the raw arm's read weights
    unwritten: list[bool]  # (T,) the cleanup arm asked for a pair that was never written


def trace_rollout(
    world: World, settings: RolloutSettings, report: Report = silent, cache: Cache = NO_CACHE
) -> Trace:
    """The steered path if the settings hold one, or else the longest of the scored paths."""
    actions, true = _path(world, settings)
    memory, written = write_memory(world, settings, 0, cache)
    snapped = [true[0], *cleanup_rollout(memory, true[0], actions)]
    vectors = raw_rollout(memory, true[0], actions, settings.beta)
    cloud = np.zeros((len(true), world.n_states), np.float32)
    cloud[0, true[0]] = 1
    for step, vector in enumerate(vectors, 1):
        cloud[step] = read_weights(memory, vector, settings.beta) * vector.any()
    known = set(zip(written.state.tolist(), written.action.tolist(), strict=True))
    unwritten = [pair not in known for pair in zip(snapped, actions, strict=False)]
    raw = [true[0], *(cleanup(memory, vector) for vector in vectors)]
    return Trace(actions, true, snapped, raw, cloud, unwritten)


def standing_state(world: World, cell: Cell | None, otherwise: int) -> int:
    """The state at a chosen cell, unless the world has changed and nobody can act there now."""
    grid = world.grid
    if cell is None or grid is None or not grid.contains(cell) or grid.tile(cell) in "#HG":
        return otherwise
    return world.state_at(cell)


def _path(world: World, settings: RolloutSettings) -> tuple[list[int], list[int]]:
    paths = sample_paths(world, settings.rollouts, settings.horizon, stream(settings.seed, "paths"))
    shown = paths.alive.sum(axis=0).argmax()
    if settings.moves is None and settings.start is None:
        actions = [action for action in paths.actions[:, shown].tolist() if action != ENDED]
        return actions, paths.states[: len(actions) + 1, shown].tolist()
    moves = paths.actions[:, shown].tolist() if settings.moves is None else settings.moves
    actions, true = [], [standing_state(world, settings.start, int(paths.states[0, shown]))]
    for move, luck in zip(moves, stream(settings.seed, "steering").random(len(moves)), strict=True):
        if not (0 <= move < world.n_actions and world.available[true[-1], move]):
            break
        landed = take_step(world, np.array(true[-1:]), np.array([move]), np.array([luck]))
        true.append(int(landed[0]))
        actions.append(move)
    return actions, true
