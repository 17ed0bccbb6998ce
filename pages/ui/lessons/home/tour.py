"""The tour's experiments: each has one picture, one control, and a guess before the answer."""

from dataclasses import dataclass

from core.evidence.verdicts import CLEAR
from core.experiments.coherence.scoring import CoherenceResult
from core.experiments.coherence.settings import RATES, CoherenceSettings
from core.experiments.memory.rollout_result import RolloutResult
from core.experiments.memory.settings import DIMS, RolloutSettings
from core.experiments.memory.trace import Trace
from core.experiments.networks.probing import ProbeResult
from core.experiments.networks.settings import MindSettings, TrainSettings
from core.experiments.networks.training import TrainingRun, run_training, training_settings
from core.experiments.networks.walk_on import WalkedOn
from core.figures.charts import axis, bar, bars, lines, share_axis
from core.figures.networks import score_chart
from core.figures.rollouts import arm_line
from core.settings import Settings, choice, number
from core.wording import percent
from core.worlds.presets import preset

from ... import figures as fig
from ...blocks import Blocks, Part, figure, shows
from ...context import PageContext
from ...figures import Frames, Player
from ...jobs.pool import Job
from .. import networks
from ..coherence.navigators import detour_rate, request_network
from ..edit.case import two_boards
from ..edit.views import walked
from ..memory import need_grid, rollouts, traced
from ..probe import views as probe
from ..rollouts.views import NO_MODEL, track
from ..world_boards import world_board
from .beats import guess_then_answer, lead, revealed

OPEN, WORLD_A, CITY = preset("open-9x9"), preset("world-a"), preset("walled-5x5")
PROBED = {"world-a": WORLD_A, "world-b": preset("world-b")}
NAVIGATORS = {0.0: ("Saw shortest paths", "narrow"), 0.6: ("Saw straying routes", "broad")}
APART = 0.1  # scores closer than this are called alike

LOST, BETTER, RIGHT_AGAIN = CLEANUP = "Still lost", "Somewhat better", "Almost always right"
WORSE, AS_WELL = COUNTS = "Far worse", "Just as well"
SAME, EAST = PUSHED = "Not as if it had moved", "As if by the right wall"
BOTH, STRAY = ARRIVES = "Both about equally", "Mainly the one that saw straying routes"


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
        1.0, 0.0, 2, "Strength of the edit", "At 1, it is the whole difference between the walls.",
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
        "A simple memory has wandered a 9×9 grid and stored where each move led. To imagine a "
        "journey, it feeds each answer back in as the next question. Each answer is a little "
        "noisy, unless it is first rounded to the nearest real cell, which is called cleanup.",
    )
    (scored, trace), shown = journeys, revealed(ctx)
    series = [arm_line(scored, arm) for arm in ("stay_put", "raw", "cleanup")]
    x, y = axis("Steps imagined"), share_axis("Journeys still in the right cell")
    yield figure(
        "memory", fig.chart(lines("", series[: 2 + shown], x, y, 250), caption=NO_MODEL), half=True
    )

    board = fig.board(
        "One journey",
        need_grid(OPEN),
        fig.heat("raw", Frames(trace.cloud), "its guess", top=None),
        fig.markers("truth", track(OPEN, trace.true), "the truth"),
        fig.markers("cleanup", track(OPEN, trace.cleanup), "with cleanup") if shown else None,
        size=210,
    )
    player = Player("Step", [str(step) for step in range(len(trace.true))], start=2)
    yield figure("journey", board, players=[player], half=True)
    ask = "With no cleanup the noise piles up, and it is soon lost. With cleanup, how is step 32?"
    yield guess_then_answer(ctx, ask, CLEANUP, *judge_cleanup(scored))


