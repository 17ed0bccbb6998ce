"""The guesses of Plan."""

from core.wording import change, percent

from ...context import PageContext
from ...exercises import try_this
from .views import result

AS_OFTEN, FEWER = "Nearly as often", "Far less often"
LITTLE, MOST = "Few of them", "Most of them"


@try_this(
    "A good model",
    "After 2,000 steps the memory predicts about nine moves in ten correctly. How often do its "
    "plans arrive?",
    (AS_OFTEN, FEWER),
    expected=FEWER,
    settings={"budget": 2000},
)
def judge_good_model(ctx: PageContext) -> tuple[str, str]:
    scored = result(ctx)
    one_step, arrived = scored.one_step.mean(), scored.mean("trusting")
    return FEWER if arrived < one_step - 0.2 else AS_OFTEN, (
        f"{percent(one_step)} of moves are correct, and {percent(arrived)} of trips arrive. One "
        "false move spoils a plan, and a false move is often a shortcut."
    )


@try_this(
    "Doubt the memory",
    "The memory stays as it is, but the planner skips moves that it barely remembers. How many "
    "of the failed trips does that save?",
    (LITTLE, MOST),
    expected=MOST,
    settings={"budget": 2000, "planner": "wary"},
)
def judge_wary(ctx: PageContext) -> tuple[str, str]:
    scored = result(ctx)
    trusting, wary = scored.mean("trusting"), scored.mean("wary")
    return _saved(trusting, wary), (
        f"The share that arrives {change(trusting, wary)}, with no new experience. A weak match "
        "tells the planner what the memory does not know."
    )


@try_this(
    "Look after every step",
    "The trusting agent now sees where each step really led, and plans again. How many of the "
    "failed trips does that save?",
    (LITTLE, MOST),
    expected=LITTLE,
    view="replan",
)
def judge_replanning(ctx: PageContext) -> tuple[str, str]:
    scored = result(ctx)
    once, again = scored.mean("trusting"), scored.mean("trusting", "arrived_replanning")
    return _saved(once, again), (
        f"The share that arrives {change(once, again)}. The false move is still in the memory, so "
        "the new plan heads back to it. On ice, where the model is right, replanning helps more."
    )


def _saved(before: float, after: float) -> str:
    return MOST if after - before > (1 - before) / 2 else LITTLE
