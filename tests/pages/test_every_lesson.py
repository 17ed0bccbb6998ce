"""What the frame promises, checked on every view of every lesson."""

import csv
import io
import json
import re
import sys

import numpy as np
import pytest
from plotly.graph_objects import Figure

import core
from core.errors import InputError
from core.io.links import encode_world
from core.io.loading import read_world
from core.worlds.grid import Grid
from pages.ui import exports
from pages.ui.blocks import flattened
from pages.ui.context import PageContext
from pages.ui.jobs.session_jobs import POOL
from pages.ui.navigation import TITLES, lesson_at
from pages.ui.screen import finished, frame_of
from pages.ui.state.address import apply_link
from pages.ui.state.session import Session

LESSONS = {path: lesson_at(path) for path in TITLES}
VIEWS = [(path, view.key) for path, lesson in LESSONS.items() for view in lesson.views]
EXPORTS = [
    (path, view.key)
    for path, lesson in LESSONS.items()
    for n, view in enumerate(lesson.views)
    if not lesson.snippet and (view.result or (lesson.result and n == 0) or view.key == "detours")
]
SMALL = {"steps": 8, "hidden": 16, "examples": 5, "games": 30, "repeats": 1, "rollouts": 40}
WITHOUT_FIGURES = {"teachers", "published", "data", "upload"}
AWKWARD = {  # a world, and the pages that cannot draw it
    "all wall": (Grid(("##", "##")), set(TITLES) - {"draw"}),
    "one cell": (Grid((".",)), {"plan", "unseen", "train", "probe", "edit", "coherence", "report"}),
    "walled-in start": (
        Grid((".#..", "##.."), start=(0, 0)),
        {"plan", "unseen", "train", "probe", "edit", "coherence", "report"},
    ),
    "ice": (Grid(("..aH", ".#bG"), slip=0.2), {"unseen"}),
    "log": (
        read_world(b"s,a,sp\n<b>x</b>,=1,y\ny,go,<b>x</b>\ny,=1,z\n").log,
        {"step", "unseen", "chance"},
    ),
}


def small(path, view):
    specs = LESSONS[path].by_view[view].settings.specs()
    return {"view": view} | {name: value for name, value in SMALL.items() if name in specs}


def without_a_session(path, **parameters):
    ctx = PageContext(LESSONS[path], Session())
    apply_link(ctx, {name: str(value) for name, value in parameters.items()})
    assert not ctx.session.problems
    return ctx


@pytest.mark.parametrize(
    ("path", "view"),
    [pytest.param(*each, marks=[pytest.mark.slow] * (each[1] == "networks")) for each in VIEWS],
)
def test_a_view_is_a_pure_function_of_its_results(path, view, monkeypatch):
    """With no Streamlit session. Given its results, it starts no work, and draws the same again."""
    ctx = without_a_session(path, **small(path, view))
    first = finished(frame_of, ctx)
    assert first["figures"] or {path, view} & WITHOUT_FIGURES
    assert not re.search(r"\bnan\b", json.dumps(first), re.IGNORECASE)

    results = [need(ctx) for need in ctx.view.draw.needs]
    monkeypatch.setattr(POOL, "_wake", lambda queue: pytest.fail("drawing started a job"))
    assert (
        list(flattened(ctx, ctx.view.draw.draw(ctx, *results)))
        or view == "upload"
        or path == "data"
    )
    assert frame_of(ctx.twin(ctx.session.jobs)) == first


@pytest.mark.slow
@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_every_view_opens_with_its_folds(open_page, path, view):
    page = open_page(path, **small(path, view))
    assert page.app.title[0].value == LESSONS[path].by_view[view].question
    for figure, panels in enumerate(page.figures):
        for panel in (n for n, spec in enumerate(panels) if spec["kind"] == "chart"):
            assert Figure(page.chart(figure, panel)).data  # Plotly checks every property
    for fold in ("formulas", "more", "tests", "controls", "layers", "legal", "published"):
        page.app.session_state[f"fold-{fold}"] = True
    page.run()
    assert not page.app.error and all("not learned" in box.value for box in page.app.warning)
    if page.ctx.lesson.formulas:
        assert any("$" in block.value for block in page.app.markdown)


def test_there_are_few_views_and_those_that_were_merged_lead_to_one():
    assert len(VIEWS) <= 45
    for path, lesson in LESSONS.items():
        assert len(lesson.views) <= 4
        for former, parameters in lesson.former_views.items():
            assert without_a_session(path, view=former).view.key == parameters["view"]


def test_a_released_link_to_routes_opens_whole():
    link = {"coverage": 0.3, "picture": "failure", "failure": "merged", "trained_on": "broad"}
    ctx = without_a_session("coherence", **link)
    assert (ctx.view.key, ctx.settings.coverage) == ("detours", 0.3)


@pytest.mark.science
@pytest.mark.parametrize("path", [path for path, lesson in LESSONS.items() if lesson.tries])
def test_each_try_this_shows_what_it_promises_after_the_one_before(open_page, path):
    page = open_page(path)
    for number, trial in enumerate(LESSONS[path].tries):
        page.click(f"try-{number}").click(f"guess-try-{trial.options.index(trial.expected)}")
        assert "As you guessed" in page.text and "wm-past" not in page.text, trial.label


@pytest.mark.slow
@pytest.mark.parametrize(("path", "view"), EXPORTS)
def test_the_snippet_gives_the_csv_and_the_csv_holds_the_settings(monkeypatch, path, view):
    monkeypatch.setitem(sys.modules, "wmlab.core", core)
    ctx, scope = without_a_session(path, seed=5, **small(path, view)), {}
    exec(exports.snippet(ctx), scope)
    written = exports.csv_text(ctx, finished(exports.exported_table, ctx))

    rows = list(csv.DictReader(io.StringIO(written)))
    for name, text in scope["settings"].as_text().items():
        assert rows[0][f"setting_{name}"] == text
    assert rows[0]["setting_seed"] == "5"
    table = dict(scope["result"].table())
    if rival := ctx.lesson.rival:
        table |= {f"{rival.name}_{c}": scope[rival.name].table()[c] for c in rival.columns}
    for column, values in table.items():
        for row, value in zip(rows, values, strict=True):
            if isinstance(value, float):
                assert np.isclose(float(row[column]), value, atol=1e-6)
            else:
                assert row[column].lstrip("'") == ("" if value is None else str(value))


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_world_gets_a_result_unless_it_is_known_not_to_suit(name):
    source, unsuited = AWKWARD[name]
    refused = set()
    for path, view in VIEWS:
        if not LESSONS[path].by_view[view].worlds or view in ("upload", "training", "detours"):
            continue
        ctx = without_a_session(path, world=encode_world(source), **small(path, view))
        try:
            frame = json.dumps(finished(frame_of, ctx))
        except InputError as error:
            assert "The run failed" not in str(error), (path, view)
            refused |= {path} if view == LESSONS[path].views[0].key else set()
        else:
            assert not re.search(r"\bnan\b", frame, re.IGNORECASE), (path, view)
        assert ctx.session.drawing == source
    assert refused == unsuited & {path for path in TITLES if LESSONS[path].worlds}
