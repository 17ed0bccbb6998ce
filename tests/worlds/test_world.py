import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.worlds.drawing import clear, cut_off, paint, resize
from core.worlds.grid import DOWN, LEFT, RIGHT, UP, Grid
from core.worlds.presets import PRESETS, preset, random_maze
from core.worlds.rings import FLIP, TURN, two_rings
from core.worlds.world import grid_world


def test_moves_bump_or_wrap_on_a_non_square_grid():
    blocked, wrapped = (grid_world(Grid((".#.", "..."), wrap=wrap)) for wrap in (False, True))
    assert blocked.successor[0].tolist() == [0, 2, 0, 0]
    assert wrapped.successor[0].tolist() == [2, 2, 1, 0]


@pytest.mark.parametrize("slippery", [True, False])
def test_frozen_lake_matches_gymnasium(slippery):
    gymnasium = pytest.importorskip("gymnasium")
    table = gymnasium.make("FrozenLake-v1", is_slippery=slippery).unwrapped.P
    world = preset("frozen-lake") if slippery else grid_world(Grid(preset("frozen-lake").grid.rows))
    for state in range(16):
        for theirs, ours in enumerate((LEFT, DOWN, RIGHT, UP)):
            expected = np.zeros(16)
            for chance, lands, _, done in table[state][theirs]:
                expected[lands] += chance
                assert world.terminal[lands] == done
            assert np.allclose(world.next_distribution(state, ours), expected)


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_connected(name):
    assert preset(name).reachable.all() and not cut_off(preset(name)).any()


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 99))
def test_a_maze_is_a_tree(height, width, seed):
    world = grid_world(random_maze(height, width, np.random.default_rng(seed)))
    passages = (world.successor != np.arange(world.n_states)[:, None]).sum() // 2
    assert world.reachable.all() and passages == world.n_states - 1


def test_a_world_with_no_floor_is_refused():
    for rows in (("##", "##"), ("#H", "G#")):
        with pytest.raises(InputError, match="no floor"):
            grid_world(Grid(rows))


def test_cut_off_cells_follow_the_start():
    assert cut_off(grid_world(Grid((".#..",)))).tolist() == [True, False, False]
    assert cut_off(grid_world(Grid((".#..",), start=(0, 0)))).tolist() == [False, True, True]
    assert cut_off(grid_world(Grid((".H.",), start=(0, 0)))).tolist() == [False, False, True]


def test_painting_and_the_start():
    grid = paint(Grid(("...", "...")), "#", [(0, 0), (1, 2), (7, 7)])
    assert grid.rows == ("#..", "..#")
    started = paint(grid, "S", [(0, 1), (0, 0)])
    assert started.start == (0, 0) and started.rows[0] == "..."
    assert paint(started, "a", [(0, 0)]).start == (0, 0)
    assert paint(started, "#", [(0, 0)]).start is None
    assert paint(started, "S", [(0, 0)]).start is None
    assert clear(started) == Grid(("...", "..."))


def test_resizing_keeps_what_fits():
    grid = Grid(("#a", "b."), start=(1, 1), wrap=True)
    assert resize(grid, 3, 3) == Grid(("#a.", "b..", "..."), start=(1, 1), wrap=True)
    assert resize(grid, 1, 3) == Grid(("#a.",), wrap=True)


def test_rings_are_the_groups_that_they_claim_to_be():
    turn, flip = two_rings(7, dihedral=False).successor.T[[TURN, FLIP]]
    state, orbit = 0, set()
    for _ in range(14):
        orbit.add(state := flip[turn[state]])
    assert len(orbit) == 14  # one element generates it all
    turn, flip = two_rings(7, dihedral=True).successor.T[[TURN, FLIP]]
    assert (flip[turn[flip[turn]]] == np.arange(14)).all()  # (turn · flip)² = 1
    assert (flip[turn] != turn[flip]).all()
