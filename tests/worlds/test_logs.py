import csv
import io
import itertools
import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.io.loading import read_world, understand

TABLE = "state,action,next_state,prob\n1,go,2,0.75\n1,go,1,0.25\n2,go,10,1\n10,back,1,1\n"
CHANCES = {
    ("1", "go", "2"): 0.75,
    ("1", "go", "1"): 0.25,
    ("2", "go", "10"): 1,
    ("10", "back", "1"): 1,
}


def read(text, columns=None):
    return read_world(text if isinstance(text, bytes) else text.encode(), columns=columns)


def chances(world):
    table = world.outcomes.tocoo()
    return {
        (world.states[p // world.n_actions], world.actions[p % world.n_actions], world.states[n]): c
        for p, n, c in zip(table.row, table.col, table.data, strict=True)
    }


def counted(rows):
    pairs = Counter(row[:2] for row in rows)
    return pytest.approx({row: n / pairs[row[:2]] for row, n in Counter(rows).items()})


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def walk(steps=60):
    rng, state, rows = np.random.default_rng(0), 3, []
    for action in rng.integers(2, size=steps):
        following = (state + 2 * action - 1) % 7
        rows.append((str(state), str(action), str(following)))
        state = following
    return rows


LABELS = ["0", "7", "007", "1.5", "(0, 1)", "(1, 0)", 'say "hi"', "a;b", "é", "=1+1", "None", "-3"]
labels = st.sampled_from([*LABELS, str(2**63 + 1), str(2**63 + 2)])
logs = st.lists(st.tuples(labels, labels, labels), min_size=1, max_size=30)


@given(logs, st.permutations(range(3)), st.sampled_from(",;\t"))
def test_any_labels_in_any_column_order(rows, order, separator):
    table = [[row[i] for i in order] for row in [("State", "Action", "NextState"), *rows]]
    world = read(as_csv(table, delimiter=separator))
    assert chances(world) == counted(rows)
    assert [world.states[state] for state in world.log.rows.state] == [row[0] for row in rows]


@given(logs, st.sampled_from(["lines", "list", "indented"]))
def test_json_gives_the_same_world(rows, layout):
    records = [{"sp": following, "a": action, "s": state} for state, action, following in rows]
    text = json.dumps(records, indent=2 if layout == "indented" else None)
    assert chances(
        read("\n".join(map(json.dumps, records)) if layout == "lines" else text)
    ) == counted(rows)


def test_json_numbers_and_lists_are_labels():
    world = read('{"obs": [0,1], "action": 2.0, "next_obs": 9223372036854775809, "done": true}')
    assert chances(world) == {("(0, 1)", "2", "9223372036854775809"): 1}
    assert world.terminal.tolist() == [world.states[0] != "(0, 1)", world.states[1] != "(0, 1)"]
    assert chances(read("\n".join(map(json.dumps, walk())))) == counted(walk())


MESSES = {
    "byte-order mark": TABLE.encode("utf-8-sig"),
    "UTF-16": TABLE.replace(",", "\t").encode("utf-16"),
    "CRLF": TABLE.replace("\n", "\r\n"),
    "doubled CR": TABLE.replace("\n", "\r\r\n"),
    "decimal commas": TABLE.replace(",", ";").replace(".", ","),
    "spaces": "# " + TABLE.replace(",", "  "),
    "padding": TABLE.replace(",", " , "),
    "header case": TABLE.replace("state", "STATE").replace("_", " "),
    "value case": TABLE.replace("2,go", "2,GO"),
    "blank rows": TABLE.replace("\n", "\n\n,,,\n"),
    "title": "Results, week 3\n\n" + TABLE,
    "Excel's hint": "sep=,\n" + TABLE,
    "trailing separator": TABLE.replace("\n", ",\n"),
    "joined files": TABLE + TABLE,
    "floats": TABLE.replace("2,go,10", "2.0,go,1E+01"),
    "full-width": TABLE.replace("2,go", "２,go"),
    "percent and fraction": TABLE.replace("0.75", "75%").replace("0.25", "1/4"),
    "counts": TABLE.replace("prob", "count").replace("0.75", "6").replace("0.25", "2"),
    "no header": TABLE.split("\n", 1)[1],
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in TABLE.replace("prob\n", "prob\n-,-,-,-\n").split()
    ),
}


@pytest.mark.parametrize("mess", MESSES)
def test_a_messy_file_gives_the_clean_world(mess):
    world = read(MESSES[mess])
    assert chances(world) == pytest.approx(CHANCES)
    assert world.states == ("1", "2", "10") and not world.log.sampled


@pytest.mark.parametrize(
    "header",
    ["s,a,s'", "s1,a,s2", "s0,a,s1", "from,label,to", "obs,act,next_obs", "s_t,a_t,s_t+1",
     "idstatefrom,idaction,idstateto", "Current State,Move,New State"],
)  # fmt: skip
def test_usual_column_names(header):
    assert chances(read(f"{header}\nx,go,y")) == {("x", "go", "y"): 1}


def test_unquoted_tuples_are_one_label_however_they_are_spaced():
    world = read("state,action,next_state\n(0, 1),up,(0,2)\n( 0, 2 ),down,(0, 1)")
    assert world.states == ("(0, 1)", "(0, 2)")


def test_no_header():
    rows = walk()
    assert chances(read(as_csv(rows))) == counted(rows) and read(as_csv(rows)).log.sampled
    assert chances(read(as_csv((s, a, i % 3, n) for i, (s, a, n) in enumerate(rows)))) == counted(
        rows
    )
    assert chances(read(as_csv((i, *row) for i, row in enumerate(rows)))) == counted(rows)
    assert chances(read("s,a,t\nt,b,s\nt,a,t")) == {
        ("s", "a", "t"): 1,
        ("t", "b", "s"): 1,
        ("t", "a", "t"): 1,
    }


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_no_header_in_another_order_is_read_rightly_or_asked_about(order):
    text = as_csv([row[i] for i in order] for row in walk())
    if order.index(0) > order.index(2):  # it might as well be a log with the newest row first
        with pytest.raises(InputError, match="--columns"):
            read(text)
        places = [order.index(i) + 1 for i in range(3)]
        world = read(text, "state={},action={},next_state={}".format(*places))
    else:
        world = read(text)
    assert chances(world) == counted(walk())


def test_done_ends_episodes():
    world = read("s,a,sp,done\nA,go,B,False\nB,go,C,TRUE\nA,go,B,0")
    assert world.terminal.tolist() == [False, False, True]
    assert world.log.done.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("text", "answer", "states"),
    [
        ("von,aktion,nach\n1,go,2", "state=von,action=2,next_state=NACH", ("1", "2")),
        ("von,aktion,nach\nx,go,y", "header=yes,state=1,action=2,next_state=3", ("x", "y")),
        ("s,a,sp,next_state\n1,go,2,3", "next_state=sp", ("1", "2")),
        ("4,go,5,0\n5,go,6,0\n6,go,7,1", "done=4", ("4", "5", "6", "7")),
        ("s,a,sp\nr,go,R", "case=keep", ("R", "r")),
        ("s,a,sp\nr,go,R", "case=merge", ("r",)),
        ("0,1,1\n1,1,0\n0,0,0\n" * 4, "header=no", ("0", "1")),
    ],
)
def test_what_is_ambiguous_is_asked_and_the_answer_works(text, answer, states):
    with pytest.raises(InputError, match="--columns"):
        read(text)
    assert read(text, answer).states == states


