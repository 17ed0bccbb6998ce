"""The guesses that Coherence asks for, and its homework."""

from core.experiments.coherence.scoring import CoherenceResult
from core.experiments.coherence.settings import TELLING_RATE, CoherenceSettings
from core.wording import percent
from core.worlds.presets import preset

from ...context import PageContext
from ...exercises import homework, try_this
from .navigators import networks, references, request_network, result
from .sentences import mean_percent

NO_BETTER, FAR_BETTER = "Like the shortest-path one", "Far better"
FEW, MOST = "Fewer than half", "Half or more"
WORLD = "walled-5x5"


@try_this(
    "Stray just a little",
    "Only three training moves in ten are random. At 50% detours, how does that network fare?",
    (NO_BETTER, FAR_BETTER),
    expected=FAR_BETTER,
    settings={"coverage": 0.3},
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
)
def no_walls(ctx: PageContext) -> tuple[str, str]:
    no_map = result(ctx).no_map[TELLING_RATE].value
    return MOST if no_map >= 0.5 else FEW, (
        f"{percent(no_map)} arrive. Passing a test shows a map only if the test needs one."
    )


@try_this(
    "Fool a test",
    "A model knows nothing but its last move. On what share of pairs does it pass compression, "
    "which asks for the same answers wherever the state is the same?",
    (FEW, MOST),
    expected=MOST,
    view="tests",
)
def fool_a_test(ctx: PageContext) -> tuple[str, str]:
    scores = references(ctx)["last_move"]
    alike, recall = scores.test("compression"), scores.test("distinction_recall")
    return MOST if alike.value >= 0.5 else FEW, (
        f"It scores {mean_percent(alike)} on compression and {mean_percent(recall)} on recall. "
        "Compression rewards giving the same answers everywhere, so it needs distinction beside it."
    )


@homework(
    "trips",
    "Detours",
    "coherence",
    WORLD,
    "How many trips does each network complete at 50% detours, and the navigator with no map? Did "
    "the next-token test warn of this?",
)
def answer_detours(ctx: PageContext, seed: int) -> str:
    world, settings = preset(WORLD), CoherenceSettings(seed=seed)
    jobs = [request_network(ctx, world, one) for one in (settings.at(0), settings)]
    return detour_answer(*ctx.wait(jobs, "Training"))


def detour_answer(narrow: CoherenceResult, broad: CoherenceResult) -> str:
    arrive = [result.scores.test("detours").value for result in (narrow, broad)]
    legal = [result.scores.test("next_token").value for result in (narrow, broad)]
    if arrive[1] - arrive[0] <= 0.25:
        moral = "With this seed, detours do not set the second far ahead."
    elif abs(legal[1] - legal[0]) <= 0.05:
        moral = "So it gave no warning: it only asks about histories like those in training."
    else:
        moral = "With this seed, that test sets them apart too."
    return (
        f"Shortest paths {percent(arrive[0])}, {broad.name.lower()} {percent(arrive[1])}, no map "
        f"{mean_percent(broad.no_map[TELLING_RATE])}. The next-token test gives the networks "
        f"{percent(legal[0])} and {percent(legal[1])}. {moral}"
    )
