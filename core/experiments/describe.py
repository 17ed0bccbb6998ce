"""The size and shape of a world."""

from typing import Any

from ..worlds.world import World


def describe(world: World) -> dict[str, Any]:
    """What `wmlab inspect` prints."""
    facts: dict[str, Any] = {
        "states": world.n_states,
        "actions": world.n_actions,
        "pairs": int(world.available.sum()),
        "reachable": int(world.reachable.sum()),
        "terminal": int(world.terminal.sum()),
        "deterministic": world.deterministic,
        "components": int(world.regions.max()) + 1,
    }
    if world.grid is not None:
        facts["rows"], facts["cols"] = world.grid.shape
    if world.log is not None and world.log.sampled:
        counts = world.log.rows.counts(world.n_states, world.n_actions)
        facts["samples"] = len(world.log.rows)
        facts["best_one_step_accuracy"] = float(counts.max(axis=1).sum() / counts.sum())
    return facts
