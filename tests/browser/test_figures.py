"""Charts under a pointer and a finger, a held slider, and figures as files."""

import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle
from core import RolloutSettings, load_world, run_rollouts
from core.figures.charts import axis, bar, bars, dots, heatmap, line, lines, scatter, strips
from core.worlds.drawing import MAX_DRAWN_SIDE
from core.worlds.grid import Grid
from pages.ui import figures as fig
from pages.ui.canvas import PLOTLY_PATH

LINK = "rollouts?dim=256&repeats=2"
WORLD = load_world("open-9x9")
RESULT = run_rollouts(WORLD, RolloutSettings(dim=256, repeats=2))
RAW_IS = """(wanted) => document.querySelector(".wm-plot").data
  .find((trace) => trace.name
    === "No cleanup").y.every((y, step) => Math.abs(y - wanted[step]) < 1e-4)"""
# The tops of a figure's lines and labels with this frame: without a whole drawing, and after one.
MOVE = """async (figure, frame) => {
  const parts = () => [...figure.querySelectorAll(".js-line, .annotation-text")];
  const tops = () => parts().map((part) => part.getBoundingClientRect().top).sort((a, b) => a - b);
  const { react } = Plotly, { state } = figure.slots[0];
  Plotly.react = null;
  figure.showFrame(frame, false);
  clearTimeout(state.rest);
  await new Promise((done) => state.plot.once("plotly_animated", done));
  const moved = tops();
  Plotly.react = react;
  state.repaint();
  await state.ready;
  return [moved, tops()];
}"""
SCROLLED = "() => document.querySelector('[data-testid=stMain]').scrollTop"


def within(locator, across, down=0.5):
    box = locator.first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def track(page, name):
    return page.locator(f".st-key-control-rollouts-{name} input")


def swipe(page, start, right=0, down=0):
    session = page.context.new_cdp_session(page)
    for step in range(9):
        finger = {"x": start[0] + right * step / 8, "y": start[1] + down * step / 8}
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]}
        session.send("Input.dispatchTouchEvent", touch)
    page.wait_for_timeout(200)  # at rest, so that the page is not flung
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def download(page, kind, figure=0):
    menu = page.locator("wm-figure .wm-download").nth(figure)
    menu.locator("summary").click()
    with page.expect_download() as started:
        menu.get_by_role("button", name=kind).click()
    return started.value


def saved(page, kind, figure=0):
    return download(page, kind, figure).path().read_bytes()