def judge_cleanup(scored: RolloutResult) -> tuple[str, str]:
    cleanup, raw = scored.final("cleanup"), scored.final("raw")
    told = (
        f"With cleanup it is right {percent(cleanup)} of the time, against {percent(raw)} without."
    )
    if cleanup < raw + APART:
        return LOST, f"{told} With so few numbers the memories blur, and it rounds to wrong cells."
    moral = (
        "So this memory is a world model: it predicts where moves lead. We built it by hand, so "
        "we know. With a neural network, we have to find out."
    )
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
        "A neural network is a web of numbers that learns from examples. This one sees a walker's "
        "moves, and predicts the next. Does it keep a map? A probe, which is a simple formula, "
        "tries to read the walker's cell from its numbers.",
    )
    chart = score_chart(probes, ["trained", "counts"][: 1 + revealed(ctx)], title="")
    yield figure("readable", networks.sample_board(probes.trained, "", size=110), fig.chart(chart))
    matched = probes.readings["counts"].accuracy >= probes.readings["trained"].accuracy - CLEAR
    yield guess_then_answer(
        ctx,
        "That looks like proof. Now give the probe no network, only a count of each kind of move, "
        "or token. How does it do?",
        COUNTS,
        AS_WELL if matched else WORSE,
        judge_counts(probes, matched),
    )


def judge_counts(probes: ProbeResult, matched: bool) -> str:
    own, counts = (percent(probes.readings[name].accuracy) for name in ("trained", "counts"))
    told = f"It gets {counts} from the counts, and {own} from the network."
    if matched:
        return (
            f"{told} Every walk starts in the same cell, so counting gives the place away. This "
            "test cannot tell whether it keeps a map. The next one can."
        )
    return f"{told} Only the network has worked the cell out, so here the probe is real evidence."


def _push(ctx: PageContext) -> tuple[TrainingRun, WalkedOn]:
    settings = MindSettings(seed=ctx.settings.seed, strength=ctx.settings.strength * revealed(ctx))
    found = networks.trained(ctx, WORLD_A, settings, keep="")
    return found, walked(ctx, found, settings)


@shows(_push)
def _used(ctx: PageContext, pushed: tuple[TrainingRun, WalkedOn]) -> Blocks:
    yield lead(
        ctx,
        "Does the network steer by a map? The walker stands by the left wall. We will edit the "
        "numbers inside the network to say “you are by the right wall”, and let it choose its own "
        "moves.",
    )
    found, done = pushed
    if revealed(ctx):
        yield two_boards(ctx, found.task, done, movable=False)
    else:
        here, there = WORLD_A.cells[[done.source]], WORLD_A.cells[[done.target]]
        marks = (
            fig.markers("truth", here, "where it is"),
            fig.markers("believed", there, "what we tell it"),
        )
        yield figure("used", world_board("", WORLD_A, *marks, size=190))
    ask = "How does it walk after the edit?"
    yield guess_then_answer(ctx, ask, PUSHED, *judge_push(done))


def judge_push(done: WalkedOn) -> tuple[str, str]:
    told = (
        f"{percent(done.fits)} of its walks suit the right wall, against {percent(done.unedited)} "
        "with no edit."
    )
    if done.fits < 0.5:
        return SAME, f"{told} An edit of this strength does not move it there."
    return EAST, f"{told} It even walks into the real wall, so it does steer by its inner map."


def _navigators(ctx: PageContext) -> list[Job]:
    settings = CoherenceSettings(seed=ctx.settings.seed)
    return [request_network(ctx, CITY, settings.at(coverage)) for coverage in NAVIGATORS]


@shows(lambda ctx: ctx.wait(_navigators(ctx), "Training two networks"))
def coherent(ctx: PageContext, results: list[CoherenceResult]) -> Blocks:
    yield lead(
        ctx,
        "Is a network's map whole? Two more networks learned to give directions: one from shortest "
        "paths only, and one from routes that stray. On familiar routes, both avoid the walls.",
    )
    rate = detour_rate(ctx)
    legal = [
        bar(*look, (found := result.scores.measures["next_token"]).mean, found.interval)
        for look, result in zip(NAVIGATORS.values(), results, strict=True)
    ]
    charts = [bars("Its next move avoids the walls", legal, share_axis(""))]
    narrow, broad = (result.scores.valid(rate) for result in results)
    if revealed(ctx):
        scores = zip(NAVIGATORS.values(), (narrow, broad), strict=True)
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
        return STRAY, (
            f"{told} So good predictions on familiar ground are no proof of a whole map. Even the "
            "better one has flaws, which stricter tests find."
        )
    if narrow - broad > APART:
        return None, f"{told} Here the one that strayed has learned less."
    return BOTH, f"{told} At this rate, the test can hardly tell them apart."
