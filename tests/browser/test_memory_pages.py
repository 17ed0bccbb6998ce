"""Links between the memory's pages, and what a phone shows together."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle


def test_a_tapped_point_of_a_sweep_opens_as_its_curves_and_back_returns_to_it(visit):
    page = visit("rollouts?view=errors&world=corridor&repeats=1&rollouts=25&horizon=4")
    page.locator(".st-key-ways-on").get_by_role("link", name="Sweeps").click()
    page.locator(".st-key-control-sweeps-against").get_by_text("D", exact=True).click()
    settle(page)
    cells = page.locator(".wm-heatmap .nsewdrag")
    cells.click(position={"x": 5, "y": cells.bounding_box()["height"] - 5})
    expect(page.locator(".wm-title").last).to_have_text("At β = 2, D = 16")
    expect(page).to_have_url(re.compile("dim=16&beta=2&"))
    page.get_by_role("button", name="Open in Rollouts").click()
    expect(page).to_have_url(re.compile(r"/rollouts\?.*dim=16&beta=2&.*view=decay"))
    page.go_back()
    expect(page.locator(".wm-title").last).to_have_text("At β = 2, D = 16")


@pytest.mark.parametrize(
    ("path", "board", "control"),
    [
        ("draw", "[data-rows]", ".st-key-size-0"),
        ("othello", ".wm-othello", ".st-key-control-othello-probe"),
    ],
)
def test_a_phone_shows_a_board_with_the_control_that_changes_it(visit, path, board, control):
    page = visit(path, **PHONE)
    above, below = (page.locator(each).first.bounding_box() for each in (board, control))
    assert 0 < below["y"] + below["height"] - above["y"] < PHONE["height"] - 100
