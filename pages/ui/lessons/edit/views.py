"""The views of Causal edit."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from core.errors import InputError
from core.evidence.observed import SURE
from core.experiments.networks.edit_cases import choose_pairs
from core.experiments.networks.edit_result import ARMS, EditResult
from core.experiments.networks.editing import edit_at, edit_network
from core.experiments.networks.places import noun, place_of
from core.experiments.networks.settings import STRENGTHS, EditSettings
from core.experiments.networks.training import TrainingRun
from core.figures import networks as charts
from core.figures.charts import Chart
from core.networks.models import KINDS
from core.tasks.walks import WalkTask
from core.wording import count, percent
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, Fold, figure, note, say, shows
from ...context import PageContext
from ...controls import button, control_row
from ...figures import Frames, Player
from ...jobs.session_jobs import POOL
from ...stage import Refusal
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
    notes = ctx.world_state.notes

    def ahead() -> dict[float, EditResult]:
        notes[f"ahead-{keep}"] = others, bounded
        return ctx.request(edit_at, found, others, STRENGTHS, bounded).result or {}

    begun = notes.get(f"ahead-{keep}") == (others, bounded)
    if begun and settings.strength in (ready := ahead()):
        return ready[settings.strength]
    done = ctx.compute(edit_network, found, settings, bounded, label="Editing")
    if "strength" in ctx.controls and not POOL.busy():
        ahead()
    return done


def result(ctx: PageContext) -> EditResult:
    """If the places are refused, the board stays, to undo a tap with."""
    task = networks.network(ctx).task
    try:
        return edited(ctx, ctx.world, ctx.settings)
    except InputError as error:
        raise Refusal(str(error), [*_reset_button(ctx), *_picker(ctx, task)]) from None


def _picker(ctx: PageContext, task: WalkTask) -> Blocks:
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
    yield figure("pick", board, half=True, may_lead=False)


def _reset_button(ctx: PageContext) -> Blocks:
    if ctx.settings.source or ctx.settings.target:
        label = f"Back to the default {noun(ctx.world)}s"
        yield button(label, lambda: ctx.set(source=None, target=None))


def _show(
    ctx: PageContext, found: TrainingRun, done: EditResult, chart: Chart, sentence: str, method: str
) -> Blocks:
    """A chart beside the board."""
    yield from networks.if_unlearned(ctx, found)
    yield figure(ctx.view.key, fig.chart(chart), half=True)
    yield from _picker(ctx, found.task)
    yield say(sentence)
    settings = ctx.settings
    kind = KINDS[settings.model]
    reach = f"The edit changes the {kind.label}'s one state, once."
    if not kind.recurrent:
        reach = f"The edit {_reach(done)}."
        yield partial(control_row, ctx, ("layers", "positions"), "reach")
    if len(done.truth) <= settings.roll:
        reach += " It rolls only as far as a transformer's training walks go."
    if done.certainty < SURE:
        reach += f" The tokens had made the true place only {percent(done.certainty)} certain."
    yield from _reset_button(ctx)
    yield note(
        f"{method} {reach} Means over {count(done.cases, 'moment')} of unseen walks; the probe's "
        f"ridge penalty is {settings.ridge:g}."
    )


def _reach(done: EditResult) -> str:
    """Which layers and positions of a transformer were edited."""
    layers = f"layer{'s' if len(done.layers) > 1 else ''} {' and '.join(map(str, done.layers))}"
    return f"changes the output of {layers}, at the current token {_TOUCHED[done.positions]}"


@shows(networks.network, result)
def predicted(ctx: PageContext, found: TrainingRun, done: EditResult) -> Blocks:
    method = (
        "The probe direction is the shortest push after which a probe reads “over there”, and the "
        "random edit is as long. The mean difference is that between the two places' average "
        "states. A patch swaps in a real state from over there."
    )
    yield from _show(
        ctx, found, done, charts.edit_chart(done), sentences.edit_sentence(done), method
    )

    def tokens() -> Blocks:
        when = Player("Moves later:", [str(n) for n in range(len(done.truth))], done.telling_step)
        yield figure("tokens", *_predictions(done), players=[when])
        yield note("Errors that cancel in these means still count in the distance.")

    yield Fold("tokens", "What it predicts after each edit", tokens)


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


@shows(networks.network, result)
def rolled(ctx: PageContext, found: TrainingRun, done: EditResult) -> Blocks:
    method = (
        "The walk goes on as if from over there. Bands are 95% intervals; an edit holds if it "
        "halves the distance of both controls, at once and later. The distance can fall with no "
        "edit, since places predict alike and new tokens give the place away."
    )
    yield from _show(
        ctx, found, done, charts.roll_chart(done), sentences.roll_sentence(done), method
    )


@shows(networks.network, result)
def strange(ctx: PageContext, found: TrainingRun, done: EditResult) -> Blocks:
    method = "A distance of 1 is the typical gap between two states of the last layer."
    chart, sentence = charts.strangeness_chart(done), sentences.strangeness_sentence(done)
    yield from _show(ctx, found, done, chart, sentence, method)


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


@shows(networks.network, edit_both_models)
def both_models(ctx: PageContext, found: TrainingRun, edits: dict[str, EditResult]) -> Blocks:
    yield from networks.if_unlearned(ctx, found)
    yield from _reset_button(ctx)
    (name, recurrent), (_, attending) = edits.items()
    both, top = {name: recurrent, "Transformer": attending}, charts.roll_top(recurrent, attending)
    yield figure(
        "models", *(fig.chart(charts.roll_chart(both[title], title, top)) for title in both)
    )
    yield say(sentences.models_sentence(name, recurrent, attending))
    yield note(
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
