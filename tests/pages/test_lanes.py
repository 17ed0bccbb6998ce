import pytest

from core import Grid, RolloutSettings, grid_world, read_world, run_rollouts
from pages.ui.lanes import Lanes

WORLDS = {
    "grid": grid_world(Grid(("..#.", "...."), slip=0.1)),
    "log": read_world(b"s,a,sp\n" + b"x,go,y\ny,go,z\nz,go,x\nx,go,z\nz,go,x\n" * 4),
}


@pytest.fixture(scope="module", params=[0, 2])
def lanes(request):
    return Lanes(request.param)


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("name", WORLDS)
def test_lanes_give_what_one_process_gives(lanes, name, repeats):
    settings = RolloutSettings(dim=32, repeats=repeats, rollouts=50, seed=4)
    expected = run_rollouts(WORLDS[name], settings).summary()
    assert ("held_out" in expected) == (name == "log")
    assert lanes.rollouts(1, WORLDS[name], settings).summary() == expected
