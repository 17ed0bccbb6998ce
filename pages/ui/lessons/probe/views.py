"""The views of Probe: its scores or the beliefs that it reads, and one walk."""

from core.experiments.networks.places import noun
from core.experiments.networks.probe_pictures import (
    Beliefs,
    Playback,
    beliefs_in_training,
    play_walk,
)
from core.experiments.networks.probing import FEATURES, ProbeResult, probe_table
from core.experiments.networks.settings import ProbeSettings
from core.experiments.networks.training import TrainingRun
from core.figures import networks as charts
from core.figures.report import scores_chart
from core.wording import decimal, percent
from core.worlds.presets import preset_name

from ... import figures as fig
from ...blocks import Blocks, Figure, figure, note, say, shows
from ...context import PageContext
from ...controls import button
from ...figures import Frames, Player
from .. import networks
from ..networks import if_unlearned, network
from ..world_boards import trail, where, world_board
from . import sentences

MAIN = ("trained", "counts", "untrained")
RECENT = 4  # moves shown behind the agent
BASELINES_ARE = (
    "The lower bars are baselines: the same probe, given only how often each token has come, or a "
    "network that was never trained. The best possible is all that the tokens reveal."
)
BELIEFS_ARE = (
    "This world hides its state, so all that can be known is a belief: each state's chance. Each "
    "dot is one belief, nearer to the likelier states."
)
ONWARD = {  # from one preset to the next lesson
    "walled-5x5": ("world-a", "Next: World A, where 100% proves nothing →"),
    "world-a": ("mess3", "Next: Mess3, a world that hides its state →"),
    "mess3": ("rrxor", "Next: RRXOR, where the baselines fail →"),
}


def _same_job(found: TrainingRun, probe: str, layer: int | None) -> ProbeSettings:
    """Only what affects a probe, so that equal probes share a job."""
    return ProbeSettings(probe=probe, layer=found.layer(layer) + 1)


def probed(
    ctx: PageContext, found: TrainingRun, probe: str = "linear", layer: int | None = None
) -> ProbeResult:
    return ctx.compute(probe_table, found, _same_job(found, probe, layer), label="Fitting probes")


def result(ctx: PageContext, probe: str | None = None) -> ProbeResult:
    return probed(ctx, network(ctx), probe or ctx.settings.probe, ctx.settings.layer)


def beliefs(ctx: PageContext) -> Beliefs | None:
    """Where the verdict is on the belief, since the tokens never settle the state."""
    probes = result(ctx, "linear")
    if "belief_r2" not in probes.finding.marks:
        return None
    return ctx.compute(beliefs_in_training, probes.trained, label="Reading its beliefs")


@shows(lambda ctx: result(ctx, "linear"), result, beliefs)
def scores(ctx: PageContext, linear: ProbeResult, mlp: ProbeResult, read: Beliefs | None) -> Blocks:
    found, every = linear.trained, ctx.settings.baselines == "all"
    yield from if_unlearned(ctx, found)
    if ctx.settings.probe == "mlp":
        names = [*FEATURES] if every else [*MAIN, "last3"]
        both = {"Linear probe": linear, "MLP probe": mlp}
        yield figure("strong", *(fig.chart(charts.score_chart(both[n], names, n)) for n in both))
        yield say(sentences.stronger_probe(linear, mlp))
    elif read:
        yield _belief_clouds(linear, read)
        yield say(sentences.verdict(linear))
    else:
        names = [*FEATURES] if every else [*dict.fromkeys((*MAIN, linear.rival))]
        title = f"Which {noun(found.task.world)} is it in?"
        chart = fig.chart(charts.score_chart(linear, names), caption=BASELINES_ARE)
        yield figure("scores", networks.sample_board(found, title, size=210), chart)
        yield say(sentences.verdict(linear))
        if found.kind.layers > 1:
            yield figure("layers", fig.chart(charts.layer_chart(linear)))
    if onward := ONWARD.get(preset_name(ctx.source) or ""):
        yield button(onward[1], lambda: ctx.set_world(onward[0]))
    yield note(
        f"{networks.describe(found)} Probes are fitted on 1,000 walks and scored on 1,000 others. "
        "Whiskers are 95% intervals over walks."
    )


