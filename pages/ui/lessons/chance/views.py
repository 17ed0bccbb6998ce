"""The view of Worlds with chance."""

from functools import partial

import numpy as np

from core.arrays import Floats
from core.experiments.memory.one_step import ChanceResult, run_chance
from core.experiments.memory.settings import StepSettings
from core.figures.one_step import READ_LOOKS
from core.wording import percent
from core.worlds.grid import MOVES
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ..cells import choose_cell, note_unusable
from ..memory import ARROWS, cells_of, is_quick, need_grid

LABELED = 0.08  # smaller chances are only shaded


def result(ctx: PageContext) -> ChanceResult:
    return reads_of(ctx, ctx.world, ctx.settings)


def reads_of(ctx: PageContext, world: World, settings: StepSettings) -> ChanceResult:
    need_grid(world)
    return ctx.compute(run_chance, world, settings, quick=is_quick(world, settings))


@shows(result)
def successors(ctx: PageContext, reads: ChanceResult) -> Blocks:
    world, boards = ctx.world, []
    for name, (title, concept) in READ_LOOKS.items():
        chances = reads.distributions[name]
        large = np.flatnonzero(chances >= LABELED)
        caption = by_outcome(world, reads, chances) if chances.any() else "Nothing to go on"
        if name != "true" and chances.any():
            caption = f"{percent(reads.distance(name))} misplaced: {caption}"
        boards.append(
            fig.board(
                title,
                need_grid(world),
                fig.heat(concept, chances, "chance", top=0.6),
                fig.markers("chosen", cells_of(world, [reads.state]), "this cell", scale=1.15),
                fig.texts(world.cells[large], [f"{100 * chance:.0f}" for chance in chances[large]]),
                caption=caption,
                on_click=partial(choose_cell, ctx, "cell"),
                key=False,
            )
        )
    yield figure("successors", *boards)
    yield say(verdict(reads, ctx.settings))
    ends = (
        " A disc is a hole and a flag is a goal: both end a walk." if world.terminal.any() else ""
    )
    yield note(
        "Tap a cell to move the green frame. Numbers are chances in percent, and misplaced is the "
        f"share of chance in the wrong cells.{ends}"
        + (" This world has no slip; add some in Draw a world." if world.deterministic else "")
    )
    yield from note_unusable(ctx, ctx.settings.cell)


def by_outcome(world: World, reads: ChanceResult, chances: Floats) -> str:
    """The chance given to each real outcome, in words, since a small cell can print no number."""
    here, grid = world.cell_of(reads.state), need_grid(world)
    names = {grid.neighbor(here, move): ARROWS[move] for move in range(len(MOVES))} | {here: "stay"}
    outcomes = np.flatnonzero(reads.distributions["true"]).tolist()
    return ", ".join(f"{names[world.cell_of(s)]}\u00a0{100 * chances[s]:.0f}" for s in outcomes)


def verdict(reads: ChanceResult, settings: StepSettings) -> str:
    move = f"Moving {settings.action} from {reads.labels[reads.state]}"
    if not reads.writes:
        return f"{move} was never experienced, so whatever a read shows is noise."
    usual, calibrated = reads.distance("softmax"), reads.distance("calibrated")
    answer = "Yes, with either read." if max(usual, calibrated) < 0.1 else "Not well, here."
    if calibrated < min(usual - 0.05, 0.15):
        answer = "Only with the calibrated read."
    crowded = " With so few dimensions, even the calibrated read need not be exact."
    return (
        f"{answer} The usual read puts {percent(usual)} of the chance in the wrong cells, and the "
        f"calibrated one {percent(calibrated)}. What the wanderer saw is itself off by "
        f"{percent(reads.distance('experienced'))}."
    ) + ("" if reads.exact else crowded)


def formulas(ctx: PageContext) -> str:
    settings, world = ctx.settings, ctx.world
    return rf"""
**The usual read**, a softmax: $\text{{softmax}}({settings.beta:g} \cos(x, v_j))$ for the
residual $x$. A cosine grows in step with an outcome's share, so its exponential does not.

**Calibrated read:** find the $c$ that minimizes
$\lVert M_s - \sum_{{a,j}} c_{{aj}} \, r_a \circledast v_j \rVert$,
and scale the chosen move's $c$ to sum to 1. That is {world.n_states * world.n_actions:,} unknowns
from $D = {settings.dim}$ equations.

**Misplaced** is the total variation, $\frac12 \sum_j |p_j - q_j|$.
"""
