"""The views of Train."""

from functools import partial

from core.experiments.networks.places import noun
from core.experiments.networks.steering import Steered, steer
from core.experiments.networks.training import TrainingRun
from core.figures.networks import token_chart, training_chart
from core.io.weights_file import to_npz
from core.networks.loss import total_variation
from core.tasks.walks import WalkTask
from core.wording import percent
from core.worlds.presets import preset_name

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...controls import button, download
from .. import networks
from ..networks import if_unlearned, network
from ..world_boards import trail, where, world_board

_RULES = {
    "moves": "The agent never walks into a wall, so to predict its next move the network must "
    "keep track of where it is.",
    "colors": "The agent bumps into walls unseen, and the color of its tile follows each move. "
    "To predict that color, the network must work out where it is.",
    "log": "The agent picks among the actions that its state allows, so to predict them the "
    "network must keep track of that state.",
}


def loss_sentence(found: TrainingRun) -> str:
    curve, task = found.curve, found.task
    blind, floor = f"blind guessing ({curve.blind:.3f})", f"the floor ({curve.floor:.3f})"
    standing = f"{percent(found.progress)} of the way from {blind} to {floor}"
    if found.loss >= curve.blind:
        standing = f"no better than {blind}, and short of {floor}"
    return (
        f"The loss ends at {found.loss:.3f}. That is {standing}, which is what a perfect tracker "
        f"scores. {_RULES[task.kind if task.world.grid else 'log']}"
    )


@shows(network)
def loss(ctx: PageContext, found: TrainingRun) -> Blocks:
    yield from if_unlearned(ctx, found)
    task = found.task
    yield figure("loss", fig.chart(training_chart(found)), half=True)
    yield figure("sample", networks.sample_board(found, "One walk", size=250), half=True)
    yield say(loss_sentence(found))
    how = "Loss and floor are measured on the same 1,000 unseen walks."
    if task.world.n_states < ctx.world.n_states:
        walled = " Holes, goals and cells that no walk can reach count as walls."
        how += walled if task.world.grid else " States that no walk can reach are left out."
    if task.world.n_actions > ctx.world.n_actions:
        how += f" Where an episode ends, {task.tokens[-1]} leads back to the start."
    yield note(f"{networks.describe(found)} {how}")
    seed, place = found.settings.seed, preset_name(ctx.source) or "my-world"
    name = f"{found.settings.model}-{place}-{task.kind}-seed-{seed}.npz"
    data = partial(to_npz, found.network, task.tokens, ctx.source, task.kind, seed)
    yield download("Download the weights", data, name)


@shows(network)
def walk(ctx: PageContext, found: TrainingRun) -> Blocks:
    yield from if_unlearned(ctx, found)
    task, world, steered = found.task, found.task.world, steer(found, ctx.settings.moves)

    def move(action: int, *_: object) -> None:
        ctx.set(moves=(*steer(found, ctx.settings.moves).moves, action))

    board = world_board(
        "Walk the agent",
        world,
        trail(world, steered.trail),
        fig.markers("truth", where(world)[steered.trail[-1:]]),
        caption=f"It is shown: {networks.spelled(task, steered.tokens, 32 if world.grid else 8)}",
        on_move=move,
        size=250,
    )
    buttons = {name: partial(move, action) for action, name in enumerate(world.actions)}
    yield figure("walk", board, _next_token(task, steered), actions=None if world.grid else buttons)
    yield say(walk_sentence(task, steered))
    if steered.moves:
        yield button("Start again", lambda: ctx.set(moves=()))


def _next_token(task: WalkTask, steered: Steered) -> fig.Panel:
    shown = networks.shown_tokens(task, steered.truth, steered.predicted)
    chances, truth = steered.predicted[shown], steered.truth[shown]
    if task.world.grid and shown[0] == 0:
        item = networks.prediction("The network's prediction", "network", chances)
        outline, top = "the true chances, given what was shown", max(0.5, *truth, *chances)
        return networks.compasses("The next move", [item], truth, outline, top)
    title = "The color of this tile" if task.world.grid else "The next action"
    return fig.chart(token_chart(title, [task.tokens[t] for t in shown], "network", chances, truth))


def walk_sentence(task: WalkTask, steered: Steered) -> str:
    off = float(total_variation(steered.predicted, steered.truth))
    sentence = f"Here {percent(off)} of the network's probability is misplaced."
    if steered.full:
        return f"{sentence} This walk is as long as those it trained on, so it ends here."
    if steered.refused is not None:
        name, chance = task.tokens[steered.refused], steered.predicted[steered.refused]
        return (
            f"The agent never takes “{name}” from this {noun(task.world)}, so it stays put. "
            f"The network gives that move {percent(chance)}."
        )
    if task.world.grid is None:
        return f"{sentence} Take an action, and watch those that are no longer allowed."
    if task.kind == "moves":
        return f"{sentence} Steer up to a wall, and watch the arrow that points into it."
    return f"{sentence} Keep steering: each color that it is shown narrows down where it can be."


def formulas(ctx: PageContext) -> str:
    found = network(ctx)
    world, weights = found.task.world, sum(w.size for w in found.network.weights.values())
    color = "; after a color, it drops every cell of another color"
    return rf"""
**The network** reads a token $x_t$ into {found.settings.hidden} numbers, {found.kind.equations}.
It predicts $p_t = \text{{softmax}}(h_t W)$ over {len(found.task.tokens)} tokens, with {weights:,}
weights in all. It trained on {found.kind.batch} new walks at each step.

**The loss** is the mean of $-\ln p_t(\text{{next token}})$ = {found.loss:.3f}, over the tokens
that depend on the {noun(world)}.

**The floor** is the loss of the Bayes filter, {found.curve.floor:.3f}. It knows the map, and keeps
a belief $b$ over {world.n_states} {noun(world)}s. After a move $m$,
$b'(s') \propto \sum_s b(s)\,\pi(m \mid s)\,T(s' \mid s, m)${color if found.task.stride > 1 else ""}.
"""  # noqa: E501
