"""The views of Sweeps."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.experiments.memory.rollout_result import RolloutResult
from core.experiments.memory.settings import AXES, PINNED, SweepSettings
from core.experiments.memory.sweeps import (
    ComparedResult,
    SweepResult,
    pinned_settings,
    plan_sweep,
    run_pinned,
    run_sweep,
    run_variations,
    varied_settings,
)
from core.figures.rollouts import compared_charts, decay_chart, sweep_chart, value_name
from core.wording import count, percent
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, Box, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames, Player
from ..memory import check_room, is_quick
from ..memory_words import memory_in_words

ALIKE = 0.05  # scores closer than this are not told apart


def options(name: str, settings: SweepSettings) -> dict[str, str] | None:
    """Only choices that change the picture: no setting against itself, and no arm among lines."""
    alone = settings.against in ("none", settings.sweep)
    if name == "against":
        others = {axis: label for axis, label in AXES.items() if axis != settings.sweep}
        return {settings.against if alone else "none": "Nothing", **others}
    arm = settings.measure.partition("_")[0]
    if name == "measure" and alone:
        return {arm: "Accuracy", f"{arm}_horizon": "Usable steps"}
    return None


def _only(settings: SweepSettings, *used: str) -> SweepSettings:
    """With the display's settings back at their defaults, so that they start no new job."""
    unused = {"sweep", "against", "measure", "pin_a", "pin_b", "start", "moves"} - set(used)
    return replace(settings, **{name: getattr(SweepSettings(), name) for name in unused})


def result(ctx: PageContext) -> SweepResult:
    return sweep_of(ctx, ctx.world, ctx.settings)


def sweep_of(ctx: PageContext, world: World, settings: SweepSettings) -> SweepResult:
    measure, settings = settings.measure, _only(settings, "sweep", "against")
    swept = {settings.sweep, settings.against} - {"none"}
    settings = replace(settings, **{name: getattr(SweepSettings(), name) for name in swept})
    check_room(world, max(point.dim for point in plan_sweep(world, settings)[1]))

    def so_far(part: SweepResult) -> Blocks:
        if part.points:
            chart = sweep_chart(replace(part, measure=measure))
            yield figure("so-far", fig.chart(chart), may_lead=False)

    done = ctx.compute(run_sweep, world, settings, label="Sweeping", so_far=so_far)
    return replace(done, measure=measure)


@shows(result)
def sweep(ctx: PageContext, swept: SweepResult) -> Blocks:
    settings = ctx.settings

    def point(positions: list[int]) -> dict[str, Any]:
        """The swept settings at the scrubbers' positions."""
        across = {swept.x_name: swept.x[positions[0]]}
        return across | ({swept.y_name: swept.y[positions[1]]} if swept.y_name else {})

    def open_in_rollouts(positions: list[int]) -> None:
        ctx.set(**point(positions))
        ctx.session.views["rollouts"] = "decay"  # the curve that is on show here
        ctx.go("rollouts")

    def pin(which: str, positions: list[int]) -> None:
        chosen = replace(ctx.settings, **point(positions))
        ctx.set(**{f"pin_{which}": tuple(getattr(chosen, name) for name in PINNED)})
        st.toast(f"Pinned as {which.upper()}. See it under Compare.")

    def by_point(value: Callable[[int, int], Any]) -> Frames:
        rows, columns = range(len(swept.y)), range(len(swept.x))
        return Frames([Frames([value(row, column) for row in rows], 1) for column in columns])

    def decay_at(row: int, column: int) -> Any:
        values = (
            f"{AXES[name]} = {value_name(value)}" for name, value in point([column, row]).items()
        )
        return decay_chart(swept.at(row, column), f"At {', '.join(values)}", height=300)

    players = [_player(ctx, swept.x_name, swept.x)]
    if swept.y_name:
        players.append(_player(ctx, swept.y_name, swept.y))
        overview = fig.chart(
            sweep_chart(swept),
            selected=by_point(lambda row, column: (row, column)),
            on_click=lambda cell: ctx.set(**point([cell[1], cell[0]])),
        )
    else:
        overview = fig.chart(sweep_chart(swept), cursor=Frames(np.arange(len(swept.x))))
    decay = fig.chart(by_point(decay_at))
    pins = {f"Pin as {which.upper()}": partial(pin, which) for which in "ab"}
    actions: dict[str, Any] = {"Open in Rollouts": open_in_rollouts, **pins}
    yield figure("sweep", overview, decay, players=players, actions=actions, may_lead=False)
    yield say(verdict(swept))
    fixed = memory_in_words(settings, swept.x_name, swept.y_name or "")
    yield note(
        f"Held fixed: {fixed} (see More settings). Means over {count(settings.repeats, 'seed')}; "
        "bands run from the worst to the best. Usable means above both 50% and stay-put at every "
        "step." + (" Tap the map to see the curves of one point." if swept.y_name else "")
    )


