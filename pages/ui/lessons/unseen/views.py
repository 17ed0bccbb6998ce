"""The views of Unseen states."""

import streamlit as st

from core.arrays import Floats
from core.experiments.memory.settings import MAX_PICKED, UnseenSettings
from core.experiments.memory.unseen import (
    RING,
    OrderResult,
    UnseenResult,
    run_order,
    run_unseen,
)
from core.figures.unseen import METHOD_LOOKS, order_charts
from core.wording import percent
from core.worlds.grid import Cell
from core.worlds.paths import scored_starts
from core.worlds.presets import open_grid
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ..cells import obstacle
from ..memory import is_quick, need_grid

RINGS = {
    "cyclic": "Order does not matter",
    "dihedral": "Order matters",
}


def result(ctx: PageContext) -> UnseenResult:
    return unseen_of(ctx, ctx.world, ctx.settings)


def unseen_of(ctx: PageContext, world: World, settings: UnseenSettings) -> UnseenResult:
    return ctx.compute(run_unseen, world, settings, quick=is_quick(world, settings))


def _spread(scores: Floats) -> str:
    low, high = percent(scores.min()), percent(scores.max())
    return percent(scores.mean()) + ("" if low == high else f" ({low} to {high})")


def _toggle(ctx: PageContext, trained: list[Cell], cell: Cell) -> None:
    """Quick taps can come before the picture has followed, so the settings' cells come first."""
    world, flat = ctx.world, ctx.settings.cells or ()
    scored = set(map(tuple, world.cells[scored_starts(world) > 0].tolist()))
    picked = (set(zip(flat[::2], flat[1::2], strict=False)) & scored or set(trained)) ^ {cell}
    if cell not in scored:
        st.toast(obstacle(ctx, cell) or f"{cell} cannot be reached from the start.")
    elif not picked:
        st.toast("Keep at least one cell to train on.")
    elif picked == scored:
        st.toast("Leave at least one cell unseen.")
    elif len(picked) > MAX_PICKED:
        st.toast(f"At most {MAX_PICKED} cells can be picked by hand.")
    else:
        numbers = tuple(number for each in sorted(picked) for number in each)
        ctx.set(cells=numbers, train_states=len(picked))


@shows(result)
def cells(ctx: PageContext, scored: UnseenResult) -> Blocks:
    world = ctx.world
    grid, trained = need_grid(world), [world.cell_of(state) for state in scored.trained]
    boards = [
        fig.board(
            title,
            grid,
            fig.heat("good", scored.right[method], "its moves are predicted correctly"),
            fig.markers("truth", trained, "learned from"),
            caption=f"Correct in the other cells: {_spread(scored.accuracy[method])}",
            on_click=lambda cell: _toggle(ctx, trained, cell),
            size=290,
        )
        for method, (title, _) in METHOD_LOOKS.items()
    ]
    yield figure("cells", *boards, may_lead=False)
    structured, random, maps = (scored.accuracy[method].mean() for method in METHOD_LOOKS)
    answer = "Yes, with structured codes." if structured > max(random, 0.5) else "Not well, here."
    bumps = " One rule does the same everywhere, so it cannot tell a bump from a step."
    yield say(
        f"{answer} They predict {percent(structured)} of the moves from cells that were never "
        f"learned from, against {percent(random)} for random codes and {percent(maps)} for storing "
        "steps cell by cell." + (bumps if scored.stay_put else "")
    )
    yield note(
        "Tap cells to choose what is trained on. The maps show the first seed, and brackets the "
        "worst and the best."
        + (" Move the slider to go back to random cells." if ctx.settings.cells else "")
    )


def order_result(ctx: PageContext) -> OrderResult:
    return ctx.compute(run_order, ctx.settings, quick=ctx.settings.repeats <= 10)


@shows(order_result)
def order(ctx: PageContext, scored: OrderResult) -> Blocks:
    for name, chart in zip(scored.accuracy, order_charts(scored), strict=True):
        turn_flip, flip_turn = scored.ends[name]
        board = fig.board(
            RINGS[name],
            open_grid(2, RING, wrap=True),
            fig.markers("chosen", [divmod(scored.start, RING)], "start"),
            fig.markers("truth", [divmod(turn_flip, RING)], "after turn, flip"),
            fig.markers("target", [divmod(flip_turn, RING)], "after flip, turn", 0.8),
            size=300,
        )
        yield figure(name, board, fig.chart(chart))
    means = scored.summary()
    yield say(
        f"{'Yes' if means['dihedral']['two_steps'] > 0.9 else 'No'}. One rule for each move "
        f"predicts {percent(means['cyclic']['two_steps'])} of two-move walks where order does not "
        f"matter, and {percent(means['dihedral']['two_steps'])} where it does. Such rules combine "
        "like multiplication, so they give one answer where that world has two."
    )
    yield note(
        "The rules, called operators, learn from half of the states. Storing cell by cell is given "
        "them all. In mathematics the first world is cyclic, and the second dihedral."
    )


def formulas(ctx: PageContext) -> str:
    return rf"""
A **structured code** is $v_{{r,c}} = R^{{r}} \circledast C^{{c}}$, where a power means binding that
many times. $R$ and $C$ have $D = {ctx.settings.dim}$ numbers, and their phases are multiples of
$2\pi/\text{{side}}$ within $\pm {ctx.settings.bandwidth:g}\pi$.

Each action's **operator** is $T_a \propto \sum \text{{unbind}}(v_{{s'}}, v_s)$
over the training
cells, and the prediction is the code nearest to $T_a \circledast v_s$.

Since $T_a \circledast T_b = T_b \circledast T_a$, the order of two actions cannot matter.
"""
