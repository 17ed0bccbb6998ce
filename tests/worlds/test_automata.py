"""Automata and Markov chains as people keep them, each written here from a known one."""

import json
import pprint

import numpy as np
import pandas as pd
import pytest

from core import InputError, load_world, read_world
from core.io.loading import understand
from core.io.world_file import from_text, to_text


def read(text, columns=None):
    return read_world(text.encode(), columns=columns, note=len)


def chances(world):
    table, n = world.outcomes.tocoo(), world.n_actions
    found = zip(table.row, table.col, table.data, strict=True)
    return {(world.states[p // n], world.actions[p % n], world.states[to]): c for p, to, c in found}


def machine(states, actions):
    """{state: {action: next state}}. The first action visits every state."""
    return {
        state: {a: states[(s * (k + 1) + 1) % len(states)] for k, a in enumerate(actions)}
        for s, state in enumerate(states)
    }


def edges(delta):
    return [(state, action, to) for state, row in delta.items() for action, to in row.items()]


def wide(delta):
    return pd.DataFrame.from_dict(delta, orient="index").rename_axis("state")


def arrows(delta, form='{} -> {} [label="{}"];\n'):
    return "".join(form.format(state, to, action) for state, action, to in edges(delta))


FORMS = {
    "table": lambda d: wide(d).to_csv(),
    "table under a title": lambda d: "Homework 3\n\n" + wide(d).to_csv(sep=";"),
    "table with a column of finals": lambda d: wide(d).assign(accepting=0).to_csv(sep="\t"),
    "Markdown": lambda d: "".join(f"| {r} |\n" for r in wide(d).to_csv(sep="|").split()),
    "JSON": lambda d: json.dumps(d, indent=1),
    "printed dict": lambda d: "delta = " + pprint.pformat(d),
    "dict of pairs": lambda d: str({(state, action): to for state, action, to in edges(d)}),
    "dict under a key": lambda d: json.dumps({"states": list(d), "transitions": d, "final": []}),
    "edges": arrows,
    "edges with no quotes": lambda d: arrows(d, "{}->{}[label={}]\n"),
    "digraph": lambda d: f"// mine\nDIGRAPH m {{\n rankdir=LR; node [shape=circle]\n{arrows(d)}}}",
    "one line": lambda d: "digraph{" + arrows(d, '"{}"->"{}"[color=red,label="{}"];') + "}",
    "cluster": lambda d: f"digraph {{ subgraph cluster_0 {{ label=x\n{arrows(d)} }} }}",
    "Mealy": lambda d: "digraph g {\n" + arrows(d, '{}:e -> {} [label="{} / a, b"]\n') + "}",
}
MACHINES = [
    machine(["q0", "q1", "q2"], ["0", "1"]),
    machine(["even", "odd"], ["a", "b"]),
    machine(["A", "B", "C", "D"], ["N", "S", "E", "W"]),
    machine([0, 1, 2, 3, 4], ["left", "right"]),
    machine([0, 1], ["a", "b", "c"]),
    machine([0, 1, 2], [0, 1, 2]),
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_an_automaton_gives_its_transitions(form):
    for delta in MACHINES:
        assert chances(read(FORMS[form](delta))) == {tuple(map(str, e)): 1 for e in edges(delta)}


def test_from_python_and_with_no_name_over_the_states():
    for delta in MACHINES[:3]:
        table = wide(delta).rename_axis(None)
        worlds = [*map(load_world, (delta, table)), read(table.to_csv()), read(table.to_string())]
        for world in worlds:
            assert chances(world) == dict.fromkeys(edges(delta), 1)


LOOP = "a -> b [label=x]; b -> a [label=x]"


@pytest.mark.parametrize(
    "text",
    [
        f'digraph {{ {LOOP}; __start0 [label="" shape="none"]; __start0 -> b }}',
        f"digraph {{ node [shape=point]; qi; node [shape=circle]; {LOOP}; qi -> b [label=go] }}",
        f'digraph {{ {LOOP}; "" -> b }}',
        "digraph { edge [label=x]; i [style=invis]; i -> b -> a -> b }",
        "δ,x\n*a,b\n→ b,a",
        '{"initial_state": "b", "transitions": {"a": {"x": "b"}, "b": {"x": "a"}}}',
    ],
)
def test_walks_begin_at_the_start_and_a_saved_world_keeps_it(text):
    world = read(text)
    assert chances(world) == {("a", "x", "b"): 1, ("b", "x", "a"): 1}
    assert world.start.tolist() == [0, 1] and world.log.rows.state[0] == 1
    assert from_text(to_text(world.log)) == world.log


@pytest.mark.parametrize(
    "text",
    [
        "state,0,1\np,{p, q},q\nq,-,p",
        'state,0,1\np,"p,q",q\nq,,p',
        "state;0;1\np;{p,q};{q}\nq;∅;p/beep",
        '{"p": {"0": ["p", "q"], "1": ["q"]}, "q": {"0": [], "1": "p"}}',
        '{"p": {"0": {"p": 0.5, "q": 0.5}, "1": {"q": 1}}, "q": {"1": {"p": 1.0}}}',
        'p -> q [label="0, 1"]\np -> p [label=0]\nq -> p [label=1]',
        'digraph { p -> {p q} [label="0:0.5"]; p -> q [label="1:1"]; q -> p [label="1:1.0"] }',
    ],
)
def test_a_pair_with_several_outcomes_or_none(text):
    halves = {("p", "0", "p"): 0.5, ("p", "0", "q"): 0.5}
    assert chances(read(text)) == halves | {("p", "1", "q"): 1, ("q", "1", "p"): 1}


def chain(size):
    counts = np.random.default_rng(size).multinomial(20, [0.7, 0.3], size)
    return sum(np.roll(np.diag(column), n, axis=1) for n, column in enumerate(counts.T)) / 20


def named(matrix):
    names = [f"day{n}" for n in range(len(matrix))]
    return pd.DataFrame(matrix, names, names)


MATRICES = {
    "numbered": lambda m: pd.DataFrame(m).to_csv(),
    "bare": lambda m: pd.DataFrame(m).to_csv(header=False, index=False),
    "spaces": lambda m: pd.DataFrame(m).to_csv(sep=" ", header=False, index=False),
    "named": lambda m: named(m).to_csv(index_label="from/to"),
    "names above": lambda m: named(m).to_csv(index=False),
    "rows in another order": lambda m: named(m)[::-1].to_csv(),
    "decimal commas": lambda m: named(m).to_csv(sep=";", decimal=","),
    "percent": lambda m: named(m).map("{:.0%}".format).to_csv(),
    "blank for zero": lambda m: named(m).replace(0, np.nan).to_csv(),
    "counts": lambda m: named((m * 20).round().astype(int)).to_csv(),
    "printed table": lambda m: named(m).to_string(),
    "array": repr,
    "list": lambda m: json.dumps(m.tolist()),
    "dict": lambda m: named(m).to_json(orient="index"),
    "graph": lambda m: "".join(f"{r} -> {c} [label={m[r, c]}]\n" for r, c in np.argwhere(m)),
}


@pytest.mark.parametrize("form", MATRICES)
@pytest.mark.parametrize("size", [2, 3, 4, 25])
def test_every_form_of_a_markov_chain_gives_its_matrix(form, size):
    world = read(MATRICES[form](chain(size)))
    assert world.n_actions == 1 and np.allclose(world.outcomes.toarray(), chain(size))


@pytest.mark.parametrize("others", ["q0,q1,q10,q11", "x,y,next_x,next_y", "s1,s2,a,sp"])
def test_named_columns_win_over_guessed_ones(others):
    world = read(f"state,action,next_state,{others}\nhere,go,there,1,2,3,4")
    assert chances(world) == {("here", "go", "there"): 1}


def test_a_table_may_write_its_rows_names_in_another_case():
    notes = []
    table = b"state,coin,push\nLOCKED,open,locked\nOPEN,open,locked\n"
    world = read_world(table, note=notes.append)
    assert world.successor.shape == (2, 2) and not any("has no row" in note for note in notes)


def test_a_log_is_not_taken_for_a_table_of_states():
    rows = {("0", "0", "1"): 1, ("1", "1", "2"): 1, ("2", "0", "2"): 1}
    assert chances(read("t,obs,act\n0,0,0\n1,1,1\n2,2,0\n3,2,1")) == rows
    text = "id,von,tat,nach\n0,0,0,1\n1,1,1,2\n2,2,0,2"
    assert "wide=yes" in understand(text.encode()).fix
    assert chances(read(text, "state=von,action=tat,next_state=nach")) == rows
    assert read("0,0,0,1\n0,1,1,0.5\n0,1,0,0.5\n1,0,1,1", "state=1,action=2,next_state=3").log


REFUSED = {
    '<?xml version="1.0"?><structure>\n<type>fa</type>\n<automaton>': "JFLAP",
    "stateDiagram-v2\n  [*] --> locked\n  locked --> open : coin\n": "Mermaid",
    "graph LR\n  a -->|go| b\n  b -->|go| a\n": "Mermaid",
    "transitions:\n  - from: a\n    input: go\n    to: b\n": "YAML",
    "createMachine({\n  initial: 'a',\n  states: {a: {on: {GO: 'b'}}, b: {}}\n})": "XState",
    "# tiger\ndiscount: 0.9\nstates: l r\nT: wait\nidentity": r"\.pomdp",
    '{"a": ' * 100 + "1" + "}" * 100: "nested too deep",
    "[" * 50_000 + "]" * 50_000: "nested too deep",
    '{"s": 1, "a": 1, "sp": 1}\n' * 5000 + "[" * 50_000: "nested too deep",
    "a -> b [label=x]\nb -> [label=y]": "Line 2.*not valid Graphviz",
    "digraph {\na -> b [label=x]\nb -> [label=y]\n}": "Line 3.*not valid Graphviz",
    "a -> b [label=x]\nb -> a": "'b' -> 'a' has no label",
    "graph { a -- b }": "digraph",
    "digraph " + "{" * 25 + "a -> b" + "}" * 25: "25 levels of braces",
    "a -> b [label=x]\n" * 20_000: "limit is 250,000",
    "0.9,0.5\n0.1,0.5": "Transpose",
    ",x,y\nx,0.9,0.1\ny,half,0.5": "Line 3.*'half'",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:25])
def test_a_refusal_names_its_cause(text):
    with pytest.raises(InputError, match=REFUSED[text]):
        read(text)
