"""Causal edit's one case: move the agent in the network's mind, and let it walk on."""

import numpy as np

from core.experiments.networks.edit_cases import choose_pairs
from core.experiments.networks.places import noun, place_of
from core.experiments.networks.walk_on import Course, WalkedOn
from core.tasks.walks import N_MOVES, WalkTask

from ... import figures as fig
from ...blocks import Figure, figure
from ...context import PageContext
from ...figures import Frames, Player
from ..world_boards import trail, where, world_board

SIZE = 250


def place(ctx: PageContext, task: WalkTask, end: str, state: int) -> None:
    """Move the "source" or the "target". Put on the other one, the two change places."""
    pairs = choose_pairs(task, None, None)
    usual = zip(("source", "target"), pairs[len(pairs) // 2], strict=True)
    ends = {name: getattr(ctx.settings, name) or place_of(task.world, s) for name, s in usual}
    new = place_of(task.world, state)
    ctx.set(**{name: ends[end] if old == new else old for name, old in ends.items()} | {end: new})


def two_boards(ctx: PageContext, task: WalkTask, done: WalkedOn, movable: bool = True) -> Figure:
    world, walk = task.world, done.typical
    steps = range(done.tokens.shape[1] + 1)

    def board(title: str, course: Course, end: str, concept: str, label: str) -> fig.Panel:
        start, states = getattr(done, end), course.states[walk]
        layers = [
            fig.markers(concept, where(world)[[start]], label),
            *_course_layers(task, done, course),
            fig.markers("network", Frames(where(world)[states][:, None]), scale=0.6),
        ]
        return world_board(
            title,
            world,
            *layers,
            caption=Frames([_caption(task, done, course, step, movable) for step in steps]),
            on_click=(lambda state: place(ctx, task, end, state)) if movable else None,
            drags=start if movable and end == "target" else None,
            size=SIZE if movable else 170,
        )

    return figure(
        "case",
        board("In the world", done.in_world, "source", "truth", "where it really starts"),
        board("In its mind", done.in_mind, "target", "believed", "where it is told it starts"),
        players=[Player("Move", [str(step) for step in steps], steps[-1])],
    )


def _course_layers(task: WalkTask, done: WalkedOn, course: Course) -> list[fig.Spec | Frames]:
    world, walk = task.world, done.typical
    states, misfits, steps = course.states[walk], course.misfits[walk], range(len(course.states[0]))
    if not (world.grid and task.kind == "moves"):
        wrong = [where(world)[states[:step][misfits[:step]]] for step in steps]
        label = "it expects the wrong color" if world.grid else "its move is illegal here"
        trails = Frames([trail(world, states[: step + 1], "its walk") for step in steps])
        return [trails, fig.markers("wrong", Frames(wrong), label, 0.7)]
    cells = world.cells[states]
    kinds = np.where(misfits, "bump", "").tolist()
    moves = list(zip(cells[:-1], cells[1:], done.moves[walk].tolist(), kinds, strict=True))
    return [
        fig.route("network", moves, Frames(list(steps)), "the moves it chooses"),
        fig.markers("wrong", [], "it hits a wall"),
    ]


def _caption(task: WalkTask, done: WalkedOn, course: Course, step: int, movable: bool) -> str:
    walk, world = done.typical, task.world
    walls = world.grid and task.kind == "moves"
    misfits = int(course.misfits[walk, :step].sum())
    if step == done.tokens.shape[1]:
        thing = "hit a wall" if walls else "are out of place"
        told = (
            f"{misfits or 'None'} of its {step} {'colors' if task.stride > 1 else 'moves'} {thing}."
        )
        verb = "Drag the diamond" if world.grid else f"Tap a {noun(world)}"
        return f"{told} {verb} to move it." if movable and course is done.in_mind else told
    if not walls:
        return f"It says {task.tokens[done.tokens[walk, step]]}."
    shunned = (done.chances[walk, step, :N_MOVES] < 0.05) & (
        task.policy[course.states[walk, step]] > 0
    )
    told = f"It goes {task.tokens[done.moves[walk, step]]}"
    told += ", into a wall." if course.misfits[walk, step] else "."
    if shunned.any():
        told += f" It will not go {task.tokens[shunned.argmax()]}, though no wall is there."
    return told
