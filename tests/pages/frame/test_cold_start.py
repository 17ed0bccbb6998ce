"""A class opens its links together, and each visitor's thread then imports the app."""

import ast
import subprocess
import sys

import pytest

from benchmarks.harness import ROOT

SCRIPTS = [ROOT / "app.py", *sorted((ROOT / "pages").glob("*.py"))]
ALL_AT_ONCE = """
import runpy, sys, threading
from concurrent.futures import ThreadPoolExecutor
import streamlit

scripts = sys.argv[1:]
together = threading.Barrier(len(scripts))

def load(script):
    together.wait()
    runpy.run_path(script)

with ThreadPoolExecutor(len(scripts)) as visitors:
    print(len(list(visitors.map(load, scripts))))
"""


@pytest.mark.slow
def test_every_page_can_be_the_first_at_the_same_moment():
    for order in (SCRIPTS, SCRIPTS[::-1]):
        command = [sys.executable, "-c", ALL_AT_ONCE, *order]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
        assert done.stdout.strip() == str(len(SCRIPTS)), done.stderr[-2000:]


def test_every_way_in_imports_core_first():
    for script in SCRIPTS:
        tree = ast.parse(script.read_text("utf-8"))
        first = next(node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom))
        assert ast.unparse(first) == "import core", script.name
