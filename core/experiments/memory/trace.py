"""One rollout in full, to be played on the grid."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, stream
from ...memory.memory import cleanup, cleanup_rollout, raw_rollout, read_weights
from ...runtime.cache import NO_CACHE, Cache
from ...runtime.progress import ProgressCallback, silent
from ...worlds.grid import Cell
from ...worlds.paths import ENDED, Paths
from ...worlds.wander import take_step
from ...worlds.world import World
from .rollouts import true_paths
from .settings import RolloutSettings
from .writing import write_memory, writes_of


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
    world: World,
    settings: RolloutSettings,
    report: ProgressCallback = silent,
    cache: Cache = NO_CACHE,
) -> Trace:
    """The steered path if the settings hold one, or else the longest of the scored paths."""
    scored = cache(true_paths, world, settings.rollouts, settings.horizon, settings.seed, 0)
    actions, true = _path(world, settings, scored)
    memory, written = write_memory(world, settings, 0, cache)
    snapped = [true[0], *cleanup_rollout(memory, true[0], actions)]
    vectors = raw_rollout(memory, true[0], actions, settings.beta)
    raw = [true[0], *(cleanup(memory, vector) for vector in vectors)]
    weights = (read_weights(memory, vector, settings.beta) * vector.any() for vector in vectors)
    cloud = np.array([np.arange(world.n_states) == true[0], *weights], np.float32)
    unwritten = (writes_of(world, written)[snapped[:-1], actions] == 0).tolist()
    return Trace(actions, true, snapped, raw, cloud, unwritten)


def standing_state(world: World, cell: Cell | None, otherwise: int) -> int:
    """The state at a chosen cell, unless the world has changed and nobody can act there now."""
    grid = world.grid
    if cell is None or grid is None or not grid.contains(cell) or grid.tile(cell) in "#HG":
        return otherwise
    return world.state_at(cell)


def from_center(world: World) -> Floats:
    """(S,): each cell's distance from the middle of the open cells."""
    return np.abs(world.cells - world.cells.mean(axis=0)).sum(axis=1)


def _path(world: World, settings: RolloutSettings, paths: Paths) -> tuple[list[int], list[int]]:
    """A steered path slips just as the scored one did, for as long as it retraces that one."""
    shown = paths.alive.sum(axis=0).argmax()
    scored = [action for action in paths.actions[:, shown].tolist() if action != ENDED]
    moves = scored if settings.moves is None else list(settings.moves)
    true = [standing_state(world, settings.start, int(paths.states[0, shown]))]
    retracing = true[0] == paths.states[0, shown]
    uniforms = stream(settings.seed, "steering").random((len(moves), 1))
    for step, move in enumerate(moves):
        if not (0 <= move < world.n_actions and world.available[true[-1], move]):
            break
        retracing &= scored[step : step + 1] == [move]
        if retracing:
            true.append(int(paths.states[step + 1, shown]))
        else:
            true += take_step(world, np.array(true[-1:]), np.array([move]), uniforms[step]).tolist()
    return moves[: len(true) - 1], true
