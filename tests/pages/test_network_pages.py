import numpy as np
import pytest

from core.experiments.networks.editing import edit_network
from core.experiments.networks.settings import EditSettings
from core.io.links import encode_world
from core.worlds.grid import LEFT, UP, Grid
from pages.ui import stage
from pages.ui.jobs.profile import PROFILES
from pages.ui.lessons.networks import network

TINY = {"hidden": 4, "steps": 10}


def press(page, label):
    next(button for button in page.app.button if button.label.startswith(label)).click()
    return page.run()


def handlers(monkeypatch):
    """Each figure's event handlers, as the browser would call them."""
    found, draw = {}, stage.draw_figure

    def recording(figure, *rest):
        found[figure.key.rsplit("-", 1)[1]] = [panel.handlers for panel in figure.panels]
        draw(figure, *rest)

    monkeypatch.setattr(stage, "draw_figure", recording)
    return found


def test_a_slider_waits_for_train_and_a_poor_network_is_offered_its_size_back(open_page):
    page = open_page("train")
    page.slide("control-train-steps", "10")
    assert "1,500 steps" in page.run().text and not page.messages
    press(page, "Train")
    assert "for 10 steps" in page.text and "has not learned" in page.messages
    assert not page.click("remedy").messages and "1,500 steps" in page.text


def test_steering_goes_into_the_link_and_a_wall_is_named_and_not_walked_into(
    open_page, monkeypatch
):
    events = handlers(monkeypatch)
    page = open_page("train", view="walk", world="world-a")
    for move in LEFT, LEFT, LEFT:
        events["walk"][0]["move"](move)
    assert "never takes “left”" in page.run().text
    events["walk"][0]["move"](UP)
    assert page.run().ctx.settings.moves == (LEFT, LEFT, UP) and "never takes" not in page.text
    assert page.figures[0][1]["items"][0]["chances"][LEFT] < 0.02


def test_the_five_pages_share_one_training(open_page):
    page = open_page("train")
    jobs = page.ctx.session.jobs
    job = jobs.watched[jobs.kept["training"]]
    page.go("probe").go("edit", strength=0.5).go("coherence").go("report")
    assert jobs.watched[jobs.kept["training"]] is job


def test_a_strength_worked_out_ahead_is_the_librarys_and_needs_no_new_job(open_page):
    page = open_page("edit", view="roll", ridge=1, roll=2)
    jobs = page.ctx.session.jobs
    assert all(job.ended.wait(280) for job in jobs.watched.values())
    before = set(jobs.watched)
    page.slide("control-edit-strength", "0.75")
    page.run()
    assert set(jobs.watched) <= before
    expected = edit_network(network(page.ctx), EditSettings(strength=0.75, ridge=1, roll=2))
    for line, arm in zip(page.drawn().values(), expected.arms.values(), strict=True):
        assert np.allclose(line, arm.distance, atol=1e-3)


def test_a_link_with_a_cell_or_a_task_that_its_world_lacks_has_a_way_out(open_page):
    page = open_page("edit", source="8.8")
    assert "outside the grid" in page.messages and page.figures
    assert not press(page, "Back to the default cells").messages
    page = open_page("probe", task="colors", world="world-a")
    assert "nothing to predict" in page.messages
    assert not press(page, "Use the task").messages


def test_an_edit_runs_on_a_drawn_world(open_page):
    page = open_page("edit", world=encode_world(Grid(("a.b#", ".cab"))), hidden=16, steps=300)
    assert page.drawn(1)["Mean difference"] < 0.3 < page.drawn(1)["No edit"]
    assert "colors are out of place" in str(page.figures[0])


def test_a_transformers_edit_says_what_it_touches(open_page):
    page = open_page("edit", model="transformer", layers="first", positions="past", **TINY)
    assert "to layer 1, at the current token and all before it" in page.text


def test_a_torus_is_offered_colors_and_undo_has_the_drawing_that_they_replace(open_page):
    torus = Grid(("...",) * 3, wrap=True)
    page = open_page("train", world=encode_world(torus), **TINY)
    assert "nothing to predict" in page.messages
    assert "to predict colors" in page.click("remedy").text
    page.ctx.session.undo()
    assert page.ctx.session.drawing == torus


def test_a_world_too_large_to_train_on_is_refused_without_new_work_on_each_run(
    open_page, monkeypatch
):
    page = open_page("train", world=encode_world(Grid(("." * 20,) * 15 + ("H" * 20,))))
    assert "300 cells to walk on" in page.messages
    monkeypatch.setattr("core.tasks.make_task.grid_world", None)
    assert "300 cells to walk on" in page.run().messages


@pytest.mark.slow
def test_the_probe_lesson_lands_in_order(open_page):
    page = open_page("probe")
    assert page.drawn(0, 1)["Trained network"] > 0.7 > 0.3 > page.drawn(0, 1)["Token counts"]
    assert "training is what put it there" in page.text
    press(page, "Next: World A")
    assert page.drawn(0, 1)["Token counts"] > 0.99 and "proves nothing" in page.text
    press(page, "Next: Mess3")
    assert page.drawn(0, 2)["Untrained"] > 0.9 and "proves nothing" in page.text
    press(page, "Next: RRXOR")
    assert page.drawn(0, 2)["The model"] > 0.9 > page.drawn(0, 2)["Untrained"] + 0.2


def test_a_drag_moves_its_mind_a_tap_the_agent_and_neither_outlives_the_world(
    open_page, monkeypatch
):
    events = handlers(monkeypatch)
    page = open_page("edit", **TINY)
    for board, cell, expected in ((1, (0, 2), ((0, 0), (0, 2))), (0, (0, 2), ((0, 2), (0, 0)))):
        events["case"][board]["click"](cell)
        settings = page.run().ctx.settings
        assert (settings.source, settings.target) == expected
    page.app.selectbox("world-edit").set_value("hanoi")
    assert page.run().ctx.settings.source is None and page.figures[0][1]["discs"]
    events["case"][1]["click"](1)
    assert page.run().ctx.settings.target == page.figures[0][1]["states"][1]


def test_an_experiment_of_its_own_leaves_the_visitors_world_and_network_alone(open_page):
    page = open_page("coherence", world="hanoi", seed=3, **TINY)
    page.ctx.session.values["coherence"] |= {"steps": 30, "hidden": 16}
    before = page.ctx.source, page.ctx.settings
    page.app.segmented_control("view-coherence").set_value("detours")
    assert page.run().address["world"] == "walled-5x5" and "model" not in page.address
    page.app.segmented_control("view-coherence").set_value("pair")
    assert (page.run().ctx.source, page.ctx.settings) == before


def test_a_small_host_refuses_a_network_that_it_has_no_room_to_probe(open_page, monkeypatch):
    monkeypatch.setattr("pages.ui.lessons.networks.PROFILE", PROFILES["hosted"])
    page = open_page("probe", model="transformer", hidden=192)
    assert "at most 128 hidden units" in page.messages and not page.figures
