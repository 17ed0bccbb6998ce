"""Home's tour asks before it shows, and what it then says is true of its picture."""

import re

import pytest

from core import Report
from core.evidence.verdicts import Finding
from core.wording import percent
from pages.ui.lessons.home.tour import judge_detours
from pages.ui.lessons.language.findings import findings, standing


def answer(page):
    return re.search(r'data-place="reveal".*?>(.*)</p>', page.text)[1]


@pytest.mark.slow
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
    cleaned, noisy = (page.drawn()[name][-1] for name in ("With cleanup", "No cleanup"))
    assert re.findall(r"[\d.]+%", answer(page)) == [percent(cleaned), percent(noisy)]
    assert ("blur" in answer(page)) == ("As you guessed" in page.text) == (cleaned - noisy < 0.1)
    assert ("Almost always" in answer(page)) == (cleaned > 0.8)


@pytest.mark.parametrize(
    ("narrow", "broad", "words"),
    [(0.2, 0.9, "no proof"), (1, 0.97, "hardly tell"), (0.9, 0.5, "learned less")],
)
def test_the_detours_moral_follows_the_scores(narrow, broad, words):
    assert words in judge_detours(narrow, broad)[1]


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [("yes yes yes", "all three"), ("unclear yes no", "pieces"), ("no no no", "no world model")],
)
def test_the_answer_follows_the_verdicts(verdicts, words):
    assert words in standing(Report(*(Finding(verdict, "") for verdict in verdicts.split())))


def test_the_edit_is_called_a_success_only_where_the_boards_show_one(open_page):
    page = open_page("home", view="used").click("guess-tour-1")
    for strength in (1, 0):
        page.ctx.set(strength=strength)
        world, mind = (board["caption"]["$frames"][-1] for board in page.run().figures[0])
        assert ("does steer" in answer(page)) == mind.startswith("None") == (strength == 1)
        assert world.startswith("None") == (strength == 0)
