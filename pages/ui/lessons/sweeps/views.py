"""The views of Sweeps."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from core.experiments.memory.settings import AXES, SweepSettings
from core.experiments.memory.sweeps import (
    ComparedResult,
    SweepResult,
    plan_sweep,
    run_sweep,
    run_variations,
)
from core.figures.rollouts import (
    COMPARED_LOOKS,
    compared_charts,
    decay_chart,
    sweep_chart,
    value_name,
)
from core.wording import change, count
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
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
        return {arm: "Accuracy", f"{arm}_horizon": "Trusted steps"}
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
    actions = {"Open in Rollouts": open_in_rollouts}
    yield figure("sweep", overview, decay, players=players, actions=actions, may_lead=False)
    yield say(verdict(swept))
    fixed = memory_in_words(settings, swept.x_name, swept.y_name or "")
    yield note(
        f"Held fixed: {fixed} (see More settings). Means over {count(settings.repeats, 'seed')}; "
        "bands run from the worst to the best. Trusted means right more than half of the time, "
        "and better than no model, at every step."
        + (" Tap the map to see the curves of one point." if swept.y_name else "")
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
        name = "With cleanup" if arm == "cleanup" else "Without cleanup"
        if first is None:
            return f"{name}, it cannot be trusted for {last} steps anywhere on this map."
        row, column = first
        return (
            f"{name}, it can be trusted for {last} steps at {holds.sum()} of {holds.size} "
            f"settings, from about {AXES[swept.x_name]} = {value_name(swept.x[column])} with "
            f"{AXES[swept.y_name]} = {value_name(swept.y[row])}."
        )

    def where(arm: str) -> str:
        if (first := swept.first_holding(arm)) is None:
            return "at none of these values"
        when = "first" if first[1] else "already"
        return f"{when} at {AXES[swept.x_name]} = {value_name(swept.x[first[1]])}"

    return (
        f"Without cleanup, it can be trusted for {last} steps {where('raw')}. With cleanup, it can "
        f"{where('cleanup')}."
    )


def varied(ctx: PageContext) -> ComparedResult:
    world, settings = ctx.world, _only(ctx.settings)
    return ctx.compute(run_variations, world, settings, quick=is_quick(world, settings))


@shows(varied)
def variations(ctx: PageContext, compared: ComparedResult) -> Blocks:
    yield figure("variations", *map(fig.chart, compared_charts(compared)), may_lead=False)
    yield say(variations_sentence(compared))
    yield note(
        f"With {memory_in_words(ctx.settings, 'roles', 'writes')}. Neither change supplies a move "
        "that was never made."
    )


def variations_sentence(compared: ComparedResult) -> str:
    """Of the arm and the change that gain most."""
    plain, *changed = compared.results
    gains = {
        (arm, name): compared.results[name].final(arm) - compared.results[plain].final(arm)
        for arm in ("cleanup", "raw")
        for name in changed
    }
    arm, best = max(gains, key=gains.__getitem__)
    if gains[arm, best] < ALIKE:
        return "Not at these settings: no change adds five points at the last step. Try a lower D."
    return (
        f"Yes. {'With' if arm == 'cleanup' else 'Without'} cleanup, accuracy at the last step "
        f"{change(*(compared.results[name].final(arm) for name in (plain, best)))} on the line "
        f"“{COMPARED_LOOKS[best][0]}”."
    )


def formulas(ctx: PageContext) -> str:
    others = max(ctx.world.n_states - 1, 1)
    return rf"""
With no cleanup, a rollout holds when a read puts most of its weight on one store. With a
residual at cosine $c$ to the right code and about 0 to the other {others:,}, that weight is
$e^{{\beta c}} / (e^{{\beta c}} + {others})$, which passes one half at
$\beta = \ln({others}) / c$. Four moves share a map, so $c$ is about 0.45 at best, and the turn
comes near $\beta = {np.log(others) / 0.45:.1f}$.
"""
