from core import RolloutSettings, grid_world, run_rollouts
from core.io.links import encode_world
from core.worlds.grid import Grid

DRAWING = Grid(("..#..", ".#...", "...#."), start=(2, 4), wrap=True, slip=0.1)


def test_the_curves_are_those_of_the_drawing_as_it_changes(open_page):
    page = open_page("draw", world=encode_world(DRAWING), dim=64, repeats=1)
    for _ in range(2):
        settings = RolloutSettings(dim=64, repeats=1)
        scored = run_rollouts(grid_world(page.ctx.session.drawing), settings)
        assert abs(page.drawn(1)["With cleanup"] - scored.mean("cleanup")).max() < 1e-3
        page.click("maze")


def test_the_memory_is_not_blamed_for_slips(open_page):
    for budget, answer in (("all", "Yes"), (0, "No")):
        page = open_page("draw", world="slippery-7x7", budget=budget, repeats=1)
        assert f"{answer}: it gets" in page.text


def test_an_empty_world_can_still_be_painted(open_page):
    page = open_page("draw", world=encode_world(Grid(("##",))))
    assert page.messages and [figure[0]["kind"] for figure in page.figures] == ["editor"]


def test_what_is_cropped_comes_back_and_a_drag_is_one_undo(open_page):
    page = open_page("draw", world=encode_world(DRAWING), dim=8, repeats=1)
    session = page.ctx.session
    for axis, length in ((1, 2), (0, 1), (1, 5), (0, 3), (0, 4), (0, 5)):
        page.slide(f"size-{axis}", str(length))
    assert session.drawing.rows[:3] == DRAWING.rows and session.drawing.start == DRAWING.start
    session.undo()
    assert session.drawing == DRAWING and not session.history.can_undo


def test_a_random_maze_keeps_the_rules_and_is_new_after_a_reload(open_page):
    grid = Grid(("." * 7,) * 7, wrap=True, slip=0.1)
    for _ in range(2):
        page = open_page("draw", world=encode_world(grid), dim=8, repeats=1).click("maze")
        maze = page.ctx.session.drawing
        assert (maze.wrap, maze.slip) == (True, 0.1) and maze != grid
        grid = maze


def test_the_curves_say_which_settings_another_page_left_them(open_page):
    page = open_page("rollouts", dim=64, beta=15, budget="all", roles="unitary", repeats=1)
    page.go("draw")
    assert "D = 64, β = 15, every move stored, unitary keys." in page.text
