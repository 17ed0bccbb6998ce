"""What a visitor sees while the server is slow or gone, whatever the speed of the machine."""

from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve, settle
from core.experiments.links import encode_world
from core.worlds.grid import Grid

# Estimated as too slow for a lane, so it starts the pool's first worker.
POOLED = f"rollouts?world={encode_world(Grid(('.' * 24,) * 20))}&dim=8192&repeats=2"


@contextmanager
def workers_paused(server):
    workers = psutil.Process(server.process.pid).children()
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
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
        expect(page.locator(".wm-say")).to_contain_text("all 32 steps without")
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
