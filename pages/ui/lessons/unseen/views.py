"""The views of Unseen states."""

import numpy as np
import streamlit as st

from core.arrays import Floats
from core.experiments.memory.settings import MAX_PICKED, UnseenSettings
from core.experiments.memory.unseen import (
    RING,
    KernelResult,
    OrderResult,
    UnseenResult,
    run_kernel,
    run_order,
    run_unseen,
)
from core.figures.unseen import METHOD_LOOKS, kernel_chart, order_charts
from core.wording import count, decimal, percent
from core.worlds.grid import Cell
from core.worlds.paths import scored_starts
from core.worlds.presets import open_grid
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ..cells import obstacle
from ..memory import cells_of, is_quick, need_grid

RINGS = {
    "cyclic": "Cyclic: both rings turn one way",
    "dihedral": "Dihedral: the lower ring is mirrored",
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
            fig.heat("good", scored.right[method], "correct"),
            fig.markers("truth", trained, "trained"),
            caption=f"Unseen: {_spread(scored.accuracy[method])}",
            on_click=lambda cell: _toggle(ctx, trained, cell),
            size=290,
        )
        for method, (title, _) in METHOD_LOOKS.items()
    ]
    yield figure("cells", *boards, may_lead=False)
    structured, random, maps = (percent(scored.accuracy[method].mean()) for method in METHOD_LOOKS)
    bumps = " One operator does the same everywhere, so it cannot tell a bump from a step."
    yield say(
        f"From {count(len(trained), 'training cell')}, structured codes predict {structured} of "
        f"the moves from all other cells, random codes {random} and per-state maps {maps}. Blind "
        f"guessing gets {percent(scored.chance)} and staying put "
        f"{percent(scored.stay_put)}." + (bumps if scored.stay_put else "")
    )
    yield note(
        "Tap cells to choose what is trained on. The maps show the first seed, and brackets the "
        "worst and the best."
        + (" Move the slider to go back to random cells." if ctx.settings.cells else "")
    )


def kernel_result(ctx: PageContext) -> KernelResult:
    world, settings = ctx.world, ctx.settings
    need_grid(world)
    return ctx.compute(run_kernel, world, settings, quick=is_quick(world, settings))


@shows(kernel_result)
def kernel(ctx: PageContext, similar: KernelResult) -> Blocks:
    world = ctx.world
    heat = fig.heat("similarity", similar.structured, "cosine", percent=False)
    center = fig.markers("truth", cells_of(world, [similar.center]), "center")
    board = fig.board("Likeness to the center", need_grid(world), heat, center)
    yield figure("kernel", board, fig.chart(kernel_chart(similar)))
    beside = np.abs(similar.offsets).sum(axis=1) == 1
    if beside.any():
        yield say(
            f"At bandwidth {ctx.settings.bandwidth:g}, a neighbor's structured code has a "
            f"cosine of {decimal(similar.structured[beside].mean())} to the center's, and its "
            f"random code {decimal(similar.random[beside].mean())}. "
            "Generalizing needs a shared step, not likeness."
        )
    else:
        yield say("The central cell has no open neighbor to compare it with.")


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
            fig.markers("truth", [divmod(turn_flip, RING)], "turn, flip"),
            fig.markers("target", [divmod(flip_turn, RING)], "flip, turn", 0.8),
            size=300,
        )
        yield figure(name, board, fig.chart(chart))
    means = scored.summary()
    yield say(
        "Over a turn and a flip in both orders, operators score "
        f"{percent(means['cyclic']['two_steps'])} in the cyclic world and "
        f"{percent(means['dihedral']['two_steps'])} in the dihedral one, where per-state maps "
        f"score {percent(means['dihedral']['maps'])}. Binding ignores order, so it has one answer "
        "where the world has two."
    )
    yield note(
        "This view has its own two worlds. Turn moves along a ring, and flip changes rings. "
        "Operators learn from half the states; per-state maps are given them all."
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
