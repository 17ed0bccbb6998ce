import re

import numpy as np
import pytest

from core.worlds.grid import Grid
from core.worlds.presets import PRESETS
from core.worlds.world import grid_world
from pages.ui.lessons.data.examples import EXAMPLES
from pages.ui.lessons.data.preview import describe_map

UNTOUCHED = PRESETS["open-9x9"][1]


def paste(page, text):
    page.app.text_area("data-text").set_value(text)
    return page.run()


def pick(page, key, value):
    page.app.selectbox(f"data-{key}").set_value(value)
    return page.run()


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_is_ready_or_asks(open_page, example):
    page = open_page("data", example=example)
    assert page.app.button("use-world").disabled == (example == "unclear") == bool(page.app.info)
    assert not page.app.error and bool(page.app.warning) == (example == "steps")


def test_a_preview_changes_nothing_until_it_is_used(open_page):
    page = paste(open_page("data"), "0 1 0\n0 0 0")
    assert page.figures[0][0]["rows"] == [".#.", "..."] and page.ctx.session.drawing == UNTOUCHED
    pick(pick(page, "map-0", "wall"), "map-1", "floor").click("use-world")
    assert page.ctx.session.drawing.rows == ("#.#", "###")
    assert "--symbols 0=wall,1=floor" in page.text
    assert page.click("start-over").figures[0][0]["rows"] == [".#.", "..."]


def test_an_unknown_symbol_waits_for_an_answer(open_page):
    page = paste(open_page("data"), "..*\n.#.")
    assert "'*'" in page.messages and page.app.button("use-world").disabled
    assert pick(page, "map-1", "hole").click("use-world").ctx.session.drawing.rows[0] == "..H"


def test_columns_are_asked_for_and_can_be_swapped(open_page):
    page = paste(open_page("data"), "von,tat,nach\nx,go,y")
    pick(page, "header", "yes")
    for place, role in enumerate(("state", "action", "next_state")):
        assert page.app.button("use-world").disabled
        pick(page, f"log-{place}", role)
    log = pick(page, "log-0", "next_state").click("use-world").ctx.session.drawing
    assert log.states[log.rows.state[0]] == "y" and log.states[log.rows.next_state[0]] == "x"


def test_a_refused_file_keeps_the_world_and_the_text(open_page):
    text = "s,a,sp\n1,go,2\n2,go"
    page = paste(open_page("data"), text)
    assert "Line 3" in page.messages and page.ctx.session.drawing == UNTOUCHED
    for example in ("lake", "own"):
        page.app.selectbox("control-data-example").set_value(example)
        page.run()
    assert page.app.text_area("data-text").value == text


def test_labels_stay_text(open_page):
    page = paste(open_page("data"), "s,a,sp,<i>note</i>\n<b>x</b>,go,y,1")
    assert "&lt;b&gt;x" in page.text and "<b>x" not in page.text and "<i>" not in page.text


def test_a_large_log_offers_its_file_and_runs_on_rollouts(open_page):
    rows = "".join(f"{pow(5, s, 10**9 + 7)},go,{pow(5, s + 1, 10**9 + 7)}\n" for s in range(600))
    page = paste(open_page("data"), "s,a,sp\n" + rows).click("use-world")
    assert "too large for a link" in page.messages and page.app.get("download_button")
    assert page.go("rollouts", dim=64, repeats=1).ctx.world.n_states == 601 and page.figures


def test_a_link_that_could_not_hold_the_world_says_so(open_page):
    assert "The link holds no world" in open_page("data", v=1).messages
    assert not open_page("draw", v=1).messages  # the class plan's link


def upload(page, name, data):
    page.app.file_uploader[0].set_value((name, data, "text/plain"))
    return page.run()


