"""The editor, what a memory makes of the drawing, and the controls under them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.arrays import stream
from core.errors import InputError
from core.evidence.verdicts import NEAR
from core.experiments.memory.rollout_result import RolloutResult
from core.figures.rollouts import decay_chart
from core.io.loading import understand
from core.wording import count, percent
from core.worlds.drawing import MAX_DRAWN_SIDE, START, clear, cut_off, paint, resize
from core.worlds.grid import TILES, Grid
from core.worlds.presets import PRESETS, open_grid, preset_name, random_maze
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, Box, Text, figure, note, say, shows
from ...canvas import draw_slider
from ...context import PageContext
from ...controls import bound, choose, menu
from ...navigation import page
from ...share import world_download
from ...state.session import BLANK, Session
from ...text import plain
from ..memory_words import memory_in_words
from ..rollouts.views import NO_MODEL, result, stored, verdict

SLIPS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 2 / 3)
MAZE_TRIES = 20
MAX_FILE_MB = 1  # a map is far smaller; logs open on their own page


@shows()
def editor(ctx: PageContext) -> Blocks:
    session, grid = ctx.session, ctx.session.drawing
    session.use_drawing()
    try:
        world = ctx.world
    except InputError:  # said in place of the curves
        world = None

    if isinstance(grid, Grid) and max(grid.shape) <= MAX_DRAWN_SIDE:
        yield figure("editor", _editor_panel(session, grid, world), half=True)
    else:
        yield Box("half-unpaintable", _not_paintable(ctx), {})
    yield Box("curves", [curves])
    yield partial(_settings, ctx)
    if not session.history.survives:
        yield Text("info", "This world is too large to outlast a reload. Save its file.")
    yield note(
        "Holes and goals end an episode, and the wanderer starts again. Colors are clues for a "
        "network; the memory ignores them. Tap the start with its own brush to remove it. By "
        "keyboard, the arrows move, Space paints, and Shift with an arrow draws a line."
    )


@shows(result)
def curves(ctx: PageContext, scored: RolloutResult) -> Blocks:
    settings = ctx.settings
    caption = f"Cleanup rounds each noisy prediction to the nearest real cell. {NO_MODEL}"
    chart = decay_chart(scored, "How well a memory predicts it", 250)
    yield figure("decay", fig.chart(chart, caption=caption))
    yield say(f"{answer(ctx.world, scored)} {verdict(scored)}")
    yield note(
        f"{describe(ctx.world)} {stored(scored)} Bands run from the worst to the best of "
        f"{count(settings.repeats, 'repeat')}. The next page explains its settings: "
        f"{memory_in_words(settings)}."
    )


def answer(world: World, scored: RolloutResult) -> str:
    """Where moves slip, even a perfect memory is soon lost, so one step is judged."""
    if world.deterministic:
        share = scored.usable_horizon("cleanup") / scored.final_step
        return "Yes." if share == 1 else "In part." if share else "No."
    own, best = (scored.mean(arm)[0] for arm in ("cleanup", "best_possible"))
    learned = "Yes" if own >= NEAR * best else "In part" if own > best / 2 else "No"
    return (
        f"{learned}: it gets {percent(own)} of single steps right, where chance holds a perfect "
        f"model to {percent(best)}."
    )


def _edit(session: Session, change: Callable[[Grid], Grid]) -> None:
    if isinstance(session.drawing, Grid):
        session.set_drawing(change(session.drawing))


def _editor_panel(session: Session, grid: Grid, world: World | None) -> fig.Panel:
    def stroke(value: dict[str, Any]) -> None:
        cells = [(int(row), int(col)) for row, col in value["cells"]]
        if value["tool"] in (*TILES, START):
            _edit(session, lambda drawn: paint(drawn, value["tool"], cells))

    spec = {"kind": "editor", "rows": grid.rows, "wrap": grid.wrap, "start": grid.start}
    spec |= {"canUndo": session.history.can_undo, "canRedo": session.history.can_redo}
    spec["unreachable"] = world.cells[cut_off(world)] if world else []
    handlers: dict[str, Callable[[Any], None]] = {
        "stroke": stroke,
        "undo": lambda _: session.undo(),
        "redo": lambda _: session.redo(),
        "clear": lambda _: _edit(session, clear),
    }
    return fig.Panel(spec, handlers)


def _not_paintable(ctx: PageContext) -> Blocks:
    session = ctx.session
    if isinstance(session.drawing, Grid):
        caption = (
            f"Painting stops at {MAX_DRAWN_SIDE}×{MAX_DRAWN_SIDE}. The lessons can use it as it is."
        )
        yield figure(
            "imported", fig.board("", session.drawing, caption=caption, size=420), half=True
        )
    else:
        yield Text("info", "Your world is a table of transitions, so it has no grid to paint.")
    yield partial(_history_buttons, session)


def _history_buttons(session: Session) -> None:
    with st.container(horizontal=True):
        st.button("Start a new drawing", on_click=session.set_drawing, args=(BLANK,))
        st.button("Undo", on_click=session.undo, disabled=not session.history.can_undo)
        st.button("Redo", on_click=session.redo, disabled=not session.history.can_redo)


def _settings(ctx: PageContext) -> None:
    session, grid = ctx.session, ctx.session.drawing
    if isinstance(grid, Grid) and max(grid.shape) <= MAX_DRAWN_SIDE:
        with st.container(horizontal=True, key="world-size"):
            sides = [str(side) for side in range(1, MAX_DRAWN_SIDE + 1)]
            for axis, label in enumerate(("Rows", "Columns")):
                change = partial(_resize, session, axis)
                draw_slider(f"size-{axis}", label, sides, grid.shape[axis] - 1, change)
    with st.container(horizontal=True, key="world-settings", vertical_alignment="top"):
        presets = {name: label for name, (label, _) in PRESETS.items()}
        shown = bound("preset", preset_name(grid), partial(_use_preset, session))
        menu("Start from", presets, placeholder="A preset", **shown)
        st.button("Random maze", "maze", on_click=_maze, args=(ctx,))
        if isinstance(grid, Grid):
            _rules(session, grid)
    with st.container(horizontal=True):
        world_download(ctx, "save-world")
        with st.popover("Open a file"):
            _file_box(session)


def _file_box(session: Session) -> None:
    def take() -> None:
        file = st.session_state["world-file"]
        read = session.notes["file"] = file and understand(file.getvalue(), name=file.name)
        if read and read.source is not None:
            session.set_drawing(read.source)

    label = "A saved world, or a map"
    file = st.file_uploader(label, key="world-file", on_change=take, max_upload_size=MAX_FILE_MB)
    read = file and session.notes.get("file")
    if read and read.source is None:
        st.error(plain(f"{read.problem} Your drawing is unchanged."))
        st.page_link(page("data"), label="Open it with a preview, in Your own data")
    elif read and read.notes:
        st.info(plain(" ".join(read.notes)))


def _rules(session: Session, grid: Grid) -> None:
    slips = sorted({*SLIPS, grid.slip})

    def set_rule(**rule: Any) -> None:
        _edit(session, lambda drawn: replace(drawn, **rule))

    choose(
        "Edges",
        {"block": "Block", "wrap": "Wrap"},
        help="A move off the edge either stays put or comes in on the far side.",
        **bound(
            "edges", "wrap" if grid.wrap else "block", lambda new: set_rule(wrap=new == "wrap")
        ),
    )
    stops, at = [f"{100 * slip:.4g}%" for slip in slips], slips.index(grid.slip)
    help = "The chance that a move goes sideways instead, split between the two sides."
    draw_slider("slip", "Slip", stops, at, lambda stop: set_rule(slip=slips[stop]), help)


def _use_preset(session: Session, name: str | None) -> None:
    if name:
        session.set_drawing(PRESETS[name][1])


def _resize(session: Session, axis: int, stop: int) -> None:
    """Resizes in a row are one edit of the grid as it was, so what was cropped comes back."""
    if not isinstance(grid := session.drawing, Grid):
        return
    height, width = (stop + 1, grid.shape[1]) if axis == 0 else (grid.shape[0], stop + 1)
    if session.notes.get("resized") is grid:
        session.undo()
    whole = session.drawing
    _edit(session, lambda drawn: resize(drawn, height, width))
    session.notes["resized"] = None if session.drawing is whole else session.drawing


def _maze(ctx: PageContext) -> None:
    session = ctx.session
    grid = session.drawing if isinstance(session.drawing, Grid) else open_grid(9, 9)
    height, width = (min(side, MAX_DRAWN_SIDE) for side in grid.shape)
    rng = stream(ctx.settings.seed, f"maze after {grid.rows}")
    for _ in range(MAZE_TRIES):  # the first that the visitor has not had; a tiny grid has few
        maze = replace(random_maze(height, width, rng), slip=grid.slip, wrap=grid.wrap)
        if maze not in session.history:
            break
    session.set_drawing(maze)


def describe(world: World) -> str:
    grid, lost = world.grid, int(cut_off(world).sum())
    if grid is None:
        return f"The world has {count(world.n_states, 'state')}."
    parts = [f"The world has {count(world.n_states, 'open cell')}."]
    if grid.start is None:
        parts.append("The wanderer starts anywhere.")
        if lost:
            parts.append(
                f"Crosses mark {count(lost, 'cell')} cut off from the rest: it cannot walk between "
                "regions, yet every region is scored. Paint a start to choose one."
            )
    elif lost:
        parts.append(f"Crosses mark {count(lost, 'cell')} out of its reach, which no score counts.")
    else:
        parts.append("The wanderer can reach them all from the start.")
    if grid.slip:
        parts.append(f"{percent(grid.slip)} of its moves slip sideways.")
    return " ".join(parts)
