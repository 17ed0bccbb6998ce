"""The views of Probe: its scores, along a walk, in training, and unit by unit."""

from typing import Any

import numpy as np

from core.experiments.networks.places import noun
from core.experiments.networks.probe_pictures import (
    Plane,
    Playback,
    UnitMaps,
    map_units,
    play_walk,
    probe_checkpoints,
    project_states,
)
from core.experiments.networks.probing import FEATURES, ProbeResult, probe_table
from core.experiments.networks.settings import ProbeSettings
from core.experiments.networks.training import TrainingRun
from core.figures import networks as charts
from core.wording import percent
from core.worlds.presets import preset_name

from ... import figures as fig
from ...blocks import Blocks, Fold, figure, note, say, shows
from ...context import PageContext
from ...controls import button
from ...figures import Frames, Player
from .. import networks
from ..networks import if_unlearned, network
from ..world_boards import place_key, trail, where, world_board
from . import sentences

MAIN = ("trained", "counts", "untrained")
RECENT = 4  # moves shown behind the agent
MOST_MAPS, MOST_SHADED = 48, 2500  # units on show, and their cells in all


def _same_job(found: TrainingRun, probe: str, layer: int | None) -> ProbeSettings:
    """Only what affects a probe, so that equal probes share a job."""
    return ProbeSettings(probe=probe, layer=found.layer(layer) + 1)


def probed(
    ctx: PageContext, found: TrainingRun, probe: str = "linear", layer: int | None = None
) -> ProbeResult:
    return ctx.compute(probe_table, found, _same_job(found, probe, layer), label="Fitting probes")


def result(ctx: PageContext, probe: str | None = None) -> ProbeResult:
    return probed(ctx, network(ctx), probe or ctx.settings.probe, ctx.settings.layer)


@shows(lambda ctx: result(ctx, "linear"), result)
def scores(ctx: PageContext, linear: ProbeResult, mlp: ProbeResult) -> Blocks:
    found = linear.trained
    yield from if_unlearned(ctx, found)
    every = ctx.settings.baselines == "all"
    if ctx.settings.probe == "mlp":
        names = [*FEATURES] if every else [*MAIN, "last3"]
        both = {"Linear probe": linear, "MLP probe": mlp}
        yield figure("strong", *(fig.chart(charts.score_chart(both[n], names, n)) for n in both))
        yield say(sentences.stronger_probe(linear, mlp))
    else:
        names = [*FEATURES] if every else [*dict.fromkeys((*MAIN, linear.rival))]
        yield figure("scores", fig.chart(charts.score_chart(linear, names)), half=True)
        if found.kind.layers > 1:
            yield figure("layers", fig.chart(charts.layer_chart(linear)), half=True)
        else:
            title = f"Which {noun(found.task.world)} is it in?"
            yield figure("sample", networks.sample_board(found, title, size=210), half=True)
        yield say(sentences.verdict(linear))
    if preset_name(ctx.source) == "world-a":
        label = "Now World B, where counting is not enough →"
        yield button(label, lambda: ctx.set_world("world-b"))
    yield note(
        f"{networks.describe(found)} Probes are fitted on 1,000 walks and scored on 1,000 others. "
        "Whiskers are 95% intervals over walks. The best possible is what the tokens allow."
    )


@shows(result, lambda ctx: play_walk(result(ctx), ctx.settings.layer, ctx.settings.walk))
def along_a_walk(ctx: PageContext, probes: ProbeResult, walk: Playback) -> Blocks:
    yield from if_unlearned(ctx, probes.trained)
    task = probes.trained.task
    world, reads = task.world, task.n_reads
    agent = fig.markers("truth", Frames(where(world)[walk.states][:, None]))
    trails = Frames([trail(world, walk.states[max(r - RECENT, 0) : r + 1]) for r in range(reads)])
    seen = [walk.tokens[: task.reads.start + task.stride * r] for r in range(reads)]

    def belief(title: str, concept: str, beliefs: object, captions: list[str]) -> fig.Panel:
        layers = fig.heat(concept, Frames(beliefs), "chance", top=None), trails, agent
        return world_board(title, world, *layers, caption=Frames(captions), size=230)

    off = [f"{percent(distance)} away from the exact one" for distance in walk.distance]
    shown = [f"Shown: {networks.spelled(task, tokens, 7 if world.grid else 3)}" for tokens in seen]
    accuracy, distance = charts.by_move_charts(probes)
    start = 1 if walk.posterior[1].max() < 1 else RECENT  # while there is still doubt to see
    yield figure(
        "one-walk",
        belief("The probe's belief", "network", walk.beliefs, off),
        belief("The exact belief", "baseline", walk.posterior, shown),
        fig.chart(accuracy, cursor=Frames(task.move_numbers)),
        players=[Player("Move", [str(number) for number in task.move_numbers], start)],
    )
    yield say(sentences.along_walks(probes))
    yield note(
        "The ring is the agent, and shading is scaled to each picture's darkest place. The exact "
        "belief is the Bayes posterior, given the tokens. The distance between two beliefs is the "
        "share of one that would have to move to match the other."
    )
    yield Fold(
        "distance", "That distance, move by move", lambda: [figure("distance", fig.chart(distance))]
    )


