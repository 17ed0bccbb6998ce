"""The views of Inside one step."""

from functools import partial
from typing import Any

import numpy as np

from core.experiments.memory.one_step import StepResult, run_step
from core.figures.one_step import VECTOR_NAMES, vectors_chart
from core.memory.memory import NOTHING
from core.wording import count, decimal, percent

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames, Player
from ..cells import choose_cell, note_unusable
from ..memory import cells_of, is_quick, need_grid
from ..memory_words import memory_in_words

# stage: the vectors on show, the last of which is compared with every cell
STAGES = {
    "write": ("role", "next_code", "binding", "map"),
    "read": ("code", "map", "blend"),
    "unbind": ("blend", "role", "residual"),
    "clean up": ("residual", "cleaned"),
}


def result(ctx: PageContext) -> StepResult:
    world, settings = ctx.world, ctx.settings
    need_grid(world)
    return ctx.compute(run_step, world, settings, quick=is_quick(world, settings))


def _board(ctx: PageContext, title: Any, *layers: Any, **look: Any) -> fig.Panel:
    grid = need_grid(ctx.world)
    return fig.board(title, grid, *layers, on_click=partial(choose_cell, ctx, "cell"), **look)


def _marks(ctx: PageContext, step: StepResult) -> list[Any]:
    outcomes = np.flatnonzero(step.chances)
    label = "true next" if len(outcomes) == 1 else "possible next"
    return [
        fig.markers("chosen", cells_of(ctx.world, [step.state]), "this cell"),
        fig.markers("truth", cells_of(ctx.world, outcomes), label),
    ]


def _captions(step: StepResult) -> list[str]:
    if step.predicted == NOTHING:
        return ["Every map is empty."] * len(STAGES)
    return [
        "A map's facts are locked, so it matches a cell only by chance."
        if step.vectors["map"].any()
        else "No move was made from this cell, so its map is empty.",
        "The read blends the maps of the cells that match.",
        "The key unlocks the next cell, plus noise."
        if step.writes
        else "This move was never written, so its key has nothing here to unlock.",
        "The nearest code replaces the noisy one.",
    ]


@shows(result)
def stages(ctx: PageContext, step: StepResult) -> Blocks:
    here, outcomes = _marks(ctx, step)
    compared = [keys[-1] for keys in STAGES.values()]
    weights = _board(
        ctx,
        "The read's weights",
        fig.heat("raw", np.sqrt(step.weights), "√weight", percent=False),
        here,
        caption=f"{percent(step.weights[step.state])} on this cell's own map",
    )
    cosines = Frames([step.similarity[key] for key in compared])
    similarity = _board(
        ctx,
        Frames([f"{VECTOR_NAMES[key][0]}, against each cell" for key in compared]),
        fig.heat("similarity", cosines, "cosine", 0.5, percent=False),
        outcomes,
        caption=Frames(_captions(step)),
    )
    vectors = fig.chart(Frames([vectors_chart(step, keys) for keys in STAGES.values()]))
    player = Player("Stage", [f"{n}, {name}" for n, name in enumerate(STAGES, 1)], start=2)
    yield figure("stages", weights, similarity, vectors, players=[player])
    yield say(verdict(step, ctx.settings.action))
    yield note(f"With {memory_in_words(ctx.settings)}.")
    yield from note_unusable(ctx, ctx.settings.cell)


def verdict(step: StepResult, action: str) -> str:
    here, cosines = step.labels[step.state], step.similarity["residual"]
    if step.predicted == NOTHING:
        return f"Nothing is written here, so moving {action} from {here} has no prediction."
    written = f"written {count(round(step.writes), 'time')}" if step.writes else "never written"
    possible = step.chances > 0
    best = int(np.where(possible, cosines, -np.inf).argmax())
    others = "other" if possible.sum() == 1 else "impossible"
    rival = ""
    if not possible.all():
        rival = f", against {decimal(cosines[~possible].max())} for the best {others} cell"
    if not possible[step.predicted]:
        outcome = "a wrong cell, just as firmly"
    elif possible.sum() == 1:
        outcome = "the true cell"
    else:
        chance = percent(step.chances[step.predicted])
        outcome = f"one of the move's {possible.sum()} outcomes, which happens {chance} of the time"
    return (
        f"Moving {action} from {here} was {written}. The residual has a cosine of "
        f"{decimal(cosines[best])} to {step.labels[best]}{rival}, so cleanup snaps to {outcome}."
    )


@shows(result)
def reads(ctx: PageContext, step: StepResult) -> Blocks:
    passes, possible = step.passes, step.chances > 0
    target = "the true cell" if possible.sum() == 1 else "the possible cells"

    def board(title: str, weights: Any, caption: Any) -> fig.Panel:
        shading = fig.heat("raw", weights, "√weight", percent=False)
        return _board(ctx, title, shading, *_marks(ctx, step), caption=caption, size=280)

    captions = [f"{percent(weights[possible].sum())} on {target}" for weights in passes]
    yield figure(
        "reads",
        board("Fast: one pass", np.sqrt(passes[0]), captions[0]),
        board("Iterative: until it settles", Frames(np.sqrt(passes)), Frames(captions)),
        players=[Player("Pass", [str(n + 1) for n in range(len(passes))], start=len(passes) - 1)],
    )
    before, fast, iterative = (
        decimal(step.similarity[name][possible].max()) for name in ("residual", "fast", "iterative")
    )
    nearest = target if possible.sum() == 1 else "the nearest possible cell"
    yield say(
        "Nothing is written here, so there is no residual, and both reads show only noise."
        if step.predicted == NOTHING
        else f"The residual's cosine to {nearest} is {before}. One pass over the nearest codes "
        f"makes it {fast}, and the iterative read, which stops at pass {len(passes)}, makes it "
        f"{iterative}."
    )
    yield note(
        "These are the two ways in which the HeatherDB engine reads: a soft cleanup over the 20 "
        "nearest codes. The iterative read feeds its answer back in as the query, up to 10 times. "
        f"The memory has {memory_in_words(ctx.settings)}."
    )
    yield from note_unusable(ctx, ctx.settings.cell)


def formulas(ctx: PageContext) -> str:
    step, settings = result(ctx), ctx.settings
    return rf"""
**Bind** by circular convolution: $(r \circledast v)_k = \sum_j r_j \, v_{{k-j}}$, with
$D = {settings.dim}$ terms. **Unbind** by correlation, which nearly undoes it.

**Read** with weights $w = \text{{softmax}}({settings.beta:g} \, v \cdot x)$.
This cell's own code has a cosine of 1 and the other {len(step.labels) - 1:,} have about 0,
so its weight is near
$e^{{{settings.beta:g}}} / (e^{{{settings.beta:g}}} + {len(step.labels) - 1})$. Measured, it is
{step.weights[step.state]:.3f}.

Shading shows the square root of a weight, so that small ones show, and cosines from 0 to 0.5.
"""
