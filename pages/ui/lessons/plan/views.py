"""The views of Plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.experiments.memory.one_trip import Trip, plan_trip
from core.experiments.memory.plans import (
    PlanResult,
    run_plan,
)
from core.experiments.memory.settings import PlanSettings, narrowed
from core.figures.plans import arrivals_chart, false_moves_chart
from core.wording import count, percent
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ..memory import is_quick
from . import sentences
from .boards import awaits_goal, draw_trip, gaps, jumps
from .no_route import farthest_goal, reason

MOST_JUMPS = 60  # more would hide the board
Shown = tuple[Trip | None, list[str]]


def result(ctx: PageContext) -> PlanResult:
    return plans(ctx, ctx.world, narrowed(ctx.settings, PlanSettings))


def plans(ctx: PageContext, world: World, settings: PlanSettings) -> PlanResult:
    return ctx.compute(run_plan, world, settings, quick=is_quick(world, settings), label="Planning")


def _planned(ctx: PageContext, **changes: Any) -> Trip:
    settings = replace(ctx.settings, repeats=1, **changes)
    quick = is_quick(ctx.world, settings)
    return ctx.compute(plan_trip, ctx.world, settings, quick=quick, label="Planning")


def trip_on_show(ctx: PageContext) -> Shown:
    """With the notes about it. A world without a grid has no boards, and so no trip."""
    world, notes = ctx.world, []
    if world.grid is None:
        return None, []
    shown = _planned(ctx)
    for name in ("start", "goal"):  # a link can name any cell
        asked = getattr(ctx.settings, name)
        if asked and asked != world.cell_of(getattr(shown, name)):
            notes.append(f"{asked} cannot be the {name} in this world, so another cell is.")
    # On ice even a perfect memory may have no plan for the usual goal.
    stuck = shown.shortest and not (shown.imagined.actions or ctx.settings.goal)
    if stuck and not world.deterministic and (other := farthest_goal(world, shown)) is not None:
        notes.append(
            f"This trip ends at the farthest cell that the planner has a plan for. It has none for "
            f"{world.states[shown.goal]}. {reason(world, shown)}"
        )
        shown = _planned(ctx, goal=world.cell_of(other))
    return shown, [] if awaits_goal(ctx) else notes


def _chart(ctx: PageContext, chart: Any, caption: str = "") -> Blocks:
    yield figure("arrivals", fig.chart(chart, caption=caption), half=ctx.world.grid is not None)


def _small_print(ctx: PageContext, more: str, notes: Sequence[str] = ()) -> Blocks:
    yield from map(note, notes)
    trips, seeds = count(ctx.settings.trips, "trip"), count(ctx.settings.repeats, "seed")
    first = "" if ctx.world.grid is None else " Boards show the first seed."
    if not ctx.world.deterministic:
        more += " Every planner counts on one outcome of each move: the one that seems likeliest."
    yield note(
        f"{more} Bars are means over {seeds} of {trips}, with the worst and the best.{first}"
    )


def _told(ctx: PageContext, shown: Trip | None, tell: Callable[..., str]) -> list[str]:
    return [tell(ctx.world, shown, ctx.settings.planner)] if shown and not awaits_goal(ctx) else []


@shows(result, trip_on_show)
def trip(ctx: PageContext, scored: PlanResult, on_show: Shown) -> Blocks:
    shown, notes = on_show
    yield from draw_trip(ctx, shown, replanning=False) if shown else ()
    told = _told(ctx, shown, sentences.one_plan)
    yield from _chart(ctx, arrivals_chart(scored))
    yield say(" ".join([sentences.arrivals(scored, ctx.settings.planner), *told]))
    yield from _small_print(
        ctx, "A false move is one that cannot lead where the memory says.", notes
    )


@shows(result, trip_on_show)
def replanning(ctx: PageContext, scored: PlanResult, on_show: Shown) -> Blocks:
    (shown, notes), planner = on_show, ctx.settings.planner
    yield from draw_trip(ctx, shown, replanning=True) if shown else ()
    told = _told(ctx, shown, sentences.replanned)
    yield from _chart(ctx, arrivals_chart(scored, replanning=True))
    yield say(" ".join([sentences.replanning_gain(scored, planner), *told]))
    rule = "After each step the agent sees where it is and plans again, with the same memory."
    yield from _small_print(ctx, rule, notes)


@shows(result, lambda ctx: ctx.world.grid and _planned(ctx, start=None, goal=None))
def shortcuts(ctx: PageContext, scored: PlanResult, found: Trip) -> Blocks:
    world, planner = ctx.world, ctx.settings.planner
    panels = [fig.chart(false_moves_chart(scored, planner))]
    if world.grid is not None:
        origins, landings = np.nonzero(found.false)[0], found.model[found.false]
        uses = found.uses[found.false]
        shown = np.argsort(-uses, kind="stable")[:MOST_JUMPS]
        arcs = jumps(world, origins[shown], landings[shown], uses[shown])
        caption = f"{count(len(uses), 'false move')}."
        if uses.any():
            caption += f" The thickest is in the plans of {percent(uses.max())} of trips."
        if len(uses) > MOST_JUMPS:
            caption += f" The {MOST_JUMPS} most used are drawn."
        layers = gaps(found.unwritten), arcs
        panels.insert(0, fig.board("In its mind", world.grid, *layers, caption=caption, size=330))
    yield figure("shortcuts", *panels)
    yield say(sentences.false_moves(scored, planner))
    yield from _small_print(ctx, "A false move is one that cannot lead where the memory says.")


def formulas(ctx: PageContext) -> str:
    settings, noise = ctx.settings, ctx.settings.dim**-0.5
    return rf"""
**Imagine** every move by cleanup: $\hat T(s, a) = \arg\max_j \cos(v_j, \text{{unbind}}(M_s, r_a))$.
For a move that was never written, all {ctx.world.n_states:,} cosines are noise of about
$\pm 1/\sqrt{{D}} = \pm {noise:.3f}$, and one of them is still the largest.

**Plan** by breadth-first search: $d(\text{{goal}}) = 0$ and $d(s) = 1 + \min_a d(\hat T(s, a))$.
The plan takes the action of that minimum at each imagined state.

**A wary planner** keeps a move only if its cosine is above
${settings.caution:g}/\sqrt{{D}} = {settings.caution * noise:.3f}$. A move that was written has
about 0.4, so at a low $D$ it throws out real moves too.
"""
