"""One-step accuracy on the end of a log of samples, after writing only its beginning."""

import numpy as np

from ...memory.fast import Vectors, write_counts
from ...memory.memory import NOTHING
from ...worlds.world import World
from .settings import MemorySettings
from .writing import draw_codes

WRITTEN_SHARE = 0.8  # a block, not random rows: neighboring rows of a log are not independent
FEWEST_ROWS = 5


def score_held_out(world: World, dim: int, roles: str, seed: int) -> dict[str, float] | None:
    """None unless the world came from a log of samples.

    A count table predicts each pair's commonest outcome among the written rows. The best possible
    is the same, counted on the scored rows themselves.
    """
    if world.log is None or not world.log.sampled:
        return None
    rows = world.log.rows[world.log.rows.weight > 0]
    if len(rows) < FEWEST_ROWS:
        return None
    split = int(WRITTEN_SHARE * len(rows))
    early, late = rows[:split], rows[split:]
    shape = world.n_states, world.n_actions
    pairs, pair_of_row = np.unique(late.state * world.n_actions + late.action, return_inverse=True)

    codes = draw_codes(world, MemorySettings(dim=dim, roles=roles, seed=seed), 0)
    recalled = Vectors(write_counts(*codes, early)).snap(*np.divmod(pairs, world.n_actions))
    counts = early.counts(*shape)[pairs]
    commonest = np.where(np.diff(counts.indptr) > 0, counts.argmax(axis=1), NOTHING)
    predictions = {"memory": recalled[pair_of_row], "count_table": commonest[pair_of_row]}
    scores = {
        name: float(np.average(predicted == late.next_state, weights=late.weight))
        for name, predicted in (predictions | {"stay_put": late.state}).items()
    }
    best = float(late.counts(*shape).max(axis=1).sum() / late.weight.sum())
    return {"written_rows": len(early), "scored_rows": len(late), **scores, "best_possible": best}
