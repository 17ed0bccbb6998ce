"""Automata and Markov chains as a log's table: from Graphviz, or with a row for each state."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import pandas as pd

from ...errors import InputError, quoted
from ...worlds.world import MAX_STATES
from .columns import bare_name, names_a_log, needed_names
from .parsed import NEEDED, Choices, ParsedFile
from .records import depth, nested_states
from .tables import Table, frame_of, where
from .text import check_limit
from .values import canonical, is_list, parse_value, spell, weight_or_nan

MAX_GRAPH, MAX_GRAPH_DEPTH = 250_000, 4  # pydot's time doubles with each level of braces
ONLY_ACTION = "next"  # of a Markov chain
ROUNDING = 0.02  # by which a pair's probabilities may miss 1
CHANCE = r"[01]?[.,][0-9]+(?:[eE][-+][0-9]+)?|[0-9]+/[0-9]+|[0-9.]+%|[01]"
_NO_ACTION = "(is)?(accept(ing|s)?|final|initial|start(ing)?|output|reward)(state)?"  # of a column
_NO_MOVE = re.compile(r"[-–—∅Øø]*|\{ *\}|\(\)|None|null|NaN")
_MARKS = re.compile(r"(?:->|=>|[→>*]| )*(?=.)")  # before a textbook's start and accepting states

Edge = tuple[int, str, str, str, str]  # its line or number; state, action, next state and chance


def _table(parsed: ParsedFile, edges: list[Edge], unit: str, start: str | None) -> Table:
    parsed.kind, width = "automaton", 4 if any(edge[-1] for edge in edges) else 3
    edges = sorted(edges, key=lambda edge: edge[1] != start)  # a task starts at a log's first row
    rows = ((number, [*cells, chance or "1"][:width]) for number, *cells, chance in edges)
    return Table(frame_of(rows, width, unit), [*NEEDED, "probability"][:width], "The table", start)


def from_rows_of_states(parsed: ParsedFile, table: Table, choices: Choices) -> Table | None:
    """A row for each edge, if the table has a row for each state."""
    header = [canonical(name.strip()) for name in table.header or ()]
    logged = len(needed_names(header)) == 3 or "action" in map(bare_name, header)
    if choices.roles or logged or len(table.cells) > MAX_STATES:
        return None
    cells = table.cells.map(lambda cell: canonical(cell.strip()))
    cells.columns = header or list(map(str, cells))
    cells = cells.loc[:, (cells != "").any() | (cells.columns != "")]
    if (chain := _markov(parsed, cells, list(cells), labeled=False)) or not header:
        return chain
    marked, moves = cells.iloc[:, 0], cells.iloc[:, 1:]
    states = [_MARKS.sub("", name, count=1) for name in marked]
    if len(named := set(states)) < len(states) or moves.empty:
        return None
    if set(moves) <= named and (chain := _markov(parsed, moves, states, labeled=True)):
        return chain
    unread = [name for name in moves if re.fullmatch(_NO_ACTION, bare_name(name))]
    edges = [
        (number, state, action, *outcome)
        for state, (number, row) in zip(states, moves.drop(columns=unread).iterrows(), strict=True)
        for action, cell in row.items()
        for outcome in _outcomes(cell, named)
    ]
    lands = pd.Series([edge[3] for edge in edges], [edge[2] for edge in edges], object)
    has_row = lands.map(str.casefold).isin({name.casefold() for name in named})
    fits = has_row.groupby(level=0).mean().min() >= 0.5  # in each action's column
    # Among numbers, a log fits too if its first column only counts the rows.
    words = not all(map(str.isdigit, states))
    counts = not words and (names_a_log(header) or 2 * lands.nunique() < len(states))
    if (counts or not fits) and "wide" not in choices.options:
        return None
    sure = words or "state" in needed_names(cells.columns[:1])
    question = f"{table.heading}: each column could be an action, or each row one transition."
    if not choices.settle(parsed, "wide", sure or None, question):
        return None
    parsed.format = "table of actions"
    parsed.notes += [f"The column {quoted(name)} is not read as an action." for name in unread]
    if ends := sorted(lands[~has_row]):
        parsed.notes.append(f"The state {quoted(ends[0])} has no row, so nothing leads on from it.")
    starts = [_MARKS.sub("", name, count=1) for name in marked if re.match("[-=* ]*[>→]", name)]
    return _table(parsed, edges, cells.index.name, starts[0] if len(starts) == 1 else table.start)


def _outcomes(cell: str, states: set[str]) -> list[tuple[str, str]]:
    """The next states and chances in a cell: none, p, p/output, {p, q} or {p: 0.9, q: 0.1}."""
    if cell in states or _NO_MOVE.fullmatch(cell):
        return [(cell, "")] if cell in states else []
    with suppress(ValueError):
        value = parse_value(cell if cell[0] in "({" else f"({cell.partition('/')[0]})")[0]
        if not is_list(value):
            return [(canonical(state), spell(chance)) for state, chance in value.items()]
        if value and (set(map(spell, value)) <= states or (len(value) == 1 and cell[0] == "(")):
            return [(spell(state), "") for state in value]
    return [(cell, "")]


def _markov(
    parsed: ParsedFile, cells: pd.DataFrame, rows: list[str], labeled: bool
) -> Table | None:
    """The edges of a square matrix of chances, or of counts if words label its rows."""
    if cells.shape[0] != cells.shape[1] and not labeled:
        return None
    weights = cells.map(lambda cell: weight_or_nan(cell or "0"))
    adds_up, turned = (((weights.sum(axis=n) - 1).abs() <= ROUNDING) for n in (1, 0))
    fractions, words = (weights % 1).any(axis=None), not any(map(str.isdigit, rows))
    sure = labeled and (fractions or words) and weights.notna().to_numpy().mean() > 0.7
    if fractions and turned.all() and not adds_up.all():
        raise InputError(
            f"{where(~adds_up)}: this matrix's columns add up to 1, and its rows do not. Transpose "
            "it, so that each row holds the chances out of one state."
        )
    if not sure and not (fractions and adds_up.mean() >= 0.5):
        return None
    parsed.format = "Markov matrix"
    edges = [
        (cells.index[r], rows[r], ONLY_ACTION, cells.columns[c], cells.iat[r, c])
        for r, c in zip(*(weights != 0).to_numpy().nonzero(), strict=True)
    ]
    return _table(parsed, edges, cells.index.name, None)


def from_nested_dict(parsed: ParsedFile, value: Any, choices: Choices) -> Table | None:
    """The edges of a dict by state, which may stand beside its start under some key."""
    entries = value if isinstance(value, Mapping) else {}
    starts = [spell(v) for k, v in entries.items() if re.match("start|initial", bare_name(k))]
    for states in filter(None, map(nested_states, [value, *islice(entries.values(), 20)])):
        keys = list({key: 0 for row in states.values() for key in row})
        rows = ([state, *(spell(row.get(key)) for key in keys)] for state, row in states.items())
        cells = frame_of(enumerate(rows, 1), 1 + len(keys), "Entry")
        table = Table(cells, ["state", *keys], "The dict", next(iter(starts), None))
        if edges := from_rows_of_states(parsed, table, choices):
            return edges
    return None


def graphviz_table(parsed: ParsedFile, text: str) -> Table:
    """A graph's edges. The start is where an invisible node, or an arrow from nowhere, points."""
    from pydot.dot_parser import GraphParser
    from pyparsing import ParseBaseException

    parsed.format = "Graphviz"
    check_limit("graph", len(text), "characters", MAX_GRAPH)
    check_limit("graph", depth(text, "{", "}"), "levels of braces", MAX_GRAPH_DEPTH)
    whole = text if re.search(r"(?i)\b(di)?graph\b[^[{\n]*\s*\{", text) else f"digraph {{{text}\n}}"
    try:
        graph, *others = GraphParser.parser.parse_string(whole, parse_all=True)
    except ParseBaseException as error:
        raise InputError(
            f"Line {error.lineno}, {quoted(error.line)}, is not valid Graphviz."
        ) from None
    if others or graph.get_type() != "digraph":
        raise InputError("A Graphviz file must hold just one digraph, whose edges are arrows, ->.")
    hidden: set[str] = set()
    arrows = list(_arrows(graph, {}, hidden))
    entered, labeled = {to for _, _, to in arrows}, any(label for _, label, _ in arrows)
    markers = {at for at, label, _ in arrows if at in hidden or (labeled and not label)} - entered
    starts = {to for at, _, to in arrows if at in markers}
    arrows = [arrow for arrow in arrows if arrow[0] not in markers]
    labels = {label for _, label, _ in arrows}
    chain = all(re.fullmatch(CHANCE, s) for s in labels) and any(
        re.search("[.%]", s) for s in labels
    )
    edges = []
    for number, (at, label, to) in enumerate(arrows, 1):
        if not label and labels != {""}:
            raise InputError(
                f"The edge {quoted(at)} -> {quoted(to)} has no label to name its action."
            )
        # A label lists inputs, each with any "/ output" of a Mealy machine, or ": chance".
        for entry in (
            [f"{ONLY_ACTION}:{label or 1}"]
            if chain or not label
            else re.split(r"\\[nlr]|\n", label)
        ):
            inputs, chance = re.fullmatch(rf"(.*?)(?: *: *({CHANCE})|(?<=.)/.*)?", entry).groups("")  # type: ignore[union-attr]
            actions = re.split(r"(?<=.),(?=.)(?![^(]*\))", inputs) if entry else []
            edges += [(number, at, action, to, chance) for action in actions]
    return _table(parsed, edges, "Edge", starts.pop() if len(starts) == 1 else None)


