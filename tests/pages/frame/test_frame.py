import sys
from types import SimpleNamespace

import pytest

import core
from core.experiments.networks.settings import TrainSettings
from core.experiments.networks.training import run_training
from core.io.links import encode_world
from core.wording import percent
from core.worlds.grid import Grid
from core.worlds.presets import PRESETS, preset
from pages.ui import controls
from pages.ui.exports import inert, snippet
from pages.ui.jobs.session_jobs import POOL
from pages.ui.navigation import BESIDE, MAIN_PATH, TITLES
from pages.ui.text import plain

DRAWING = Grid(("..#.", "a..."), start=(1, 1))
CODE = encode_world(DRAWING)


def test_a_damaged_link_is_named_and_the_rest_is_kept(open_page):
    page = open_page("rollouts", world=CODE, dim="many", beta=7, view="nope", mode="loud")
    assert all(word in page.messages for word in ("dim", "many", "nope", "loud"))
    assert page.ctx.source == DRAWING and page.ctx.settings.beta == 7 and page.figures


def test_a_damaged_world_leaves_the_drawing_alone(open_page):
    page = open_page("draw", world=CODE).go("rollouts", world=CODE[:-9])
    assert "cut short" in page.messages and page.ctx.source == DRAWING


def test_the_drawing_and_the_sliders_follow_the_visitor(open_page):
    page = open_page("rollouts", world=CODE, dim=100).go("step")
    assert page.ctx.source == DRAWING and page.ctx.settings.dim == 100
    page.go("unseen")
    assert page.ctx.world_choice == "torus-9x9"
    reloaded = open_page("unseen", **page.address).go("draw")
    assert reloaded.ctx.source == DRAWING


def test_try_this_does_not_replace_the_drawing(open_page):
    page = open_page("rollouts", world=CODE).click("try-0").click("guess-try-0")
    assert page.ctx.source == PRESETS["open-9x9"][1]
    assert open_page("rollouts", **page.address).ctx.session.drawing == DRAWING


def test_try_this_keeps_a_personal_seed_and_draw_goes_back_to_the_drawing(open_page):
    page = open_page("rollouts", world=CODE, seed=4321).click("try-0").click("guess-try-0")
    assert page.ctx.settings.seed == 4321 and page.ctx.source != DRAWING
    assert page.go("draw").go("rollouts").ctx.source == DRAWING


def test_a_whole_link_leaves_nothing_of_the_activity_before_it(open_page):
    page = open_page("rollouts", budget=240).go("draw", v=1).go("rollouts")
    assert page.ctx.settings == core.RolloutSettings()


def test_a_setting_that_waits_for_its_button_says_so(open_page):
    page = open_page("train", steps=10)
    page.slide("control-train-steps", "30")
    assert "Press Train" in page.run().text
    assert "Press Train" not in page.click("apply-controls").text


def test_visitors_do_not_see_each_others_worlds(open_page):
    first = open_page("rollouts", world=CODE)
    assert open_page("rollouts").ctx.world.n_states == 81 and first.ctx.world.n_states == 7


def test_embed_shows_one_figure_and_the_chosen_controls(open_page):
    page = open_page("rollouts", mode="embed", controls="beta,horizon")
    assert page.sliders == ["Sharpness β", "Horizon"]
    assert page.figures and not page.app.title and not page.app.button


def test_an_embed_offers_the_open_views_controls_and_its_code(open_page):
    page = open_page("sweeps", view="variations", dim=8, repeats=1)
    page.ctx.session.notes["share"], page.app.session_state["share"] = "embed", True
    link, frame = (code.value for code in page.run().app.code)
    assert link.endswith(f"controls={','.join(page.ctx.view.controls)}")
    assert frame.startswith(f'<iframe src="{link.replace("&", "&amp;")}"')


def test_a_widget_that_sends_back_what_it_showed_changes_nothing(monkeypatch):
    state, changes = {}, []
    monkeypatch.setattr(controls, "st", SimpleNamespace(session_state=state))
    report = controls.bound("ridge", "0.001", changes.append)["on_change"]
    for state["ridge"] in ("0.001", "1", "1", "0.001"):
        report()
    assert changes == ["1", "0.001"]


def test_every_side_trip_is_one_step_from_the_main_path():
    assert set(BESIDE.values()) <= set(MAIN_PATH)
    assert sorted([*MAIN_PATH, *BESIDE]) == sorted(TITLES)


