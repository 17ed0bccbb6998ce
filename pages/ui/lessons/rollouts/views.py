"""The views of Rollouts."""

import numpy as np
import streamlit as st

from core.experiments.memory.rollout_result import CAUSES, RolloutResult
from core.experiments.memory.trace import Trace
from core.figures.rollouts import CAUSE_LOOKS, causes_chart, decay_chart, held_out_chart
from core.memory.memory import NOTHING
from core.wording import count, percent
from core.worlds.drawing import cut_off
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...controls import button
from ...figures import Frames, Player
from ..cells import choose_cell, note_unusable
from ..memory import ARROWS, cells_of, need_grid, rollouts, traced
from ..memory_words import memory_in_words

MAX_MOVES = 128
NO_MODEL = "“No model” just guesses that nothing moved."
SLIDERS_ARE = (
    "D is how many numbers each vector has, β is how sharply the memory picks out the best match, "
    "and the budget is how many steps the wanderer takes."
)


def result(ctx: PageContext) -> RolloutResult:
    return rollouts(ctx, ctx.world, ctx.settings)


def first_seeds(ctx: PageContext) -> RolloutResult:
    return rollouts(ctx, ctx.world, ctx.settings, preview=True)


def verdict(scored: RolloutResult) -> str:
    steps, best = scored.final_step, scored.final("best_possible")
    cleanup, raw = (
        f"all {steps} steps" if horizon == steps > 1 else count(horizon, "step")
        for horizon in map(scored.usable_horizon, ("cleanup", "raw"))
    )
    told = (
        f"The memory can be trusted for {cleanup} with cleanup, and for {raw} without. That is how "
        "long it is right more than half of the time, and beats having no model."
    )
    if (missing := 1 - scored.written.mean() / scored.pairs) >= 0.02:
        told += f" The wanderer never tried {percent(missing)} of the possible moves."
    if best < 0.9995:
        told += f" Chance holds even a perfect model to {percent(best)} at the last step."
    return told


def stored(scored: RolloutResult) -> str:
    return f"It has stored {scored.written.mean():,.0f} of {scored.pairs:,} possible moves."


def _say(ctx: PageContext, scored: RolloutResult, sentence: str) -> Blocks:
    seeds, asked = len(scored.written), ctx.settings.repeats
    early = f"The server is busy: this is {seeds} of {asked} seeds, and the rest follow. "
    yield say(early + sentence if seeds < asked else sentence)


@shows(first_seeds)
def decay(ctx: PageContext, scored: RolloutResult) -> Blocks:
    world = ctx.world
    title = "Accuracy by step" + " (first seed)" * (len(scored.written) < ctx.settings.repeats)
    yield figure("decay", fig.chart(decay_chart(scored, title, 300), caption=NO_MODEL), half=True)
    if world.grid is not None and ctx.session.jobs.put_off:
        empty = fig.board("One rollout", world.grid, caption="It follows shortly.", size=230)
        yield figure("path", empty, half=True)
    elif world.grid is not None:
        yield one_rollout
    elif scored.held_out:
        yield figure("held", fig.chart(held_out_chart(scored.held_out)), half=True)
    yield from _say(ctx, scored, verdict(scored))
    ends = "" if world.available.all() else " A path that ends leaves the count from there on."
    if scored.final_step < scored.horizon:
        ends += f" Fewer than a tenth go past step {scored.final_step}, so the chart stops there."
    yield note(
        f"{SLIDERS_ARE} Here: {memory_in_words(ctx.settings)}. {stored(scored)} Lines are means "
        f"over {count(len(scored.written), 'seed')} (repeats with other random numbers), and bands "
        f"run from the worst to the best.{ends}"
    )


def track(world: World, states: list[int]) -> Frames:
    """A marker's cell at each step."""
    return Frames(cells_of(world, states)[:, None])


@shows(lambda ctx: traced(ctx, ctx.world, ctx.settings))
def one_rollout(ctx: PageContext, trace: Trace) -> Blocks:
    world, settings = ctx.world, ctx.settings
    last, steered = len(trace.actions), settings.moves is not None
    opening, taken = last if steered else min(4, last), tuple(trace.actions)

    def steer(move: int) -> None:
        """On from the step on show. Quick presses can come before the picture has followed."""
        steered_so_far, step = ctx.settings.moves, ctx.step("path")
        if steered_so_far is None:
            moves = tuple(trace.actions[: opening if step is None else step])
        else:
            moves = steered_so_far[:step]
        if len(moves) >= last and world.terminal[trace.true[last]] and moves[:last] == taken:
            st.toast("This path has ended. Go back a step, or tap a cell to start another.")
        elif len(moves) == MAX_MOVES:
            st.toast(f"A path has at most {MAX_MOVES} moves. Tap a cell to start another.")
        else:
            ctx.set(moves=(*moves, move))
            ctx.set_step("path", None)

    board = fig.board(
        "Your rollout" if steered else "One rollout",
        need_grid(world),
        fig.heat("raw", Frames(trace.cloud), "its guess with no cleanup", top=None),
        fig.markers("truth", track(world, trace.true), "the true cell"),
        fig.markers("cleanup", track(world, trace.cleanup), "with cleanup"),
        caption=Frames([step_caption(world, trace, step) for step in range(last + 1)]),
        on_click=lambda cell: choose_cell(ctx, "start", cell, moves=()),
        on_move=steer,
        size=230,
    )
    ticks = [str(step) for step in range(last + 1)]
    player = Player("Step", ticks, start=opening)
    yield figure("path", board, players=[player], half=True)
    if steered:
        yield button("Back to a random path", lambda: ctx.set(start=None, moves=None))
    yield from note_unusable(ctx, settings.start)


