"""The frames that a held slider shows are the pages that its release would bring."""

import json

import pytest

from pages.ui.controls import slider_stops, written_stops
from pages.ui.frames_ahead import ROUGH, frame_at
from pages.ui.jobs.session_jobs import POOL
from pages.ui.state.address import shared_parameters


def panels(frame):
    return [json.loads(figure)["panels"] for figure in frame["figures"].values()]


@pytest.mark.parametrize(
    ("path", "name"),
    [("rollouts", "dim"), ("rollouts", "budget"), ("plan", "dim"), ("step", "beta")],
)
def test_a_frame_is_the_page_at_that_stop_and_changes_nothing(open_page, path, name):
    page = open_page(path, world="four-rooms", seed=3)
    before, stop = (page.figures, shared_parameters(page.ctx)), slider_stops(page.ctx, name)[3]
    frame = frame_at(page.ctx, name, stop)
    assert (page.run().figures, shared_parameters(page.ctx)) == before
    page.slide(f"control-{path}-{name}", written_stops(page.ctx, name)[3])
    assert panels(frame) == page.run().figures != before[0]
    assert frame["sentences"] and frame["sentences"][0][:20] in page.text


def test_a_rough_frame_is_the_first_seed_and_says_so(open_page):
    frame = frame_at(open_page("rollouts", dim=64).ctx, "beta", "10", rough=True)
    assert panels(frame) == open_page("rollouts", dim=64, beta=10, repeats=1).figures
    assert frame["rough"] and frame["sentences"][0].startswith(ROUGH)


def test_no_slow_work_is_started_for_a_frame(open_page, monkeypatch):
    ctx = open_page("train", steps=5).ctx
    monkeypatch.setattr(POOL, "_wake", lambda queue: pytest.fail(f"a job was put in {queue}"))
    ctx.set(steps=6)
    assert frame_at(ctx, "hidden", slider_stops(ctx, "hidden")[1]) is None
