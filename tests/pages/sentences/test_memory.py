"""What the memory's lessons say, against what they draw, for many worlds, seeds and settings."""

import os
import re
from importlib import import_module
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from core import Grid, grid_world, load_world, run_rollouts
from core.runtime.cache import Cache
from core.runtime.progress import silent
from pages.ui.blocks import flattened
from pages.ui.figures import Frames
from pages.ui.jobs.session_jobs import SessionJobs
from pages.ui.state.session import Session

PATHS = ("rollouts", "plan", "step", "sweeps", "unseen", "chance")
LESSONS = {path: import_module(f"pages.{path}").LESSON for path in PATHS}
WORLDS = {
    "walls": grid_world(Grid(("..#...", "......", "#.#.#."))),
    "holes": grid_world(Grid(("....", ".HH.", "...G"))),
    "parts": grid_world(Grid(("..#...", "..#..."))),
    "ice": grid_world(Grid((".....",) * 3, slip=0.2, wrap=True)),
    "lake": load_world("frozen-lake"),
}
MEMORIES = [
    {"dim": 8, "budget": 4000, "beta": 50},
    {"dim": 64, "budget": 25, "beta": 0.5},
    {"dim": 256, "budget": 0},
    {"dim": 256, "budget": None, "beta": 15, "writes": "once"},
    {"dim": 8192, "budget": 100, "beta": 9},
]
CASES = list(product(WORLDS, range(len(MEMORIES))))
RESULTS = Cache(2**26)


class Reader:
    """Stands in for a page's context: it computes on the spot, and keeps what is said and drawn."""

    def __init__(self, path, world=None, **settings):
        self.lesson, self.world, self.panels, self.said = LESSONS[path], world, [], ""
        known, self.session = self.lesson.settings.specs(), Session(jobs=SessionJobs(stayed=True))
        self.settings = self.lesson.settings(**{k: v for k, v in settings.items() if k in known})

    def compute(self, function, *args, **_):
        more = [Cache(0)] if function.__name__.startswith("score_") else []
        return RESULTS(function, *args, silent, *more)

    def request(self, function, *args, **_):
        return SimpleNamespace(result=self.compute(function, *args), quick=True)

    def wait(self, jobs, *_):
        return [job.result for job in jobs]

    set = setter = lambda *_, **__: None

    def look(self, view):
        for block in flattened(self, [self.lesson.view(view).draw]):
            self.panels += [panel.spec for panel in getattr(block, "panels", ())]
            self.said += block.text if getattr(block, "look", "") == "say" else ""
        return self

    def numbers(self, pattern):
        """The numbers that stand at each # of a pattern, with a percentage as a share."""
        found = re.search(pattern.replace("#", r"(−?[\d,]*\.?\d+%?)"), self.said)
        assert found, self.said
        plain = [text.replace(",", "").replace("−", "-") for text in found.groups()]
        return [float(text[:-1]) / 100 if text[-1] == "%" else float(text) for text in plain]

    def drawn(self, panel):
        data = self.panels[panel]["chart"]["data"]
        if data[0]["type"] == "bar":
            return list(data[0]["x"])
        return {trace["name"]: np.array(trace["y"], float) for trace in data if trace.get("name")}

    def layer(self, panel, label, frame=-1):
        found = (each for each in self.panels[panel]["layers"] if each and each["label"] == label)
        return {key: at(value, frame) for key, value in next(found, {}).items()}


def at(value, frame):
    return value.values[frame] if isinstance(value, Frames) else value


def read(path, view, world, memory, **more):
    small = {"repeats": 2, "rollouts": 60, "trips": 40, "seed": len(world) + memory}
    return Reader(path, WORLDS[world], **small | MEMORIES[memory] | more).look(view)


def rounded(values):
    return pytest.approx(values, abs=0.0051)


@pytest.mark.parametrize(("world", "memory"), CASES)
def test_rollouts_reads_its_sentence_off_its_chart(world, memory):
    page = read("rollouts", "decay", world, memory)
    lines = page.drawn(0)
    usable = [
        [*(lines[arm] > np.maximum(lines["No model"], 0.5)), False].index(False)
        for arm in ("With cleanup", "No cleanup")
    ]
    assert page.numbers(r"for (?:all )?# steps? with cleanup, and for (?:all )?#") == usable
    scored = run_rollouts(page.world, page.settings)
    if (missing := 1 - scored.written.mean() / scored.pairs) > 0.02:
        assert page.numbers("never tried #") == rounded([missing])


