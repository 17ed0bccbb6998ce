"""The views of Causal edit."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from core.costs.networks import edit_seconds
from core.errors import InputError
from core.evidence.observed import SURE
from core.experiments.networks.edit_cases import choose_pairs
from core.experiments.networks.edit_result import ARMS, EditResult
from core.experiments.networks.editing import edit_at, edit_network
from core.experiments.networks.places import noun, place_of
from core.experiments.networks.settings import STRENGTHS, EditSettings
from core.figures import networks as charts
from core.figures.charts import Chart
from core.networks.models import KINDS
from core.tasks.walks import WalkTask
from core.wording import count, percent
from core.worlds.world import World

from ... import figures as fig
from ...canvas import Player
from ...context import PageContext
from ...controls import control_row
from ...figures import Frames
from ...jobs.session_jobs import crowded
from .. import networks
from ..world_boards import where, world_board
from . import sentences

_TOUCHED = {"now": "only", "past": "and all before it", "onward": "and all after it"}


def edited(
    ctx: PageContext,
    world: World,
    settings: EditSettings,
    bounded: bool = False,
    keep: str = "training",
) -> EditResult:
    """Once one strength is on show, the slider's others are worked out, so that it can be held."""
    found, others = networks.trained(ctx, world, settings, keep), replace(settings, strength=1.0)
    seconds, notes = edit_seconds(found, settings), ctx.world_state.notes

    def ahead() -> dict[float, EditResult]:
        with suppress(InputError):  # too slow for this server
            job = ctx.request(edit_at, found, others, STRENGTHS, bounded, seconds=5 * seconds)
            notes[f"ahead-{keep}"] = others, bounded
            return job.result or {}
        return {}

    if notes.get(f"ahead-{keep}") == (others, bounded) and settings.strength in (ready := ahead()):
        return ready[settings.strength]
    done = ctx.compute(edit_network, found, settings, bounded, seconds=seconds, label="Editing")
    if "strength" in ctx.controls and not crowded():
        ahead()
    return done


def result(ctx: PageContext) -> EditResult:
    return edited(ctx, ctx.world, ctx.settings)


