"""The views of Transfer."""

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
from core.figures.transfer import answers_chart, bias_charts
from core.networks.models import KINDS
from core.wording import percent
from core.worlds.grid import Grid

from ... import figures as fig
from ...blocks import Blocks, Fold, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames, Player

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
    trained, untrained = (done.accuracy[name] for name in right)
    answer = {"above": "Yes" if trained.mean() > 0.95 else "Somewhat", "below": "No"}
    yield say(
        f"{answer.get(compared(trained, untrained), 'Not clearly')}. Over {LABEL_SETS} such tasks, "
        f"the pretrained {KINDS[done.settings.model].label} labels {percent(trained.mean())} of "
        f"new walks correctly, against {percent(untrained.mean())} with no pretraining. One that "
        "knew the states would get them all."
    )
    yield note(f"The page opens on a typical task. {_small_print(done)}")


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
        f"Pretraining came {percent(done.pretraining)} of the way from blind guessing to the best "
        "possible."
    )


def compared(first: Floats, second: Floats) -> str:
    """Two scores on the same tasks. They differ if the 95% interval of the gap leaves out 0."""
    gap = mean_of(first - second)
    if gap.mean is None or abs(gap.mean) <= max(gap.margin, 0.01):
        return "not clearly different from"
    return "above" if gap.mean > 0 else "below"


def respects_states(done: TransferResult) -> str:
    own, other = (done.scores[whose]["r_ib"] for whose in ("trained", "untrained"))
    answer = (
        "Only partly" if compared(own, other) == "above" else "No more than without pretraining"
    )
    answer = "Yes" if min(own.mean(), done.scores["trained"]["d_ib"].mean()) > 0.9 else answer
    split, before = (percent((1 - score.mean()) / 2) for score in (own, other))
    return (
        f"{answer}. Two walks that end in the same state should get the same label, and {split} of "
        f"such pairs do not. With no pretraining it is {before}."
    )


def by_legal_moves(done: TransferResult) -> str:
    same, other = (done.scores["trained"][f"d_ib_{word}_legal"] for word in ("same", "other"))
    if np.isnan(same).any() or compared(same, other) != "below":
        return ""
    return (
        " It mostly confuses states that allow the same moves, which predicting never had to tell "
        "apart."
    )


@shows(result)
def scores(ctx: PageContext, done: TransferResult) -> Blocks:
    first, second, split = map(fig.chart, bias_charts(done))
    yield figure("scores", first, second)
    yield say(respects_states(done) + by_legal_moves(done))
    yield note(
        "Always giving one label wins the first score, and tossing a coin wins the second, so only "
        f"the two together count. Whiskers are 95% intervals, over tasks. {_small_print(done)}"
    )
    yield Fold("legal", "Which states it confuses", lambda: [figure("legal", split)])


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
