import numpy as np
import pytest

from core.errors import InputError
from core.memory.algebra import normalize, random_vectors
from core.memory.memory import Memory, write
from core.memory.reads import calibrated_read, fast_read, iterative_read
from core.worlds.grid import Grid
from core.worlds.wander import every_transition
from core.worlds.world import grid_world

rng = np.random.default_rng(0)
ADDRESSES, VALUES = random_vectors(100, 256, rng).reshape(2, 50, 256)
QUERY = normalize(ADDRESSES[7] + 1.5 * random_vectors(1, 256, rng)[0])


def test_the_fast_read_blends_the_twenty_nearest():
    nearest = sorted(range(50), key=lambda i: -ADDRESSES[i] @ QUERY)[:20]
    blend = sum(np.exp(5 * ADDRESSES[i] @ QUERY) * VALUES[i] for i in nearest)
    read = fast_read(ADDRESSES, VALUES, QUERY, 5)
    assert set(np.flatnonzero(read.weights[0])) == set(nearest)
    assert np.allclose(read.value, blend / np.linalg.norm(blend), atol=1e-5)


def test_the_iterative_read_sharpens_on_the_same_addresses_and_settles():
    read = iterative_read(ADDRESSES, VALUES, QUERY, 5)
    assert 2 < len(read.weights) < 10
    assert ((read.weights > 0) == (read.weights[0] > 0)).all()
    assert (np.diff(read.weights[:, 7]) > -1e-4).all() and read.value @ VALUES[7] > 0.99
    assert len(iterative_read(ADDRESSES, VALUES, QUERY, 2).weights) <= 10


def test_a_read_of_no_passes_is_refused():
    with pytest.raises(InputError, match="at least 1 pass"):
        iterative_read(ADDRESSES, VALUES, QUERY, 5, passes=0)


def test_the_calibrated_read_recovers_the_true_split():
    world = grid_world(Grid(("....",) * 3, slip=0.2))
    codes, roles = random_vectors(12, 64, rng), random_vectors(4, 64, rng)
    recovered = calibrated_read(write(codes, roles, every_transition(world)), 5)
    assert np.allclose(recovered, [world.next_distribution(5, a) for a in range(4)], atol=1e-3)
    assert sorted(recovered[0].round(2))[-3:] == [0.1, 0.1, 0.8]


def test_too_large_a_calibrated_read_is_refused():
    with pytest.raises(InputError, match="limit"):
        calibrated_read(Memory(np.zeros((600, 2048)), np.zeros((4, 2048)), np.zeros(0)), 0)
