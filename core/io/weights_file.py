"""A trained network as an .npz file of plain arrays. docs/networks.md describes the format."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..errors import InputError
from ..networks.models import KINDS
from ..networks.network import Network
from ..settings import Settings
from ..worlds.presets import PRESETS, preset_name
from ..worlds.world import World
from . import npz
from .links import Source
from .world_file import from_text, to_text

VERSION = 2


@dataclass(frozen=True, eq=False)
class Saved:
    """A network, and what it was trained on. A file of version 1 does not say."""

    network: Network
    tokens: tuple[str, ...]
    source: Source | None = None
    task: str | None = None
    seed: int | None = None


def to_npz(
    network: Network,
    tokens: Sequence[str],
    world: World | Source | None = None,
    task: str | None = None,
    seed: int | None = None,
) -> bytes:
    """With the `world`, `task` and `seed` of its training, the file can be examined by itself."""
    # A kind's class may be the fast twin of this network's.
    kinds = [name for name, kind in KINDS.items() if issubclass(kind.network, type(network))]
    if not kinds:
        raise InputError(f"Only the lab's own kinds of model can be saved: {', '.join(KINDS)}.")
    arrays = {f"weights/{name}": array for name, array in network.weights.items()}
    sizes = {field.name: getattr(network, field.name) for field in fields(network)[1:]}
    source = world.grid or world.log if isinstance(world, World) else world
    text = source and (preset_name(source) or to_text(source)).encode()
    facts = {"version": VERSION, "model": kinds[0], "world": text, "task": task, "seed": seed}
    known = {name: fact for name, fact in facts.items() if fact is not None}
    return npz.encode({**arrays, **sizes, **known, "tokens": tokens})


def from_npz(data: bytes) -> tuple[Network, tuple[str, ...]]:
    """The network, and the names of its tokens. Nothing in the file is unpickled."""
    if saved := read_weights(npz.decode(data, "The weights file")):
        return saved.network, saved.tokens
    raise InputError("This is not a weights file: no array's name begins with 'weights/'.")


def read_weights(arrays: npz.Arrays) -> Saved | None:
    """None if the arrays are of some other kind of file."""
    try:
        return _read(arrays) if any(name.startswith("weights/") for name in arrays) else None
    except InputError:
        raise
    except npz.DAMAGE as error:
        raise InputError(f"This is not a weights file, or it is damaged: {error}") from None


def _read(arrays: npz.Arrays) -> Saved:
    if not 1 <= (version := int(arrays["version"])) <= VERSION:
        raise InputError(f"The weights file is version {version}; this lab reads up to {VERSION}.")
    weights = {n.removeprefix("weights/"): a for n, a in arrays.items() if n.startswith("weights/")}
    if not all(array.dtype.kind == "f" and np.isfinite(array).all() for array in weights.values()):
        raise InputError("The weights file holds a weight that is not a finite number.")
    model, tokens = str(arrays["model"]), tuple(map(str, arrays["tokens"]))
    if model not in KINDS:
        raise InputError(f"The weights file's model must be one of {', '.join(KINDS)}.")
    build = KINDS[model].network
    network = build(weights, *(int(arrays[field.name]) for field in fields(build)[1:]))
    trial = network.forward(np.full((1, 2), len(tokens)))  # shapes that do not fit fail here
    if trial.logits.shape != (1, 2, len(tokens)):
        raise InputError("The weights file's tokens do not match its weights.")
    return Saved(
        network,
        tokens,
        _source(arrays["world"]) if "world" in arrays else None,
        str(arrays["task"]) if "task" in arrays else None,
        Settings(seed=arrays["seed"].item()).seed if "seed" in arrays else None,
    )


def _source(world: np.ndarray) -> Source:
    text = world.astype(bytes).item().decode()
    try:
        return PRESETS[text][1] if text in PRESETS else from_text(text)
    except InputError as error:
        raise InputError(f"The weights file's world is no preset or world file. {error}") from None
