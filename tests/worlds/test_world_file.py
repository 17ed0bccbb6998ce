import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.io.loading import read_world
from core.io.world_file import from_text, to_text
from core.worlds.grid import Grid
from core.worlds.presets import PRESETS
from core.worlds.world import Log, Transitions

GRID = "wmlab-world 1\nedges: wrap\nslip: 0.25\nstart: 0, 1\nmap:\na.#\nHbG\n"
LOG = (
    'wmlab-world 1\nrows: samples\nstate: "(0, 1)"\nstate: "end"\naction: "up"\n'
    "log:\n0,0,0,0.5,0\n0,0,1,1,1\n"
)


def test_version_1_is_read_and_written_as_documented():
    assert from_text(GRID) == Grid(("a.#", "HbG"), start=(0, 1), wrap=True, slip=0.25)
    log = from_text(LOG)
    assert (log.states, log.actions, log.sampled) == (("(0, 1)", "end"), ("up",), True)
    assert log.rows.weight.tolist() == [0.5, 1] and log.done.tolist() == [False, True]
    assert [to_text(from_text(text)) for text in (GRID, LOG)] == [GRID, LOG]


@pytest.mark.parametrize("name", PRESETS)
def test_presets_reopen(name):
    world = read_world(to_text(PRESETS[name][1]).encode())
    assert (world.grid or world.log) == PRESETS[name][1]


@st.composite
def logs(draw):
    labels = st.lists(st.text(min_size=1, max_size=8), min_size=1, max_size=5, unique=True)
    states, actions = draw(labels), draw(labels)
    state, action = st.integers(0, len(states) - 1), st.integers(0, len(actions) - 1)
    row = st.tuples(state, action, state, st.floats(0, 1e12), st.booleans())
    *columns, done = map(np.array, zip(*draw(st.lists(row, min_size=1)), strict=True))
    return Log(tuple(states), tuple(actions), Transitions(*columns), done, draw(st.booleans()))


@given(logs())
def test_a_log_reopens_with_its_labels_and_row_order(log):
    back = from_text(to_text(log))
    assert (back.states, back.actions, back.sampled) == (log.states, log.actions, log.sampled)
    assert np.array_equal(back.done, log.done)
    for name, column in vars(log.rows).items():
        assert np.array_equal(getattr(back.rows, name), column)


def test_an_edited_file_reopens():
    edited = "My lake\n" + GRID.upper().replace("0.25", "0,25").replace("\n", " \r\n\r\n  ")
    assert read_world(edited.encode("utf-16")).grid == from_text(GRID)


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (GRID, "world 1", "world 3", "version 3"),
        (GRID, "wmlab-", "", "Line 1"),
        (GRID, "wrap", "bounce", "Line 2.*'wrap' or 'block'"),
        (GRID, "0.25", "2", "Line 3.*0 to 1"),
        (GRID, "slip", "edges", "Line 3.*twice"),
        (GRID, "start", "begin", "Line 4.*'begin'"),
        (GRID, "0, 1", "0, 2", "on a wall"),
        (GRID, "HbG", "Hb", "Line 7 has 2 cells"),
        (GRID, "HbG", "Hb?", "Line 7.*'\\?'"),
        (GRID, "map:", "", "no 'map:'"),
        (LOG, '"end"', "end", "Line 4.*quotes"),
        (LOG, '"end"', '"(0, 1)"', "same label"),
        (LOG, "0,0,1,1,1", "0,0,2,1,1", "Line 8.*next state '2'"),
        (LOG, "0,0,1,1,1", "0,0,1", "Line 8 has 3 cells"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_file_names_the_cause(text, old, new, cause):
    with pytest.raises(InputError, match=cause):
        from_text(text.replace(old, new))