@pytest.mark.parametrize(("world", "memory"), CASES)
def test_a_rollouts_captions_agree_with_its_markers(world, memory):
    page = read("rollouts", "decay", world, memory)
    for step, caption in list(enumerate(page.panels[1]["caption"].values))[1:]:
        true, cleanup = (
            tuple(page.layer(1, name, step)["cells"][0])
            for name in ("the true cell", "with cleanup")
        )
        assert bool(re.search("(cleanup|far) it is right", caption)) == (true == cleanup)
        assert bool(re.search("lost|stopped", caption)) == (cleanup == (-1, -1))
        assert not (page.settings.budget is None and "never stored" in caption)
        assert not (page.world.deterministic and "chance" in caption)


@pytest.mark.parametrize(("world", "memory"), CASES)
def test_the_remedy_is_for_the_longest_bar(world, memory):
    page = read("rollouts", "errors", world, memory)
    *causes, never_wrong = page.drawn(0)
    assert ("no rollout went wrong" in page.said) == (never_wrong == 1)
    for cause, remedy in zip(
        causes, ("more wandering", "more dimensions", "another turn"), strict=False
    ):
        assert remedy not in page.said or cause == max(causes)
    if never_wrong < 1:
        assert page.numbers("first error in #") == rounded([max(causes)])


@pytest.mark.parametrize(("world", "memory"), CASES)
def test_one_step_calls_a_cell_wrong_only_if_the_move_cannot_lead_there(world, memory):
    for action in ("up", "right"):
        page = read("step", "stages", world, memory, action=action)
        cosines = page.layer(1, "similarity", 2)["values"]
        assert ("no prediction" in page.said) == (not cosines.any())
        if cosines.any():
            here = page.world.state_at(tuple(page.layer(0, "this cell")["cells"][0]))
            chances = page.world.next_distribution(here, page.world.actions.index(action))
            assert ("a wrong cell" in page.said) == (chances[cosines.argmax()] == 0)
            assert ("the true cell" in page.said) == (chances[cosines.argmax()] == 1)
            best = [cosines[chances > 0].max(), cosines[chances == 0].max()]
            assert page.numbers("similarity of # to .* against #") == rounded(best)


@pytest.mark.parametrize(("world", "memory"), CASES)
def test_chance_says_how_far_each_board_is_from_the_first(world, memory):
    for writes in ("count", "once"):
        page = read("chance", "successors", world, memory, writes=writes)
        true, written, softmax, calibrated = (page.layer(n, "chance")["values"] for n in range(4))
        assert ("never experienced" in page.said) == (not written.any())
        printed = re.findall(r"\xa0(\d+)", page.panels[0]["caption"])
        assert [int(each) / 100 for each in printed] == rounded(true[true > 0].tolist())
        if written.any():
            off = [
                np.abs(true - q).sum() / 2 if q.any() else 1 for q in (softmax, calibrated, written)
            ]
            assert page.numbers("puts # .* calibrated one #. .* off by #") == rounded(off)
            assert "need not be exact" in page.said or np.allclose(calibrated, written, atol=1e-3)


@pytest.mark.parametrize("sweep", ["beta", "budget"])
@pytest.mark.parametrize("world", ["walls", "holes", "ice"])
def test_a_sweep_names_the_first_value_whose_line_is_at_the_top(world, sweep):
    page = read("sweeps", "sweep", world, 3, sweep=sweep, measure="raw_horizon", horizon=20)
    [last], lines = page.numbers("trusted for # steps"), page.drawn(0)
    axes = page.panels[0]["chart"]["layout"]
    assert axes["yaxis"]["range"][1] == pytest.approx(last, rel=0.02)
    for arm, clause in zip(("No cleanup", "With cleanup"), page.said.split(". With"), strict=True):
        top = np.flatnonzero(lines[arm] >= last)
        named = f"= {axes['xaxis']['labelalias'][str(top[0])]}" if len(top) else "these values"
        assert clause.rstrip(".").endswith(named) and lines[arm].max() <= last


