"""Ready-made worlds. Links name them, so a preset's layout never changes."""

import numpy as np

from ..errors import InputError, quoted
from .grid import FLOOR, OFFSETS, WALL, Grid
from .hidden import mess3, rrxor, shell_game
from .puzzles import combination_lock, hanoi
from .world import Log, World, build_world


def open_grid(height: int, width: int, wrap: bool = False) -> Grid:
    return Grid((FLOOR * width,) * height, wrap=wrap)


def random_maze(height: int, width: int, rng: np.random.Generator) -> Grid:
    """A maze with one route between any two cells, dug depth first from the top left."""
    tiles = np.full((height, width), WALL)
    tiles[0, 0] = FLOOR
    trail = [(0, 0)]
    while trail:
        row, col = trail[-1]
        ahead = [(row + 2 * down, col + 2 * right) for down, right in OFFSETS]
        undug = [(r, c) for r, c in ahead if 0 <= r < height and 0 <= c < width]
        undug = [cell for cell in undug if tiles[cell] == WALL]
        if not undug:
            trail.pop()
            continue
        r, c = undug[rng.integers(len(undug))]
        tiles[r, c] = tiles[(row + r) // 2, (col + c) // 2] = FLOOR
        trail.append((r, c))
    return Grid(tuple("".join(row) for row in tiles), start=(0, 0))


def _drawn(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_FOUR_ROOMS = """
    .....#.....
    .....#.....
    ...........
    .....#.....
    .....#.....
    #.####.....
    .....###.##
    .....#.....
    .....#.....
    ...........
    .....#.....
"""
_MAZE = """
    ..#......
    #.#.###.#
    ..#...#..
    .####.##.
    ......#..
    .####.#.#
    ...#..#..
    ##.#.###.
    ...#.....
"""
_WORLD_B = """
    acbbb
    cacaa
    bcccc
    cbacb
    bbacc
"""

# Name in links and on the command line: (label, grid or table).
PRESETS: dict[str, tuple[str, Grid | Log]] = {
    "open-9x9": ("Open 9×9", open_grid(9, 9)),
    "torus-9x9": ("Torus 9×9", open_grid(9, 9, wrap=True)),
    "four-rooms": ("Four rooms", Grid(_drawn(_FOUR_ROOMS))),
    "maze": ("Maze", Grid(_drawn(_MAZE), start=(0, 0))),
    "corridor": ("Corridor", Grid((FLOOR * 15,), start=(0, 0))),
    "world-a": ("World A", Grid(open_grid(5, 5).rows, start=(2, 2))),
    "world-b": ("World B", Grid(_drawn(_WORLD_B))),
    "open-5x5": ("Open 5×5", open_grid(5, 5)),
    "walled-5x5": ("Walled 5×5", Grid(_drawn("..... .##.. ...#. .#... .#..."))),
    "slippery-7x7": ("Slippery 7×7", Grid(open_grid(7, 7).rows, slip=0.2)),
    "frozen-lake": ("Frozen lake", Grid(_drawn(".... .H.H ...H H..G"), start=(0, 0), slip=2 / 3)),
    "hanoi": ("Towers of Hanoi", hanoi()),
    "lock": ("Combination lock", combination_lock()),
    "shell-game": ("Shell game", shell_game()),
    "mess3": ("Mess3", mess3()),
    "rrxor": ("RRXOR", rrxor()),
}


def preset(name: str) -> World:
    if name not in PRESETS:
        raise InputError(f"There is no preset {quoted(name)}. Presets: {', '.join(PRESETS)}.")
    return build_world(PRESETS[name][1])


def preset_name(source: object) -> str | None:
    """The preset that this grid or table equals, if any."""
    return next((name for name, (_, known) in PRESETS.items() if known == source), None)