def step_caption(world: World, trace: Trace, step: int) -> str:
    if step == 0:
        return "All three start here."
    raw = "right" if trace.raw[step] == trace.true[step] else "wrong"
    ended = " The end." if world.terminal[trace.true[step]] else ""
    cleanup = _cleanup_at(world, trace, step)
    action, before = trace.actions[step - 1], world.cell_of(trace.true[step - 1])
    slips = need_grid(world).neighbor(before, action) != world.cell_of(trace.true[step])
    move = f"It aims {world.actions[action]}, but slips." if slips else ARROWS[action]
    if cleanup == "is right" and raw == "right":
        return f"{move} So far it is right, with cleanup or without.{ended}"
    return f"{move} With cleanup it {cleanup}; without, it is {raw}.{ended}"


def _cleanup_at(world: World, trace: Trace, step: int) -> str:
    before, now = trace.cleanup[step - 1 : step + 1]
    if now == trace.true[step]:
        return "is right"
    if before == NOTHING:
        return "is still lost"
    if world.terminal[before]:
        return f"has stopped (it thinks that the path ended at {world.states[before]})"
    if now == NOTHING:
        return f"is lost (nothing is stored for {world.states[before]})"
    if trace.unwritten[step - 1]:
        return "is wrong (that move was never stored)"
    if world.deterministic or before != trace.true[step - 1]:
        return "is wrong"
    could_be = world.next_distribution(before, trace.actions[step - 1])[now] > 0
    return "is wrong (by chance)" if could_be else "is wrong"


@shows(first_seeds)
def errors(ctx: PageContext, scored: RolloutResult) -> Blocks:
    world = ctx.world
    causes = CAUSES[: 2 if world.deterministic else 3]
    yield figure("errors", fig.chart(causes_chart(scored, causes)), *_maps(world, scored, causes))

    means = scored.causes.mean(axis=0)
    commonest = CAUSES[int(means.argmax())]
    stranded = world.grid and world.grid.start is None and cut_off(world).any()
    remedy = _REMEDIES["cut_off" if stranded and commonest == "never_written" else commonest]
    yield from _say(
        ctx,
        scored,
        f"{_BECAUSE[commonest]}: that is the first error in {percent(means.max())} of all "
        f"rollouts. {remedy}"
        if means.any()
        else "It does not: with cleanup, no rollout went wrong.",
    )
    yield note(
        f"With {memory_in_words(ctx.settings, 'beta')}. The experiment is repeated with other "
        "random numbers, and each repeat is called a seed. Whiskers run from the lowest seed to "
        "the highest. The wanderer on show is the first seed's."
    )


_BECAUSE = {
    "never_written": "Mostly because it meets a move that the wanderer never made",
    "interference": "Mostly because stored moves blur together, which is called interference",
    "chance": "Mostly because the world itself takes another turn",
}
_REMEDIES = {
    "never_written": "Only more wandering can mend it, and no D.",
    "cut_off": "Walls cut this world in parts, and a wanderer cannot walk from one to another.",
    "interference": "It fades with more dimensions.",
    "chance": "No memory can remove that.",
}


def _maps(world: World, scored: RolloutResult, causes: tuple[str, ...]) -> list[fig.Panel]:
    if world.grid is None:
        return []
    gaps = np.flatnonzero(scored.unwritten.any(axis=1))
    missing = scored.unwritten[gaps] * (1 if len(gaps) > 2 else 0.48)
    wander = fig.board(
        "Where the wanderer went",
        world.grid,
        fig.heat("visits", scored.visits, "visits", top=None, percent=False),
        fig.arrows("unwritten", world.cells[gaps], missing, "moves that it never made"),
    )
    layers = []
    for cause, counts in zip(causes, scored.first_errors, strict=False):
        name, concept = CAUSE_LOOKS[cause]
        sizes = 0.45 + 0.75 * np.sqrt(counts[counts > 0] / max(scored.first_errors.max(), 1))
        layers.append(fig.markers(concept, world.cells[counts > 0], name.lower(), sizes))
    return [wander, fig.board("Where it first went wrong", world.grid, *layers)]


def formulas(ctx: PageContext) -> str:
    settings, world = ctx.settings, ctx.world
    return rf"""
Each of the {world.n_states:,} states has a code $v_s$ and each action a key $r_a$: random unit
vectors of $D = {settings.dim}$ numbers. Two unrelated ones have a cosine of about
$\pm 1/\sqrt{{D}} = \pm {settings.dim**-0.5:.3f}$.

**Write** each step that is experienced: $M_s \mathrel{{+}}= r_a \circledast v_{{s'}}$.

**Cleanup** snaps to the nearest code: $\hat s' = \arg\max_j v_j \cdot \text{{unbind}}(M_s, r_a)$.

**With no cleanup**, a *raw* rollout carries the noisy vector $x$ on:
$x' \propto \text{{unbind}}(\sum_j w_j M_j, r_a)$, with
$w = \text{{softmax}}({settings.beta:g} \, v \cdot x)$.
"""
