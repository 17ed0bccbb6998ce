"""The language model's page, on a small projector and with a pasted game."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("view", ["readable", "used", "coherent"])
def test_each_test_is_whole_on_a_small_projector(visit, view):
    page = visit(f"language?mode=projector&view={view}", width=1280, height=720)
    expect(page.locator(".st-key-stage")).to_be_in_viewport(ratio=0.999)


def test_a_pasted_game_replaces_the_recorded_one(visit, llm_extra):
    page = visit("language?view=coherent")
    box = page.get_by_role("textbox", name="Or paste your own")
    box.fill('[Event "?"]\n\n1. ♘f3 { [%clk 0:05:00] } 1... a6 2. h3 *')
    box.press("Control+Enter")
    expect(box).to_have_value("1. Nf3 a6 2. h3")
    expect(page.get_by_text("Your game, with no answer")).to_be_visible()
    expect(page.get_by_text("What the model would play")).to_have_count(0)
