"""From a preset's name or a file's path to a world."""

from pathlib import Path

from ..errors import InputError, quoted
from .grid import Grid
from .presets import PRESETS, preset
from .world import Log, World, grid_world, log_world
from .world_file import from_text


def build_world(source: Grid | Log) -> World:
    return grid_world(source) if isinstance(source, Grid) else log_world(source)


def load_world(name: str | Path) -> World:
    """The preset with this name, or else the world in this file."""
    if name in PRESETS:
        return preset(str(name))
    try:
        data = Path(name).read_bytes()
    except OSError:
        raise InputError(
            f"{quoted(name, 200)} is neither a readable file nor a preset ({', '.join(PRESETS)})."
        ) from None
    return build_world(from_text(data.decode("utf-8-sig", "replace")))
