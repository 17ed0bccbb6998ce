"""The views of Transfer."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.evidence.estimates import mean_of
from core.evidence.transfer import FINE_TUNING, LABEL_SETS
from core.experiments.transfer import (
    HIDDEN,
    LENGTH,
    PREFIXES,
    TransferResult,
    TransferSettings,
    run_transfer,
)
from core.figures.transfer import answers_chart, bias_charts, by_states_charts
from core.networks.models import KINDS
from core.wording import percent
from core.worlds.grid import Grid

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames, Player

STATES = (2, 3, 5, 8)
LABEL = "Pretraining, then fine-tuning"


def transferred(ctx: PageContext, settings: TransferSettings) -> TransferResult:
    return ctx.compute(run_transfer, settings, label=LABEL)


def result(ctx: PageContext) -> TransferResult:
    return transferred(ctx, ctx.settings)


def typical_task(done: TransferResult) -> int:
    """Among those with both labels, the one on which both networks come closest to their means."""
    off = sum(np.abs(accuracy - accuracy.mean()) for accuracy in done.accuracy.values())
    return int(np.where(np.ptp(done.labels, axis=1) > 0, off, np.inf).argmin())


@shows(result)
def one_task(ctx: PageContext, done: TransferResult) -> Blocks:
    tasks = range(LABEL_SETS)
    right = {
        name: [f"{percent(a)} right on this task." for a in each]
        for name, each in done.accuracy.items()
    }
    charts = [
        fig.chart(
            Frames([answers_chart(done, name, k) for k in tasks]), caption=Frames(right[name])
        )
        for name in right
    ]
    player = Player("New task", [str(k + 1) for k in tasks], start=typical_task(done))
    yield figure("task", _line(done), *charts, players=[player])
    trained, untrained = (percent(done.accuracy[name].mean()) for name in right)
    yield say(
        f"Over all {LABEL_SETS} tasks, the pretrained {KINDS[done.settings.model].label} labels "
        f"{trained} of unseen walks right, and the untrained one {untrained}."
    )
    yield note(
        "A network that respects the states has every bar at 0% or 100%. Outlines mark the states "
        f"whose label is B. The page opens on a typical task. {_small_print(done)}"
    )


def _line(done: TransferResult) -> fig.Panel:
    def examples(task: int) -> str:
        told = " ".join(
            f"“{' '.join(moves)}” is {'AB'[done.labels[task, state]]}."
            for moves, state in done.examples[task]
        )
        return f"Walks start in state 1. Three of the {done.settings.examples} examples: {told}"

    cells = [(0, state) for state in range(done.settings.states)]
    words = [["AB"[label] for label in row] for row in done.labels]
    return fig.board(
        f"A label for states 1 to {len(cells)}",
        Grid(("." * len(cells),)),
        fig.heat("similarity", Frames(list(done.labels)), top=2.5, percent=False),
        fig.texts(cells, Frames(words), "Label"),
        caption=Frames([examples(task) for task in range(LABEL_SETS)]),
    )


def _small_print(done: TransferResult) -> str:
    return (
        f"Pretraining came {percent(done.pretraining)} of the way from blind guessing to the floor."
    )


def compared(first: Floats, second: Floats) -> str:
    """Two scores on the same tasks. They differ if the 95% interval of the gap leaves out 0."""
    gap = mean_of(first - second)
    if gap.mean is None or abs(gap.mean) <= max(gap.margin, 0.01):
        return "not clearly different from"
    return "above" if gap.mean > 0 else "below"


def against_untrained(done: TransferResult) -> str:
    told = []
    for measure, name in (("r_ib", "R-IB"), ("d_ib", "D-IB")):
        own, other = (done.scores[whose][measure] for whose in ("trained", "untrained"))
        told.append(
            f"{name} is {own.mean():.2f}, {compared(own, other)} the untrained {other.mean():.2f}"
        )
    return f"After pretraining, {told[0]}, and {told[1]}."


def by_legal_moves(done: TransferResult) -> str:
    same, other = (done.scores["trained"][f"d_ib_{word}_legal"] for word in ("same", "other"))
    if np.isnan(same).any():
        return "No two of these states have the same legal moves."
    return (
        f"Between states with the same legal moves its D-IB is {same.mean():.2f}, "
        f"{compared(same, other)} the {other.mean():.2f} between others."
    )


@shows(result)
def scores(ctx: PageContext, done: TransferResult) -> Blocks:
    yield figure("scores", *map(fig.chart, bias_charts(done)))
    yield say(f"{against_untrained(done)} {by_legal_moves(done)}")
    yield note(
        "A constant wins the first score and a coin the second, so only the two together count. A "
        "low score between states with the same legal moves shows a network that groups states by "
        f"what may come next. Whiskers are 95% intervals, over tasks. {_small_print(done)}"
    )


def _by_states(results: list[TransferResult]) -> Blocks:
    return [figure("states", *map(fig.chart, by_states_charts(results)))] if results else []


def each_length(ctx: PageContext) -> list[TransferResult]:
    jobs = [ctx.request(run_transfer, replace(ctx.settings, states=count)) for count in STATES]
    return ctx.wait(jobs, LABEL, lambda: _by_states([job.result for job in jobs if job.done]))


@shows(each_length)
def by_states(ctx: PageContext, results: list[TransferResult]) -> Blocks:
    yield from _by_states(results)
    fewest, most = (results[end].scores["trained"]["r_ib"] for end in (0, -1))
    yield say(
        f"With {STATES[-1]} states the pretrained network's R-IB is {most.mean():.2f}, "
        f"{compared(most, fewest)} its {fewest.mean():.2f} with {STATES[0]}."
    )
    yield note(
        "R-IB is 1 if walks that end in one state always get one answer. D-IB is 1 if walks that "
        "end in different states get different answers half of the time. Each point is a network "
        "of its own. Bands are 95% intervals, over tasks."
    )


def formulas(ctx: PageContext) -> str:
    r_ib, d_ib = (result(ctx).score("trained", measure).mean for measure in ("r_ib", "d_ib"))
    return rf"""
$$\text{{R-IB}} = 1 - 2\,P(\text{{answers differ}} \mid \text{{same state}}) = {r_ib:.2f}$$

$$\text{{D-IB}} = 2\,P(\text{{answers differ}} \mid \text{{other states}}) = {d_ib:.2f}$$

These are Vafa et al.'s (2025) measures of *inductive bias*, over all pairs among {PREFIXES:,}
unseen walks of up to {LENGTH - 1} moves. For each of {LABEL_SETS} tasks, a network of {HIDDEN}
units gets a new head, and all its weights take {FINE_TUNING.steps} steps of Adam. Any two states
have different labels in exactly half of the tasks, so an oracle scores 1 and 1.
"""