@pytest.mark.parametrize(("path", "following"), [("draw", "Rollouts"), ("step", "Plan")])
def test_next_leads_along_the_main_path(open_page, path, following):
    assert f"Next: {following} →" in open_page(path).text


def test_costly_settings_are_refused_at_once_with_the_reason(open_page):
    big = encode_world(Grid(("." * 32,) * 32))
    page = open_page("rollouts", world=big, dim=8192, rollouts=2000, horizon=128, repeats=100)
    assert "Choose smaller settings" in page.messages and not page.ctx.session.jobs.watched


def test_stop_and_run_again(open_page, monkeypatch):
    monkeypatch.setattr("pages.ui.jobs.session_jobs.PATIENCE_SECONDS", 0)
    page = open_page("sweeps", against="dim", seed=41, repeats=10).click("stop-view")
    assert "stopped" in page.messages
    assert page.click("again-view").app.get("progress")
    job = next(iter(page.ctx.session.jobs.watched.values()))
    page.go("draw")
    assert job.ended.wait(60) and job.state == "stopped"


@pytest.fixture
def stalled(monkeypatch):
    """Slow jobs report one loss curve and never end."""
    curve = run_training(preset("world-a"), TrainSettings(steps=20)).curve

    def submit(job, watcher, really=POOL.submit):
        if job.quick:
            return really(job, watcher)
        job.state, job.partial = "running", curve
        return job

    monkeypatch.setattr("pages.ui.jobs.session_jobs.PATIENCE_SECONDS", 0)
    monkeypatch.setattr("pages.ui.jobs.session_jobs.POOL.submit", submit)


@pytest.mark.parametrize("path", ["train", "probe", "edit"])
def test_open_folds_do_not_draw_the_running_loss_again(open_page, stalled, path):
    page = open_page(path).open_fold("exports").open_fold("formulas")
    drawn = 2 if path == "train" else 1  # there, the map stands above the loss
    assert len(page.figures) == drawn
    assert len(page.click("stop-view").open_fold("exports").figures) == drawn


@pytest.mark.parametrize("leave", ["view", "page", "try"])
def test_a_stop_does_not_follow_the_visitor_elsewhere(open_page, stalled, leave):
    page = open_page("train").click("stop-view")
    assert "stopped" in page.run().messages
    if leave == "view":
        page.app.segmented_control("view-train").set_value("walk")
    elif leave == "page":
        page.go("probe")
    else:
        labels = [trial.label for trial in page.ctx.lesson.tries]
        page.click(f"try-{labels.index('Walk to the wall')}").click("guess-try-0")
    assert "stopped" not in page.run().messages and page.app.get("progress")


def test_a_world_too_large_for_a_link_offers_its_file(open_page):
    page = open_page("rollouts", budget=0)
    rows = "".join(f"{n},go,{n * n % 97}\n" for n in range(97)) * 30
    page.ctx.session.set_drawing(core.read_world(f"s,a,sp\n{rows}".encode()).log)
    page.app.session_state["share"] = True
    assert "too large for a link" in page.run().messages and "world" not in page.address
    assert page.app.get("download_button")


def test_the_snippet_rebuilds_a_drawn_world(open_page, monkeypatch):
    monkeypatch.setitem(sys.modules, "wmlab.core", core)
    scope = {}
    exec(snippet(open_page("rollouts", world=CODE).ctx), scope)
    assert scope["world"].grid == DRAWING


def test_draw_points_out_what_cannot_be_reached(open_page):
    page = open_page("draw", world=encode_world(Grid((".#..",), start=(0, 0))))
    assert page.figures[0][0]["unreachable"] == [[0, 2], [0, 3]] and "2 cells" in page.text


def test_users_text_stays_text():
    assert plain("![x](a) $y$ <i>") == r"\!\[x\](a) \$y\$ \<i\>"
    assert "://" not in plain("http://example.org") and ":smile" not in plain(":smile:")
    assert [inert(value) for value in ("=1+1", " @x", "a", -1)] == ["'=1+1", "' @x", "a", -1]


@pytest.mark.parametrize(("share", "text"), [(1, "100%"), (0.998, "99.8%"), (0.002, "0.2%")])
def test_percentages_do_not_round_to_certainty(share, text):
    assert percent(share) == text
