"""Every link on For teachers opens, and shows what the page promises."""

import re
from itertools import takewhile
from urllib.parse import parse_qsl

import pytest

from core.wording import percent
from pages.ui.lessons.teachers.classes import FIRST, SECOND
from pages.ui.lessons.teachers.course import HOMEWORK


def lines(page):
    return page.drawn()


def bars(page, panel=0, at=None):
    return page.chart(0, panel, at)["data"][0]["x"]


def said(page, pattern):
    return float(re.search(pattern, page.text)[1])


def numbers(text):
    """Each percentage, score and β, whole: 7% is not found in 97%, nor β = 1 in β = 10."""
    return set(re.findall(r"\d+(?:\.\d+)?%|β = \d+(?:\.\d+)?|(?<=-IB is )\d\.\d\d", text))


def probes(page):
    """The network, the counts, the untrained network and the ceiling."""
    return *bars(page), page.chart()["data"][-1]["x"][0]


def edit_halves_the_errors(page):
    from core import OthelloSettings, run_othello

    edits = run_othello(OthelloSettings()).summary()["edit"]
    assert f"{edits['after']:.2f}" in re.findall(r"\d+\.\d+", page.text)
    return edits["after"] <= edits["before"] / 2 < edits["random"]


def only_real_edits_hold(page):
    later = {name: sum(y[2:]) / len(y[2:]) for name, y in lines(page).items()}
    return max(later["Mean diff."], later["Patch"]) < 0.05 and later["Random"] > 0.15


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
    errors = r"(\d+) with the probe edit"
    return said(page, errors) > said(after(page, strength=1), errors)


def map_beats_baselines(page):
    model, *baselines = after(page, unseen="countries").drawn(0, 1).values()
    return model > max(baselines) + 0.2


PROMISES = {
    "opening": lambda page: lines(page)["Noise kept"][5] < 0.1,
    "gaps": lambda page: min(bars(page)[0], bars(after(page, dim=4096))[0]) > 0.9,
    "plans": plans_fail,
    "train": lambda page: 1 < lines(page)["Floor"][0] > lines(page)["Network"][-1] - 0.005,
    "counts": lambda page: min(probes(page)[:2]) > 0.99,
    "ceiling": lambda page: probes(page)[0] > probes(page)[3] - 0.03 > 1.5 * max(probes(page)[1:3]),
    "edit": lambda page: only_real_edits_hold(after(page, strength=1)),
    "detours": only_one_survives,
    "report": lambda page: re.search("do not find it [a-z, ]*coherent", page.text),
    "draw": lambda page: said(page, r"of (\d+) transitions") == 324 and page.drawn(1)["Cleanup"],
    "colors": mine_and_theirs_read_better,
    "flip": flip_is_followed,
    "othello": edit_halves_the_errors,
    "cities": map_beats_baselines,
    "steering": lambda page: page.drawn(1)["Map direction"] < 0.7 * page.drawn(1)["Random"],
    "chess": lambda page: 0.8 > page.drawn(1)["Book lines"] > page.drawn(1)["Random games"],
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


@pytest.mark.slow
@pytest.mark.parametrize("key", PROMISES)
def test_each_activity_shows_its_effect(open_page, key):
    view, number = SLOTS[key]
    assert PROMISES[key](follow(open_page, open_page("teachers", view=view), number))


SECOND_SETTING = {"causes": ("dim", "4096"), "plans": ("dim", "8192"), "ice": ("budget", "all")}


@pytest.mark.slow
@pytest.mark.parametrize(
    "number", range(len(HOMEWORK)), ids=[activity.key for activity, _ in HOMEWORK]
)
def test_the_key_gives_the_numbers_that_the_student_sees(open_page, number):
    key = open_page("teachers", view="key", seed=4321).unlock()
    answer = re.findall(r"<i>(.*?)</i>", key.text)[number]
    page = follow(open_page, open_page("teachers", view="homework", seed=4321), number)
    assert page.ctx.settings.seed == 4321
    shown = page.text + str(page.figures)
    for figure, panels in enumerate(page.figures):
        for place in (n for n, panel in enumerate(panels) if panel.get("shape") == "bars"):
            traces = page.chart(figure, place)["data"]
            drawn = [x for t in traces if t.get("hoverinfo") != "skip" for x in t["x"] if x]
            shown += " " + " ".join(map(percent, drawn))
    if change := SECOND_SETTING.get(HOMEWORK[number][0].key):
        page.slide(f"control-{page.path}-{change[0]}", change[1])
        shown += page.run().text
    assert numbers(answer) and numbers(answer) <= numbers(shown)


@pytest.mark.parametrize(
    "number", range(len(HOMEWORK)), ids=[activity.key for activity, _ in HOMEWORK]
)
def test_the_csv_that_is_handed_in_holds_the_answer(open_page, monkeypatch, number):
    tables = []
    monkeypatch.setattr("pages.ui.exports.csv_text", lambda _, table: tables.append(table) or "")
    key = open_page("teachers", view="key", seed=4321).unlock()
    answer = re.findall(r"<i>(.*?)</i>", key.text)[number]
    answer = re.split("D = 4,096|D = 8,192|After an endless", answer)[0]  # at the second setting
    page = follow(open_page, open_page("teachers", view="homework", seed=4321), number)
    page.open_fold("exports")
    values = [v for column in tables[-1].values() for v in column if isinstance(v, int | float)]
    held = {*map(percent, values), *(f"β = {value:g}" for value in values)}
    held |= {f"{value:.2f}" for value in values}
    assert numbers(answer) and numbers(answer) <= held


@pytest.mark.parametrize("seed", [0, 1, 4321])
def test_the_two_scores_of_the_edges_exercise_add_up(open_page, seed):
    page = follow(open_page, open_page("teachers", view="homework", seed=seed), 3)
    total = said(page, r"codes predict (\d+)%") + said(page, r"staying put (\d+)%")
    assert 97 <= total <= 102
