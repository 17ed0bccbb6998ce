"""The views of Causal edit."""

from dataclasses import replace

from core.errors import InputError
from core.evidence.observed import SURE
from core.experiments.memory.settings import narrowed
from core.experiments.networks.edit_result import EditResult
from core.experiments.networks.editing import edit_at, edit_network
from core.experiments.networks.places import noun, place_of
from core.experiments.networks.settings import STRENGTHS, EditSettings, MindSettings
from core.experiments.networks.training import TrainingRun
from core.experiments.networks.walk_on import WalkedOn, walk_on
from core.figures import networks as charts
from core.wording import count, percent

from ... import figures as fig
from ...blocks import Blocks, Box, figure, note, say, shows
from ...context import PageContext
from ...controls import button
from ...jobs.session_jobs import POOL
from ...stage import Refusal
from .. import networks
from ..world_boards import where, world_board
from . import sentences
from .case import place, two_boards

QUICK_STATES = 128  # in a larger world an edit takes seconds, and much memory
_TOUCHED = {"now": "only", "past": "and all before it", "onward": "and all after it"}
METHODS = (
    "Mean difference adds how the two places' numbers differ on average. A patch copies in numbers "
    "from a walk that is really there. The probe direction is the shortest push that fools a "
    "probe, and the random edit pushes as hard."
)


def _edited(ctx: PageContext) -> EditResult:
    """Once one strength is on show, the slider's others are worked out, so that it can be held."""
    found, settings = networks.network(ctx), narrowed(ctx.settings, EditSettings)
    others, notes = replace(settings, strength=1.0), ctx.world_state.notes

    def ahead() -> dict[float, EditResult]:
        notes["ahead"] = others
        return ctx.request(edit_at, found, others, STRENGTHS).result or {}

    if notes.get("ahead") == others and settings.strength in (ready := ahead()):
        return ready[settings.strength]
    done = ctx.compute(edit_network, found, settings, label="Editing many walks")
    if "strength" in ctx.controls and not POOL.busy():
        ahead()
    return done


def _refusal(ctx: PageContext, error: InputError) -> Refusal:
    """If the places are refused, a board stays, to choose another on."""
    task = networks.network(ctx).task
    board = world_board(
        f"Tap the {noun(task.world)} to tell it",
        task.world,
        on_click=lambda state: ctx.set(source=None, target=place_of(task.world, state)),
    )
    return Refusal(str(error), [*_reset_button(ctx), figure("pick", board)])


def result(ctx: PageContext) -> EditResult:
    networks.network(ctx)
    try:
        return _edited(ctx)
    except InputError as error:
        raise _refusal(ctx, error) from None


def walked(ctx: PageContext, found: TrainingRun, settings: MindSettings) -> WalkedOn:
    quick = found.task.n_states <= QUICK_STATES
    return ctx.compute(walk_on, found.network, found.task, settings, quick=quick, label="Editing")


def one_case(ctx: PageContext) -> WalkedOn:
    found = networks.network(ctx)
    try:
        return walked(ctx, found, ctx.settings)
    except InputError as error:
        raise _refusal(ctx, error) from None


def _reset_button(ctx: PageContext) -> Blocks:
    if ctx.settings.source or ctx.settings.target:
        label = f"Back to the default {noun(ctx.world)}s"
        yield button(label, lambda: ctx.set(source=None, target=None))


@shows(networks.network, one_case)
def move_its_mind(ctx: PageContext, found: TrainingRun, done: WalkedOn) -> Blocks:
    yield from networks.if_unlearned(ctx, found)
    yield two_boards(ctx, found.task, done)
    yield say(sentences.case_sentence(found.task, done))
    yield from _reset_button(ctx)
    yield Box("statistics", [over_many_walks])


@shows(networks.network, result)
def over_many_walks(ctx: PageContext, found: TrainingRun, done: EditResult) -> Blocks:
    yield figure("predicted", fig.chart(charts.edit_chart(done), caption=METHODS), may_lead=False)
    yield say(sentences.edit_sentence(done))
    yield from _small_print(ctx, found, done)


@shows(networks.network, result)
def rolled(ctx: PageContext, found: TrainingRun, done: EditResult) -> Blocks:
    yield from networks.if_unlearned(ctx, found)
    world = found.task.world
    here, there = (where(world)[[pair[side] for pair in done.pairs]] for side in (0, 1))
    board = world_board(
        "The edit",
        world,
        fig.markers("truth", here, "where it really is"),
        fig.markers("believed", there, "where it is told it is"),
        caption=f"Tap a {noun(world)} to tell it that one.",
        on_click=lambda state: place(ctx, found.task, "target", state),
        size=230,
    )
    yield figure("roll", fig.chart(charts.roll_chart(done)), board)
    yield say(sentences.roll_sentence(done))
    yield note(f"{METHODS} Even with no edit, the new walk slowly gives its place away.")
    yield from _reset_button(ctx)
    yield from _small_print(ctx, found, done)


def _small_print(ctx: PageContext, found: TrainingRun, done: EditResult) -> Blocks:
    reach = f"The edit changes the {found.kind.label}'s hidden units once."
    if not found.kind.recurrent:
        layers = " and ".join(map(str, done.layers))
        reach = f"The edit is to layer {layers}, at the current token {_TOUCHED[done.positions]}."
    if len(done.truth) <= ctx.settings.roll:
        reach += " It is followed only as far as a transformer's training walks go."
    if done.certainty < SURE:
        reach += f" The tokens had made the true place only {percent(done.certainty)} certain."
    yield note(
        "The error is how far its chances are from the right ones, over "
        f"{count(done.cases, 'moment')} of unseen walks, with 95% intervals. {reach}"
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
