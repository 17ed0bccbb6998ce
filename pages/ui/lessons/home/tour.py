"""The tour's experiments: each has one picture, one control, and a guess before the answer."""

from dataclasses import dataclass

from core.evidence.verdicts import CLEAR
from core.experiments.coherence.scoring import CoherenceResult
from core.experiments.coherence.settings import RATES, CoherenceSettings
from core.experiments.memory.rollout_result import RolloutResult
from core.experiments.memory.settings import DIMS, RolloutSettings
from core.experiments.memory.trace import Trace
from core.experiments.networks.edit_result import EditResult
from core.experiments.networks.probing import ProbeResult
from core.experiments.networks.settings import EditSettings, TrainSettings
from core.experiments.networks.training import run_training, training_settings
from core.figures.charts import axis, bar, bars, lines, share_axis
from core.figures.networks import score_chart
from core.figures.rollouts import arm_line
from core.settings import Settings, choice, number
from core.wording import change, percent
from core.worlds.grid import LEFT, RIGHT
from core.worlds.presets import preset

from ... import figures as fig
from ...blocks import Blocks, Part, figure, shows
from ...context import PageContext
from ...figures import Frames, Player
from ...jobs.pool import Job
from .. import networks
from ..coherence.navigators import detour_rate, request_network
from ..edit.views import edited
from ..memory import need_grid, rollouts, traced
from ..probe import sentences as probe_sentences
from ..probe import views as probe
from ..rollouts.views import track
from ..world_boards import world_board
from .beats import guess_then_answer, lead, revealed

OPEN, WORLD_A, CITY = preset("open-9x9"), preset("world-a"), preset("walled-5x5")
PROBED = {"world-a": WORLD_A, "world-b": preset("world-b")}
AIMED = "mean_difference"  # the probe's own direction fails for some seeds
PUSHES = {
    "none": ("No push", "baseline"),
    "random": ("Random push", "random"),
    AIMED: ("Pushed east", AIMED),
}
NAVIGATORS = {0.0: ("Shortest paths", "narrow"), 0.6: ("Stray paths", "broad")}
APART = 0.1  # scores closer than this are called alike

LOST, BETTER, RIGHT_AGAIN = CLEANUP = "Still lost", "Somewhat better", "Almost always right"
WORSE, AS_WELL = COUNTS = "Far worse", "Just as well"
SAME, EAST = PUSHED = "Much the same", "As if in the east"
BOTH, STRAY = ARRIVES = "Both about equally", "Mainly the one that saw stray paths"


@dataclass(frozen=True, kw_only=True)
class TourSettings(Settings):
    dim: int = number(
        1024, 8, 8192, "Numbers in each vector", "With fewer, memories blur together.", DIMS[:-2]
    )
    test: str = choice(
        "readable", {"readable": "Read", "used": "Edit"}, "Test", "What is asked of the network."
    )
    probed: str = choice(
        "world-a", {"world-a": "Known start", "world-b": "Unknown start"}, "The world",
        "With an unknown start, the network must find its place from the colors of the floor.",
    )  # fmt: skip
    strength: float = number(
        1.0, 0.0, 2, "Strength of the push", "At 1, it is the whole difference between the walls.",
        (0, 0.25, 0.5, 0.75, 1, 1.5, 2),
    )  # fmt: skip
    detours: float = number(
        0.5, 0.0, 0.75, "Share of moves forced off course", "Each is a legal wrong turn.", RATES,
        percent=True,
    )  # fmt: skip


def _journeys(ctx: PageContext) -> tuple[RolloutResult, Trace]:
    settings = RolloutSettings(dim=ctx.settings.dim, seed=ctx.settings.seed)
    ahead = training_settings(WORLD_A, TrainSettings(seed=settings.seed))
    ctx.request(run_training, WORLD_A, ahead)  # the next beat's network trains meanwhile
    return rollouts(ctx, OPEN, settings), traced(ctx, OPEN, settings)