def test_an_override_beats_the_header():
    world = read(TABLE, "state=next_state,next_state=state,ignore=prob")
    assert chances(world)["2", "go", "1"] == 1 and world.log.rows.weight.tolist() == [1] * 4


def test_weights_that_do_not_add_up_are_noted():
    assert "line 2 add up to 0.75" in understand(TABLE.replace("0.75", "0.5").encode()).notes[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,go,2", "3 cells"),
        ("1,go,2,0,5", "5 cells"),
        ("1,,2,1", "action is empty"),
        ("NaN,go,2,1", "missing value"),
        ("n/a,go,2,1", "missing value"),
        ("1.23457E+18,go,2,1", "rounded"),
        ("1,go,2,-1", "from 0 to"),
        ("1,go,2,inf", "from 0 to"),
        ("1,go,2,often", "not a number"),
        ('1,go,2,"1,234"', "comma"),
        ('1,"go,2,1\n1,go",2,1', "quote"),
        ("x" * 201 + ",go,2,1", "limit is 200"),
    ],
)
def test_a_bad_row_is_named_by_its_line(row, cause):
    with pytest.raises(InputError, match=f"Line 8.*{cause}"):
        read(f"A title\n{TABLE}\n{row}\n")


def test_a_spoiled_probability_is_not_passed_over_without_a_header():
    rows = "".join(f"{s},go,{s + 1},0.5\n{s},go,{s},0.5\n" for s in range(9))
    with pytest.raises(InputError, match=r"Line 19.*probability"):
        read(rows + "9,go,0,n/a")


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ("s,a,sp\n", None, "no rows"),
        ('{"s": 1, "a": 1, "sp": 2}\n\n{"s": 1,', None, "Line 3 is not valid JSON"),
        ('{"s": 1, "a": 1, "sp": 2}\n[1]', None, "Line 2 is not an object"),
        (b"s,a,sp\n1,\x81\x8d,2", None, "UTF-8"),
        ("s,a,sp,p\n1,go,2,0", None, "weight above 0"),
        (TABLE, "state=nowhere", "no column 'nowhere'"),
        (TABLE, "state=1,action=1", "cannot be both"),
        (TABLE, "state=1,state=4", "same number of columns"),
        (TABLE, "done=2,done=4,action=?", "no column '\\?'"),
        ("s,a,sp,x,y\n1,go,2,0,0", "done=x,done=y", "Only one column"),
        (TABLE, "colour=1", "ROLE=COLUMN"),
    ],
)
def test_other_refusals(text, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(text, columns)


def test_limits_are_exact_and_named():
    def chain(states, actions):
        return "s,a,sp\n" + "".join(f"{s},{s % actions},{s + 1}\n" for s in range(states - 1))

    assert read(chain(5000, 64)).available.shape == (5000, 64)
    for text, cause in [
        (chain(5001, 4), "5,001 states; the limit is 5,000"),
        (chain(60_000, 4), "60,000 states; the limit is 5,000"),
        (chain(150_000, 4), "150,000 states; the limit is 5,000"),
        (chain(100, 65), "65 actions; the limit is 64"),
        ("s,a,sp\n" + "1,2,3\n" * 1_000_001, "1,000,001 rows; the limit is 1,000,000"),
        (b"." * 50_000_001, "50,000,001 bytes; the limit is 50,000,000"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(text)
    assert len(read("s,a,sp\n" + "1,2,3\n" * 1_000_000 + "\n\n").log.rows) == 1_000_000
