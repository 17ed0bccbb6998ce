"""The views of Train."""

from functools import partial

from core.experiments.networks.inner_map import InnerMap, inner_map, inner_maps
from core.experiments.networks.places import noun
from core.experiments.networks.steering import Steered, steer
from core.experiments.networks.training import LossCurve, TrainingRun
from core.figures.networks import token_chart, training_chart
from core.io.weights_file import to_npz
from core.networks.loss import total_variation
from core.tasks.make_task import make_task
from core.tasks.walks import WalkTask
from core.wording import count, percent
from core.worlds.presets import preset_name
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...controls import button, download
from ...figures import Frames, Player
from ...jobs.session_jobs import POOL, RESULTS
from .. import networks
from ..networks import if_unlearned, network
from ..world_boards import trail, where, world_board
from .maps import SIZE, map_board, mistakes


def has_map(task: WalkTask) -> bool:
    """In a hidden Markov world that leaves doubt, a move leads to no one state."""
    return task.deterministic or not task.hidden_markov


def training(ctx: PageContext) -> TrainingRun:
    """Until it is trained, the view shows the map of its latest checkpoint."""

    def so_far(curve: LossCurve) -> Blocks:
        task, step = RESULTS(make_task, ctx.world, ctx.settings.task), max(curve.checkpoints)
        asked = curve.checkpoints[step], task, ctx.settings.seed

        @shows(lambda ctx: ctx.compute(inner_map, *asked, quick=True))
        def forming(ctx: PageContext, found: InnerMap) -> Blocks:
            mind = map_board(f"Its map at step {step:,}", task.world, [found])
            yield figure("forming", world_board("In the world", task.world, size=SIZE), mind)

        return [forming] if has_map(task) and not POOL.busy() else []

    return networks.trained(ctx, ctx.world, ctx.settings, beside=so_far)


def maps_of(ctx: PageContext) -> dict[int, InnerMap]:
    found = network(ctx)
    return ctx.compute(inner_maps, found, label="Reading its map") if has_map(found.task) else {}


def map_sentence(world: World, maps: dict[int, InnerMap]) -> str:
    before, *_, after = maps.values()
    if after.mistakes:
        answer = "Mostly" if after.mistakes < before.mistakes / 5 else "Not yet"
        answer = "Only in part" if 5 > before.mistakes / after.mistakes > 1.5 else answer
        return (
            f"{answer}. Its map began with {count(before.mistakes, 'mistake')}, and after training "
            f"it still has {mistakes(world, after)}."
        )
    steps = list(maps)
    since = steps[max((n + 1 for n, step in enumerate(steps) if maps[step].mistakes), default=0)]
    return (
        f"Yes. Its map began with {count(before.mistakes, 'mistake')}, and from training step "
        f"{since:,} on it has none, wherever its walks go. Press Play to watch the map form."
    )


def loss_sentence(found: TrainingRun) -> str:
    if found.loss >= found.curve.blind:
        return "Its predictions are no better than blind guessing."
    return (
        f"Its predictions have come {percent(found.progress)} of the way from blind guessing to "
        "the best possible. Even the best is often surprised, since the walk is random."
    )


@shows(training, maps_of)
def learning(ctx: PageContext, found: TrainingRun, maps: dict[int, InnerMap]) -> Blocks:
    yield from if_unlearned(ctx, found)
    task, world = found.task, found.task.world
    if maps:
        titles = Frames([f"Its map at step {step:,}" for step in maps])
        ticks, subject = [f"{step:,}" for step in maps], str(found.settings)
        yield figure(
            "map",
            networks.sample_board(found, "In the world", size=SIZE),
            map_board(titles, world, list(maps.values())),
            map_board("Its map before training", world, [maps[0]]),
            players=[Player("Training step", ticks, len(ticks) - 1, autoplay=subject)],
        )
        yield say(map_sentence(world, maps))
        yield note(
            "The network can be an RNN or a GRU, which carry a list of numbers (hidden units) from "
            "token to token, or a transformer, which rereads all the tokens. It believes in a wall "
            "where it has stopped predicting that move. A probe, which the next page explains, "
            "tells where it thinks that each move leads. These are averages over many walks, so "
            "single walks can still go wrong."
        )
    yield figure("loss", fig.chart(training_chart(found), caption=loss_sentence(found)))
    if not maps:
        yield say(
            f"{'Yes' if found.learned else 'Not yet'}, as far as predictions show. This world "
            "never reveals its state, so there is no map to draw. Probe shows what it holds "
            "instead."
        )
    how = "The loss is measured on 1,000 unseen walks."
    if world.n_states < ctx.world.n_states:
        walled = " Holes, goals and cells that no walk can reach count as walls."
        how += walled if world.grid else " States that no walk can reach are left out."
    if world.n_actions > ctx.world.n_actions:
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
    else:
        yield button("Walk at random", lambda: ctx.set(moves=steer(found, None).moves))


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
    answer = "Yes" if off < 0.1 else "Roughly" if off < 0.25 else "No"
    sentence = f"{answer}. Here its prediction is {percent(off)} off the true chances."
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
    if task.kind == "moves" and not steered.moves and task.world.start.max() < 1:
        return (
            f"{sentence} It is not told where the agent starts, so it cannot know of any wall yet. "
            "Make some moves, and watch the arrows into walls shrink."
        )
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

**The best possible**, or floor, is the loss of the Bayes filter, {found.curve.floor:.3f}. It knows the map, and keeps
a belief $b$ over {world.n_states} {noun(world)}s. After a move $m$,
$b'(s') \propto \sum_s b(s)\,\pi(m \mid s)\,T(s' \mid s, m)${color if found.task.stride > 1 else ""}.
"""  # noqa: E501
