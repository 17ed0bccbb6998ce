"""The guesses of Unseen states."""

from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .views import order_result, result

PERFECT, MOSTLY, LOST = "Still perfect", "Mostly right", "No better than random codes"
OPERATORS, MAPS = "One rule for each move", "Storing cell by cell"


@try_this(
    "Give the world edges",
    "The edges now block instead of wrapping. How do structured codes do?",
    (PERFECT, MOSTLY, LOST),
    expected=MOSTLY,
    world="open-9x9",
)
def judge_walls(ctx: PageContext) -> tuple[str, str]:
    scored = result(ctx)
    score = scored.accuracy["structured"].mean()
    return LOST if score < 0.3 else MOSTLY if score < 0.99 else PERFECT, (
        f"They score {percent(score)}. {percent(scored.stay_put)} of the moves are bumps, which "
        "one rule cannot tell from steps."
    )


@try_this(
    "Train on half the world",
    "With 40 training cells, do random codes catch up on the other 41?",
    ("No", "Yes"),
    expected="No",
    settings={"train_states": 40},
)
def judge_more_cells(ctx: PageContext) -> tuple[str, str]:
    score = result(ctx).accuracy["random"].mean()
    why = f"They score {percent(score)}. Random codes share no step to learn."
    return "Yes" if score > 0.25 else "No", why


@try_this(
    "Make order matter",
    "Turn then flip ends somewhere else than flip then turn. Which model copes?",
    (OPERATORS, MAPS),
    expected=MAPS,
    view="order",
)
def judge_order(ctx: PageContext) -> tuple[str, str]:
    means = order_result(ctx).summary()["dihedral"]
    return MAPS if means["maps"] > means["two_steps"] else OPERATORS, (
        f"Storing cell by cell scores {percent(means['maps'])} and the rules "
        f"{percent(means['two_steps'])}."
    )
