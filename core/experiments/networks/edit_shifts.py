"""What each kind of edit adds to the activations. All that it knows is from other walks."""

import numpy as np

from ...arrays import Floats, Ints, stream
from ...evidence.edits import fit_directions, probe_shift, random_shift
from ...evidence.observed import Observed
from ...evidence.probes import fit_ridge
from ...tasks.walks import WalkTask
from ...worlds.world import World
from .edit_cases import visits_to
from .edit_result import ARMS
from .settings import EditSettings


def shifts_by_arm(
    task: WalkTask,
    fitting: Observed,
    settings: EditSettings,
    pairs: list[tuple[int, int]],
    cases: Observed,
) -> dict[str, Floats]:
    """(L, N, H) each, for `cases` whose states are the first of some of the `pairs`."""
    usual, held, rng = fitting.layers, cases.layers, stream(settings.seed, "edit directions")
    shifts = {name: np.zeros_like(held) for name in ARMS}
    code, targets = _code(task.world, pairs), targets_of(pairs, cases)
    for layer, features in enumerate(usual):
        probe = fit_ridge(features, code[fitting.states], settings.ridge)
        shifts["probe"][layer] = probe_shift(held[layer], *probe, code[targets])
    shifts["random"][:] = random_shift(shifts["probe"], rng)
    for pair in pairs:
        here, there = (visits_to(task, state, fitting, task.n_reads) for state in pair)
        own, codes = cases.states == pair[0], np.eye(2).repeat([len(here), len(there)], axis=0)
        directions = fit_directions(codes, usual[:, np.append(here, there)])
        shifts["mean_difference"][:, own] = np.diff(directions, axis=1)
        gaps = np.abs(cases.read[own, None] - fitting.read[there])  # a donor from a like moment
        donors = there[(gaps + rng.random(gaps.shape)).argmin(axis=1)]
        shifts["patch"][:, own] = usual[:, donors] - held[:, own]
    return shifts


def targets_of(pairs: list[tuple[int, int]], cases: Observed) -> Ints:
    target_of = dict(pairs)
    return np.array([target_of[state] for state in cases.states.tolist()])


def _code(world: World, pairs: list[tuple[int, int]]) -> Floats:
    """(S, K): the numbers that the edit's probe reads in each state.

    On a grid they are the row and the column, less one that the edit leaves alone, as in the
    article. Other worlds have no coordinates, so they say "in the true state" and "in the other".
    """
    if world.grid is None:
        return np.eye(world.n_states)[:, np.unique(pairs)]
    before, after = world.cells[np.array(pairs).T]
    return world.cells[:, (before != after).any(axis=0)].astype(float)