@shows(_journeys)
def memory(ctx: PageContext, journeys: tuple[RolloutResult, Trace]) -> Blocks:
    yield lead(
        ctx,
        "This memory has walked a 9×9 grid and stored each step in vectors. Asked to imagine a "
        "journey, it feeds each slightly noisy answer back in.",
    )
    (scored, trace), shown = journeys, revealed(ctx)
    series = [
        arm_line(scored, "stay_put", "No model", "baseline"),
        arm_line(scored, "raw", "Noise kept", "raw"),
        arm_line(scored, "cleanup", "Cleaned up", "cleanup"),
    ]
    x, y = axis("Steps imagined"), share_axis("Journeys still in the right cell")
    yield figure("memory", fig.chart(lines("", series[: 2 + shown], x, y)), half=True)

    board = fig.board(
        "One journey",
        need_grid(OPEN),
        fig.heat("raw", Frames(trace.cloud), "its belief", top=None),
        fig.markers("truth", track(OPEN, trace.true), "the truth"),
        fig.markers("cleanup", track(OPEN, trace.cleanup), "cleaned up") if shown else None,
        size=210,
    )
    player = Player("Step", [str(step) for step in range(len(trace.true))], start=2)
    yield figure("journey", board, players=[player], half=True)
    ask = "Now snap each answer to the nearest real cell before going on. How does step 32 fare?"
    yield guess_then_answer(ctx, ask, CLEANUP, *judge_cleanup(scored))


def judge_cleanup(scored: RolloutResult) -> tuple[str, str]:
    cleanup, raw = scored.final("cleanup"), scored.final("raw")
    told = f"Cleaned up, it is right {percent(cleanup)} of the time, against {percent(raw)}."
    if cleanup < raw + APART:
        return LOST, f"{told} With so few numbers the memories blur, and it snaps to wrong cells."
    moral = "The memory is the same: a model is only as good as the way it is run."
    return RIGHT_AGAIN if cleanup > 0.8 else BETTER, f"{told} {moral}"


@shows()
def network(ctx: PageContext) -> Blocks:
    yield _readable if ctx.settings.test == "readable" else _used
    yield Part(lambda *_: (), (_navigators,))  # the next beat's networks train meanwhile


def applies(ctx: PageContext, control: str) -> bool:
    return control == {"readable": "probed", "used": "strength"}[ctx.settings.test]


def _probes(ctx: PageContext) -> ProbeResult:
    world, settings = PROBED[ctx.settings.probed], TrainSettings(seed=ctx.settings.seed)
    return probe.probed(ctx, networks.trained(ctx, world, settings, keep=""))


@shows(_probes)
def _readable(ctx: PageContext, probes: ProbeResult) -> Blocks:
    yield lead(
        ctx,
        "This network only learned to predict a walk's next step. Yet a simple classifier, a "
        "probe, can read the walker's cell from the numbers inside it.",
    )
    world, found = PROBED[ctx.settings.probed], probes.trained
    chart = score_chart(probes, probe.MAIN if revealed(ctx) else ["trained"], title="")
    yield figure("readable", fig.chart(chart), networks.sample_board(found, "", size=150))
    matched = probes.readings["counts"].accuracy >= probes.readings["trained"].accuracy - CLEAR
    yield guess_then_answer(
        ctx,
        "Give the probe no network, only counts of each symbol, or token. How does it do?",
        COUNTS,
        AS_WELL if matched else WORSE,
        probe_sentences.verdict(probes)
        + (" Now try the unknown start." if world is WORLD_A else ""),
    )


def _push(ctx: PageContext) -> EditResult:
    settings = EditSettings(seed=ctx.settings.seed, strength=ctx.settings.strength)
    return edited(ctx, WORLD_A, settings, keep="")


