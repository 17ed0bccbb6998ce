"""What a visitor sees while the server is slow or gone, whatever the speed of the machine."""

import re
from contextlib import contextmanager, suppress

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, serve, settle
from core.io.links import encode_world
from core.worlds.grid import Grid

# Too large to be quick, so it starts the first background worker.
POOLED = f"rollouts?world={encode_world(Grid(('.' * 24,) * 20))}&dim=8192&repeats=2"
CONTROLS_ARE_AT = """(top) =>
  Math.abs(document.querySelector(".st-key-controls").getBoundingClientRect().top - top) < 2"""


@contextmanager
def workers_paused(server):
    workers = psutil.Process(server.process.pid).children()
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):  # a stopped job that stays silent is ended
                worker.resume()


def overlap(first, second):
    a, b = first.bounding_box(), second.bounding_box()
    return all(
        a[start] < b[start] + b[size] and b[start] < a[start] + a[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("width", [360, 1366])
def test_a_slow_run_and_a_lost_connection_show_without_covering_share(visit, width):
    with serve() as fresh:
        page = visit("rollouts", width, base=fresh.url)
        share = page.get_by_role("button", name="Share")
        running = page.get_by_role("img", name="Running...")
        with workers_paused(fresh):
            page.get_by_role("slider", name="Sharpness β").press("End")
            expect(running).to_be_in_viewport()
            assert not overlap(running, share)
            expect(page.get_by_role("button", name="Stop")).to_have_count(0)
        expect(page.locator(".wm-say")).to_contain_text("and for all 32 steps without")
        expect(running).to_have_count(0)
    lost = page.get_by_test_id("stConnectionStatus")
    expect(lost).to_be_in_viewport(ratio=1)
    assert not overlap(lost, share)


def test_a_slow_setting_shows_progress_and_can_be_stopped_and_run_again(visit):
    with serve() as fresh:
        page = visit(POOLED, base=fresh.url)
        sentence = page.locator(".wm-say")
        before = sentence.inner_text()
        with workers_paused(fresh):
            page.get_by_role("slider", name="Sharpness β").press("Home")
            expect(page.get_by_role("progressbar")).to_be_visible()
            page.get_by_role("button", name="Stop").click()
            expect(page.get_by_role("status").filter(has_text="stopped")).to_be_visible()
        page.get_by_role("button", name="Run again").click()
        settle(page)
        expect(sentence).not_to_have_text(before)
        expect(page.get_by_role("button", name="Stop")).to_have_count(0)


def test_on_a_phone_a_wait_leaves_the_controls_in_place_and_its_bar_on_screen(visit):
    with serve() as fresh:
        page = visit("probe?steps=20&hidden=8", base=fresh.url, **PHONE)
        controls = page.locator(".st-key-controls")
        controls.evaluate("e => e.scrollIntoView({ block: 'center' })")
        top = controls.bounding_box()["y"]
        with workers_paused(fresh):
            page.get_by_text("Transformer", exact=True).tap()
            expect(page.get_by_role("button", name="Stop")).to_be_in_viewport(ratio=1)
            page.wait_for_function(CONTROLS_ARE_AT, arg=top)
            page.get_by_role("button", name="Stop").tap()
            expect(page.get_by_role("button", name="Run again")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Run again").tap()
        settle(page)
        expect(page.locator(".wm-note")).to_contain_text("transformer")
        page.wait_for_function(CONTROLS_ARE_AT, arg=top)


def test_on_a_phone_a_refusal_of_more_settings_comes_into_view(visit):
    page = visit("probe?model=gru&steps=20&hidden=8", **PHONE)
    page.get_by_text("More settings").tap()
    for name in ("hidden units", "Training steps"):
        page.get_by_role("slider", name=name).press("End")
        settle(page)
    page.get_by_role("button", name="Train", exact=True).tap()
    expect(page.get_by_role("alert").filter(has_text="Choose smaller")).to_be_in_viewport(ratio=1)


def test_open_pages_take_their_first_input_after_a_restart(visit):
    with serve() as first:
        home, steered = visit("", base=first.url), visit("rollouts", base=first.url)
        embedded = visit("rollouts?mode=embed&seed=7", base=first.url)
        typed = visit("data", base=first.url)
        typed.get_by_role("textbox", name="Type or paste").fill("S..#\n...G")
        typed.keyboard.press("Control+Enter")
        expect(typed).to_have_url(re.compile("example=own"))
        steered.get_by_role("button", name="Move up").click()
        expect(steered).to_have_url(re.compile(r"moves=(\d\.){4}0&"))
        steered.get_by_text("More settings").click()  # so that its last run was a whole one
        settle(steered)
    pages = home, steered, embedded, typed
    for page in pages:
        expect(page.get_by_test_id("stConnectionStatus")).to_be_visible()
    with serve(port=first.port):
        for page in pages:
            expect(page.get_by_test_id("stConnectionStatus")).to_have_count(0)
            settle(page)
        expect(typed.get_by_role("textbox", name="Type or paste")).to_have_value("S..#\n...G")
        expect(typed.locator(".wm-say")).to_contain_text("7 open cells")
        embedded.get_by_role("slider", name="Sharpness β").press("End")
        expect(embedded).to_have_url(re.compile("seed=7&.*beta=50"))
        expect(embedded.locator(".wm-say")).to_contain_text("and for all 32 steps without")
        home.get_by_role("button", name="Still lost").click()
        expect(home.locator(".wm-reveal")).to_contain_text("You guessed")
        steered.get_by_role("button", name="Move left").click()
        expect(steered).to_have_url(re.compile(r"moves=(\d\.){4}0\.2&"))  # none is made twice
