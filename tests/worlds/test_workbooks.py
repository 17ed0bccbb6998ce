import io
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from core import InputError, read_world

ROWS = [["state", "action", "next_state", "p", "done"], [1, "go", "(0, 1)", 0.25, True]]
ROWS += [[1, "go", 1.0, 0.75, False], ["(0, 1)", "NA", 1, 1, None]]
CSV = b"s,a,sp,p,done\n1,go,(0, 1),0.25,1\n1,go,1,0.75,0\n(0, 1),NA,1,1,0"


def workbook(*sheets, **cells):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Tab {number}")
        for row in rows:
            sheet.append(row)
    for place, value in cells.items():
        sheet[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_sheet_gives_the_log_of_its_csv():
    notes, log = [], read_world(CSV).log
    assert read_world(workbook(ROWS)).log == log
    offset = [["Week 3, group B"], [], *([None, *row] for row in ROWS)]
    assert read_world(workbook([["Read me"]], offset), note=notes.append).log == log
    assert "'Tab 1'" in notes[0]


def test_a_sheet_may_hold_a_map_or_an_automaton():
    assert read_world(workbook([[0, 1, 0], [0, 0, 0]])).grid.rows == (".#.", "...")
    table = [["state", 0, 1], ["q0", "q1", "q0"], ["q1", "q0", "q1"]]
    assert read_world(workbook(table)).successor.tolist() == [[1, 0], [0, 1]]


def with_part(name, xml):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, xml)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: workbook(ROWS, B3=None), "Line 3: the action is empty"),
        (lambda: workbook(ROWS, C2="=A3"), "Line 2: the next state is empty"),
        (lambda: workbook(ROWS, XFD1048576=1), "cells.*the limit"),
        (lambda: workbook(ROWS)[:-200], "no whole .xlsx"),
        (lambda: workbook([]), "empty"),
        (lambda: with_part("xl/sharedStrings.xml", b" " * 30_000_000), "unpacked.*the limit"),
        (lambda: with_part("xl/worksheets/sheet1.xml", b"<c/>" * 10**6), "one row.*the limit"),
    ],
)
def test_a_bad_workbook_is_refused_for_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_world(make())


def test_reading_a_map_loads_no_library_for_tables():
    code = "import sys, core; core.read_world(b'S.#'); print(*sys.modules)"
    root = Path(__file__).resolve().parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "core.io.loading" in loaded and not {"pandas", "openpyxl", "pydot"} & set(loaded)