@pytest.mark.parametrize(("world", "dim"), [*product(["walls", "holes", "parts"], [8, 1024])])
def test_unseen_scores_the_cells_without_a_ring(world, dim):
    page = read("unseen", "cells", world, 0, dim=dim, repeats=1, train_states=3)
    rings = {page.world.state_at(cell) for cell in page.layer(0, "learned from")["cells"]}
    unseen = [s for s in np.flatnonzero(~page.world.terminal) if s not in rings]
    means = [
        page.layer(board, "its moves are predicted correctly")["values"][unseen].mean()
        for board in range(3)
    ]
    told = page.numbers("predict # of .* against # for random codes and # for")
    assert told == rounded(means)


def steps_of(page, panel, label):
    return page.layer(panel, label).get("steps", [])


@pytest.mark.parametrize("planner", ["trusting", "wary"])
@pytest.mark.parametrize("view", ["trip", "replan"])
@pytest.mark.parametrize(("world", "memory"), CASES)
def test_plan_tells_the_trip_that_it_draws(world, memory, view, planner):
    ends = {"start": (0, 0), "goal": (1, 4)} if world == "parts" else {}
    page = read("plan", view, world, memory, planner=planner, **ends)
    grid, goal = page.world.grid, page.layer(1, "destination")["cell"]
    walked = steps_of(page, 1, "walked")
    end = walked[-1][1] if walked else None
    assert ("arrives" in page.said.partition("On the boards")[2]) == (end == goal)
    assert ("into a hole" in page.said) == (end is not None and grid.tile(end) == "H")
    assert bool(re.search("finds no", page.said)) == (not walked)
    assert bool(re.search("No route leads|no real route", page.said)) <= (world == "parts")
    bumps = sum(a == b == grid.neighbor(a, move) for a, b, move, _ in walked)
    told = re.search(r"hits a wall (once|\d+)", page.said)
    assert int(told[1].replace("once", "1") if told else 0) == bumps
    if view == "trip":
        planned = steps_of(page, 0, "planned")
        assert [step[2] for step in walked] == [step[2] for step in planned][: len(walked)]
        state = page.world.state_at
        false = [page.world.next_distribution(state(a), m)[state(b)] == 0 for a, b, m, _ in planned]
        assert [kind == "false" for *_, kind in planned] == false
        assert (
            page.numbers("relies on #") == [sum(false)] if any(false) else "false" not in page.said
        )
        assert page.numbers("# of the [a-z]+ planner's trips") == rounded(
            [page.drawn(2)[planner == "wary"]]
        )


@pytest.mark.parametrize(("world", "memory"), CASES)
def test_plan_says_that_errors_are_sought_only_under_a_longer_bar(world, memory):
    page = read("plan", "shortcuts", world, memory)
    among, planned, _ = page.drawn(1)
    assert "Yes" not in page.said or planned > among
    assert "None of the moves" not in page.said or among == 0
    if "False moves are" in page.said:
        assert page.numbers("are # of all .* and # of") == rounded([among, planned])


OFFSETS = {"↑": (-1, 0), "↓": (1, 0), "←": (0, -1), "→": (0, 1)}


def test_frozen_lake_opens_on_a_plan():
    page = Reader("plan", WORLDS["lake"], repeats=1, trips=25).look("trip")
    assert len(steps_of(page, 0, "planned")) > 3 and "no route" not in page.said


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("view", ["trip", "replan"])
def test_on_ice_arrows_follow_the_route_and_a_planned_step_is_no_slip(view, seed):
    ends = {"start": (0, 0), "goal": (2, 1), "seed": seed, "repeats": 1, "trips": 25}
    page = Reader("plan", WORLDS["lake"], **ends).look(view)
    planned, walked = steps_of(page, 0, "planned"), steps_of(page, 1, "walked")
    for panel, steps in enumerate((planned, walked)):
        for (a, b, *_), caption in zip(
            steps, page.panels[panel]["caption"].values[1:], strict=False
        ):
            assert a == b or "false" in caption or OFFSETS[caption[0]] == tuple(np.subtract(b, a))
    for wanted, real, caption in zip(
        planned, walked, page.panels[1]["caption"].values[1:], strict=False
    ):
        assert wanted[:2] != real[:2] or ("slip" not in caption and real[3] != "slip")
    if view == "replan":  # following the arrows is the plan, so it leads to the goal
        arrows = page.layer(0, "first step")
        moves = np.array(list(OFFSETS.values()))[arrows["chances"].argmax(axis=1)]
        leads = dict(
            zip(map(tuple, arrows["cells"]), map(tuple, arrows["cells"] + moves), strict=True)
        )
        for cell in leads:
            for _ in leads:
                cell = leads.get(cell, cell)
            assert cell == (2, 1)


