"""The guesses of Sweeps."""

from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .views import result, varied

EITHER, BOTH = "Either a high β or a high D", "Both"
UNITARY, ONCE = "Unitary keys", "Writing each transition once"


@try_this(
    "Wander for longer",
    "At β = 5, is there a budget at which it holds for 32 steps without cleanup?",
    ("No", "Yes"),
    expected="No",
    settings={"sweep": "budget"},
)
def judge_budget(ctx: PageContext) -> tuple[str, str]:
    swept = result(ctx)
    best = swept.values("raw")[0].max()
    return "Yes" if best > 0.5 else "No", (
        f"Its best score at step {swept.points[0].final_step} is {percent(best)}, at any budget. "
        "The blur comes from the read, not from missing experience."
    )


@try_this(
    "Map β against D",
    "What does it take to do without cleanup?",
    (EITHER, BOTH),
    expected=BOTH,
    settings={"against": "dim"},
)
def judge_beta_against_dim(ctx: PageContext) -> tuple[str, str]:
    scores = result(ctx).values("raw")[0]
    alone = max(scores[0].max(), scores[:, 0].max())
    return BOTH if alone < 0.5 < scores[-1, -1] else EITHER, (
        f"With either setting at its lowest, it reaches {percent(alone)} at best. With both at "
        f"their highest it reaches {percent(scores[-1, -1])}."
    )


@try_this(
    "Explain the errors",
    "At D = 128, which change helps cleanup more?",
    (UNITARY, ONCE),
    expected=ONCE,
    settings={"dim": 128},
    view="variations",
)
def judge_variations(ctx: PageContext) -> tuple[str, str]:
    plain, once, unitary, _ = (each.final("cleanup") for each in varied(ctx).results.values())
    return ONCE if once > unitary else UNITARY, (
        f"From {percent(plain)}, unitary keys give {percent(unitary)} and writing once "
        f"{percent(once)}."
    )
