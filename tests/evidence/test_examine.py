"""The instrument, proved on models built by hand, whose answers are known."""

import json
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import core
from benchmarks.networks.known_models import WORLDS, known_models, random_task
from core import Grid, InputError, grid_world, load_world, make_task, sample_walks
from core.arrays import softmax
from core.evidence.estimates import exactly, mean_of
from core.evidence.references import TrueWorld
from core.evidence.verdicts import used_verdict
from core.tasks.task import bayes_filter

examine = partial(core.examine, walks=250)
HANOI = make_task(load_world("hanoi"))


class Automaton:
    """Follows the task's table. It shows its state, scrambled, and goes on from what it shows."""

    def __init__(self, task, obeys=True, black_box=False, successor=None):
        self.task, self.obeys, self.black_box = task, obeys, black_box
        self.successor = task.world.successor if successor is None else successor
        size = task.world.n_states
        self.codes = np.linalg.qr(np.random.default_rng(0).standard_normal((size, size)))[0]

    def forward(self, inputs, edit=None):
        state, states, shown = np.full(len(inputs), self.task.world.start.argmax()), [], []
        for position, tokens in enumerate(inputs.T):
            if position:
                moved = self.successor[state, tokens]
                state = np.where(moved < 0, state, moved)
            h = self.codes[state] if edit is None else edit(0, position, self.codes[state])
            if self.obeys:
                state = (h @ self.codes.T).argmax(axis=1)
            states.append(state)
            shown.append(h)
        with np.errstate(divide="ignore"):
            logits = np.log(self.task.policy)[np.stack(states, axis=1)]
        return logits, None if self.black_box else np.stack(shown, axis=1)[None]


class Bigram:
    def __init__(self, task):
        tokens = sample_walks(task, 500, np.random.default_rng(0)).tokens
        self.counts = np.full((len(task.tokens) + 1, len(task.tokens)), 1e-6)
        np.add.at(self.counts, (task.inputs(tokens), tokens), 1)

    def forward(self, inputs, edit=None):
        h = np.eye(len(self.counts))[inputs]
        for position in range(inputs.shape[1] if edit else 0):
            h[:, position] = edit(0, position, h[:, position])
        chances = h @ (self.counts / self.counts.sum(axis=1, keepdims=True))
        return np.log(np.maximum(chances, 1e-9)), h[None]


def verdicts(report):
    summary = json.loads(json.dumps(report.summary(), allow_nan=False))
    return tuple(summary[test]["verdict"] for test in ("readable", "used", "coherent"))


KNOWN = known_models(HANOI)
WITH_PARTS = ("Exact automaton", "Rebuilds its", "Flips its", "Shows only its answer")


def assert_right(model, expected, task, **options):
    found = verdicts(core.examine(model, task, **options))
    assert all(v in right.split("|") for v, right in zip(found, expected.split(), strict=True)), (
        found
    )


@pytest.mark.parametrize("name", KNOWN)
def test_known_models_get_their_verdicts(name):
    assert_right(*KNOWN[name], HANOI, walks=250)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("Exact automaton", "yes"),
        ("Follows an edit a move late", "yes"),
        ("Shows a state that it ignores", "no"),
        ("An ignored state, then its answer", "unclear"),
    ],
)
def test_used_where_the_next_token_gives_away_any_difference_that_shows_at_once(name, verdict):
    lock = make_task(load_world("lock"))
    assert examine(known_models(lock)[name][0], lock, tests=["used"]).used.verdict == verdict


@pytest.mark.parametrize("start", WITH_PARTS)
def test_and_where_the_state_has_parts(start):
    task = WORLDS["lamps"](0)
    known = next(each for name, each in known_models(task).items() if name.startswith(start))
    assert_right(*known, task, walks=300)


class Counting:
    def __init__(self, model):
        self.model, self.read = model, 0

    def forward(self, inputs, edit=None):
        self.read += len(inputs)
        return self.model.forward(inputs, edit)


@pytest.mark.parametrize("budget", [200, 700, 2000, 8000])
@pytest.mark.parametrize("tests", [["coherent"], ["readable"], ["readable", "used", "coherent"]])
def test_a_budget_is_never_passed_and_never_makes_a_verdict_wrong(budget, tests):
    model = Counting(Automaton(HANOI))
    report = core.examine(model, HANOI, tests=tests, budget=budget)
    assert model.read <= budget
    for test, found in report.findings.items():
        enough = budget >= (8000 if tests[1:] else 2000)
        allowed = {"yes"} if enough else {"yes", "unclear", "untested"}
        assert found.verdict in (allowed if test in tests else {"untested"}), found.reason


def test_a_small_budget_still_finds_a_model_incoherent():
    assert (
        core.examine(Bigram(HANOI), HANOI, tests=["coherent"], budget=2000).coherent.verdict == "no"
    )


@pytest.mark.parametrize(
    "asked", [{"tests": ["probe"]}, {"tests": []}, {"budget": 5}, {"budget": 1e9}]
)
def test_a_bad_request_is_named(asked):
    with pytest.raises(InputError, match=next(iter(asked))):
        examine(Automaton(HANOI), HANOI, **asked)


