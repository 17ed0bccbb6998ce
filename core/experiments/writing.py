"""The settings that all memory experiments share, and the memory that they describe."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, stream
from ..errors import InputError
from ..memory.algebra import random_vectors, unitary
from ..memory.fast import Reader, reader_for, write_counts
from ..memory.memory import Memory
from ..worlds.wander import every_transition, wander
from ..worlds.world import Transitions, World
from .cache import NO_CACHE, Cache
from .settings import Settings, choice, number

MAX_CODEBOOK = 2**23  # states × D

# Stops crowd where the results change: D from 32 to 512, and β from 7 to 10.
DIMS = (8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096, 8192)
BETAS = (0.5, 1, 2, 3, 4, 5, 6, 7, 7.5, 8, 8.5, 9, 9.5, 10, 12, 15, 20, 30, 50)
BUDGETS = (0, 25, 50, 100, 160, 240, 400, 650, 1000, 1500, 2500, 4000, 10_000, 25_000, 100_000)


@dataclass(frozen=True, kw_only=True)
class MemorySettings(Settings):
    dim: int = number(
        1024, 8, 8192, "Dimensions D",
        "How many numbers are in each vector. With more, stored facts blur together less.", DIMS,
    )  # fmt: skip
    beta: float = number(
        5.0, 0.5, 50, "Sharpness β",
        "How strongly a read favors the best match. It changes nothing that is stored.", BETAS,
    )  # fmt: skip
    budget: int | None = number(
        4000, 0, 100_000, "Wandering budget",
        "How many random steps are written down. At 'all', every transition is written once.",
        BUDGETS, word="all",
    )  # fmt: skip
    roles: str = choice(
        "gaussian", {"gaussian": "Gaussian", "unitary": "Unitary"}, "Action keys",
        "A unitary key unbinds exactly. A Gaussian key adds noise of its own.",
    )  # fmt: skip
    writes: str = choice(
        "count", {"count": "Count repeats", "once": "Write once"}, "Repeated transitions",
        "When repeats count, a move made often can drown out a rare one from the same cell.",
    )  # fmt: skip


def experience(world: World, budget: int | None, seed: int, repeat: int) -> Transitions:
    """Each distinct transition of a wander, weighted by how often it happened."""
    if budget is None:
        return every_transition(world)
    walk = wander(world, budget, stream(seed, "wander", repeat))
    counts = walk.counts(world.n_states, world.n_actions).tocoo()
    state, action = np.divmod(counts.row.astype(int), world.n_actions)
    return Transitions(state, action, counts.col.astype(int), counts.data)


def wander_loops(world: World, budget: int | None) -> float:
    """A wander's cost, in steps of half a microsecond."""
    return (budget or 0) * (0.3 if world.deterministic and world.available.all() else 1)


def check_codebook(world: World, dim: int, limit: int = MAX_CODEBOOK) -> None:
    if world.n_states * dim > limit:
        raise InputError(
            f"{world.n_states:,} states at D = {dim:,} need {world.n_states * dim:,} numbers; the "
            f"limit here is {limit:,}. Lower D to {limit // world.n_states:,} or less."
        )


def draw_codes(world: World, settings: MemorySettings, repeat: int) -> tuple[Floats, Floats]:
    """The codes (S, D) and the roles (A, D)."""
    check_codebook(world, settings.dim)
    rng = stream(settings.seed, "codes", repeat)
    roles = random_vectors(world.n_actions, settings.dim, rng)
    codes = random_vectors(world.n_states, settings.dim, rng)
    return codes, unitary(roles) if settings.roles == "unitary" else roles


def write_memory(
    world: World, settings: MemorySettings, repeat: int = 0, cache: Cache = NO_CACHE
) -> tuple[Memory, Transitions]:
    """The memory of one repeat, and what was written into it."""
    written = cache(experience, world, settings.budget, settings.seed, repeat)
    if settings.writes == "once":
        ones = np.ones(len(written))
        written = Transitions(written.state, written.action, written.next_state, ones)
    return write_counts(*draw_codes(world, settings, repeat), written), written


def write_reader(
    world: World, settings: MemorySettings, repeat: int, reads: int, cache: Cache = NO_CACHE
) -> tuple[Reader, Transitions]:
    """The same memory, in the form that is quickest for about `reads` reads."""
    shaping = {name: getattr(settings, name) for name in MemorySettings.specs() if name != "beta"}
    return cache(_reader, world, MemorySettings(**shaping), repeat, reads, cache)


def _reader(
    world: World, settings: MemorySettings, repeat: int, reads: int, cache: Cache
) -> tuple[Reader, Transitions]:
    memory, written = write_memory(world, settings, repeat, cache)
    return reader_for(memory, reads), written
