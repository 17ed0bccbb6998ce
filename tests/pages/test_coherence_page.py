import pytest

from core.experiments.coherence.scoring import run_coherence
from core.experiments.coherence.settings import RATES, CoherenceSettings
from core.wording import percent
from core.worlds.grid import DOWN, LEFT, UP, Grid
from core.worlds.presets import preset
from pages.ui.lessons.coherence.boards import force, place_end

QUICK = {"steps": 30, "hidden": 16}


def test_it_opens_with_walls_on_the_library_result_and_the_evidence_for_its_verdict(open_page):
    page = open_page("coherence", detours=0.72, **QUICK)
    result = run_coherence(preset("walled-5x5"), CoherenceSettings(**QUICK))
    scores, curves = result.scores, page.drawn(0)
    bars = page.open_fold("tests").drawn(2, 1)
    assert curves["Saw straying routes"] == pytest.approx(
        [scores.valid(r).mean for r in RATES], 1e-4
    )
    assert curves["No map"] == pytest.approx([result.no_map[r].mean for r in RATES], 1e-4)
    assert bars["Saw straying routes"] == pytest.approx(
        scores.test("distinction_recall").mean, 1e-4
    )
    assert "is not coherent" in page.text and "has not learned" in page.messages

    # The numbers for a rate are sent with its frame, so they cannot lag behind the slider.
    panel = page.figures[0][0]
    assert panel["cursor"]["$frames"] == list(RATES)
    for rate, caption in zip(RATES, panel["caption"]["$frames"], strict=True):
        assert (
            f"{rate:.0%} detours, trips that arrive: {percent(scores.valid(rate).mean)} for"
            in caption
        )


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("trip", "After 2 forced moves on the way from (0, 0) to (0, 3)"),
        ("failure", "impossible street"),
        ("map", "impossible street"),
    ],
)
def test_released_links_open_their_picture(open_page, view, words):
    page = open_page("coherence", view=view, origin="0.0", destination="0.3", turns="1.1", **QUICK)
    assert words in page.text and page.figures[0][0]["kind"] == "board"


def test_a_move_or_a_tap_that_cannot_be_had_says_why_and_changes_nothing(open_page):
    page = open_page("coherence", view="trip", **QUICK)
    page.ctx.session.set_drawing(Grid(("..H#.", "...#.")))
    page.ctx.set_world("mine")
    page.ctx.set(origin=(0, 0), destination=(1, 2), turns=(DOWN,))
    before = page.run().ctx.settings
    assert "pairs of cells with no route" in page.text

    def refused(act, value, picking="destination"):
        page.ctx.world_state.notes["picking"] = picking
        act(page.ctx, value)
        assert page.run().ctx.settings == before
        return page.messages

    assert "the way left is blocked" in refused(force, LEFT)
    assert "cannot begin and end at (0, 0)" in refused(place_end, (0, 0))
    assert "no route from (0, 0) to (0, 4)" in refused(place_end, (0, 4))
    assert "no route from (0, 2) to (1, 2)" in refused(place_end, (0, 2), "origin")
    force(page.ctx, UP)
    assert page.run().ctx.settings.turns == (DOWN, UP) and "no route" not in page.messages


def test_a_link_to_a_trip_that_this_world_lacks_says_so(open_page):
    page = open_page("coherence", view="trip", origin="1.1", destination="0.0", **QUICK)
    assert "link's origin, (1, 1)" in page.messages and "link's destination" not in page.messages


def test_a_forced_move_follows_those_on_show(open_page):
    page = open_page("coherence", view="trip", origin="0.3", destination="0.0", **QUICK)
    assert "After 3 forced moves" in page.text
    force(page.ctx, UP)
    assert "After 4 forced moves" in page.run().text


def test_a_slippery_world_is_refused_with_an_offer(open_page):
    page = open_page("coherence", view="detours", world="frozen-lake", **QUICK)
    assert "Set slip to 0" in page.messages
    assert page.click("offer-view").figures
