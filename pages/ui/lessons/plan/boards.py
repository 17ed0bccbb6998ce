"""A trip on the grid: as the memory imagines it, and as it really goes."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.arrays import Bools
from core.experiments.memory.one_trip import Route, Trip
from core.worlds.grid import GOAL, HOLE, Cell
from core.worlds.paths import ENDED
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure
from ...context import PageContext
from ...figures import Frames, Player
from ..memory import need_grid
from . import sentences

SIZE = 330


def gaps(unwritten: Bools) -> fig.Spec:
    """A faint shade, since routes are drawn over it."""
    return fig.heat("unwritten", unwritten.mean(axis=1), "has moves that were never tried", top=2.4)


def jumps(world: World, origins: Any, landings: Any, shares: Any = None) -> fig.Spec:
    ends = world.cells[np.column_stack([origins, landings]).astype(int)]
    return fig.jumps(ends, "false move: it cannot lead there", shares)


def _route(world: World, route: Route, kinds: list[str], last: int, *look: str) -> list[fig.Spec]:
    """A trail that grows with the player, and a marker at its head. `look`: concept and label."""
    steps = [
        (world.cell_of(state), world.cell_of(landing), action, kind)
        for (state, action, landing), kind in zip(route.steps, kinds, strict=True)
    ]
    trail = fig.route(look[0], steps, Frames(list(range(last + 1))), look[1])
    return [trail, _head(world, route, look[0])]


def _head(world: World, route: Route, concept: str) -> fig.Spec:
    return fig.markers(concept, Frames(world.cells[route.states][:, None]))


def _real_route(world: World, trip: Trip, route: Route, last: int) -> list[fig.Spec]:
    kinds = sentences.real_kinds(world, trip, route)
    bumps = [fig.markers("wrong", [], "bump")] if "bump" in kinds else []  # for the legend
    return _route(world, route, kinds, last, "truth", "walked") + bumps


def _one_plan(world: World, trip: Trip, planner: str) -> tuple[list[str], list[Any]]:
    """The captions and layers of the mind's board, for a plan that is made once."""
    last = len(trip.imagined.actions)
    kinds = sentences.planned_kinds(world, trip)
    legend = [jumps(world, [], [])] if "false" in kinds else []
    captions = [sentences.imagined_step(world, trip, step) for step in range(last + 1)]
    return captions, [*_route(world, trip.imagined, kinds, last, planner, "planned"), *legend]


def _every_plan(world: World, trip: Trip, planner: str) -> tuple[list[str], list[Any]]:
    """The same for an agent that replans: from every cell, the way that its plan sets out."""
    states = np.setdiff1d(np.flatnonzero(trip.first_moves != ENDED), trip.goal)
    moves = trip.first_moves[states]
    false, landings = trip.false[states, moves], trip.model[states, moves]
    ways = [
        move if leaps else sentences.heading(world, state, move, landing)
        for state, move, landing, leaps in zip(states, moves, landings, false, strict=True)
    ]
    steps = range(len(trip.replanned.states))
    return [sentences.replanned_step(world, trip, step) for step in steps], [
        fig.arrows(
            planner, world.cells[states], 0.9 * np.eye(4)[np.array(ways, int)], "first step"
        ),
        jumps(world, states[false], landings[false]) if false.any() else None,
        _head(world, trip.replanned, "truth"),
    ]


def draw_trip(ctx: PageContext, trip: Trip, replanning: bool) -> Blocks:
    world, planner = ctx.world, ctx.settings.planner
    real = trip.replanned if replanning else trip.walked
    thoughts, mind = (_every_plan if replanning else _one_plan)(world, trip, planner)
    events = [sentences.real_step(world, trip, real, step) for step in range(len(real.states))]
    walked = _real_route(world, trip, real, len(thoughts) - 1)
    ends = [
        fig.markers("chosen", [world.cell_of(trip.start)], "start"),
        {"type": "flag", "cell": world.cell_of(trip.goal), "label": "destination"},
    ]
    if awaits_goal(ctx):
        thoughts = events = ["Now tap a goal."]
        mind, walked, ends = [], [], ends[:1]

    def board(title: str, captions: list[str], *layers: Any) -> fig.Panel:
        grid, tap, caption = need_grid(world), partial(_tap, ctx), Frames(captions)
        return fig.board(title, grid, *ends, *layers, caption=caption, on_click=tap, size=SIZE)

    ticks = [str(step) for step in range(len(thoughts))]
    subject = f"{ctx.settings.start} {ctx.settings.goal} {planner}"
    yield figure(
        "replan" if replanning else "trip",
        board("In its mind", thoughts, gaps(trip.unwritten), *mind),
        board("In the world", events, *walked),
        players=[Player("Step", ticks, start=len(ticks) - 1, autoplay=subject)],
        half=True,
    )


def awaits_goal(ctx: PageContext) -> bool:
    return ctx.settings.start is not None and ctx.settings.goal is None


def _tap(ctx: PageContext, cell: Cell) -> None:
    """Taps take turns: a start, then a goal."""
    tile = need_grid(ctx.world).tile(cell)
    if tile == HOLE:
        st.toast("A hole ends a trip, so it can be neither a start nor a goal.")
    elif awaits_goal(ctx) and cell == ctx.settings.start:
        st.toast("That is the start. Tap another cell for the goal.")
    elif awaits_goal(ctx) or tile == GOAL:
        ctx.set(goal=cell)
    else:
        ctx.set(start=cell, goal=None)