def mount(page, *panels):
    """Puts a figure first on the page, with no server behind it. `window.heard` gets its events."""
    figure = {"panels": [panel.spec for panel in panels], "players": [], "actions": []}
    page.evaluate(
        """(data) => {
          const figure = document.createElement("wm-figure");
          const send = ({ events }) => (window.heard = events.map((event) => event.value));
          figure.input = { figure: data, send };
          document.querySelector("h1").after(figure);
        }""",
        json.dumps(figure),
    )
    return page.locator("wm-figure").first


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_chart_gives_its_values_zooms_and_follows_the_theme(visit):
    page = visit(LINK)
    plot = page.locator(".nsewdrag")
    page.mouse.move(*within(plot, 0.98))
    expect(page.locator(".hoverlayer")).to_contain_text("Steps ahead: 32")
    final = f"With cleanup {round(100 * RESULT.final('cleanup'), 1):g}% ("
    expect(page.locator(".hoverlayer")).to_contain_text(final)

    ticks = page.locator(".xaxislayer-above").text_content()
    page.mouse.move(*within(plot, 0.1, 0.1))
    page.mouse.down()
    page.mouse.move(*within(plot, 0.4, 0.6), steps=3)
    page.mouse.up()
    expect(page.locator(".xaxislayer-above")).not_to_have_text(ticks)
    page.get_by_role("button", name="Reset zoom").click()
    expect(page.locator(".xaxislayer-above")).to_have_text(ticks)

    expect(page.locator(".js-line").last).to_have_css("stroke", "rgb(11, 99, 176)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".js-line").last).to_have_css("stroke", "rgb(94, 176, 245)")

    fetched = "(path) => performance.getEntries().filter((e) => e.name.endsWith(path))"
    sizes = f"(path) => ({fetched})(path).map((entry) => entry.transferSize)"
    (first,) = page.evaluate(sizes, PLOTLY_PATH)
    page.reload()
    settle(page)
    assert 1e6 < first < 2e6 and page.evaluate(sizes, PLOTLY_PATH) == [0]


def test_any_text_stays_text_and_a_heat_map_takes_a_click_or_a_key(visit):
    page, word = visit(LINK), '=<b>"a",</b> %{x} $x$ &lt;'
    named, plain = axis(word, names=[word, "b", "c"]), axis("y", names=["p", "q"])
    cells = heatmap(word, [[1, 2, 3], [4, 5, 6]], named, plain, axis("z"), "raw")
    charts = [
        lines(word, [line(word, "raw", [0, 1, 2], [1, 2, -3])], named, axis("y")),
        bars(word, [bar(word, "raw", 1)], axis(word), [bar(word, "ceiling", 2)]),
        scatter(word, [dots(word, "raw", [[0, 0], [1, 1]], [word, word], printed=True)]),
        strips(word, {word: [1, -1]}, {}),
    ]
    figure = mount(page, fig.chart(cells, on_click=print), *map(fig.chart, charts))
    for plot in figure.locator(".wm-plot").all():
        assert word in plot.text_content()
    page.mouse.click(*within(figure.locator(".nsewdrag"), 0.9, 0.2))
    figure.get_by_role("application").press("ArrowDown")
    page.keyboard.press("Enter")
    assert page.evaluate("window.heard") == [[1, 2], [0, 0]]
    page.mouse.move(*within(figure.locator(".wm-lines .nsewdrag"), 0.03))
    expect(figure.locator(".wm-lines .hoverlayer")).to_have_text(f"{word}{word} 1")

    rows = rows_of(saved(page, "CSV"))
    fields = {field for row in rows for field in (*row, *row.values())}
    assert {field for field in fields if "=" in field} == {f"'{word}"} and "-3" in fields
    assert [row["z"] for row in rows[:6]] == list("123456")
    assert word in ElementTree.fromstring(saved(page, "SVG")).itertext()


def test_the_picture_follows_a_held_slider_and_ends_on_its_last_value(visit):
    def shows(**changes):
        settings = RolloutSettings(**{"dim": 256, "repeats": 2} | changes)
        page.wait_for_function(RAW_IS, arg=run_rollouts(WORLD, settings).mean("raw").tolist())

    def hold(name, across):
        page.mouse.move(*within(track(page, name), 0.3))
        page.mouse.down()
        page.mouse.move(*within(track(page, name), across), steps=4)

    page = visit(LINK)
    steps, said = page.evaluate("history.length"), page.locator(".wm-say")
    hold("beta", 1.3)
    shows(beta=50)  # with both seeds, since the handle rests
    expect(said).to_contain_text("steps without")
    assert "beta=50" not in page.url
    page.mouse.up()
    page.wait_for_url("**beta=50**")
    settle(page)
    shows(beta=50)
    assert page.evaluate("history.length") == steps
    page.keyboard.press("Home")  # the slider has the focus
    page.wait_for_url("**beta=0.5**")
    shows(beta=0.5)

    page.get_by_role("slider", name="Dimensions D").press("Home")
    page.wait_for_url("**dim=8&**")
    settle(page)
    before = said.inner_text()
    hold("beta", 1)  # its frames were made for another D
    shows(beta=50, dim=8)
    page.mouse.move(*within(track(page, "beta"), 0))
    page.mouse.up()  # where it began, so the server hears nothing
    shows(beta=0.5, dim=8)
    expect(said).to_have_text(before)


def test_once_the_keyboard_is_in_use_any_sliders_next_stop_needs_no_server(visit):
    page = visit(LINK)
    page.evaluate("""addEventListener("wm-frames", ({ detail }) => {
      window.ahead ||= detail.slider?.endsWith("beta");
    })""")
    page.keyboard.press("Tab")
    page.wait_for_function("window.ahead")
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    beta = page.get_by_role("slider", name="Sharpness β")
    beta.press("ArrowRight")
    settings = RolloutSettings(dim=256, repeats=2, beta=float(beta.get_attribute("aria-valuetext")))
    assert settings.beta > RolloutSettings().beta
    page.wait_for_function(RAW_IS, arg=run_rollouts(WORLD, settings).mean("raw").tolist())


def test_moved_lines_and_labels_are_where_a_whole_drawing_puts_them(visit):
    page = visit(LINK)
    for end in (0.9, 0.3):
        series = [line("A", "raw", [0, 1], [0.5, end]), line("B", "cleanup", [0, 1], [0.1, 0.6])]
        panel = fig.chart(lines("", series, axis(), axis("", 0, 1)))
        if end == 0.9:
            figure = mount(page, panel)
            expect(figure.locator(".js-line")).to_have_count(2)
    moved, whole = figure.evaluate(
        MOVE, json.dumps({"panels": [panel.spec], "players": [], "actions": []})
    )
    assert np.array(moved) == pytest.approx(np.array(whole), abs=1)


def test_a_slider_that_starts_at_one_lands_where_it_is_let_go_and_is_one_step_to_undo(visit):
    page = visit("draw")
    rows = page.locator("wm-slider input").first
    grid = page.locator("[data-rows]")
    before = grid.get_attribute("data-rows")
    page.mouse.move(*within(rows, 0.5))
    page.mouse.down()
    page.wait_for_timeout(500)
    inset = 9 / rows.bounding_box()["width"]  # the handle's center stops short of each end
    page.mouse.move(*within(rows, inset + (1 - 2 * inset) * 2 / (MAX_DRAWN_SIDE - 1)), steps=4)
    page.mouse.up()
    expect(grid).to_have_attribute("data-rows", "/".join(before.split("/")[:3]))
    page.get_by_role("button", name="Undo").click()
    expect(grid).to_have_attribute("data-rows", before)


def test_a_swipe_scrolls_a_phone_and_a_tap_reads_a_value(visit):
    page = visit(LINK, **PHONE)
    # The headless shell keeps a mouse in the corner, which would pull the reading away.
    page.evaluate('addEventListener("mouseout", (e) => e.x || e.y || e.stopPropagation(), true)')
    page.touchscreen.tap(*within(page.locator(".nsewdrag"), 0.98))
    expect(page.locator(".hoverlayer")).to_contain_text("Steps ahead: 32")
    for place in (page.locator(".nsewdrag"), track(page, "beta")):
        place.scroll_into_view_if_needed()
        before = page.evaluate(SCROLLED)
        swipe(page, within(place, 0.8), down=-120)
        page.wait_for_function(f"(before) => ({SCROLLED})() > before + 50", arg=before)
    settle(page)
    assert "beta=" not in page.url or "beta=5&" in page.url
    expect(track(page, "beta")).to_have_attribute("aria-valuetext", "5")
    swipe(page, within(track(page, "beta"), 0.5), right=170)
    page.wait_for_url("**beta=50**")
    board = page.locator(".wm-board .wm-host > svg")
    board.tap()
    expect(page.locator(".wm-board .wm-tip")).to_contain_text("its guess with no cleanup: ")

    small = fig.texts([(1, 15)], ["37%"], "chance")
    figure = mount(page, fig.board("", Grid(("." * 31,) * 3), small, on_click=print))
    for heard in (None, [[1, 15]]):  # too small to print: one tap reads it, and the next chooses
        figure.locator(".wm-host > svg").tap()
        expect(figure.locator(".wm-tip")).to_contain_text("chance: 37%")
        assert page.evaluate("window.heard") == heard


def test_each_figure_is_saved_under_its_own_name_with_its_settings(visit):
    page = visit(LINK)
    files = [download(page, "SVG", figure) for figure in (0, 1)]
    assert [f.suggested_filename for f in files] == [
        "rollouts-decay.svg",
        "rollouts-decay-path.svg",
    ]
    for file in files:
        words = " ".join(ElementTree.parse(file.path()).getroot().itertext())
        assert "world=open-9x9, seed=0, dim=256, beta=5," in words
    assert {row["setting_dim"] for row in rows_of(saved(page, "CSV", 1))} == {"256"}


def test_no_line_strikes_through_the_words_of_a_bar_chart(visit):
    page = visit("plan?view=replan&world=frozen-lake&repeats=1", **PHONE)
    notes = page.locator(".wm-bars .annotation")
    assert {"Trusting, plans again", "True map"} <= set(notes.all_text_contents())
    for note in notes.all():
        expect(note.locator("rect.bg")).to_have_css("fill-opacity", "1")


def test_a_figure_is_saved_with_its_words_its_colors_and_its_bands(visit):
    page = visit(LINK, **PHONE)
    for figure, words, color in (
        (0, {"Accuracy by step", "Steps ahead", "With cleanup"}, (204, 85, 0)),
        (1, {"One rollout", "its guess with no cleanup", "Step 4"}, (11, 99, 176)),
    ):
        markup = saved(page, "SVG", figure)
        assert words <= set(ElementTree.fromstring(markup).itertext())
        assert b"var(" not in markup and b"class=" not in markup and b"color-mix" not in markup
        pixels = np.array(Image.open(io.BytesIO(saved(page, "PNG", figure))).convert("RGB"))
        assert pixels.shape[1] > 1000 and (pixels[0, 0] == 255).all()
        assert (pixels == color).all(axis=2).sum() > 200 and (pixels.max(axis=2) < 20).sum() == 0

    rows = [row for row in rows_of(saved(page, "CSV")) if row["series"] == "No cleanup"]
    columns = ("Steps ahead", "Rollouts still in the right place", "low", "high")
    expected = np.array([range(1, 33), RESULT.mean("raw"), *RESULT.band("raw")])
    assert np.array([[float(r[c]) for r in rows] for c in columns]) == pytest.approx(expected, 1e-4)

    page.get_by_role("slider", name="Scrub: Step").fill("7")
    page.get_by_text("The data, and the code that makes it").click()
    with page.expect_download() as started:
        page.locator(".wm-csv").click()
    rows = rows_of(started.value.path().read_bytes())
    assert {row["setting_dim"] for row in rows} == {"256"}
    assert [row["at"] for row in rows if row["series"] == "its guess with no cleanup"] == [
        "Step 7"
    ] * 81