def _belief_clouds(probes: ProbeResult, read: Beliefs) -> Figure:
    states = probes.trained.task.world.states
    true = charts.belief_cloud("The true beliefs", read.true, read.true, states)
    clouds = [
        charts.belief_cloud("Read from the network", each, read.true, states) for each in read.read
    ]
    scores = [f"R² {decimal(score)}, where 1 is an exact copy." for score in read.r_squared]
    return figure(
        "beliefs",
        fig.chart(true, caption=BELIEFS_ARE),
        fig.chart(Frames(clouds), caption=Frames(scores)),
        fig.chart(scores_chart(probes.finding, "readable", "The same probe, given other things")),
        players=[Player("Training step", [f"{step:,}" for step in read.steps], len(clouds) - 1)],
    )


@shows(result, lambda ctx: play_walk(result(ctx), ctx.settings.layer, ctx.settings.walk))
def along_a_walk(ctx: PageContext, probes: ProbeResult, walk: Playback) -> Blocks:
    yield from if_unlearned(ctx, probes.trained)
    task = probes.trained.task
    world, reads = task.world, task.n_reads
    agent = fig.markers("truth", Frames(where(world)[walk.states][:, None]), "the agent")
    trails = Frames([trail(world, walk.states[max(r - RECENT, 0) : r + 1]) for r in range(reads)])
    seen = [walk.tokens[: task.reads.start + task.stride * r] for r in range(reads)]

    def belief(title: str, concept: str, beliefs: object, captions: list[str]) -> fig.Panel:
        layers = fig.heat(concept, Frames(beliefs), "chance", top=None), trails, agent
        return world_board(title, world, *layers, caption=Frames(captions), size=230)

    off = [f"{percent(distance)} different from the next board" for distance in walk.distance]
    shown = [f"Shown: {networks.spelled(task, tokens, 7 if world.grid else 3)}" for tokens in seen]
    accuracy = charts.by_move_chart(probes)
    start = 1 if walk.posterior[1].max() < 1 else RECENT  # while there is still doubt to see
    yield figure(
        "one-walk",
        belief("Where the probe thinks it is", "network", walk.beliefs, off),
        belief("Where it could really be", "baseline", walk.posterior, shown),
        fig.chart(accuracy, cursor=Frames(task.move_numbers)),
        players=[Player("Move", [str(number) for number in task.move_numbers], start)],
    )
    yield say(sentences.along_walks(probes))
    yield note(
        "Shading is scaled to each picture's darkest place. The exact belief is the Bayes "
        "posterior, given the tokens. The distance between two beliefs is the share of one that "
        "would have to move to match the other."
    )


def formulas(ctx: PageContext) -> str:
    found, read = network(ctx), result(ctx).readings
    world, (low, high) = found.task.world, read["trained"].interval
    return rf"""
**A linear probe** turns {found.settings.hidden} activations $h$ into a belief over {world.n_states}
{noun(world)}s, $q = \text{{softmax}}(hW + b)$. An MLP probe first replaces $h$ by 128 numbers,
$\max(0, hW' + b')$. The network stays fixed while the probe is fitted.

**Accuracy** is how often the largest $q$ is the true {noun(world)}: {read["trained"].accuracy:.1%},
with a 95% interval of {low:.1%} to {high:.1%}. **The best possible** is the same score for the
Bayes posterior $p$: {read["ceiling"].accuracy:.1%}.

**Distance** is total variation, $\tfrac12 \sum_s |q_s - p_s|$. It averages
{read["trained"].distance.mean():.3f}.
"""