def _picker(ctx: PageContext, task: WalkTask) -> None:
    """One board for both places. Any pair is at most three taps away."""
    world, pairs = task.world, []
    with suppress(InputError):  # the view says why
        pairs = choose_pairs(task, ctx.settings.source, ctx.settings.target)

    def tap(state: int) -> None:
        source, target = (pairs or choose_pairs(task, None, None))[len(pairs) // 2]
        source, target = (target, source) if state in (source, target) else (source, state)
        ctx.set(source=place_of(world, source), target=place_of(world, target))

    here, there = (where(world)[[pair[side] for pair in pairs]] for side in (0, 1))
    board = world_board(
        "What the edit tells it",
        world,
        fig.markers("truth", here, "it is here"),
        fig.markers("believed", there, "“over there”"),
        caption=f"Tap a {noun(world)} to put “over there” on it, and again to swap.",
        on_click=tap,
        size=230,
    )
    ctx.figure("pick", board, half=True, may_lead=False)


def _reset_button(ctx: PageContext) -> None:
    if ctx.settings.source or ctx.settings.target:
        label = f"Back to the default {noun(ctx.world)}s"
        networks.button(label, lambda: ctx.set(source=None, target=None))


def _show(
    ctx: PageContext,
    chart: Callable[[EditResult], Chart],
    sentence: Callable[[EditResult], str],
    note: str,
) -> EditResult:
    """A chart beside the board. The board stays if there is no result, to undo a tap with."""
    task, settings = networks.network_in_view(ctx).task, ctx.settings
    try:
        done = result(ctx)
        ctx.figure(ctx.view.key, fig.chart(chart(done)), half=True)
    except InputError:
        _reset_button(ctx)
        raise
    finally:
        _picker(ctx, task)
    ctx.say(sentence(done))
    kind = KINDS[settings.model]
    reach = f"The edit changes the {kind.label}'s one state, once."
    if not kind.recurrent:
        reach = f"The edit {_reach(done)}."
        control_row(ctx, ("layers", "positions"), "reach")
    if len(done.truth) <= settings.roll:
        reach += " It rolls only as far as a transformer's training walks go."
    if done.certainty < SURE:
        reach += f" The tokens had made the true place only {percent(done.certainty)} certain."
    _reset_button(ctx)
    ctx.note(
        f"{note} {reach} Means over {count(done.cases, 'moment')} of unseen walks; the probe's "
        f"ridge penalty is {settings.ridge:g}."
    )
    return done


def _reach(done: EditResult) -> str:
    """Which layers and positions of a transformer were edited."""
    layers = f"layer{'s' if len(done.layers) > 1 else ''} {' and '.join(map(str, done.layers))}"
    return f"changes the output of {layers}, at the current token {_TOUCHED[done.positions]}"


def predicted(ctx: PageContext) -> None:
    note = (
        "The probe direction is the shortest push after which a probe reads “over there”, and the "
        "random edit is as long. The mean difference is that between the two places' average "
        "states. A patch swaps in a real state from over there."
    )
    done = _show(ctx, charts.edit_chart, sentences.edit_sentence, note)
    if fold := networks.fold("What it predicts after each edit", "tokens"):
        with fold:
            steps = [str(step) for step in range(len(done.truth))]
            when = Player("Moves later:", steps, done.telling_step)
            ctx.figure("tokens", *_predictions(done), players=[when])
            ctx.note("Errors that cancel in these means still count in the distance.")


def _predictions(done: EditResult) -> list[fig.Panel]:
    task, arms = done.task, done.arms
    shown = networks.shown_tokens(task, done.truth, *(arm.predicted for arm in arms.values()))
    truth, names = done.truth[:, shown], [task.tokens[token] for token in shown]
    items, panels = [], []
    for name, arm in arms.items():
        concept, chances = charts.ARM_LOOKS[name][1], arm.predicted[:, shown]
        off = Frames([f"{percent(distance)} off" for distance in arm.distance])
        if task.world.grid and task.kind == "moves":
            items.append(networks.prediction(ARMS[name], concept, Frames(chances), off))
        else:
            by_step = zip(chances, truth, strict=True)
            frames = [charts.token_chart(ARMS[name], names, concept, *both) for both in by_step]
            panels.append(fig.chart(Frames(frames), caption=off))
    top = max(truth.max(), *(arm.predicted.max() for arm in arms.values()))
    return panels or [networks.compasses("", items, Frames(truth), "the truth over there", top)]


def rolled(ctx: PageContext) -> None:
    note = (
        "The walk goes on as if from over there. Bands are 95% intervals; an edit holds if it "
        "halves the distance of both controls, at once and later. The distance can fall with no "
        "edit, since places predict alike and new tokens give the place away."
    )
    _show(ctx, charts.roll_chart, sentences.roll_sentence, note)


def strange(ctx: PageContext) -> None:
    note = "A distance of 1 is the typical gap between two states of the last layer."
    _show(ctx, charts.strangeness_chart, sentences.strangeness_sentence, note)


def edit_both_models(ctx: PageContext) -> dict[str, EditResult]:
    """A recurrent network, then the transformer, by label. The one not chosen has its own size."""
    settings = ctx.settings

    def of(model: str) -> EditResult:
        if model == settings.model:
            return edited(ctx, ctx.world, settings, bounded=True)
        other = replace(settings, model=model, hidden=None, steps=None)
        return edited(ctx, ctx.world, other, bounded=True, keep="other model")

    recurrent = settings.model if KINDS[settings.model].recurrent else "rnn"
    return {KINDS[model].label: of(model) for model in (recurrent, "transformer")}


def both_models(ctx: PageContext) -> None:
    networks.network_in_view(ctx)
    _reset_button(ctx)
    (name, recurrent), (_, attending) = edit_both_models(ctx).items()
    both, top = {name: recurrent, "Transformer": attending}, charts.roll_top(recurrent, attending)
    ctx.figure("models", *(fig.chart(charts.roll_chart(both[title], title, top)) for title in both))
    ctx.say(sentences.models_sentence(name, recurrent, attending))
    ctx.note(
        f"The transformer's edit {_reach(attending)}. Its first layer always reads the tokens. "
        f"Both models get the same {count(recurrent.cases, 'moment')}, early enough in a walk for "
        "the transformer to finish it. “Afterward” covers the moves at which the unedited network "
        "is off by 5% or more."
    )


def formulas(ctx: PageContext) -> str:
    settings, done = ctx.settings, result(ctx)
    code = "the new coordinates" if ctx.world.grid else "0 for “here” and 1 for “there”,"
    return rf"""
Each edit replaces a state $h$ by $h + {settings.strength:g}\,\delta$.

| Edit | $\delta$ |
|---|---|
| Probe direction | $(y - hW - b)\,W^+$: the shortest step after which a ridge probe ($\alpha = {settings.ridge:g}$) reads {code} $y$ |
| Random | As long as the probe's, in a random direction |
| Mean difference | $\bar h_\text{{there}} - \bar h_\text{{here}}$ |
| Patched state | $h_\text{{there}} - h$, with a real state from another walk |

**Distance** is $\tfrac12 \sum_v |p_v - p^*_v|$, where $p^*$ is the true next-token distribution in
the edited world. With no edit it starts at {done.arms["none"].distance[0]:.3f}.
"""  # noqa: E501
