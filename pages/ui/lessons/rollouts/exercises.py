"""The guesses of Rollouts."""

from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .views import result

LOST, HALF, PERFECT = "Still lost", "About half right", "Nearly perfect"
UNWRITTEN, BLURRED = "Moves that were never stored", "Moves that blur together"


@try_this(
    "Sharpen the read",
    "Every move is stored, and β goes from 5 to 15. Without cleanup, how does step 32 fare?",
    (LOST, HALF, PERFECT),
    expected=PERFECT,
    settings={"beta": 15, "budget": None},
)
def judge_sharp_read(ctx: PageContext) -> tuple[str, str]:
    raw = result(ctx).final("raw")
    why = "A read that is sharp enough picks out one cell, and so is a cleanup by itself."
    option = PERFECT if raw > 0.9 else HALF if raw > 0.2 else LOST
    return option, f"It ends at {percent(raw)}. {why}"


@try_this(
    "Short walk, huge vectors",
    "The wanderer takes only 240 steps, but D rises to 8,192. Does that rescue cleanup?",
    ("No", "Yes"),
    expected="No",
    settings={"budget": 240, "dim": 8192},
)
def judge_more_dimensions(ctx: PageContext) -> tuple[str, str]:
    scored = result(ctx)
    first, missing = scored.mean("cleanup")[0], 1 - scored.written.mean() / scored.pairs
    return "Yes" if first > 0.9 else "No", (
        f"Even the first step is right only {percent(first)} of the time, because "
        f"{percent(missing)} of the moves were never tried. No D can store what was not "
        "seen."
    )


@try_this(
    "Long walk, tiny vectors",
    "After 4,000 steps with D = 64, what trips most cleanup rollouts?",
    (UNWRITTEN, BLURRED),
    expected=BLURRED,
    settings={"dim": 64},
    view="errors",
)
def judge_few_dimensions(ctx: PageContext) -> tuple[str, str]:
    never, blurred, _ = result(ctx).causes.mean(axis=0)
    return BLURRED if blurred > never else UNWRITTEN, (
        f"{percent(blurred)} of rollouts first fail on a move that was stored, and "
        f"{percent(never)} on one that was not. Cleanup snaps to a wrong cell just as firmly."
    )
