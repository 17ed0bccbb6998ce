"""Home's tour asks before it shows, and what it then says is true of its picture."""

import re

import pytest

from core import Report
from core.evidence.verdicts import Finding
from core.wording import percent
from pages.ui.lessons.home.ending import standing
from pages.ui.lessons.home.tour import judge_detours
from pages.ui.lessons.language.findings import findings

LEFT, RIGHT = 2, 3


def answer(page):
    return re.search(r'data-place="reveal".*?>(.*)</p>', page.text)[1]


def test_each_beat_asks_before_it_shows_and_the_last_answers(open_page):
    page = open_page("home")
    for right in (2, 1, 1, 1):
        before = page.figures
        assert before and "Guess first" in page.text and "wm-reveal" not in page.text
        page.click(f"guess-tour-{right}")
        assert "As you guessed" in page.text and len(str(page.figures)) > len(str(before))
        page.click("next-beat")
    assert page.figures and standing(findings()) in page.text


def test_a_shared_answer_opens_answered_and_judges_nobody(open_page):
    sender = open_page("home", dim=64).click("guess-tour-0")
    page = open_page("home", **sender.address)
    assert page.drawn() == sender.drawn() and "guessed" not in page.text
    assert answer(page) in answer(sender)


@pytest.mark.parametrize("seed", [0, 5, 7031942])
@pytest.mark.parametrize("dim", [8, 32, 64, 1024])
def test_the_first_answer_is_read_off_the_chart(open_page, seed, dim):
    page = open_page("home", seed=seed, dim=dim).click("guess-tour-0")
    cleaned, noisy = (page.drawn()[name][-1] for name in ("Cleaned up", "Noise kept"))
    assert re.findall(r"[\d.]+%", answer(page)) == [percent(cleaned), percent(noisy)]
    assert ("blur" in answer(page)) == ("As you guessed" in page.text) == (cleaned - noisy < 0.1)
    assert ("Almost always" in answer(page)) == (cleaned > 0.8)


@pytest.mark.parametrize("seed", [0, 5])
def test_the_push_is_called_a_success_only_where_the_arrows_show_one(open_page, seed):
    page = open_page("home", view="used", seed=seed).click("guess-tour-1")
    for strength in (1, 0, 0.5, 2):
        page.ctx.set(strength=strength)
        compasses = page.run().figures[0][1]
        truth = compasses["truth"]
        none, random, aimed = (item["chances"] for item in compasses["items"])
        off = [
            sum(abs(a - b) for a, b in zip(c, truth, strict=True)) for c in (none, random, aimed)
        ]
        if "the map is used" in answer(page):
            assert off[2] < min(off[:2]) / 2
        else:
            assert strength != 1 and off[2] > min(off[:2]) / 5
            too_far = aimed[LEFT] - aimed[RIGHT] > truth[LEFT] - truth[RIGHT]
            assert ("overshoots" if too_far else "falls short") in answer(page)
        assert ("guessed" in answer(page)) == (strength == 1)


@pytest.mark.parametrize(
    ("narrow", "broad", "words"),
    [(0.2, 0.9, "no proof"), (1, 0.97, "hardly tell"), (0.9, 0.5, "learned less")],
)
def test_the_detours_moral_follows_the_scores(narrow, broad, words):
    assert words in judge_detours(narrow, broad)[1]


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [("yes yes yes", "all three"), ("unclear yes no", "pieces"), ("no no no", "none")],
)
def test_the_answer_follows_the_verdicts(verdicts, words):
    assert words in standing(Report(*(Finding(verdict, "") for verdict in verdicts.split())))