@shows(_push)
def _used(ctx: PageContext, done: EditResult) -> Blocks:
    yield lead(
        ctx,
        "The walker stands at the west wall, so the network expects no step left. At the east wall "
        "it should expect no step right.",
    )
    shown = revealed(ctx)
    west, east = WORLD_A.cells[list(done.pairs[len(done.pairs) // 2])]
    walls = fig.markers("truth", [west], "the walker"), fig.markers(AIMED, [east], "east wall")
    items = [
        networks.prediction(*look, done.arms[name].predicted[0])
        for name, look in list(PUSHES.items())[: 3 if shown else 1]
    ]
    top = max(done.truth[0].max(), *(item["chances"].max() for item in items))
    outline = "the truth at the east wall" if shown else ""
    moves = networks.compasses("The predicted move", items, done.truth[0] * shown, outline, top)
    yield figure("used", world_board("The world", WORLD_A, *walls, size=190), moves)
    ask = (
        "We leave the walker alone, and push the network's numbers toward those that it has at the "
        "east wall. What does it predict?"
    )
    yield guess_then_answer(ctx, ask, PUSHED, *judge_push(done))


def judge_push(done: EditResult) -> tuple[str, str]:
    before, after, random = (done.arms[arm].predicted[0] for arm in ("none", AIMED, "random"))
    truth = done.truth[0]
    if done.works(AIMED) and done.lasts(AIMED):
        moral = "It goes on predicting from the east on later moves too, so the map is used."
    elif done.works(AIMED):
        moral = "But later moves do not follow, so the push may only have changed the answer."
    else:
        lean, true_lean = (chances[LEFT] - chances[RIGHT] for chances in (after, truth))
        fault = "overshoots" if lean > true_lean else "falls short"
        moral = (
            f"This push {fault}: at the east wall, left gets {percent(truth[LEFT])} and right "
            f"{percent(truth[RIGHT])}."
        )
    return EAST if after[LEFT] > after[RIGHT] else SAME, (
        f"Left {change(before[LEFT], after[LEFT])}, and right {change(before[RIGHT], after[RIGHT])}"
        f". After a random push, left is {percent(random[LEFT])}. {moral}"
    )


def _navigators(ctx: PageContext) -> list[Job]:
    settings = CoherenceSettings(seed=ctx.settings.seed)
    return [request_network(ctx, CITY, settings.at(coverage)) for coverage in NAVIGATORS]


@shows(lambda ctx: ctx.wait(_navigators(ctx), "Training two networks"))
def coherent(ctx: PageContext, results: list[CoherenceResult]) -> Blocks:
    yield lead(
        ctx,
        "Two networks learned to give directions: one from shortest paths only, and one from paths "
        "that stray. The usual test asks whether the next move is legal.",
    )
    rate = detour_rate(ctx)
    legal = [
        bar(*look, (found := result.scores.measures["next_token"]).mean, found.interval)
        for look, result in zip(NAVIGATORS.values(), results, strict=True)
    ]
    charts = [bars("The next move is legal", legal, share_axis(""))]
    narrow, broad = (result.scores.valid(rate) for result in results)
    if revealed(ctx):
        looks = [*NAVIGATORS.values(), ("No map", "baseline")]
        scores = zip(looks, (narrow, broad, results[-1].no_map[rate]), strict=True)
        arrivals = [bar(*look, score.mean, score.interval) for look, score in scores]
        charts.append(bars(f"Arrives despite {rate:.0%} detours", arrivals, share_axis("")))
    yield figure("coherent", *map(fig.chart, charts))
    ask = f"Now force a wrong turn on {rate:.0%} of the moves. Which network still arrives?"
    yield guess_then_answer(ctx, ask, ARRIVES, *judge_detours(narrow.value, broad.value))


def judge_detours(narrow: float, broad: float) -> tuple[str | None, str]:
    told = (
        f"The shortest-path network completes {percent(narrow)} of its trips and the other "
        f"{percent(broad)}."
    )
    if broad - narrow > APART:
        return STRAY, f"{told} Good predictions on familiar ground are no proof of a whole map."
    if narrow - broad > APART:
        return None, f"{told} Here the one that strayed has learned less."
    return BOTH, f"{told} At this rate, the test can hardly tell them apart."
