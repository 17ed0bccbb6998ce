"""Whole visits: a reader on a phone, a student with no mouse, and a lecturer at a projector."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle

GUESSES = (
    "Almost always right",
    "Just as well",
    "As if by the right wall",
    "Mainly the one that saw",
)


def tab_to(page, name):
    """Press Tab until the thing of that name has the focus. Gives the number of presses."""
    for presses in range(1, 80):
        page.keyboard.press("Tab")
        label = page.evaluate("""() => {
          const e = document.activeElement;
          return e.ariaLabel ?? (e.matches("a, button, summary") ? e.innerText : "");
        }""")
        if name in label:
            return presses
    raise AssertionError(f"Tab never reaches {name!r}")


def test_a_reader_takes_the_tour_on_a_phone_and_sees_each_answer(visit):
    page = visit("", **PHONE)
    for guess in GUESSES:
        expect(page.locator("[data-place=lead]")).to_be_in_viewport(ratio=1)
        expect(page.locator("wm-figure").first).to_be_in_viewport(ratio=0.9)
        page.get_by_role("button", name=guess).tap()
        expect(page.locator(".wm-reveal")).to_contain_text("As you guessed")
        expect(page.locator(".wm-reveal")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="Next →")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Next →").tap()
        expect(page.locator(".wm-reveal")).to_have_count(0)
        settle(page)
    expect(page.locator("[data-place=verdict]")).to_be_in_viewport(ratio=0.9)


def test_the_tour_by_keyboard_keeps_its_place(visit):
    page = visit("")
    for beat, guess in enumerate(GUESSES):
        assert tab_to(page, guess) < 10 or beat == 0
        page.keyboard.press("Enter")
        expect(page.locator(".wm-reveal")).to_be_focused()
        settle(page)
        assert tab_to(page, "Next") == 1
        page.keyboard.press("Enter")
        expect(page.locator("[data-place=lead]")).to_be_focused()
        settle(page)
    expect(page).to_have_url(re.compile("view=meaning"))


def test_try_this_on_a_phone_shows_the_answer_with_its_figure(visit):
    page = visit("rollouts", **PHONE)
    page.get_by_role("button", name="Sharpen the read").tap()
    expect(page.get_by_role("button", name="Still lost")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Still lost").tap()
    expect(page.locator(".wm-reveal")).to_contain_text("Nearly perfect")
    for shown in (".wm-reveal", ".wm-lines"):
        expect(page.locator(shown)).to_be_in_viewport(ratio=1)


def test_an_outdated_answer_fades_and_moves_no_slider(visit):
    page = visit("rollouts", height=1300)
    page.get_by_role("button", name="Sharpen the read").click()
    page.get_by_role("button", name="Still lost").click()
    expect(page.locator(".wm-reveal")).to_contain_text("Nearly perfect")
    settle(page)
    top = page.locator(".st-key-controls").bounding_box()["y"]
    page.locator('input[aria-label="Sharpness β"]').press("Home")
    expect(page.locator(".wm-reveal")).to_have_class(re.compile("wm-past"))
    assert page.locator(".st-key-controls").bounding_box()["y"] == top


def test_a_scrubber_stays_beside_a_tall_figure_on_a_phone(visit):
    page = visit("train", **PHONE)
    box = page.locator("wm-figure").first.bounding_box()
    assert box["y"] + box["height"] > PHONE["height"]
    expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)


def test_a_student_goes_from_the_strip_to_a_trip_by_keyboard(visit):
    page = visit("train?steps=30")
    tab_to(page, "Coherent")
    page.keyboard.press("Enter")
    expect(page.locator(".wm-say")).to_contain_text("coherent")
    page = visit("coherence?view=detours&steps=30&hidden=16")
    tab_to(page, "Two histories")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile("view=map"))
    settle(page)
    tab_to(page, "Its map")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile("picture=trip"))
    settle(page)
    tab_to(page, "Force →")
    made = int(re.search(r"(\d+) forced", page.locator(".wm-say").inner_text())[1])
    page.keyboard.press("Enter")  # which rebuilds the buttons
    answered = re.compile(f"After {made + 1} forced moves|is blocked")
    expect(page.locator(".st-key-stage")).to_contain_text(answered)
    expect(page.get_by_role("button", name="Force →")).to_be_focused()


def test_homework_on_a_phone_takes_a_typed_seed_and_back_returns_to_it(visit):
    page = visit("teachers?view=homework", **PHONE)
    page.get_by_role("textbox", name="Seed").fill("43x")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    page.get_by_role("textbox", name="Seed").fill("4321")  # and no Enter
    expect(page.locator(".wm-say")).to_contain_text("seed 4321")
    settle(page)
    page.get_by_role("link", name="Rollouts →").tap()
    expect(page).to_have_url(re.compile(r"/rollouts\?.*seed=4321"))
    settle(page)
    page.go_back()
    expect(page.locator(".wm-say")).to_contain_text("Type your personal seed")
    expect(page.get_by_role("textbox", name="Seed")).to_have_value("4321")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_tap_straight_after_pasting_uses_what_was_pasted(visit):
    page = visit("data", **PHONE)
    page.get_by_role("textbox", name="Type or paste").fill("S..#\n.#..\n...G")
    page.get_by_role("button", name="Use this world").tap()
    page.get_by_role("link", name="Open it in Rollouts").tap()
    expect(page.locator(".wm-say")).to_contain_text("can be trusted")
    expect(page).to_have_url(re.compile(r"world=z\."))


def test_a_refused_upload_and_a_reload_keep_a_pasted_maze(visit):
    page, said = visit("data"), "This map has 10 open cells"
    box = page.get_by_role("textbox", name="Type or paste")
    box.fill("S..#\n.#..\n...G")
    box.press("Control+Enter")
    expect(page.locator(".wm-say")).to_contain_text(said)
    book = {"name": "maze.xlsx", "mimeType": "application/zip", "buffer": b"PK\x03\x04"}
    page.locator("input[type=file]").set_input_files(book)
    expect(page.get_by_text("workbook")).to_be_visible()
    expect(box).to_have_value("S..#\n.#..\n...G")
    page.get_by_role("button", name="Use this world").click()
    expect(page).to_have_url(re.compile(r"world=z\."))
    page.reload()
    expect(page.locator(".wm-say")).to_contain_text(said)


def test_share_by_keyboard(visit):
    page = visit("rollouts")
    tab_to(page, "Share")
    page.keyboard.press("Enter")
    expect(page.get_by_role("switch")).to_be_attached()
    expect(page.get_by_role("dialog")).to_be_focused()
    assert tab_to(page, "Projector mode") == 1
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile("mode=projector"))
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Share")).to_be_focused()


def test_playing_and_flipping_in_othello(visit):
    page = visit("othello")
    page.get_by_role("button", name="One step on").click()
    expect(page).to_have_url(re.compile(r"turn=13&"))
    page.get_by_role("button", name="Rewind").click()
    expect(page.locator(".wm-player span")).to_have_text("Move 0")
    true = page.locator(".wm-othello").first
    true.locator("g.wm-acts:has(.wm-legal)").first.click()
    expect(page).to_have_url(re.compile(r"turn=1&"))
    expect(true.locator(":is(.wm-black, .wm-white)")).to_have_count(5)
    true.locator("g[data-square=d4]").click()
    expect(page).to_have_url(re.compile("view=flip"))
    expect(page.locator(".wm-say")).to_contain_text("Flipping d4")


@pytest.mark.parametrize("view", ["plan", "second"])
def test_a_lecturer_runs_the_plan_on_a_small_projector(visit, unlock, view):
    page = visit("teachers?mode=projector&view=key", width=1280, height=720)
    unlock(page)
    page.locator(".st-key-view-teachers button").nth(int(view == "second")).click()
    expect(page).to_have_url(re.compile(f"view={view}"))
    expect(page.get_by_text("They see").first).to_be_attached()
    settle(page)
    expect(page.get_by_text("They see").first).to_be_hidden()
    for number in range(page.locator(".wm-stop").count()):
        page.locator("[class*=st-key-stop-] a").nth(number).click()
        expect(page.locator(".wm-stop")).to_have_count(0)
        settle(page)
        assert "mode=projector" in page.url
        for shown in ("wm-figure .wm-panels", ".wm-say"):
            if page.locator(shown).count():
                expect(page.locator(shown).first).to_be_in_viewport(ratio=0.99)
        page.go_back()
        expect(page).to_have_url(re.compile(rf"/teachers\?.*view={view}"))
        expect(page.locator(".wm-stop").first).to_be_attached()
        settle(page)
