"""Keeping track: the shell game in words, or chess."""

from functools import partial
from html import escape

from core.experiments.experiment import Result
from core.experiments.language.in_words import (
    CUPS,
    LONGEST,
    InWords,
    recorded_words,
    story,
    worked_examples,
)
from core.experiments.networks.cups import Tracking
from core.figures.networks import tracking_chart
from core.wording import percent

from ... import figures as fig
from ...blocks import Blocks, Box, Fold, Html, figure, note, say, shows
from ...context import PageContext
from ...controls import CONTROL_ROW, control
from ..cups import swaps_on_show, table
from ..edit.carrying import LOOKS, tracked
from . import chess_games
from .live import OnScreen, model_label, provenance

OPENING_SWAPS = 2


@shows()
def keeping_track(ctx: PageContext) -> Blocks:
    yield Box("game", [partial(control, ctx, "game")], CONTROL_ROW)
    yield in_words if ctx.settings.game == "cups" else chess_games.coherent


def words(ctx: PageContext) -> InWords:
    return recorded_words(ctx.settings.model)


def export(ctx: PageContext) -> Result:
    if ctx.settings.game == "chess":
        return chess_games.coherent_export(ctx)
    return OnScreen({"swaps": range(LONGEST + 1), "right": words(ctx).tracking.right.tolist()})


def answer(model: str, tracking: Tracking) -> str:
    none, later = tracking.right[0], tracking.right[2:].mean()
    if none < 0.9:
        return (
            f"This test cannot say. Even with no swap, {model} finds the ball only {percent(none)} "
            "of the time, so it does not understand the question."
        )
    return (
        f"{'Yes' if later > 0.9 else 'No'}. With no swap, {model} finds the ball {percent(none)} "
        f"of the time, so it understands the question. From 2 to {len(tracking.right) - 1} swaps "
        f"it averages {percent(later)}, and guessing gets a third."
    )


@shows(words)
def in_words(ctx: PageContext, recorded: InWords) -> Blocks:
    swaps, model = swaps_on_show(ctx, OPENING_SWAPS), model_label(ctx)
    read = [f"It reads: “{story((0, *swaps[0, :end]))} …”" for end in range(swaps.shape[1] + 1)]
    beliefs = {(f"{model} thinks (recorded)", "target"): recorded.beliefs(swaps[0])}
    yield table(ctx, swaps, beliefs, LONGEST, CUPS, read)
    yield say(answer(model, recorded.tracking))
    yield Box("beside", [beside_the_labs])
    yield note(
        "The lab's two networks were trained on this very game, and the language model never was. "
        "It is also tiny. So this shows that predicting text does not bring tracking for free, and "
        "not that large models cannot do it."
    )
    examples = Html(
        f'<p class="wm-note" style="white-space:pre-line">{escape(worked_examples())}</p>'
    )
    yield Fold("examples", "The six worked examples that it reads first", lambda: [examples])
    yield from provenance(ctx)


@shows(words, tracked)
def beside_the_labs(ctx: PageContext, recorded: InWords, own: list[Tracking]) -> Blocks:
    lines = {
        (f"Lab's {name}", concept): each
        for (name, concept), each in zip(LOOKS.values(), own, strict=True)
    }
    lines[model_label(ctx), "target"] = recorded.tracking
    yield figure("tracking", fig.chart(tracking_chart(lines)), may_lead=False)
