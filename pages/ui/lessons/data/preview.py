"""The picture of a file as it was read, and the sentence that goes with it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape

from core.experiments.memory.held_out import FEWEST_ROWS
from core.io.readers.cells import MISSING, SPACE
from core.io.readers.parsed import PREVIEW_ROWS, ParsedFile
from core.wording import count
from core.worlds.grid import FLOOR, GOAL, HOLE, Grid
from core.worlds.world import Log, World, grid_world

from ... import figures as fig
from ...blocks import Blocks, Html, figure

MOST_DRAWN, MOST_LETTERED = 12_000, 300  # cells
LOOKS = {None: "wm-open", "ignore": "wm-unused"}  # of a column, by its role


def worded(meaning: str) -> str:
    return meaning.replace("_", " ").replace("color", "color ")


def picture(parsed: ParsedFile, world: World | None) -> Blocks:
    title = parsed.format[:1].upper() + parsed.format[1:]
    if parsed.kind != "map" and parsed.parts:
        yield _table(title, parsed.parts, parsed.cells)
    elif isinstance(parsed.source, Log):
        yield _saved_table(title, parsed.source)
    grid = parsed.source or (parsed.sketch() if parsed.kind == "map" and parsed.parts else None)
    if not isinstance(grid, Grid) or grid.shape[0] * grid.shape[1] > MOST_DRAWN:
        return
    meanings = dict(parsed.parts)
    cells = {(r, c): name for r, row in enumerate(parsed.cells) for c, name in enumerate(row)}
    unknown = [cell for cell, name in cells.items() if meanings[name] is None]
    lettered = {
        cell: name[:2]
        for cell, name in cells.items()
        if meanings[name] in (None, "floor", "start") and name not in (SPACE, MISSING, ".", "0")
    }
    lost = world.cells[~world.reachable].tolist() if world else []
    layers = [
        fig.markers("chosen", [grid.start], "start") if grid.start else None,
        fig.markers("truth", unknown, "no meaning yet", 1.15) if unknown else None,
        fig.markers("wrong", lost, "out of reach", 0.6) if lost else None,
        fig.texts(list(lettered), list(lettered.values())) if len(cells) <= MOST_LETTERED else None,
    ]
    yield figure(
        "preview",
        fig.board(
            "{}, {}×{}".format(title, *grid.shape),
            grid,
            *layers,
            size=300 if len(cells) > 300 else 260,
        ),
    )


def _saved_table(title: str, log: Log) -> Html:
    rows = log.rows[:PREVIEW_ROWS]
    names = {"from": "state", "by": "action", "to": "next_state", "weight": "probability"}
    cells = [
        [log.states[state], log.actions[action], log.states[lands], f"{weight:g}"]
        for state, action, lands, weight in zip(*vars(rows).values(), strict=True)
    ]
    width = 3 if (log.rows.weight == 1).all() else 4
    return _table(title, list(names.items())[:width], [row[:width] for row in cells])


def _table(title: str, parts: Sequence[tuple[str, str | None]], cells: list[list[str]]) -> Html:
    looks = [LOOKS.get(role, "") for _, role in parts]

    def row(tag: str, texts: Iterable[str]) -> str:
        styled = zip(looks, texts, strict=True)
        return "<tr>" + "".join(f'<{tag} class="{a}">{b}</{tag}>' for a, b in styled) + "</tr>"

    names = (f"{escape(name[:40])}<small>{worded(role or '?')}</small>" for name, role in parts)
    body = "".join(row("td", map(escape, texts)) for texts in cells)
    return Html(
        f'<div class="wm-rows" tabindex="0"><table>'
        f"<caption>{escape(title)}: the first rows</caption>"
        f"<thead>{row('th', names)}</thead><tbody>{body}</tbody></table></div>"
    )


def describe_map(world: World, grid: Grid) -> str:
    # Regions are what the walls set apart, so goals and holes count as floor.
    rows = tuple(row.replace(GOAL, FLOOR).replace(HOLE, FLOOR) for row in grid.rows)
    regions = grid_world(replace(grid, rows=rows)).regions
    number = int(regions.max()) + 1
    joined = f", in {number:,} separate regions" if number > 1 else ", all connected"
    text = (
        f"This map has {count(world.n_states, 'open cell')}{joined if world.n_states > 1 else ''}."
    )
    lost = regions[~world.reachable]
    if not len(lost):
        return text
    started = set(regions[world.start > 0])
    causes = {
        "a goal or a hole ends a walk" if r in started else "walls are in the way" for r in lost
    }
    source, why = "the start" if grid.start else "the floor", " and ".join(sorted(causes))
    reached = int(world.reachable.sum())
    return f"{text} Only {reached:,} can be reached from {source}, since {why}."


def describe_log(world: World, log: Log, automaton: bool) -> str:
    what, row = ("automaton", "transition") if automaton else ("log", "row")
    text = (
        f"This {what} has {count(len(log.rows), row)}, with {count(world.n_states, 'state')} and "
        f"{count(world.n_actions, 'action')} in {count(int(world.available.sum()), 'pair')}. "
    )
    if several := int(((world.outcomes > 0).sum(axis=1) > 1).sum()):
        text += f"The outcome varies in {count(several, 'pair')}."
    else:
        text += "Each pair has one outcome."
    if log.start is not None:
        text += f" Every walk starts in “{log.states[log.start]}”."
    if ends := int(world.terminal.sum()):
        text += f" Episodes end in {count(ends, 'state')}."
    if log.sampled:
        held_out = (log.rows.weight > 0).sum() >= FEWEST_ROWS
        text += " The rows are samples"
        text += ", so Rollouts also scores a held-out block." if held_out else "."
    return text
