"""Where an edit is tried: which cells, which moments of which walks, and what happens next."""

import numpy as np
from scipy.sparse import csgraph

from ...arrays import Ints
from ...errors import InputError, quoted
from ...evidence.observed import SURE, Observed
from ...networks.loss import total_variation
from ...tasks.walks import WalkTask
from ...worlds.grid import WALL, Cell, Grid
from .places import noun, state_at

FEWEST_VISITS = 10  # of a cell, to say anything about it
ENOUGH_VISITS = 40
MOST_CASES = 400


def choose_pairs(
    task: WalkTask, source: Cell | str | None, target: Cell | str | None
) -> list[tuple[int, int]]:
    """(true cell, cell to believe in) as states. A cell left as None is chosen to be telling."""
    world, visits = task.world, task.occupancy.mean(axis=0)
    if source is None and target is None and world.grid and _is_open_room(task, world.grid):
        height, width = world.grid.shape
        rows = range(1, height - 1)  # the article's edit: west wall to east wall, but no corners
        pairs = [(world.state_at((row, 0)), world.state_at((row, width - 1))) for row in rows]
        if visits[np.array(pairs)].min() > 0.003:
            return pairs

    common = np.flatnonzero(visits >= 0.5 / np.count_nonzero(visits))
    common = common if len(common) > 1 else np.flatnonzero(visits)
    sources = common if source is None else np.array([state_at(world, source)])
    targets = common if target is None else np.array([state_at(world, target)])
    if np.array_equal(sources, targets) and len(sources) == 1:
        raise InputError(f"The agent is already there. Choose two different {noun(world)}s.")
    # The cells that predict most differently; among those, the farthest apart.
    apart = csgraph.shortest_path(world.graph, unweighted=True)[np.ix_(sources, targets)]
    unlike = total_variation(task.emission[sources, None], task.emission[targets])
    score = np.where(apart == 0, -1, 1000 * unlike + np.where(np.isfinite(apart), apart, 0))
    row, column = np.unravel_index(score.argmax(), score.shape)
    return [(int(sources[row]), int(targets[column]))]


def _is_open_room(task: WalkTask, grid: Grid) -> bool:
    plain = task.kind == "moves" and not grid.wrap and WALL not in "".join(grid.rows)
    return plain and grid.shape[0] > 2 and grid.shape[1] > 1


def visits_to(task: WalkTask, state: int, seen: Observed, last: int) -> Ints:
    """The rows up to the read `last` where the tokens reveal this cell, or come closest to it."""
    rows = np.flatnonzero((seen.states == state) & (seen.read <= last))
    if len(rows) < FEWEST_VISITS:
        raise InputError(
            f"Walks reach {quoted(task.world.states[state])} too rarely to test an edit: "
            f"{len(rows)} times in {len(seen.tokens):,} walks. Choose a place nearer the start."
        )
    sure = seen.certainty[rows]
    return rows[sure >= min(SURE, np.sort(sure)[-ENOUGH_VISITS:][0])]


def roll_on(
    task: WalkTask, sources: Ints, targets: Ints, steps: int, rng: np.random.Generator
) -> Ints:
    """Tokens (N, T) of walks that go on in the edited world, for `steps` reads after this one.

    The first move is legal in both cells if any is, so that it does not give the edit away.
    """
    shared = task.policy[targets] * (task.policy[sources] > 0)
    first = np.where(shared.any(axis=1, keepdims=True), shared, task.policy[targets])
    first = first / first.sum(axis=1, keepdims=True)
    return task.walk(targets, steps + 1, rng, first).tokens
