import numpy as np
import pytest

from core.experiments.networks.editing import edit_network
from core.experiments.networks.settings import EditSettings
from core.io.links import encode_world
from core.worlds.grid import LEFT, UP, Grid
from pages.edit import LESSON as EDIT
from pages.ui import stage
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
    page = open_page("train", view="walk")
    for move in LEFT, LEFT, LEFT:
        events["walk"][0]["move"](move)
    assert "never takes “left”" in page.run().text
    events["walk"][0]["move"](UP)
    assert page.run().ctx.settings.moves == (LEFT, LEFT, UP) and "never takes" not in page.text
    assert page.figures[0][1]["items"][0]["chances"][LEFT] < 0.02


def test_the_probe_lesson_lands_in_order(open_page):
    page = open_page("probe")
    assert list(page.drawn()) == ["Trained network", "Token counts", "Untrained network"]
    assert page.drawn()["Token counts"] > 0.99 and "proves nothing" in page.text
    assert "Readable: yes" not in page.text
    press(page, "Now World B")
    assert page.drawn()["Trained network"] > 0.8 > 0.3 > page.drawn()["Token counts"]
    assert "training is what put it there" in page.text
    assert len(open_page("probe", baselines="all").drawn()) == 6


@pytest.mark.parametrize(
    ("former", "title"),
    [
        ("layers", "Layer by layer"),
        ("strength", "MLP probe"),
        ("moves", "The probe's best guess, over all walks"),
        ("map", "The plane most like the map"),
    ],
)
def test_a_merged_view_opens_what_it_did(open_page, former, title):
    model = "transformer" if former == "layers" else "rnn"
    page = open_page("probe", view=former, world="world-b", model=model, **TINY)
    assert title in [panel["title"] for figure in page.figures for panel in figure]


def test_the_three_pages_share_one_training(open_page):
    page = open_page("train")
    jobs = page.ctx.session.jobs
    job = jobs.watched[jobs.kept["training"]]
    page.go("probe").go("edit", strength=0.5)
    assert jobs.watched[jobs.kept["training"]] is job


def test_a_strength_worked_out_ahead_is_the_librarys_and_needs_no_new_job(open_page):
    page = open_page("edit", view="roll", ridge=1, roll=2)
    jobs = page.ctx.session.jobs
    assert all(job.ended.wait(280) for job in jobs.watched.values())
    before = set(jobs.watched)
    page.slide("control-edit-strength", "0.75")
    page.run()
    assert set(jobs.watched) <= before and "ridge penalty is 1." in page.text
    expected = edit_network(network(page.ctx), EditSettings(strength=0.75, ridge=1, roll=2))
    for line, arm in zip(page.drawn().values(), expected.arms.values(), strict=True):
        assert np.allclose(line, arm.distance, atol=1e-3)


def test_each_guess_of_causal_edit_gets_its_answer_after_the_one_before(open_page):
    page = open_page("edit")
    for number, trial in enumerate(EDIT.tries):
        page.click(f"try-{number}").click(f"guess-try-{trial.options.index(trial.expected)}")
        assert page.run().ctx.settings == EditSettings(**trial.settings)
        assert "As you guessed" in page.text


def test_a_tap_moves_the_belief_a_second_swaps_and_neither_outlives_the_world(
    open_page, monkeypatch
):
    events = handlers(monkeypatch)
    page = open_page("edit", **TINY)
    for expected in ((2, 0), (0, 2)), ((0, 2), (2, 0)):
        events["pick"][0]["click"]([0, 2])
        settings = page.run().ctx.settings
        assert (settings.source, settings.target) == expected
    page.app.selectbox("world-edit").set_value("hanoi")
    assert page.run().ctx.settings.source is None and page.figures[1][0]["kind"] == "graph"
    events["pick"][0]["click"](1)
    assert page.run().ctx.settings.target == page.figures[1][0]["states"][1]


def test_a_link_with_a_cell_or_a_task_that_its_world_lacks_has_a_way_out(open_page):
    page = open_page("edit", source="8.8")
    assert "outside the grid" in page.messages and page.figures
    assert not press(page, "Back to the default cells").messages
    page = open_page("probe", task="colors")
    assert "nothing to predict" in page.messages
    assert not press(page, "Use the task").messages


def test_an_edit_runs_on_a_drawn_world(open_page):
    page = open_page("edit", world=encode_world(Grid(("a.b#", ".cab"))), hidden=16, steps=300)
    assert page.drawn()["Mean difference"] < 0.3 < page.drawn()["No edit"]
    assert list(page.open_fold("tokens").drawn(2)) == ["plain", "tile a", "tile b", "tile c"]


def test_a_transformers_edit_says_what_it_touches(open_page):
    page = open_page("edit", model="transformer", layers="first", positions="past", **TINY)
    assert "output of layer 1, at the current token and all before it" in page.text


def test_a_torus_is_offered_colors_and_undo_has_the_drawing_that_they_replace(open_page):
    torus = Grid(("...",) * 3, wrap=True)
    page = open_page("train", world=encode_world(torus), **TINY)
    assert "nothing to predict" in page.messages
    assert "on the colors task" in page.click("remedy").text
    page.ctx.session.undo()
    assert page.ctx.session.drawing == torus


def test_a_world_too_large_to_train_on_is_refused_without_new_work_on_each_run(
    open_page, monkeypatch
):
    page = open_page("train", world=encode_world(Grid(("." * 20,) * 15 + ("H" * 20,))))
    assert "300 cells to walk on" in page.messages
    monkeypatch.setattr("core.tasks.make_task.grid_world", None)
    assert "300 cells to walk on" in page.run().messages