def test_a_refused_upload_keeps_the_text_and_the_corrections(open_page):
    page = pick(paste(open_page("data"), "..*\n.#."), "map-1", "hole")
    for data, cause in ((b"PK\x03\x04", "workbook"), (b"s,a,sp,p\n1,go,2,often", "Line 2")):
        assert cause in upload(page, "bad.csv", data).messages
        assert page.app.text_area("data-text").value == "..*\n.#."
        assert page.figures[0][0]["rows"] == ["..H", ".#."]
    assert "1 row" in pick(page.click("open-refused"), "log-3", "ignore").text
    assert "workbook" in upload(page, "worse.xlsx", b"PK\x03\x04").messages and "1 row" in page.text
    assert "workbook" not in page.click("dismiss").messages and "1 row" in page.text
    assert page.app.text_area("data-text").value == "..*\n.#."
    assert paste(page, "..*\n*#.").figures[0][0]["rows"] == ["..H", "H#."]


def test_closing_an_upload_brings_the_text_back(open_page):
    page = upload(paste(open_page("data"), "..#"), "mine.txt", b"#.\n..")
    assert page.figures[0][0]["rows"] == ["#.", ".."]
    assert page.click("close-file").figures[0][0]["rows"] == ["..#"]
    assert page.click("earlier-file").figures[0][0]["rows"] == ["#.", ".."]


def test_neither_text_nor_a_doubtful_file_costs_a_good_one(open_page):
    page = upload(open_page("data"), "mine.csv", b"von,tat,nach\n1,go,2\n2,go,1")
    for place, role in enumerate(("state", "action", "next_state")):
        pick(page, f"log-{place}", role)
    assert "not opened" in upload(page, "odd.txt", b"?!\n..").messages and "2 rows" in page.text
    assert "2 rows" not in paste(page.click("open-refused"), "hello world").text
    assert "2 rows" in page.click("earlier-file").text


@pytest.mark.parametrize(
    "steps",
    [
        lambda page: paste(page, "S.#\n..G"),
        lambda page: paste(page, "s,a,sp\nx,go,y\ny,go,x"),
        lambda page: pick(page.go("data", example="unclear"), "map-3", "hole"),
        lambda page: page.go("data", example="table"),
    ],
)
def test_a_world_in_use_is_on_show_at_its_link(open_page, steps):
    sender = steps(open_page("data")).click("use-world")
    receiver = open_page("data", **sender.app.query_params)
    said = [re.search("wm-say.*", page.text)[0] for page in (sender, receiver)]
    assert said[0] == said[1] and (receiver.figures or "<table>" in receiver.text)
    assert receiver.app.button("use-world").label == "This is your world now"


def flood(rows, cells, stops):
    """The cells that a walk from these can enter."""
    seen = set(cells)
    for row, col in (todo := list(cells)):
        around = {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)}
        for r, c in () if rows[row][col] in stops else around - seen:
            if 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "#":
                seen.add((r, c))
                todo.append((r, c))
    return frozenset(seen)


def test_the_sentence_is_true_of_any_map():
    rng = np.random.default_rng(0)
    for trial in range(150):
        tiles = rng.choice(list("....##HG"), (3, 5))
        tiles[0, 0] = "."
        grid = Grid(tuple(map("".join, tiles)), start=(0, 0) if trial % 2 else None)
        cells = {(r, c) for r, c in np.argwhere(tiles != "#").tolist()}
        starts = [grid.start] if grid.start else [c for c in cells if tiles[c] == "."]
        regions = {flood(tiles, [cell], "") for cell in cells}
        reached, unwalled = flood(tiles, starts, "HG"), flood(tiles, starts, "")
        said = describe_map(grid_world(grid), grid)
        assert f"has {len(cells)} open" in said
        assert ("all connected" if len(regions) == 1 else f"in {len(regions)} separate") in said
        assert (f"Only {len(reached)} " in said) == (reached != cells)
        assert ("walls" in said) == (unwalled != cells)
        assert ("ends a walk" in said) == (reached != unwalled)
