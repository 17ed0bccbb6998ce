"""The fast path against the plain one, which runs in float64, one vector at a time."""

import numpy as np
import pytest

from core.memory import fast
from core.memory.algebra import random_vectors
from core.memory.memory import NOTHING, cleanup, cleanup_rollout, raw_rollout, write
from core.worlds.grid import Grid
from core.worlds.paths import sample_paths
from core.worlds.wander import wander
from core.worlds.world import Transitions, grid_world

WORLDS = {
    "walls": Grid(("..#..", ".....", ".#...")),
    "ice": Grid(("...H", ".a..", "..#G"), start=(0, 0), slip=0.3, wrap=True),
}


@pytest.mark.parametrize("reader_of", [fast.tabulate, fast.Vectors])
@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.parametrize(
    ("dim", "budget", "beta"), [(64, 300, 5), (33, 12, 50), (257, 40, 9), (8, 100, 0.5), (16, 0, 5)]
)
def test_both_arms_match_the_plain_memory(reader_of, name, dim, budget, beta, monkeypatch):
    monkeypatch.setattr(fast, "BLOCK", 600)  # several blocks, even in a small world
    world, rng = grid_world(WORLDS[name]), np.random.default_rng(dim)
    codes, roles = random_vectors(world.n_states, dim, rng), random_vectors(4, dim, rng)
    walk, paths = wander(world, budget, rng), sample_paths(world, 40, 6, rng)

    plain = write(codes.astype(float), roles.astype(float), walk)
    quick = fast.write_counts(codes, roles, walk)
    assert np.allclose(quick.maps, plain.maps, atol=1e-5)

    snapped = fast.cleanup_rollouts(reader_of(quick), paths, world.n_states, 4)
    raw = fast.raw_rollouts(reader_of(quick), paths, world.n_states, beta)
    for n, start in enumerate(paths.states[0]):
        actions = paths.actions[paths.alive[:, n], n].tolist()
        assert snapped[: len(actions), n].tolist() == cleanup_rollout(plain, start, actions)
        nearest = [cleanup(plain, vector) for vector in raw_rollout(plain, start, actions, beta)]
        assert raw[: len(actions), n].tolist() == nearest


def test_a_state_never_left_predicts_nothing_from_there_on():
    rng = np.random.default_rng(0)
    one_move = Transitions(*np.array([[1], [0], [2]]), np.ones(1))
    memory = fast.write_counts(random_vectors(3, 64, rng), random_vectors(1, 64, rng), one_move)
    assert cleanup_rollout(memory, 1, [0, 0, 0]) == [2, NOTHING, NOTHING]


def test_extreme_weights_stay_finite():
    rng = np.random.default_rng(0)
    rows = Transitions(*np.array([[0, 1], [0, 0], [1, 0]]), np.array([1e200, 1e-200]))
    memory = fast.write_counts(random_vectors(2, 64, rng), random_vectors(1, 64, rng), rows)
    assert cleanup_rollout(memory, 0, [0, 0]) == [1, 0]
