"""Back, Forward, reload and links, with a drawing at stake."""

import re

from playwright.sync_api import expect

from benchmarks.harness import settle
from core.io.links import encode_world
from core.worlds.grid import Grid

SMALL = f"draw?world={encode_world(Grid(('...',) * 3))}"


def shows(page, rows):
    expect(page.locator(".wm-paintable")).to_have_attribute("data-rows", rows)
    page.wait_for_function("document.querySelector('wm-figure').events.length === 0")
    settle(page)


def tap(page, row, col):
    side = page.evaluate("document.querySelector('.wm-paintable').clientWidth") / 3
    page.locator(".wm-paintable").click(position={"x": (col + 0.5) * side, "y": (row + 0.5) * side})


def menu(page, name, path):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name, exact=True).click()
    arrive(page, path)


def arrive(page, path):
    expect(page).to_have_url(re.compile(rf"/{path}\?v=1"))
    expect(page.locator(f"[class*=-{path}-]").first).to_be_attached()
    settle(page)


def restored(page, can):
    expect(page.get_by_role("button", name=can, exact=True)).not_to_have_class("wm-idle")


def test_back_and_forward_never_bring_an_older_drawing(visit):
    page = visit(SMALL)
    tap(page, 0, 0)
    shows(page, "#../.../...")
    menu(page, "Rollouts", "rollouts")
    page.go_back()
    shows(page, "#../.../...")
    tap(page, 1, 1)
    shows(page, "#../.#./...")
    page.go_forward()
    arrive(page, "rollouts")
    expect(page.locator(".st-key-stage")).to_contain_text("of 28 possible moves")
    menu(page, "Draw a world", "draw")
    shows(page, "#../.#./...")


def test_undo_and_redo_outlast_a_reload_and_another_link(visit, server):
    page = visit(SMALL)
    tap(page, 0, 0)
    tap(page, 0, 1)
    shows(page, "##./.../...")
    page.reload()
    restored(page, "Undo")
    for key in ("down", "up"):  # Ctrl is released first
        getattr(page.keyboard, key)("Control")
        getattr(page.keyboard, key)("z")
    shows(page, "#../.../...")
    page.reload()
    restored(page, "Redo")
    page.keyboard.press("Control+Shift+Z")
    shows(page, "##./.../...")

    page.goto(f"{server.url}/draw?v=1&world=corridor")
    shows(page, "." * 15)
    restored(page, "Undo")
    page.get_by_role("button", name="Undo", exact=True).click()
    shows(page, "##./.../...")


def next_visit(page, link):
    """Closes the tab, and opens another in the same browser."""
    other = page.context.new_page()
    page.close()
    other.goto(link)
    settle(other)
    return other


def test_the_last_drawing_is_offered_after_its_tab_was_closed(visit, server):
    page = visit(SMALL)
    tap(page, 0, 0)
    shows(page, "#../.../...")
    page = next_visit(page, f"{server.url}/draw?v=1&world={encode_world(Grid(('.#',)))}")
    shows(page, ".#")  # a friend's link shows what it says, and does not take the drawing's place
    page = next_visit(page, server.url)
    page.get_by_role("button", name="Open it").click()
    shows(page, "#../.../...")
    page = next_visit(page, server.url)
    page.get_by_role("button", name="Discard").click()
    page.wait_for_function("localStorage.getItem('wmlab-drawing-1') === null")
    expect(page.get_by_role("button", name="Open it")).to_have_count(0)


def test_a_pasted_world_too_large_for_a_link_is_offered_too(visit, server):
    page = visit("data?example=own")
    rows = "".join(f"{n % 397},go,{n * n % 397}\n{n},on,{n + 1}\n" for n in range(900))
    page.locator("textarea").fill(f"state,action,next_state\n{rows}")
    page.locator("textarea").press("Control+Enter")
    page.get_by_role("button", name="Use this world").click()
    expect(page.get_by_text("too large for a link")).to_be_visible()
    settle(page)
    page = next_visit(page, server.url)
    page.get_by_role("button", name="Open it").click()
    expect(page.get_by_role("button", name="This is your world now")).to_be_visible()
    expect(page.get_by_text("too large for a link")).to_be_visible()


def test_back_shows_the_cell_that_was_chosen_last(visit):
    page = visit("sweeps?against=dim&repeats=1&rollouts=100")
    ticks = page.locator(".wm-player span")
    page.locator("wm-figure .nsewdrag").first.click(position={"x": 5, "y": 5}, force=True)
    expect(ticks.first).to_have_text("β = 2")
    settle(page)
    chosen = ["β = 30", ticks.last.inner_text()]
    page.get_by_label("Scrub: β =").evaluate("""(input) => {  // no time to rewrite the link
      input.value = input.max;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      const buttons = [...document.querySelectorAll("wm-figure button")];
      buttons.find((button) => button.textContent === "Open in Rollouts").click();
    }""")
    arrive(page, "rollouts")
    page.go_back()
    arrive(page, "sweeps")
    assert ticks.all_inner_texts() == chosen


def test_the_link_holds_the_step_on_show(visit):
    page = visit("rollouts?dim=64")
    page.get_by_label("Scrub: Step").fill("20")
    expect(page).to_have_url(re.compile(r"at=path\.20"))
    page.reload()
    expect(page.locator(".wm-player span")).to_have_text("Step 20")


def test_a_homework_link_waits_for_the_seed_that_was_typed(visit):
    page = visit("teachers?view=homework")
    page.get_by_role("textbox", name="Seed").fill("4321")
    page.locator("[class*=st-key-stop-] a").first.dispatch_event("click")
    expect(page).to_have_url(re.compile(r"/rollouts\?.*seed=4321"))


def test_a_setting_of_the_last_try_does_not_come_back_while_the_next_one_trains(visit):
    page = visit("edit?seed=57")
    for trial in ("Fool the probe", "Push at random"):
        page.get_by_role("button", name=trial).click()
        page.locator(".st-key-guess-try-0 button").click()
        expect(page.locator(".wm-reveal:not(.wm-past)")).to_contain_text(f"{trial}. ")
        settle(page, 400)
    expect(page.locator(".wm-reveal:not(.wm-past)")).to_contain_text("guessed")
    assert "edit=random" in page.url


def test_the_menu_closes_on_a_narrow_screen(visit):
    page = visit(SMALL, width=360)
    page.get_by_test_id("stExpandSidebarButton").click()
    menu(page, "Rollouts", "rollouts")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