def test_reports_are_compared_in_one_table_and_one_figure():
    models = {"exact": Automaton(HANOI), "box": Automaton(HANOI, black_box=True), 3: Bigram(HANOI)}
    compared = core.compare_reports({name: examine(m, HANOI) for name, m in models.items()})
    table = compared.table()
    assert table["model"] == list(models) and table["used"] == ["yes", "untested", "no"]
    assert table["probe_accuracy"][:2] == [1, None]
    assert compared.figure().data[0].hovertext[::2] == ("exact: yes", "3: no")
    with pytest.raises(InputError, match="by name"):
        core.compare_reports(list(compared.reports.values()))


@pytest.mark.parametrize("seed", range(2))
def test_and_on_random_automata(seed):
    task = random_task(seed)
    assert verdicts(examine(Automaton(task), task, seed)) == ("yes", "yes", "yes")
    assert "yes" not in verdicts(examine(Bigram(task), task, seed))


def test_one_wrong_edge_hardly_shows_in_the_top_move_and_fails_coherence():
    wrong, at = HANOI.world.successor.copy(), HANOI.world.states.index("CAA")
    wrong[at, HANOI.policy[at].nonzero()[0][-1]] = at
    found = examine(Automaton(HANOI, successor=wrong), HANOI).coherent
    assert found.verdict == "no" and found.scores["top_legal"]["model"].mean > 0.8


def test_favorites_that_differ_from_state_to_state_do_not_hide_a_state_that_is_used():
    exact = KNOWN["Exact automaton"][0]
    favorites = exact.chances * (np.random.default_rng(0).random(exact.chances.shape) ** 2 + 0.01)
    model = replace(exact, chances=favorites / favorites.sum(axis=1, keepdims=True))
    assert core.examine(model, HANOI, walks=250, tests=["used"]).used.verdict == "yes"


@pytest.mark.parametrize(("own_error", "told"), [(0.4, "when it really is in"), (0, "part of")])
def test_an_edit_that_is_as_good_as_the_model_is_not_said_to_fall_short(own_error, told):
    row = {"model": exactly(0.4), "none": exactly(0.7), "ceiling": exactly(own_error)}
    found = used_verdict({"distance": row, "distance_later": row})
    assert found.verdict == "unclear" and told in found.reason


def test_a_perfect_probe_beside_perfect_counts_is_unclear():
    task = make_task(load_world("world-a"))
    found = examine(Automaton(task), task).readable
    assert found.scores["accuracy"]["model"].mean == 1 and found.verdict == "unclear"
    assert "token counts" in found.reason


def test_a_hidden_start_is_tested_where_the_filter_is_sure():
    task = make_task(load_world("world-b"))
    report = examine(TrueWorld(task), task)
    assert verdicts(report) == ("yes", "yes", "yes")
    assert report.coherent.scores["compression"]["ceiling"].mean == 1


def test_slip_leaves_coherence_untested():
    task = make_task(grid_world(Grid(("....", ".#..", "...."), slip=0.3)))
    found = examine(TrueWorld(task), task).coherent
    assert found.verdict == "untested" and "slip" in found.reason


@pytest.mark.parametrize("name", ["hanoi", "world-b"])
def test_the_true_world_predicts_as_the_filter_does(name):
    task = make_task(load_world(name))
    tokens = sample_walks(task, 20, np.random.default_rng(0)).tokens
    chances = softmax(TrueWorld(task).forward(task.inputs(tokens)).logits)
    assert np.allclose(chances[:, task.reads], bayes_filter(task, tokens).predictions, atol=1e-6)


class Changed:
    def __init__(self, change):
        self.change = change

    def forward(self, inputs, edit=None):
        return self.change(*Automaton(HANOI).forward(inputs, edit))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda logits, h: logits, "must return a pair"),
        (lambda logits, h: (logits[:, -1], h), "logits have shape (7, 6)"),
        (lambda logits, h: (logits.swapaxes(0, 1), h), "logits have shape (40, 7, 6)"),
        (lambda logits, h: (logits[..., :5].clip(-9), h), "the task has 6 tokens"),
        (lambda logits, h: (logits, h[0]), "activations have shape (7, 40, 27)"),
        (lambda logits, h: (logits, [h[0], h[0, ..., :3]]), "not one array"),
        (lambda logits, h: (logits + np.nan, h), "logits hold NaN"),
        (lambda logits, h: (logits, np.where(h > 0, h, np.inf)), "activations hold inf"),
        (lambda logits, h: (logits, h[..., :3]), "with h of shape (7, 27)"),
    ],
)
def test_a_wrong_answer_is_named(change, named):
    with pytest.raises(InputError, match=re.escape(named)):
        examine(Changed(change), HANOI)


def test_a_model_that_ignores_edit_is_not_called_unused_and_peeking_is_noted():
    class Peeking:
        def forward(self, inputs):
            return 3 * np.eye(7)[np.roll(inputs, -1, axis=1)][..., :6], np.eye(7)[inputs][None]

    report = examine(Peeking(), HANOI)
    assert report.used.verdict == "untested" and "takes no edit" in report.used.reason
    assert "causal mask" in report.notes[0]


def test_two_scores_on_the_same_cases_are_compared_case_by_case():
    first, other = np.random.default_rng(0).random((2, 200))
    second = first + 0.1 * other
    lead = mean_of(second).minus(mean_of(first))
    assert lead.error == pytest.approx(np.std(second - first, ddof=1) / 200**0.5, rel=1e-3)
