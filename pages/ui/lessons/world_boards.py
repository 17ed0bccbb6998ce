"""Any world as a board: a grid as its cells, and a log as a graph. Layers here name states."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.worlds.layout import positions
from core.worlds.presets import preset
from core.worlds.world import World

from .. import figures as fig
from ..jobs.session_jobs import RESULTS

HANOI = preset("hanoi").states
MOST_EDGES = 1500  # more would only blacken the picture
MOST_EXITS = 8  # listed under the pointer


def where(world: World) -> Floats:
    """(S, 2): each state's place on its board, for `fig.markers` and `fig.segments`."""
    return RESULTS(positions, world)


def world_board(
    title: Any,
    world: World,
    *layers: Any,
    caption: Any = "",
    on_click: Callable[[int], None] | None = None,
    on_move: Callable[[int], None] | None = None,
    size: int = 340,
    drags: int | None = None,
) -> fig.Panel:
    """Like `fig.board`, but `on_click` hears of a state. Only a grid can be steered."""
    if world.grid is not None:
        tap = (lambda cell: on_click(world.state_at(cell))) if on_click else None
        look: dict[str, Any] = {"caption": caption, "size": size, "on_move": on_move}
        look["drags"] = None if drags is None else world.cell_of(drags)
        return fig.board(title, world.grid, *layers, on_click=tap, **look)
    spec = {"kind": "graph", "shape": "board", "title": title, "caption": caption, "size": size}
    spec |= {"layers": layers, "clickable": bool(on_click), **RESULTS(_graph, world)}
    return fig.Panel(spec, {"click": lambda state: on_click(int(state))} if on_click else {})


def _graph(world: World) -> fig.Spec:
    leads = world.graph.toarray() > 0
    one_way = leads & ~leads.T
    edges = np.argwhere(np.triu(leads, 1) | one_way)
    edges = edges[:: len(edges) // MOST_EDGES + 1]
    exits = [
        [f"{world.actions[a]}: to {world.states[to]}" for a, to in enumerate(row) if to >= 0]
        for row in world.successor
    ]
    return {
        "points": where(world),
        "states": world.states,
        "discs": set(world.states) == set(HANOI),
        "edges": np.column_stack([edges, one_way[tuple(edges.T)]]),
        "exits": [row[:MOST_EXITS] + ["…"] * (len(row) > MOST_EXITS) for row in exits],
    }


def trail(world: World, states: Ints, label: str = "") -> fig.Spec:
    """The steps of a walk, thicker where they are newer. A step around a torus is left out."""
    points = where(world)[states]
    ends = np.stack([points[:-1], points[1:]], axis=1)
    lengths = np.abs(points[1:] - points[:-1]).sum(axis=1)
    drawn = lengths == 1 if world.grid else lengths > 0
    age = np.linspace(1, 0, len(ends))[::-1]
    return fig.segments("baseline", ends[drawn], label, weights=0.7 * age[drawn] ** 2)
