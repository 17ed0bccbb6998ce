"""Each notebook is its own source: stubs, checks, and solutions folded under them."""

import json
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

import core
from pages.ui.lessons.teachers.notebooks import TITLES, notebook

*NOTEBOOKS, WORKED = sorted((Path(__file__).resolve().parents[1] / "notebooks").glob("*.ipynb"))
# Mistakes that students make, as (the solution's text, in its place, what the check then says).
MISTAKES = [
    ("spectrum.conj() if undo else spectrum", "spectrum", "shift left"),
    ("np.add.at(maps, steps.state, ", "maps.__setitem__(steps.state, ", "add up"),
    ("if clean:", "if True:", "keep the noisy vector"),
    (".sum(axis=0) / 2", ".sum(axis=0) * 0", "Subtract half"),
    ("task.inputs(tokens)[...", "tokens[...", "Count the inputs"),
    ("h + shift if position == last else h", "h + shift", "last position only"),
]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stubs_fail_their_checks_and_solutions_pass(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "wmlab", SimpleNamespace(core=core))
    cells = json.loads(path.read_text("utf-8"))["cells"]
    sources, scope, checks = ["".join(cell["source"]) for cell in cells], {}, 0
    assert set(re.findall(r"\blab\.(\w+)", "\n".join(sources))) <= set(core.__all__)
    for place, (cell, source) in enumerate(zip(cells, sources, strict=True)):
        if cell["metadata"].get("tags") == ["check"]:
            with pytest.raises(AssertionError, match="returns nothing yet"):
                exec(source, scope)
            solution = sources[place + 1].split("```")[1].removeprefix("python")
            for right, wrong, message in MISTAKES:
                if right in solution:
                    exec(solution.replace(right, wrong), scope)
                    with pytest.raises(AssertionError, match=message):
                        exec(source, scope)
            exec(solution, scope)
            checks += 1
        if cell["cell_type"] == "code":
            assert not cell["outputs"]
            exec(source, scope)
    assert checks >= 3


@pytest.fixture
def worked(monkeypatch, need):
    """Runs the worked notebook with some of its text replaced, and gives its table."""
    need(find_spec("torch"), "this test needs PyTorch")
    monkeypatch.setitem(sys.modules, "wmlab", SimpleNamespace(core=core))
    cells = json.loads(WORKED.read_text("utf-8"))["cells"]

    def run(*changes):
        code, scope = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"), {}
        for old, new in changes:
            assert old in code
            code = code.replace(old, new)
        exec(code, scope)
        return scope["compared"].table()

    return run


@pytest.mark.slow
def test_the_worked_notebook_runs(worked):
    table = worked(("steps=2000", "steps=20"), ("=before)", "=before, tests=['coherent'])"))
    assert table["model"] == ["GRU", "Transformer"] and table["coherent"] == ["no", "no"]


@pytest.mark.science
def test_the_worked_notebook_tells_its_two_models_apart(worked):
    assert worked()["coherent"] == ["yes", "no"]


def test_there_are_three_and_every_mistake_is_tried():
    text = "".join(path.read_text("utf-8") for path in NOTEBOOKS)
    assert len(NOTEBOOKS) == 3 and all(right in text for right, _, _ in MISTAKES)


def test_for_teachers_offers_each_and_the_students_copy_has_no_solution():
    assert list(TITLES) == [path.stem for path in NOTEBOOKS]
    for path in NOTEBOOKS:
        assert json.loads(notebook(path.stem, True)) == json.loads(path.read_text("utf-8"))
        assert "Solution" not in notebook(path.stem, False) and "stub" in notebook(path.stem, False)
