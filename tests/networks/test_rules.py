"""Worlds given as rules, as a hidden Markov table, and Othello as a task."""

import itertools
import json
import re

import numpy as np
import pytest

import core
from benchmarks.networks.known_models import tables
from core import InputError, TrueWorld, bayes_filter, hidden_markov, load_world, make_task
from core.cli import main
from core.experiments.report.training import recorded_othello
from core.io.world_file import from_text, to_text
from core.othello import OthelloTask, board_labels, random_games
from core.worlds.tic_tac_toe import TicTacToe


def rng():
    return np.random.default_rng(0)


def test_tic_tac_toe_has_its_known_number_of_states_and_restarts():
    task = make_task(TicTacToe())
    assert len(tables(task).truth) == 5478 and task.tokens[-1] == "(restart)"
    walks = core.sample_walks(task, 50, rng())
    assert set(walks.states[:, 1:][walks.tokens[:, :-1] == 9]) == {(0,) * 9}


def test_chances_are_followed():
    rules = changed(legal=lambda self, board: {0: 3, 1: 1}, step=lambda self, board, t: (t,) * 9)
    tokens = core.sample_walks(make_task(rules), 500, rng()).tokens
    assert tokens.mean() == pytest.approx(0.25, abs=0.02)


def changed(**methods):
    return type("Changed", (TicTacToe,), methods)()


@pytest.mark.parametrize(
    ("methods", "named"),
    [
        ({"legal": lambda self, board: [9]}, "legal(state) gave"),
        ({"legal": lambda self, board: ["a1"]}, "A token is a number"),
        ({"legal": lambda self, board: {0: -1}}, "A chance"),
        ({"legal": lambda self, board: []}, "no token in the start"),
        ({"start": lambda self: [0] * 9}, "start must give a hashable"),
        ({"step": lambda self, board, token: list(board)}, "step must give a hashable"),
        ({"step": lambda self, board, token: None}, "step gave None"),
        ({"step": lambda self, board, token: 1 / 0}, "raised ZeroDivisionError"),
        (
            {"labels": lambda self, board: [n for n in board if n] + [0]},
            "labels(state) must always",
        ),
        ({"labels": lambda self, board: [0.5]}, "labels(state) must give whole"),
        ({"length": 1}, "length must be"),
        ({"tokens": ["a", "a"]}, "tokens must be"),
    ],
)
def test_a_broken_rule_is_named(methods, named):
    with pytest.raises(InputError, match=re.escape(named)):
        make_task(changed(**methods))


def test_the_filter_of_a_hidden_markov_world_equals_a_sum_over_all_paths():
    table, start = rng().random((2, 3, 3)), np.array([0.5, 0.3, 0.2])
    table /= table.sum(axis=(0, 2))[:, None]
    task = make_task(hidden_markov(table, "ab", start))
    tokens = core.sample_walks(task, 1, rng()).tokens
    ends = np.zeros(3)
    for path in itertools.product(range(3), repeat=5):
        ends[path[-1]] += start[path[0]] * table[tokens[0, :4], path[:-1], path[1:]].prod()
    found = bayes_filter(task, tokens)
    assert np.allclose(found.beliefs[0, 4], ends / ends.sum(), atol=1e-6)
    assert np.allclose(found.predictions[0, 4], table.sum(axis=2) @ ends / ends.sum())


@pytest.mark.parametrize("table", [np.ones((2, 3)), np.ones((2, 2, 2)), [[["x"]]], [[[np.nan]]]])
def test_a_bad_table_is_refused(table):
    with pytest.raises(InputError, match="table"):
        hidden_markov(table, "ab")


@pytest.mark.parametrize("name", ["shell-game", "mess3", "rrxor"])
def test_a_hidden_world_is_saved_whole(name):
    log = load_world(name).log
    assert to_text(log).startswith("wmlab-world 2") and from_text(to_text(log)) == log


@pytest.mark.parametrize(("name", "verdict"), [("mess3", "unclear"), ("rrxor", "yes")])
def test_an_exact_belief_is_evidence_only_where_recent_tokens_do_not_give_it(name, verdict):
    task = make_task(load_world(name))
    found = core.examine(TrueWorld(task), task, walks=200, tests=["readable"]).readable
    assert found.summary()["belief_r2"]["model"]["mean"] > 0.999 and found.verdict == verdict


def test_bumps_are_illegal_beside_a_terminal_state():
    rows = "s,a,sp,done\na,l,a,0\na,r,b,0\nb,l,a,0\nb,r,c,1\n"
    assert make_task(core.read_world(rows.encode())).policy[0].tolist() == [0, 1, 0]


def test_the_othello_task_follows_the_game():
    games, task = random_games(30, 6, rng()), OthelloTask()
    whole = (games.moves >= 0).all(axis=1)
    states = task.start(whole.sum(), rng())
    for turn, moves in enumerate(games.moves[whole].T):
        assert (task.labels(states) == board_labels(games, "mine_theirs")[whole, turn]).all()
        assert ((task.truth(states) > 0) == games.legal[whole, turn]).all()
        states = task.step(states, moves)


@pytest.mark.slow
def test_the_recorded_othello_report_is_what_its_command_prints(capsys):
    assert main(["examine", "--world", "othello", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    for test, finding in recorded_othello().findings.items():
        assert printed[test]["verdict"] == finding.verdict
        for measure in finding.marks.keys() - {"compression"}:
            found = printed[test][measure]["model"]["mean"]
            assert found == pytest.approx(finding.scores[measure]["model"].mean, abs=0.02)


def test_the_command_trains_on_rules_and_runs_only_the_tests_asked(capsys):
    flags = ["--world", "tic-tac-toe", "--steps", "5", "--hidden", "8", "--tests", "coherent"]
    assert main(["examine", *flags, "--budget", "3000", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["readable"]["verdict"], printed["coherent"]["verdict"]) == ("untested", "no")
    assert main(["rollout", "--world", "othello"]) == 2
