"""Every link on For teachers opens, and shows what the page promises."""

import re
from itertools import takewhile
from urllib.parse import parse_qsl

import pytest

from core.course.homework import HOMEWORK, right_answer
from pages.ui.lessons.teachers.classes import FIRST, SECOND


def lines(page):
    return page.drawn()


def bars(page, panel=0, at=None):
    return page.chart(0, panel, at)["data"][0]["x"]


def said(page, pattern):
    return float(re.search(pattern, page.text)[1])


def probes(page):
    """The network, the counts, the untrained network and the ceiling."""
    marks = {trace.get("name"): trace["x"] for trace in page.chart(0, 1)["data"]}
    return *bars(page, 1)[:3], marks["Best possible"][0]


def edit_halves_the_errors(page):
    from core import OthelloSettings, run_othello

    edits = run_othello(OthelloSettings()).summary()["edit"]
    assert f"{edits['after']:.2f}" in re.findall(r"\d+\.\d+", page.text)
    return edits["after"] <= edits["before"] / 2 < edits["random"]


def after(page, **changes):
    """The page once the task is done."""
    page.ctx.set(**changes)
    return page.run()


def only_one_survives(page):
    *_, narrow, broad = lines(page).values()
    return (
        page.ctx.settings.detours == 0
        and min(narrow[0], broad[0]) > 0.9 > 2 * narrow[7]
        and broad[7] > 0.8
    )


def plans_fail(page):
    trusting, wary, _ = page.drawn(-1).values()
    one_step = page.chart(-1)["data"][-1]["x"][0]
    return 0.85 < one_step < 0.95 and trusting < 0.5 < wary


def mine_and_theirs_read_better(page):
    score = r"probe reads (\d+)%"
    return said(page, score) + 20 < said(after(page, coordinates="mine_theirs"), score)


def flip_is_followed(page):
    errors = r"(\d+) with the edit"
    return said(page, errors) > said(after(page, strength=1), errors)


def map_beats_baselines(page):
    model, *baselines = after(page, unseen="countries").drawn(0, 1).values()
    return model > max(baselines) + 0.2


def only_the_aimed_edit_works(page):
    fit = r"(\d+)% of 100 such walks"
    return "walks into real ones" in page.text and said(after(page, edit="probe"), fit) < 20


PROMISES = {
    "opening": lambda page: lines(page)["No cleanup"][5] < 0.1,
    "gaps": lambda page: min(bars(page)[0], bars(after(page, dim=4096))[0]) > 0.9,
    "plans": plans_fail,
    "train": lambda page: said(page, r"from training step (\d+) on it has none") < 600,
    "ceiling": lambda page: probes(page)[0] > probes(page)[3] - 0.04 > 2 * max(probes(page)[1:3]),
    "counts": lambda page: min(probes(page)[:2]) > 0.99,
    "edit": only_the_aimed_edit_works,
    "cups": lambda page: page.drawn(1)["RNN"][-1] > 0.9 > 2 * page.drawn(1)["Transformer"][-1],
    "pair": lambda page: all(
        v in page.text for v in ("Readable: yes", "Used: yes", "Coherent: no")
    ),
    "detours": only_one_survives,
    "draw": lambda page: "can be trusted for all 32 steps" in page.text,
    "colors": mine_and_theirs_read_better,
    "flip": flip_is_followed,
    "othello": edit_halves_the_errors,
    "cities": map_beats_baselines,
    "steering": lambda page: page.drawn(1)["Along the map"] < 0.7 * page.drawn(1)["Random"],
    "words": lambda page: (
        "understands the question" in page.text and said(page, r"averages (\d+)%") < 45
    ),
    "verdict": lambda page: "Coherent: no" in page.text,
    "own-world": lambda page: "open cells" in page.text,
    "own-model": lambda page: page.app.get("file_uploader"),
}
SLOTS = {
    slot.activity.key: (view, number)
    for view, slots in (("plan", FIRST), ("second", SECOND))
    for number, slot in enumerate(slots)
}


def follow(open_page, teachers, number):
    link = teachers.app.get("page_link")[number].proto
    page = open_page(link.page or "home", **dict(parse_qsl(link.query_string)))
    stopped_early = page.path == "report" and "has not learned the task" in page.messages
    assert stopped_early or not page.messages
    return page


def test_each_plan_fills_its_class_and_the_first_soon_reaches_a_network():
    assert [sum(slot.minutes for slot in slots) for slots in (FIRST, SECOND)] == [75, 75]
    before = takewhile(lambda slot: slot.activity.path != "train", FIRST)
    assert sum(slot.minutes for slot in before) < 20 and list(SLOTS) == list(PROMISES)


@pytest.mark.science
@pytest.mark.parametrize("key", PROMISES)
def test_each_activity_shows_its_effect(open_page, key):
    view, number = SLOTS[key]
    assert PROMISES[key](follow(open_page, open_page("teachers", view=view), number))


def bar(name, figure=0, panel=0):
    return lambda page: 100 * page.drawn(figure, panel)[name]


def told(pattern):
    return lambda page: said(page, pattern)


WHERE = {  # the one place at which a student finds each answer
    "causes": bar("Memories blurred"),
    "plans": bar("Trusting", 1),
    "turn": told(r"first at [^=]*= ([\d.]*\d)"),
    "walls": told(r"They predict (\d+)%"),
    "ice": told(r"usual read puts (\d+)%"),
    "gap": bar("Untrained network", 0, 1),
    "control": bar("Mean difference", 1),
    "trips": told(r"only shortest paths (\d+)%"),
    "report": lambda page: re.search(r"Coherent: (\w+)", page.text)[1],
    "bias": told(r"labels (\d+)% of new"),
    "discs": told(r"probe reads (\d+)%"),
    "notation": told(r"likeliest move is \S+, at (\d+)%"),
}


@pytest.mark.science
@pytest.mark.parametrize("number", range(len(HOMEWORK)), ids=list(WHERE))
def test_the_right_answer_is_what_the_students_page_shows_in_its_place(open_page, number):
    page = follow(open_page, open_page("teachers", view="homework", seed=4321), number)
    shown, right = WHERE[HOMEWORK[number].activity.key](page), right_answer(number, 4321)
    assert shown == (right if isinstance(right, str) else pytest.approx(right, abs=0.56))
