"""Dragging the agent in the network's mind, and shuffling the cups."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle
from tests.browser.test_figures import swipe


@pytest.mark.parametrize("touch", [False, True])
def test_the_agent_is_dragged_in_its_mind_and_a_reload_keeps_it_there(visit, touch):
    page = visit("edit", **PHONE if touch else {})
    box = page.locator(".wm-handle").bounding_box()
    x, y, side = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"]
    if touch:
        swipe(page, (x, y), down=-3 * side)
    else:
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - side)
        expect(page).to_have_url(re.compile(r"target=3\.4"))  # while it is held
        settle(page)
        page.mouse.move(x, y - 3 * side, steps=4)
        page.mouse.up()
    expect(page).to_have_url(re.compile(r"source=0\.0&target=1\.4"))
    settle(page)
    said = page.locator(".wm-say").first.inner_text()
    page.reload()
    expect(page.locator(".wm-say").first).to_have_text(said)


def test_quick_swaps_are_all_made(visit):
    page = visit("edit?view=cups")
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".wm-player span")).to_have_text("Swaps: 0")
    for cups in ("A, B", "B, C", "A, B"):
        page.get_by_role("button", name=f"Swap {cups}").click()
    expect(page).to_have_url(re.compile(r"swaps=0\.2\.0&"))
    expect(page.get_by_role("img", name="The RNN thinks")).to_have_accessible_name(
        re.compile(r"cup C (99|100)")
    )


def test_only_scrubbing_back_makes_a_swap_replace_later_ones(visit):
    page = visit("edit?view=cups&swaps=0.1.2")
    lagging = "(figure) => figure.emit(null, 'Swap A, B', [2])"  # as from a picture one swap behind
    page.locator("wm-figure:has(.wm-player)").evaluate(lagging)
    expect(page.locator(".wm-player span")).to_have_text("Swaps: 4")
    page.get_by_role("button", name="One step back").click()
    page.get_by_role("button", name="Swap A, C").click()
    expect(page).to_have_url(re.compile(r"swaps=0\.1\.2\.1&"))
    expect(page.locator(".wm-player span")).to_have_text("Swaps: 4")
