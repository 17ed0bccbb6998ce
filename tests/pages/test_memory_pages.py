"""Taps, steering and choices on the memory's pages."""

import json
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from core import Grid, PlanSettings, load_world, run_plan, run_rollouts
from core.cli import main
from core.io.links import encode_world

SMALL = {"dim": 64, "repeats": 1}


@pytest.fixture
def send(monkeypatch):
    """Hands an event to a figure's handler, as the browser would. Returns the toasts it raised."""
    from pages.ui import stage

    handlers, toasts, draw = {}, [], stage.draw_figure

    def keep(figure, *rest):
        for panel in figure.panels:
            handlers.update(panel.handlers)
        if figure.players:
            handlers["rest"] = figure.players[0].on_rest
        draw(figure, *rest)

    def send(page, name, *values):
        toasts.clear()
        for value in values:
            handlers[name](value)
        page.run()
        return " ".join(toasts)

    monkeypatch.setattr(stage, "draw_figure", keep)
    monkeypatch.setattr("streamlit.toast", toasts.append)
    return send


def true_cells(page):
    layer = next(each for each in page.figures[1][0]["layers"] if each["label"] == "the true cell")
    return [cells[0] for cells in layer["cells"]["$frames"]]


@pytest.mark.parametrize("world", ["open-9x9", "slippery-7x7"])
def test_steering_goes_on_from_the_step_on_show(open_page, send, world):
    page = open_page("rollouts", world=world, **SMALL)
    before = true_cells(page)
    send(page, "rest", 20)
    send(page, "move", 0, 3)
    after = true_cells(page)
    assert after[:21] == before[:21] and len(after) == 23
    assert page.ctx.settings.moves[-2:] == (0, 3)
    send(page, "rest", 21)
    send(page, "move", 1)
    assert true_cells(page)[:22] == after[:22] and page.ctx.settings.moves[-2:] == (0, 1)


def test_steering_stops_at_a_hole_and_says_so(open_page, send):
    page = open_page("rollouts", world=encode_world(Grid((".H",))), start="0.0", moves="3", **SMALL)
    assert "ended" in send(page, "move", 2) and page.ctx.settings.moves == (3,)


@pytest.mark.parametrize("path", ["rollouts", "step", "chance", "plan"])
def test_a_tap_on_a_hole_moves_nothing_and_says_why(open_page, send, path):
    page = open_page(path, world="frozen-lake", dim=64)
    send(page, "click", (2, 1))
    chosen = page.ctx.settings
    assert (2, 1) in vars(chosen).values()
    assert "hole" in send(page, "click", (1, 1)) and page.ctx.settings == chosen


def test_unseen_keeps_its_slider_at_the_number_of_cells_in_use(open_page, send):
    page = open_page("unseen", world=encode_world(Grid(("..", ".."))), cells="0.0", **SMALL)
    assert "at least one cell to train" in send(page, "click", (0, 0))
    assert "unseen" in send(page, "click", (0, 1), (1, 0), (1, 1))
    assert page.slider("control-unseen-train_states")["value"] == "3"
    assert len(page.figures[0][0]["layers"][1]["cells"]) == 3


def test_sweeps_offers_only_choices_that_change_the_picture(open_page):
    from pages.ui.lessons.sweeps.views import options

    tiny = {"repeats": 1, "rollouts": 5, "horizon": 2, "dim": 8, "world": "corridor"}
    page = open_page("sweeps", against="beta", **tiny)
    assert list(options("against", page.ctx.settings).values()) == ["Nothing", "D", "Budget"]
    charts = []
    for measure in options("measure", page.ctx.settings):
        page.ctx.set(measure=measure)
        charts.append(page.run().chart())
    assert len(charts) == 2 and charts[0] != charts[1]


@pytest.mark.parametrize(
    ("path", "grid", "own"),
    [
        ("chance", Grid(("...",), slip=0.3), True),
        ("chance", Grid(("...",)), False),
        ("plan", Grid(("...",)), True),
    ],
)
def test_a_page_opens_on_a_drawing_that_suits_it(open_page, path, grid, own):
    page = open_page("rollouts", world=encode_world(grid), **SMALL).go(path)
    assert (page.ctx.source == grid) == own


def test_taps_on_plan_take_turns_and_the_command_gives_the_pages_numbers(open_page, send, capsys):
    page = open_page("plan", seed=3, budget=650, repeats=3)
    send(page, "click", (1, 1))
    assert "Now tap a goal" in str(page.figures[0])
    send(page, "click", (8, 8))
    assert (page.ctx.settings.start, page.ctx.settings.goal) == ((1, 1), (8, 8))
    send(page, "click", (2, 2))
    assert (page.ctx.settings.start, page.ctx.settings.goal) == ((2, 2), None)

    link = "&".join(f"{name}={value}" for name, value in page.ctx.settings.as_text().items())
    assert main(["plan", "--link", f"/plan?v=1&world=four-rooms&{link}", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    library = run_plan(load_world("four-rooms"), PlanSettings(seed=3, budget=650, repeats=3))
    assert printed == library.summary()
    arrived = [printed[planner]["arrived"] for planner in ("trusting", "wary", "true")]
    assert list(page.drawn(1).values()) == pytest.approx(arrived, abs=1e-4)


@pytest.mark.parametrize("view", ["decay", "errors"])
def test_rollouts_says_so_while_it_has_only_some_of_its_seeds(open_page, monkeypatch, view):
    from pages.ui.lessons.rollouts import views

    def first_seed(ctx, world, settings, preview):
        return run_rollouts(world, replace(settings, repeats=1))

    assert "busy" not in open_page("rollouts", view=view, dim=64).text
    monkeypatch.setattr(views, "rollouts", first_seed)
    assert "this is 1 of 5 seeds" in open_page("rollouts", view=view, dim=64).text


def test_a_link_to_a_lesson_names_the_view_that_it_promises(open_page):
    from importlib import import_module

    from pages.ui.lessons.home.beats import BEATS

    for _, path, view in BEATS.values():
        assert import_module(f"pages.{path}").LESSON.view(view).key == view
    page = open_page("rollouts", view="errors", **SMALL).go("home").click("guess-tour-0")
    (link,) = (each.proto for each in page.app.get("page_link") if "full" in each.proto.label)
    assert page.go(link.page, **dict(parse_qsl(link.query_string))).ctx.view.key == "decay"
    links = [each.proto for each in open_page("train", steps=1).app.get("page_link")]
    assert {link.query_string for link in links if "three tests" in link.label} == {"view=report"}


def test_only_a_right_guess_gets_the_look_of_one(open_page):
    for path, prefix in (("home", "tour"), ("rollouts", "try")):
        for guess in (0, 2):
            page = open_page(path) if path == "home" else open_page(path).click("try-0")
            text = page.click(f"guess-{prefix}-{guess}").text
            assert ("As you guessed" in text) == ('class="wm-reveal"' in text) == (guess == 2)