def _steps(steps: list[int]) -> Player:
    return Player("Training step", [f"{step:,}" for step in steps], start=len(steps) - 1)


def checkpoints(ctx: PageContext) -> list[Any]:
    found = network(ctx)
    settings = _same_job(found, ctx.settings.probe, ctx.settings.layer)
    jobs = (
        ctx.request(probe_checkpoints, found, settings),
        ctx.request(project_states, found, settings.layer),
    )
    return ctx.wait(jobs, "Probing each checkpoint")


@shows(result, checkpoints)
def in_training(ctx: PageContext, final: ProbeResult, along: list[Any]) -> Blocks:
    found, (by_step, flat) = final.trained, along
    yield from if_unlearned(ctx, found)

    def plane(title: str, plane: Plane) -> fig.Panel:
        captions = Frames([f"Explains {percent(fit)} of position" for fit in plane.fit])
        return fig.chart(Frames(charts.plane_charts(title, plane, flat.places)), caption=captions)

    curve = fig.chart(charts.checkpoint_chart(final, by_step), Frames(list(range(len(by_step)))))
    best, key = plane("The plane most like the map", flat.fitted), place_key(found.task.world)
    yield figure("in-training", curve, best, key, players=[_steps(flat.steps)])
    yield say(f"{sentences.in_training(by_step, flat)} Press Play.")
    yield note(
        "Each dot is a hidden state from the second half of an unseen walk, colored as in the key. "
        "Lines join the means of neighboring places. The plane is itself a probe, so step 0 is its "
        "baseline."
    )

    def principal() -> Blocks:
        varied = plane("The plane in which the states vary most", flat.principal)
        yield figure("principal", varied, key, players=[_steps(flat.steps)])

    yield Fold("principal", "The plane found with no knowledge of the map", principal)


def unit_maps(ctx: PageContext) -> UnitMaps:
    found = network(ctx)
    return ctx.compute(map_units, found, found.layer(ctx.settings.layer) + 1, label="Mapping")


@shows(network, unit_maps)
def single_units(ctx: PageContext, found: TrainingRun, maps: UnitMaps) -> Blocks:
    yield from if_unlearned(ctx, found)
    world = found.task.world
    ranked = np.argsort(-maps.explained[-1])
    most = min(MOST_MAPS if MOST_MAPS * world.n_states <= MOST_SHADED else 24, len(ranked))
    shown = ranked[np.linspace(0, len(ranked) - 1, most).round().astype(int)]
    frames = [
        [{"name": f"Unit {u + 1}", "values": means[u].round(2), "share": shares[u]} for u in shown]
        for means, shares in zip(maps.means, maps.explained, strict=True)
    ]
    title = f"Where each unit fires, and how much of its activity the {noun(world)} explains"
    spec = {"kind": "units", "title": title, "units": Frames(frames)}
    spec |= {"points": where(world), "states": world.states, "square": world.grid is not None}
    yield figure("units", fig.Panel(spec), players=[_steps(maps.steps)])
    yield say(sentences.units(maps, noun(world)))
    yield note(
        f"Each map is one unit's mean activity in every {noun(world)}, over 1,000 unseen walks. "
        f"Under it is the share of its variance that the {noun(world)} accounts for, by which the "
        "trained units are ordered."
        + (f" These {most} of {len(ranked)} span that order evenly." if most < len(ranked) else "")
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
