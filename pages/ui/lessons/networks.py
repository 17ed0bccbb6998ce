"""What the network's five pages share: one trained network, and ways to draw its tokens."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.arrays import Floats
from core.errors import InputError
from core.experiments.networks.remedies import Remedy, remedy_for, remedy_for_refusal
from core.experiments.networks.settings import TrainSettings
from core.experiments.networks.training import (
    LossCurve,
    TrainingRun,
    run_training,
    scoring_walks,
    training_settings,
)
from core.experiments.report.examine import Report
from core.experiments.report.training import examine_trained
from core.figures.networks import loss_chart
from core.networks.models import KINDS
from core.tasks.walks import N_MOVES, WalkTask
from core.wording import percent
from core.worlds.grid import MOVES
from core.worlds.world import World

from .. import figures as fig
from ..blocks import Blocks, Box, Text, figure
from ..context import PageContext
from ..jobs.profile import PROFILE
from ..jobs.session_jobs import RESULTS
from ..lesson import Lesson
from ..stage import Refusal
from ..state.session import MINE
from .world_boards import trail, where, world_board

WORLDS = (
    "walled-5x5", "world-a", "world-b", "maze", "hanoi", "lock", "shell-game", "mess3", "rrxor",
)  # fmt: skip
STAGED = ("task", "hidden", "steps", "seed")
SHOWN_MOVES = 8
MOST_TOKENS = 8  # in one chart
_SIGNS = dict(zip(MOVES, "↑↓←→", strict=True))


def trained(
    ctx: PageContext,
    world: World,
    settings: TrainSettings,
    keep: str = "training",
    beside: Callable[[LossCurve], Blocks] = lambda _: (),
) -> TrainingRun:
    """The network for these settings. Until it is ready, the view shows its loss falling."""
    if (settings.hidden or 0) > (most := PROFILE.units // KINDS[settings.model].layers):
        raise InputError(f"This server has room for at most {most} hidden units in that network.")
    resolved = RESULTS(_settings_or_refusal, world, settings)
    if isinstance(resolved, str):
        raise Refusal(resolved, _offer(ctx, RESULTS(remedy_for_refusal, world)))
    return ctx.compute(
        run_training,
        world,
        resolved,
        label=f"Training the {KINDS[settings.model].label}",
        keep=keep,
        so_far=lambda curve: [
            *beside(curve),
            figure("training", fig.chart(loss_chart(curve, resolved.steps))),
        ],
    )


def _settings_or_refusal(world: World, settings: TrainSettings) -> TrainSettings | str:
    """Building the task is slow on a large world, so a refusal is worth caching too."""
    try:
        return training_settings(world, settings)
    except InputError as error:
        return str(error)


def network(ctx: PageContext) -> TrainingRun:
    return trained(ctx, ctx.world, ctx.settings)


def examined(ctx: PageContext) -> Report:
    return ctx.compute(examine_trained, network(ctx), label="Running the three tests")


def known_report(ctx: PageContext) -> Report | None:
    try:
        resolved = RESULTS(_settings_or_refusal, ctx.world, ctx.settings)
    except InputError:  # a drawing with no floor, as the view says
        return None
    found = ctx.known(run_training, ctx.world, resolved)
    return None if found is None else ctx.known(examine_trained, found)


lesson = partial(
    Lesson, group="network", worlds=WORLDS, own_world=True, of_world=("task",), staged=STAGED,
    apply_label="Train", report=known_report,
)  # fmt: skip


def if_unlearned(ctx: PageContext, found: TrainingRun) -> Blocks:
    """A warning, with one change on offer."""
    if not found.learned:
        remedy = remedy_for(ctx.world, found)
        warning = (
            f"This network has not learned the task: its loss has come only "
            f"{percent(found.progress)} of the way from blind guessing to the best possible. "
            + (remedy.reason if remedy else "Try more hidden units, or a smaller world.")
        )
        row = {"horizontal": True, "vertical_alignment": "center"}
        yield Box("unlearned", [Text("warning", warning), *_offer(ctx, remedy)], row)


def _offer(ctx: PageContext, remedy: Remedy | None) -> Blocks:
    def apply(remedy: Remedy) -> None:
        if remedy.grid:
            ctx.session.set_drawing(remedy.grid)
            ctx.set_world(MINE)
        ctx.set(**remedy.settings)

    if remedy:
        undo = "The changed world becomes your drawing. Undo, on Draw, takes that back."
        hint = undo if remedy.grid else None
        yield partial(st.button, remedy.label, "remedy", hint, apply, (remedy,), type="primary")


def describe(found: TrainingRun) -> str:
    settings = found.settings
    return (
        f"This network ({found.kind.label}, {settings.hidden} hidden units) trained for "
        f"{settings.steps:,} steps to predict {settings.task}, with seed {settings.seed}."
    )


def spelled(task: WalkTask, tokens: Sequence[str], most: int) -> str:
    """The last few tokens, with a grid's as arrows and letters."""
    if task.world.grid:
        tokens = [_SIGNS.get(token, token.removeprefix("tile ")) for token in tokens]
    shown = ["…", *tokens[-most:]] if len(tokens) > most else tokens
    return (" " if task.world.grid else ", ").join(shown) or "nothing yet"


def sample_board(found: TrainingRun, title: str, size: int) -> fig.Panel:
    """The world with the start of one walk on it, above the tokens that the walk gives."""
    task, world = found.task, found.task.world
    walk = scoring_walks(task, found.settings.seed)[:1]
    states = walk.states[0, : SHOWN_MOVES + 2 - task.stride]
    tokens = walk.tokens[0, : task.reads.start + task.stride * (len(states) - 1)]
    names = spelled(task, [task.tokens[token] for token in tokens], len(tokens))
    agent = fig.markers("truth", where(world)[states[-1:]])
    caption = f"The network gets only: {names}"
    return world_board(title, world, trail(world, states), agent, caption=caption, size=size)


def shown_tokens(task: WalkTask, *chances: Floats) -> list[int]:
    """The moves or the colors, whichever `chances` (..., V) are about; of many, the likeliest."""
    most = np.max([each.reshape(-1, len(task.tokens)).max(axis=0) for each in chances], axis=0)
    if task.world.grid is None:
        return sorted(np.argsort(-most)[:MOST_TOKENS].tolist())
    moves = chances[0][..., :N_MOVES].any()
    return list(range(N_MOVES) if moves else range(N_MOVES, len(task.tokens)))


def prediction(name: str, concept: str, chances: Any, note: Any = "") -> fig.Spec:
    return {"name": name, "concept": concept, "chances": chances, "note": note}


def compasses(
    title: Any, items: Sequence[fig.Spec], truth: Any, outline: str, top: float
) -> fig.Panel:
    """Each `prediction` of a move as four arrows, which are longest at a chance of `top`."""
    spec = {"items": items, "truth": truth, "outline": outline, "top": top}
    kind = "predictions" if len(items) > 1 else "prediction"
    return fig.Panel({"kind": kind, "title": title, **spec})
