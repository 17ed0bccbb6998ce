"""The views of Inside one step."""

from functools import partial
from typing import Any

import numpy as np

from core.experiments.memory.one_step import StepResult, run_step
from core.figures.one_step import VECTOR_NAMES, vectors_chart
from core.memory.memory import NOTHING
from core.wording import decimal, percent

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames, Player
from ..cells import choose_cell, note_unusable
from ..memory import cells_of, is_quick, need_grid
from ..memory_words import memory_in_words

# stage: the vectors on show, the last of which is compared with every cell
STAGES = {
    "store": ("role", "next_code", "binding", "map"),
    "look up": ("code", "map", "blend"),
    "unlock": ("blend", "role", "residual"),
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
        return ["Nothing is stored anywhere."] * len(STAGES)
    return [
        "The store is locked, so it resembles no cell."
        if step.vectors["map"].any()
        else "No move was made from this cell, so its store is empty.",
        "Looking up this cell fetches its store, mixed with a little of the others.",
        "The move's key unlocks the next cell's code, plus noise."
        if step.writes
        else "This move was never stored, so its key has nothing here to unlock.",
        "The most similar code replaces the noisy one. That is cleanup.",
    ]


@shows(result)
def stages(ctx: PageContext, step: StepResult) -> Blocks:
    here, outcomes = _marks(ctx, step)
    compared = [keys[-1] for keys in STAGES.values()]
    weights = _board(
        ctx,
        "Whose stores are looked up",
        fig.heat("raw", np.sqrt(step.weights), "weight", percent=False),
        here,
        caption=f"{percent(step.weights[step.state])} comes from this cell's own store",
    )
    cosines = Frames([step.similarity[key] for key in compared])
    similarity = _board(
        ctx,
        Frames([f"{VECTOR_NAMES[key][0]}: which cell is it like?" for key in compared]),
        fig.heat("similarity", cosines, "similarity", 0.5, percent=False),
        outcomes,
        caption=Frames(_captions(step)),
    )
    vectors = fig.chart(Frames([vectors_chart(step, keys) for keys in STAGES.values()]))
    player = Player("Stage", [f"{n}, {name}" for n, name in enumerate(STAGES, 1)], start=0)
    yield figure("stages", weights, similarity, vectors, players=[player])
    yield say(verdict(step, ctx.settings.action))
    yield note(
        "Similarity is the cosine between two vectors: 1 if they are the same, and near 0 if they "
        f"are unrelated. Locking is called binding. With {memory_in_words(ctx.settings)}."
    )
    yield from note_unusable(ctx, ctx.settings.cell)


def verdict(step: StepResult, action: str) -> str:
    here, cosines = step.labels[step.state], step.similarity["residual"]
    if step.predicted == NOTHING:
        return f"Nothing is stored here, so moving {action} from {here} has no prediction."
    possible = step.chances > 0
    rival = ""
    if not possible.all():
        rival = f", against {decimal(cosines[~possible].max())} for the best wrong one"
    if not possible[step.predicted]:
        outcome = "a wrong cell" + ("" if step.writes else ", since this move was never stored")
    else:
        outcome = "the true cell" if possible.sum() == 1 else "one of the move's outcomes"
    return (
        f"By lock and key. Unlocking the store of {here} with “{action}” gives a noisy vector, "
        f"with a similarity of {decimal(cosines[possible].max())} to the right cell{rival}. So "
        f"cleanup picks {outcome}."
    )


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
