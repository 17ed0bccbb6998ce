"""Coherence of the visitor's own network, seen in one pair of histories."""

import numpy as np

from core.experiments.networks.histories import HistoryPair, HistoryPairs, history_pairs
from core.experiments.networks.places import noun
from core.experiments.networks.training import TrainingRun
from core.experiments.report.examine import Report
from core.figures.charts import Chart, bar, bars, share_axis
from core.figures.report import finding_chart
from core.tasks.walks import WalkTask
from core.wording import percent

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames, Player
from .. import networks
from ..report.views import ASKS
from ..world_boards import trail, where, world_board

CONCEPTS = ("network", "raw")  # of the two walks


def pairs_of(ctx: PageContext) -> HistoryPairs:
    return ctx.compute(history_pairs, networks.network(ctx), label="Comparing histories")


@shows(networks.network, pairs_of, networks.examined)
def two_histories(
    ctx: PageContext, found: TrainingRun, pairs: HistoryPairs, tested: Report
) -> Blocks:
    yield from networks.if_unlearned(ctx, found)
    task, ranks, shown = found.task, list(pairs.by_rank), list(pairs.by_rank.values())
    if shown:
        boards = [_history(task, shown, which) for which in range(2)]
        # It opens on a failure only where the verdict is that there are many.
        start = ranks.index("in the worst 1%") if tested.coherent.verdict == "no" else 0
        player = Player("This pair is", ranks, start, play=False)
        answers = fig.chart(
            Frames([_answers(task, pair) for pair in shown]),
            caption="The two bars of each move should be equally long.",
        )
        yield figure("pair", *boards, answers, players=[player])
    yield say(sentence(tested, noun(task.world)))
    if chart := finding_chart(tested, "coherent"):
        yield figure("coherent", fig.chart(chart, caption=ASKS["coherent"]), may_lead=False)
    yield note(
        f"{networks.describe(found)} The pairs on show are ranked among {pairs.searched:,} by "
        "their very next prediction. The verdict is Report's, whose tests look several moves "
        "further."
    )


def _history(task: WalkTask, pairs: list[HistoryPair], which: int) -> fig.Panel:
    world = task.world
    told = [[task.tokens[token] for token in pair.tokens[which]] for pair in pairs]
    starts, ends = ([where(world)[pair.trails[which, [n]]] for pair in pairs] for n in (0, -1))
    return world_board(
        f"Walk {which + 1}",
        world,
        Frames([trail(world, pair.trails[which]) | {"concept": CONCEPTS[which]} for pair in pairs]),
        fig.markers("baseline", Frames(starts), "where it began", 0.5),
        fig.markers("truth", Frames(ends), "where both end"),
        caption=Frames([networks.spelled(task, each, 24 if world.grid else 4) for each in told]),
        size=220,
    )


def _answers(task: WalkTask, pair: HistoryPair) -> Chart:
    """The tokens on which the two differ most come first."""
    shown = networks.shown_tokens(task, pair.truth, pair.predicted)
    most = np.maximum(pair.truth, pair.predicted.max(axis=0))
    tokens = sorted(
        shown, key=lambda token: (most[token] < 0.01, -np.ptp(pair.predicted[:, token]))
    )
    items = [
        bar(
            f"{task.tokens[token]}, after walk {which + 1}",
            CONCEPTS[which],
            pair.predicted[which, token],
            gap=not which,
            truth=pair.truth[token],
        )
        for token in tokens[:3]
        for which in range(2)
    ]
    return bars("What it predicts next", items, share_axis("Chance; the truth is outlined"))


def sentence(tested: Report, place: str) -> str:
    found = tested.coherent
    if "compression" not in found.marks:
        return f"That cannot be tested here. {found.reason}"
    scores = {name: found.scores[name]["model"].value for name in found.marks}
    alike = f"{percent(scores['compression'])} of such pairs"
    if found.verdict == "yes":
        return (
            f"Yes. It gives the same answers after {alike}, even several moves ahead, and it also "
            f"tells apart walks that end in different {place}s."
        )
    answer = "No." if found.verdict == "no" else "It is unclear."
    if found.verdict == "unclear" and all(scores[name] > found.marks[name] for name in scores):
        return f"{answer} {found.reason}"
    if min(scores, key=lambda name: scores[name] / found.marks[name]) == "compression":
        return (
            f"{answer} The picture is one pair of walks to the same {place}. The full test, called "
            "compression, takes many, and asks if the network allows the same next few moves after "
            f"both. It does for only {alike}, where a pass takes "
            f"{percent(found.marks['compression'])}."
        )
    weakest = min(("recall", "precision"), key=lambda name: scores.get(name, 1))
    return (
        f"{answer} It must also tell apart walks that end in different {place}s, and on that test, "
        f"{weakest}, it scores {percent(scores[weakest])}, where a pass takes "
        f"{percent(found.marks[weakest])}."
    )