def _arrows(
    graph: Any, defaults: dict[str, Any], hidden: set[str]
) -> Iterator[tuple[str, str, str]]:
    """Each edge's source, label and target, in the file's order. Invisible nodes go in `hidden`."""
    parts = [*graph.get_nodes(), *graph.get_edges(), *graph.get_subgraphs()]
    for part in sorted(parts, key=lambda part: part.get_sequence()):
        kind, own = part.obj_dict["type"], part.get_attributes()
        given = {key: _unquoted(value) for key, value in (defaults.get(kind, {}) | own).items()}
        if kind == "subgraph":
            yield from _arrows(part, defaults, hidden)
        elif kind == "edge" and "invis" not in given.get("style", ""):
            sources, targets = _ends(part.get_source()), _ends(part.get_destination())
            yield from ((at, given.get("label", ""), to) for at in sources for to in targets)
        elif kind == "node" and (name := part.get_name()) in ("node", "edge"):
            defaults = defaults | {name: defaults.get(name, {}) | own}
        elif kind == "node" and (
            given.get("shape") in ("point", "none") or "invis" in given.get("style", "")
        ):
            hidden.add(_unquoted(name))


def _ends(end: Any) -> list[str]:
    """The nodes at one end of an edge, without their ports."""
    names = [end] if isinstance(end, str) else end["nodes"]
    return [_unquoted(re.sub(r'(?<=.):[^"]*$', "", name)) for name in names]


def _unquoted(text: str | None) -> str:
    return re.sub(r'(?s)^"(.*)"$|^<(.*)>$', r"\1\2", text or "").replace('\\"', '"').strip()
