"""Imports go one way, and the core stays free of the app."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import core

ROOT = Path(__file__).resolve().parents[1]
BASE = {"arrays", "errors"}
MAY_IMPORT = {
    "worlds": BASE,
    "memory": BASE | {"worlds"},
    "networks": BASE | {"worlds"},
    "evidence": BASE | {"worlds", "memory", "networks"},
    "experiments": BASE | {"worlds", "memory", "networks", "evidence"},
}
LIBRARIES = {"numpy", "scipy", "sklearn", "threadpoolctl", *sys.stdlib_module_names}


def imports(path):
    """(is relative, the full dotted name) of each import."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((False, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = list(package[: len(package) - node.level + 1]) if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            yield from ((node.level > 0, [*module, alias.name]) for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_core_layers(layer):
    files = list((ROOT / "core" / layer).rglob("*.py"))
    assert files
    for path in files:
        for relative, name in imports(path):
            allowed = name[1] in MAY_IMPORT[layer] | {layer} if relative else name[0] in LIBRARIES
            assert allowed, f"{path.name} imports {'.'.join(name)}"


def test_shared_page_code_imports_no_page_and_one_spelling_of_core():
    for path in (ROOT / "pages").rglob("*.py"):
        for _, name in imports(path):
            assert name[0] != "wmlab" and (name[0] != "pages" or name[1] == "ui"), path


def test_importing_the_core_loads_nothing_heavy():
    code = "import sys, core.cli; print({'streamlit', 'sklearn', 'torch'} & set(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert loaded.strip() == "set()"


def test_no_file_in_the_reading_order_imports_a_later_one():
    order = re.findall(r"[\w/]+\.py", core.__doc__.partition("Reading order")[2])
    assert len(order) > 20
    for place, file in enumerate(order):
        for _, name in imports(ROOT / "core" / file):
            assert "/".join(name[1:-1]) + ".py" not in order[place:], f"{file} imports {name}"
