"""The guesses of Inside one step."""

from core.memory.memory import NOTHING
from core.wording import count, percent

from ...context import PageContext
from ...exercises import try_this
from .views import result

FORGETS, BLENDS = "The memory forgets", "The read blends in other cells"
SILENT, ANSWERS = "That it does not know", "It names a cell anyway"


@try_this(
    "Soften the read",
    "β drops from 5 to 2. What changes?",
    (FORGETS, BLENDS),
    expected=BLENDS,
    settings={"beta": 2},
)
def judge_soft_read(ctx: PageContext) -> tuple[str, str]:
    step = result(ctx)
    own = step.weights[step.state]
    return BLENDS if own < 0.5 else FORGETS, (
        f"Only {percent(own)} of the read comes from this cell's store. The stores are the same as "
        "before: β is not a learning rate."
    )


@try_this(
    "Ask about a move never made",
    "After only 25 steps of wandering, what does cleanup say about a corner?",
    (SILENT, ANSWERS),
    expected=ANSWERS,
    settings={"budget": 25, "cell": (0, 0)},
)
def judge_unwritten(ctx: PageContext) -> tuple[str, str]:
    step = result(ctx)
    if step.predicted == NOTHING:
        return SILENT, "There is nothing to read at all."
    answer = (
        f"It answers {step.labels[step.predicted]}, where the truth is {step.labels[step.true]}"
    )
    if step.writes:
        made = count(round(step.writes), "time")
        return ANSWERS, f"{answer}. With this seed the move was made, {made}: tap a far cell."
    return ANSWERS, f"{answer}, for a move that was never stored. Some code is always nearest."
