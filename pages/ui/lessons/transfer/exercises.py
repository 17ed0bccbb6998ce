"""Transfer's guesses: what a network's answers to a new task depend on."""

from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .views import respects_states, result

RESPECT = "Almost always", "Far from always"
PREDICTS = "Nearly all", "Far from all"


@try_this(
    "Only two states",
    "The line has two states. Does the pretrained network give one answer to walks that end in the "
    "same state?",
    RESPECT,
    expected=RESPECT[0],
    settings={"states": 2},
    view="scores",
)
def two_states(ctx: PageContext) -> tuple[str, str]:
    done = result(ctx)
    respects = done.scores["trained"]["r_ib"].mean() > 0.9
    why = "Here each state has its own legal moves, so predicting them takes the whole state."
    return RESPECT[0 if respects else 1], f"{respects_states(done)} {why}"


@try_this(
    "A longer line",
    "On a line of eight states, the network predicts the next move nearly as well as is possible. "
    "Fine-tuned, how many unseen walks does it label right?",
    PREDICTS,
    expected=PREDICTS[1],
    settings={"states": 8},
)
def longer_line(ctx: PageContext) -> tuple[str, str]:
    done = result(ctx)
    right = done.accuracy["trained"].mean()
    return PREDICTS[0 if right > 0.9 else 1], (
        f"It labels {percent(right)} right, though pretraining came {percent(done.pretraining)} of "
        "the way to the best possible. The six inner states allow the same moves, so the next move "
        "says little about which one it is."
    )
