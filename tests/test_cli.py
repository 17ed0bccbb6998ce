import json
import re
import sys
from pathlib import Path

import pytest

import core
from core import cli
from core.experiments.catalog import EXPERIMENTS
from core.experiments.memory.rollouts import run_rollouts
from core.experiments.memory.settings import RolloutSettings
from core.experiments.published import reproduce
from core.experiments.published.comparison import Comparison
from core.worlds.presets import preset


def run(capsys, line):
    code = cli.main(line.split())
    return code, *capsys.readouterr()


def test_rollout_prints_the_library_result(capsys):
    code, out, _ = run(capsys, "rollout --world maze --dim 65 --budget all --horizon 3 --json")
    expected = run_rollouts(preset("maze"), RolloutSettings(dim=65, budget=None, horizon=3))
    assert code == 0 and json.loads(out) == expected.summary()
    assert {"pairs", "written", "cleanup", "raw", "stay_put"} <= json.loads(out).keys()


def test_a_link_gives_the_same_numbers_as_flags_and_yields_to_them(capsys):
    link = "http://x/rollouts?v=1&world=corridor&dim=32&seed=9&view=errors&mode=projector"
    from_link = run(capsys, f"rollout --link {link} --seed 2")
    assert from_link == run(capsys, "rollout --world corridor --dim 32 --seed 2")
    assert "stay_put" in from_link[1]


def test_inspect_and_generalize(capsys):
    facts = json.loads(run(capsys, "inspect four-rooms --json")[1])
    keys = ("states", "actions", "pairs", "rows", "cols", "components")
    assert [facts[key] for key in keys] == [104, 4, 416, 11, 11, 1]
    assert json.loads(run(capsys, "generalize --train-states 2 --json")[1])["unseen"] == 1
    assert json.loads(run(capsys, "generalize --codes random --json")[1])["unseen"] < 0.04


@pytest.mark.parametrize("command", ["step", "chance", "kernel", "order", "compare", "variations"])
def test_other_memory_commands_print_json_and_a_table(capsys, command):
    assert json.loads(run(capsys, f"{command} --dim 64 --json")[1])
    assert len(run(capsys, f"{command} --dim 64")[1].splitlines()) > 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rollout --dim 7", "from 8 to 8,192"),
        ("rollout --beta inf", "beta"),
        ("rollout --world nowhere", "nowhere"),
        ("rollout --link http://x/rollouts?dim=two", "two"),
        ("rollout --link http://x/rollouts", "no settings"),
        ("rollout --link http://x/rollouts?v=1", "--world"),
        ("rollout --colour red", "--colour"),
        ("app --port 0", "port"),
        ("", "COMMAND"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(capsys, line, cause):
    code, out, error = run(capsys, line)
    assert (code, out, error.count("\n")) == (2, "", 1) and cause in error


def test_reproduce_exits_with_1_when_a_value_is_out_of_tolerance(capsys, monkeypatch):
    for measured, expected in ((0.55, 0), (0.65, 1)):
        row = Comparison("source", "quantity", 0.5, measured, 0.1)
        monkeypatch.setattr(reproduce, "STUDIES", {"one": lambda row=row: [row]})
        assert run(capsys, "reproduce")[0] == expected


def test_the_manual_lists_every_public_command_and_its_examples_run(capsys, monkeypatch):
    manual = (Path(__file__).parents[1] / "docs/library.md").read_text("utf-8")
    for experiment in EXPERIMENTS:
        assert f"`{experiment.command}`" in manual or experiment.run.__name__ not in core.__all__
    monkeypatch.setitem(sys.modules, "wmlab.core", core)
    for example in re.findall(r"```python\n(.*?)```", manual, re.S):
        exec(example, {})
    assert capsys.readouterr().out.endswith("[2, 3, 4]\n")
