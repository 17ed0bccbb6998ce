"""The guesses that Coherence asks for."""

from core.experiments.coherence.settings import TELLING_RATE
from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from ..networks import examined
from .navigators import networks, result

NO_BETTER, FAR_BETTER = "Like the shortest-path one", "Far better"
FEW, MOST = "Fewer than half", "Half or more"
NOT_CLEARLY = "No, or not clearly"


@try_this(
    "Stray just a little",
    "Only three training moves in ten are random. At 50% detours, how does that network fare?",
    (NO_BETTER, FAR_BETTER),
    expected=FAR_BETTER,
    settings={"coverage": 0.3},
    view="detours",
)
def stray_a_little(ctx: PageContext) -> tuple[str, str]:
    narrow, broad = (network.scores.test("detours").value for network in networks(ctx))
    found = f"It completes {percent(broad)} of its trips, against {percent(narrow)}."
    if broad - narrow <= 0.25:
        return NO_BETTER, f"{found} With this seed, so few stray moves were not enough."
    return FAR_BETTER, (
        f"{found} Shortest paths never show a network what follows a wrong turn, and a few stray "
        "moves do."
    )


@try_this(
    "Take the walls away",
    "In an open field, a navigator with no map just heads for its destination. How many of its "
    "trips arrive at 50% detours?",
    (FEW, MOST),
    expected=MOST,
    world="open-5x5",
    view="detours",
)
def no_walls(ctx: PageContext) -> tuple[str, str]:
    no_map = result(ctx).no_map[TELLING_RATE].value
    return MOST if no_map >= 0.5 else FEW, (
        f"{percent(no_map)} arrive. Passing a test shows a map only if the test needs one."
    )


@try_this(
    "Change the network",
    "A GRU, an RNN with gates, learns the same walled room, and for longer. Is its map coherent?",
    ("Yes", NOT_CLEARLY),
    expected=NOT_CLEARLY,
    settings={"model": "gru", "steps": 1500},
)
def try_a_gru(ctx: PageContext) -> tuple[str, str]:
    found = examined(ctx).coherent
    return "Yes" if found.verdict == "yes" else NOT_CLEARLY, found.reason
