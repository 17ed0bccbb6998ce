"""The map in a network's head, as a board to stand beside the true world."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Bools
from core.experiments.networks.inner_map import InnerMap
from core.wording import count, listed
from core.worlds.grid import FLOOR, OFFSETS, Grid
from core.worlds.world import World

from ... import figures as fig
from ...figures import Frames
from ..world_boards import where, world_board

SIZE = 250
STEPS = np.array(OFFSETS)


def mistakes(world: World, found: InnerMap) -> str:
    names = ("missed wall", "false wall") if world.grid else ("illegal move", "missed move")
    kinds = zip(
        (*names, "wrong turn"),
        (found.missed_walls, found.false_walls, found.wrong_turns),
        strict=True,
    )
    told = [count(int(each.sum()), name) for name, each in kinds if each.any()]
    return listed(told) or "no mistakes"


def map_board(title: Any, world: World, maps: Sequence[InnerMap]) -> fig.Panel:
    """With a frame for each of `maps`."""
    layers_of = _on_grid if world.grid else _on_graph
    layers = [Frames(each) for each in zip(*(layers_of(world, one) for one in maps), strict=True)]
    caption = Frames([f"{mistakes(world, one).capitalize()}." for one in maps])
    if world.grid is None:
        board = world_board(title, world, *layers, caption=caption, size=SIZE)
        return fig.Panel(board.spec | {"edges": []})
    rows, columns = world.grid.shape
    blank = Grid((FLOOR * columns,) * rows, wrap=True)  # which draws its rim faintly
    return fig.board(title, blank, *layers, caption=caption, size=SIZE)


def _turns(world: World, found: InnerMap, which: Bools) -> Any:
    return where(world)[np.column_stack([np.nonzero(which)[0], found.leads_to[which]])]


def _on_grid(world: World, found: InnerMap) -> list[fig.Spec]:
    assert world.grid

    def sides(which: Bools) -> Any:
        """(n, 2, 2): the side of a cell that each move would cross."""
        state, move = np.nonzero(which)
        middle, along = world.cells[state] + 0.46 * STEPS[move], 0.46 * STEPS[move, ::-1]
        return np.stack([middle - along, middle + along], axis=1)

    unvisited = np.ones(world.grid.shape)
    unvisited[tuple(world.cells[found.judged.any(axis=1)].T)] = 0
    walls = sides(found.judged & ~found.allowed & ~found.possible)
    return [
        fig.heat("baseline", unvisited.ravel(), "no walk goes here", top=3),
        fig.segments("truth", walls, "a wall that it knows"),
        fig.markers("wrong", sides(found.missed_walls).mean(axis=1), "missed wall", 0.45),
        fig.segments("raw", sides(found.false_walls), "false wall"),
        fig.jumps(
            _turns(world, found, found.wrong_turns), "wrong turn: where it thinks a move leads"
        ),
    ]


def _on_graph(world: World, found: InnerMap) -> list[fig.Spec]:
    known = found.allowed & found.possible & ~found.wrong_turns & (found.leads_to >= 0)
    misjudged = (found.missed_walls | found.false_walls).any(axis=1)
    return [
        fig.segments("network", _turns(world, found, known), "a move that it knows"),
        fig.segments("wrong", _turns(world, found, found.wrong_turns), "wrong turn"),
        fig.markers("wrong", where(world)[misjudged], "wrong about what is legal here", 0.5),
    ]
