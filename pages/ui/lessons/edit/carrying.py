"""Carry or rebuild: two kinds of network at the shell game."""

from core.experiments.networks.cups import SHELL_GAME, Tracking, ball_beliefs, track_ball
from core.experiments.networks.edit_result import EditResult
from core.experiments.networks.editing import edit_network
from core.experiments.networks.settings import MOST_SWAPS, EditSettings, TrainSettings
from core.experiments.networks.training import TrainingRun, run_training, training_settings
from core.figures.networks import tracking_chart
from core.wording import count, percent

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ..cups import swaps_on_show, table

LOOKS = {"rnn": ("RNN", "network"), "transformer": ("Transformer", "transformer")}
OPENING_SWAPS = 8


def players(ctx: PageContext) -> list[TrainingRun]:
    asked = (TrainSettings(seed=ctx.settings.seed, model=model) for model in LOOKS)
    jobs = [ctx.request(run_training, SHELL_GAME, training_settings(SHELL_GAME, s)) for s in asked]
    return ctx.wait(jobs, "Training an RNN and a transformer on the shell game")


def tracked(ctx: PageContext) -> list[Tracking]:
    seed = ctx.settings.seed
    return [ctx.compute(track_ball, each.network, seed, quick=True) for each in players(ctx)]


def patched(ctx: PageContext) -> list[EditResult]:
    settings = EditSettings(seed=ctx.settings.seed, roll=4)
    return ctx.wait([ctx.request(edit_network, each, settings) for each in players(ctx)], "Editing")


def reach(tracking: Tracking) -> str:
    if tracking.reach == len(tracking.right) - 1:
        return f"keeps track through all {tracking.reach} swaps"
    if tracking.reach < 1:
        return "does not follow even one swap"
    return f"loses the ball after {count(tracking.reach, 'swap')}"


def answer(carried: Tracking, rebuilt: Tracking) -> str:
    winner = "The RNN." if carried.reach > rebuilt.reach else "With this seed, not the RNN."
    return (
        f"{winner} It {reach(carried)}, since it carries the ball's place and updates it. The "
        f"transformer {reach(rebuilt)}: it must rebuild that place from all the swaps, each time."
    )


@shows(players, tracked)
def shell_game(ctx: PageContext, runs: list[TrainingRun], scores: list[Tracking]) -> Blocks:
    swaps = swaps_on_show(ctx, OPENING_SWAPS)
    beliefs = {
        (f"The {run.kind.label} thinks", concept): ball_beliefs(run.network, swaps)[0]
        for (_, concept), run in zip(LOOKS.values(), runs, strict=True)
    }
    yield table(ctx, swaps, beliefs, MOST_SWAPS)
    yield say(answer(*scores))
    yield figure(
        "tracking", fig.chart(tracking_chart(dict(zip(LOOKS.values(), scores, strict=True))))
    )
    yield why_edits_last
    yield note(
        "Both networks learned to predict shuffles in which, one time in five, a cup is lifted. "
        "What a network thinks is its prediction of which lifted cup would show the ball. This "
        "transformer has two layers; a deeper one can follow more swaps."
    )


@shows(patched)
def why_edits_last(ctx: PageContext, edits: list[EditResult]) -> Blocks:
    carried, rebuilt = (
        percent(
            max(0, 1 - done.arms["patch"].distance[1:].sum() / done.arms["none"].distance[1:].sum())
        )
        for done in edits
    )
    yield say(
        "That is also why an edit can last in one and not in the other. Tell each that the ball is "
        f"under another cup, and over the next four tokens {carried} of the change survives in the "
        f"RNN. In the transformer {rebuilt} does, since it rereads swaps that no edit touched."
    )
