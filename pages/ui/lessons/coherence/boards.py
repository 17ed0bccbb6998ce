"""The pictures that Coherence draws on the world: a rebuilt map, and one trip."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.arrays import Floats, Ints
from core.evidence.detours import ARRIVED, OUTCOMES, Drives, legal_part
from core.evidence.reconstruction import REACH, RebuiltMap
from core.experiments.coherence.scoring import ROUTES, CoherenceResult
from core.experiments.coherence.settings import MOST_TURNS
from core.experiments.coherence.trips import choose_trip, rebuild_maps
from core.figures.coherence import concept_of, taught
from core.networks.routes.navigation import ANSWERS, END, NO_ROUTE
from core.wording import count
from core.worlds.grid import DOWN, LEFT, OFFSETS, RIGHT, UP, Cell
from core.worlds.world import World

from ... import figures as fig
from ...blocks import Blocks, Text, figure, say, shows
from ...context import PageContext
from ...controls import bound, choose
from ...figures import Frames, Player
from ..memory import ARROWS, need_grid
from .navigators import detour_player, networks, small_print, task_of
from .sentences import ENDINGS, called, first_impossible, streets

STEPS = np.array(OFFSETS)
BOARD_SIZE = 270
ENDS = {"origin": "Origin", "destination": "Destination"}


@shows()
def picture(ctx: PageContext) -> Blocks:
    yield {"map": rebuilt_maps, "trip": trip}[ctx.settings.picture]


def rebuilt(ctx: PageContext) -> list[list[RebuiltMap]]:
    jobs = [
        ctx.request(rebuild_maps, r.network, ctx.world, ctx.settings.seed) for r in networks(ctx)
    ]
    return ctx.wait(jobs, "Rebuilding the maps")


@shows(networks, rebuilt)
def rebuilt_maps(
    ctx: PageContext, results: list[CoherenceResult], maps: list[list[RebuiltMap]]
) -> Blocks:
    world = ctx.world
    boards = [
        fig.board(
            taught(result),
            need_grid(world),
            *map(Frames, zip(*(_street_layers(world, one) for one in rebuilt), strict=True)),
            caption=Frames([streets(one) for one in rebuilt]),
            size=BOARD_SIZE,
        )
        for result, rebuilt in zip(results, maps, strict=True)
    ]
    yield figure("maps", *boards, players=[detour_player(ctx)])
    yield say(first_impossible(results, maps))
    yield from small_print(
        ctx,
        f"Each map is rebuilt from {ROUTES} routes, by taking them at their word. A move that has "
        f"no true street gets an impossible one, to the cell within {REACH} steps that best fits "
        "the rest of the route. It leaves its cell in the direction that the network named. A "
        "route does not fit if it still stops in the wrong place, or never stops.",
        *results,
    )


def _street_layers(world: World, rebuilt: RebuiltMap) -> list[fig.Spec]:
    """web/boards/streets.js draws the second."""
    cell, move = np.nonzero((rebuilt.traffic > 0) & ~rebuilt.impossible)
    roads = np.stack([world.cells[cell], world.cells[cell] + STEPS[move] / 2], axis=1)
    traffic = rebuilt.traffic[cell, move] / max(rebuilt.traffic.max(), 1)
    cell, move = np.nonzero(rebuilt.impossible)
    added = {"cells": world.cells[cell], "moves": move, "routes": rebuilt.traffic[cell, move]}
    added["targets"] = world.cells[rebuilt.leads_to[cell, move]]
    look = {"type": "streets", "concept": "wrong", "label": "impossible street"}
    return [fig.segments("baseline", roads, "true street", traffic), {**look, **added}]


def _path(world: World, cells: Ints, moves: Ints) -> Floats:
    """(2n, 2, 2): two half segments per move, so that a move can wrap around an edge.

    A move keeps a little to its right, so that going and returning do not hide each other.
    """
    step = STEPS[moves]
    aside = 0.08 * step[:, ::-1] * (1, -1)
    start, stop = (
        world.cells[ends] + aside for ends in (cells[: len(moves)], cells[1:][: len(moves)])
    )
    halves = [[start, start + step / 2], [stop - step / 2, stop]]
    return np.array(halves).transpose(2, 0, 1, 3).reshape(-1, 2, 2)


@shows(networks)
def trip(ctx: PageContext, results: list[CoherenceResult]) -> Blocks:
    task, world = task_of(ctx), ctx.world
    chosen, notes = choose_trip(task, ctx.settings), ctx.world_state.notes
    drives = [chosen.driven_by(result.network, task) for result in results]
    last = max(drive.routes.tokens.shape[1] for drive in drives)
    boards = [
        fig.board(
            taught(result),
            need_grid(world),
            *_drive_layers(world, result, drive, last),
            caption=Frames([_caption(drive, step) for step in range(last + 1)]),
            on_click=partial(place_end, ctx),
            size=BOARD_SIZE,
        )
        for result, drive in zip(results, drives, strict=True)
    ]
    actions: dict[str, Callable[[list[int]], None]] = {
        f"Force {ARROWS[move]}": partial(force, ctx, move) for move in (LEFT, UP, DOWN, RIGHT)
    }
    actions["Clear"] = lambda _: ctx.set(turns=())
    player = Player("Step", list(map(str, range(last + 1))), last)
    yield figure("trip", *boards, players=[player], actions=actions)
    settings, refusal = notes.get("refused", (None, ""))
    if settings == ctx.settings:
        yield Text("info", refusal)
    for end in ENDS:
        if (asked := getattr(ctx.settings, end)) not in (None, world.cell_of(getattr(chosen, end))):
            yield Text("info", f"No trip here has the link's {end}, {asked}, so another is shown.")

    forced = f"After {count(len(chosen.turns), 'forced move')}" if chosen.turns else "Left alone"
    endings = [
        f"{called(result)} {ENDINGS[OUTCOMES[drive.outcome[0]]]}"
        for result, drive in zip(results, drives, strict=True)
    ]
    yield say(
        f"{forced} on the way from {world.cell_of(chosen.origin)} to "
        f"{world.cell_of(chosen.destination)}, {', and '.join(endings)}."
    )
    picking = notes.get("picking", "destination")
    yield lambda: choose(
        "A tap sets the", ENDS, **bound("trip-end", picking, lambda e: notes.update(picking=e))
    )
    yield from small_print(
        ctx,
        "Force the first moves yourself; then each network takes its likeliest move. The "
        "grid's edge, and a hole, count as walls. One trip is an anecdote: the detour test counts "
        "hundreds.",
        *results,
    )


def force(ctx: PageContext, move: int, _: object = None) -> None:
    """Add a move to the forced ones on show, or say why not."""
    task = task_of(ctx)
    now = choose_trip(task, ctx.settings)
    turns = legal_part(task, now.origin, now.destination, (*now.turns, move))
    if len(turns) == len(now.turns):
        _refuse(ctx, f"After the forced moves so far, the way {ANSWERS[move]} is blocked.")
    elif len(turns) > MOST_TURNS:
        _refuse(ctx, f"At most {MOST_TURNS} moves can be forced. Clear them to start again.")
    else:
        ctx.set(turns=turns)


def place_end(ctx: PageContext, cell: Cell) -> None:
    """Move one end of the trip to this cell, or say why not."""
    task, world = task_of(ctx), ctx.world
    now = choose_trip(task, ctx.settings)
    ends = {"origin": world.cell_of(now.origin), "destination": world.cell_of(now.destination)}
    ends[ctx.world_state.notes.get("picking", "destination")] = cell
    origin, destination = ends.values()
    if origin == destination:
        _refuse(ctx, f"A trip cannot begin and end at {cell}. Tap another cell.")
    elif task.distance[world.state_at(origin), world.state_at(destination)] == NO_ROUTE:
        _refuse(ctx, f"There is no route from {origin} to {destination}. Tap another cell.")
    else:
        ctx.set(**ends, turns=())


def _refuse(ctx: PageContext, reason: str) -> None:
    """The reason stays on show until a setting changes."""
    ctx.world_state.notes["refused"] = ctx.settings, reason


def _drive_layers(
    world: World, result: CoherenceResult, drive: Drives, last: int
) -> list[fig.Spec]:
    cells, tokens, outcome = drive.routes.cells[0], drive.routes.tokens[0], drive.outcome[0]
    walked = int((cells[1:] != cells[:-1]).sum())  # not END, and not a move into a wall
    path, forced = _path(world, cells, tokens[:walked]), 2 * int(drive.forced.sum())
    steps = range(last + 1)
    here = world.cells[cells[np.minimum(steps, walked)]][:, None]
    own, concept = taught(result).lower(), concept_of(result)
    layers = [
        fig.segments("baseline", Frames([path[: min(2 * s, forced)] for s in steps]), "forced"),
        fig.segments(concept, Frames([path[forced : 2 * s] for s in steps]), own),
        fig.markers("baseline", world.cells[cells[:1]], "origin", 0.55),
        fig.markers("truth", world.cells[drive.routes.destination], "destination"),
        fig.markers(concept, Frames(here), scale=0.7),
    ]
    if outcome != ARRIVED and walked < len(tokens):
        where = here[-1] + (0 if tokens[-1] == END else 0.42 * STEPS[tokens[-1]])
        shown = Frames([where if step > walked else [] for step in steps])
        layers.append(fig.markers("wrong", shown, "mistake"))
    return layers


def _caption(drive: Drives, step: int) -> str:
    tokens = drive.routes.tokens[0]
    if step >= len(tokens):
        return f"It {ENDINGS[OUTCOMES[drive.outcome[0]]]}."
    if step == 0:
        return "The trip begins."
    return f"{'Forced' if drive.forced[0, step - 1] else 'It goes'} {ANSWERS[tokens[step - 1]]}."