def _player(ctx: PageContext, name: str, values: tuple[Any, ...]) -> Player:
    current = getattr(ctx.settings, name)
    start = values.index(current) if current in values else len(values) // 2
    ticks = [value_name(value) for value in values]
    return Player(f"{AXES[name]} =", ticks, start, play=False, on_rest=ctx.setter(name, values))


def verdict(swept: SweepResult) -> str:
    last = swept.points[0].final_step
    if swept.y_name:
        arm = swept.measure.partition("_")[0]
        holds, first = swept.holds(arm), swept.first_holding(arm)
        if first is None:
            return f"The {arm} arm is not usable up to step {last} anywhere on this map."
        row, column = first
        return (
            f"The {arm} arm is usable up to step {last} at {holds.sum()} of {holds.size} settings. "
            f"The nearest to the lower left is {AXES[swept.x_name]} = "
            f"{value_name(swept.x[column])} with {AXES[swept.y_name]} = {value_name(swept.y[row])}."
        )

    def where(arm: str) -> str:
        if (first := swept.first_holding(arm)) is None:
            return "at none of these values"
        when = "first" if first[1] else "already"
        return f"{when} at {AXES[swept.x_name]} = {value_name(swept.x[first[1]])}"

    return f"Up to step {last}, raw is usable {where('raw')}, and cleanup {where('cleanup')}."


def _compared(ctx: PageContext, run: Any, named: Any, *used: str) -> ComparedResult:
    world, settings = ctx.world, _only(ctx.settings, *used)
    quick = is_quick(world, max(named(settings).values(), key=lambda each: each.dim))
    return ctx.compute(run, world, settings, quick=quick, label="Comparing")


def pinned(ctx: PageContext) -> ComparedResult:
    return _compared(ctx, run_pinned, pinned_settings, "pin_a", "pin_b")


def varied(ctx: PageContext) -> ComparedResult:
    return _compared(ctx, run_variations, varied_settings)


@shows(pinned)
def compare(ctx: PageContext, compared: ComparedResult) -> Blocks:
    current = tuple(getattr(ctx.settings, name) for name in PINNED)
    pins = [
        partial(st.button, f"Pin it as {x.upper()}", on_click=ctx.set, kwargs={f"pin_{x}": current})
        for x in "ab"
    ]
    label = partial(st.html, "To draw the sliders' setting:", width="content")
    row = {"horizontal": True, "vertical_alignment": "center", "gap": "xsmall"}
    yield Box("pins", [label, *pins], row)
    yield figure("compare", *map(fig.chart, compared_charts(compared)), may_lead=False)
    results = compared.results
    sentences = []
    for name, pin in pinned_settings(ctx.settings).items():
        sentences.append(
            f"{name.upper()} ({memory_in_words(pin)}) is usable for "
            f"{count(results[name].usable_horizon('cleanup'), 'step')} with cleanup and "
            f"{results[name].usable_horizon('raw')} raw."
        )
    yield say(" ".join(sentences))


@shows(varied)
def variations(ctx: PageContext, compared: ComparedResult) -> Blocks:
    yield figure("variations", *map(fig.chart, compared_charts(compared)), may_lead=False)
    results = list(compared.results.values())
    cleanup, raw = (_variations_of(results, arm) for arm in ("cleanup", "raw"))
    yield say(f"At step {results[0].final_step}, cleanup {cleanup}. Raw {raw}.")
    yield note(
        f"With {memory_in_words(ctx.settings, 'roles', 'writes')}. "
        "Unitary keys remove the noise that unbinding adds. Writing once stops a frequent move "
        "from drowning out a rare one. Neither supplies a move that was never made."
    )


def _variations_of(results: list[RolloutResult], arm: str) -> str:
    finals = [scored.final(arm) for scored in results]
    if max(finals) - min(finals) < ALIKE:
        ends = " to ".join(dict.fromkeys(map(percent, (min(finals), max(finals)))))
        return f"scores {ends} with or without the changes"
    plain, once, unitary, both = map(percent, finals)
    return (
        f"scores {plain} as written, {unitary} with unitary keys, {once} when each transition is "
        f"written once, and {both} with both"
    )


def formulas(ctx: PageContext) -> str:
    others = max(ctx.world.n_states - 1, 1)
    return rf"""
The raw arm holds when a read puts most of its weight on one map. With a residual at cosine $c$ to
the right code and about 0 to the other {others:,}, that weight is
$e^{{\beta c}} / (e^{{\beta c}} + {others})$, which passes one half at
$\beta = \ln({others}) / c$. Four moves share a map, so $c$ is about 0.45 at best, and the turn
comes near $\beta = {np.log(others) / 0.45:.1f}$.
"""