@pytest.mark.parametrize(
    ("world", "settings", "cause"),
    [
        (WORLDS["lake"], {"goal": (3, 3)}, "counts only on the one"),
        (WORLDS["walls"], {"budget": 0}, "never made that move"),
        (WORLDS["walls"], {"budget": None, "planner": "wary", "caution": 20}, "too faint"),
        (grid_world(Grid(("." * 20,))), {"budget": None, "dim": 8, "seed": 4}, "wrongly says"),
    ],
)
def test_a_missing_route_has_its_reason(world, settings, cause):
    page = Reader("plan", world, repeats=1, trips=25, **settings).look("trip")
    assert "finds no route" in page.said and cause in page.said
    move, *cells = re.search(r"goes (\w+) from (\(.*?\)) to (\(.*?\)), but", page.said).groups()
    state, landing = map(world.states.index, cells)
    assert world.next_distribution(state, world.actions.index(move))[landing] > 0


def test_a_rollouts_arrow_is_the_way_that_its_true_marker_goes():
    page = read("rollouts", "decay", "ice", 3, start=(1, 1), moves=(3,) * 30)
    captions = page.panels[1]["caption"].values[1:]
    rows = [page.layer(1, "the true cell", step)["cells"][0][0] for step in range(31)]
    assert ["slips" in caption for caption in captions] == list(np.diff(rows) != 0)
    assert {caption[0] for caption in captions} == {"→", "I"}


def seeds(path):
    """Twenty where that is quick, and for every lesson in `make science`."""
    every = path in ("step", "chance", "unseen") or os.environ.get("WMLAB_ALL_SEEDS")
    return [7031942, *range(1, 20 if every else 1 if path == "sweeps" else 3)]


@pytest.mark.science
@pytest.mark.parametrize(
    ("path", "number"), [(path, n) for path in PATHS for n in range(len(LESSONS[path].tries))]
)
def test_a_guess_has_its_answer_at_other_seeds(path, number):
    """One seed in ten may give another answer, and must then say that it is unusual."""
    lesson, trial = LESSONS[path], LESSONS[path].tries[number]
    world = load_world(trial.world or lesson.worlds[0])
    judged = [trial.judge(Reader(path, world, seed=s, **trial.settings)) for s in seeds(path)]
    others = [why for option, why in judged if option != trial.expected]
    assert len(others) <= len(judged) // 10 and all("With this seed" in why for why in others)


@pytest.mark.parametrize("beta", [5, 8.5, 15])
def test_variations_names_the_largest_gain_on_its_charts(beta):
    page = Reader("sweeps", load_world("open-9x9"), beta=beta, repeats=2, rollouts=100)
    charts = [page.look("variations").drawn(0), page.drawn(1)]
    ends = [[line[-1] for line in chart.values()][-4:] for chart in charts]
    plain, *changed = max(ends, key=lambda each: max(each[1:]) - each[0])
    if max(changed) - plain < 0.05:
        assert page.said.startswith("Not at these")
    else:
        assert page.numbers("goes from # to #") == rounded([plain, max(changed)])


@pytest.mark.parametrize("dim", [8, 8192])
def test_order_reads_its_scores_off_the_bars(dim):
    page = read("unseen", "order", "walls", 0, dim=dim)
    cyclic, dihedral = page.numbers("predicts # of .* and # where")
    assert rounded(cyclic) in page.drawn(1)
    assert rounded(dihedral) in page.drawn(3)
