"""Train's guesses: what a network learns from tokens alone, and what no network can."""

from core.experiments.networks.steering import steer
from core.wording import percent
from core.worlds.grid import LEFT

from ...context import PageContext
from ...exercises import try_this
from ..networks import network

QUARTER, NONE = "About a quarter", "Almost none"
ZERO, HALF, ABOVE_ONE = "Near 0", "About half of that", "Still above 1"


@try_this(
    "Walk to the wall",
    "From the center of an open room, the agent goes left twice and reaches the wall. What chance "
    "does the network give to a third left?",
    (QUARTER, NONE),
    expected=NONE,
    settings={"moves": (LEFT, LEFT)},
    world="world-a",
    view="walk",
)
def judge_wall(ctx: PageContext) -> tuple[str, str]:
    left = float(steer(network(ctx), ctx.settings.moves).predicted[LEFT])
    return NONE if left < 0.05 else QUARTER, (
        f"It gives left {left:.2%}, though it was never shown a wall."
    )


@try_this(
    "Train for longer",
    "After 3,000 steps in World A, the network always knows where the agent is. What is "
    "its loss? Blind guessing scores about 1.4.",
    (ZERO, HALF, ABOVE_ONE),
    expected=ABOVE_ONE,
    settings={"steps": 3000},
    world="world-a",
)
def judge_floor(ctx: PageContext) -> tuple[str, str]:
    found = network(ctx)
    return ABOVE_ONE if found.loss > 1 else HALF if found.loss > 0.1 else ZERO, (
        f"It is {found.loss:.3f}, and the best possible is {found.curve.floor:.3f}. The agent "
        "chooses at random, so even perfect knowledge of its cell leaves most of the surprise."
    )


@try_this(
    "Only eight units",
    "Two numbers can name any cell. Are eight hidden units enough for World B, where the "
    "start is unknown and only colors give it away?",
    ("No", "Yes"),
    expected="No",
    settings={"hidden": 8},
    world="world-b",
)
def judge_few_units(ctx: PageContext) -> tuple[str, str]:
    found = network(ctx)
    return "Yes" if found.learned else "No", (
        f"It comes {percent(found.progress)} of the way to the best possible. Before the colors "
        f"have revealed the cell, it must weigh {found.task.world.n_states} possibilities at once."
    )
