"""From settings to a written memory: wander, draw the codes, write.

A *repeat* is one of several independent runs, numbered from 0. Pages call each a seed. Read
`cache(f, x)` as `f(x)`: it only saves work for a slider.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, stream
from ...errors import InputError
from ...memory.algebra import random_vectors, unitary
from ...memory.fast import Reader, reader_for, write_counts
from ...memory.memory import Memory
from ...runtime.cache import NO_CACHE, Cache
from ...worlds.wander import every_transition, wander
from ...worlds.world import Transitions, World
from .settings import MemorySettings

MAX_CODEBOOK = 2**23  # states × D


def experience(world: World, budget: int | None, seed: int, repeat: int) -> Transitions:
    """A wander's distinct transitions, weighted by count. With no budget, all of them."""
    if budget is None:
        return every_transition(world)
    walk = wander(world, budget, stream(seed, "wander", repeat))
    counts = walk.counts(world.n_states, world.n_actions).tocoo()
    state, action = np.divmod(counts.row.astype(int), world.n_actions)
    return Transitions(state, action, counts.col.astype(int), counts.data)


def writes_of(world: World, written: Transitions) -> Floats:
    """(S, A): the weight written for each pair."""
    writes = np.zeros(world.available.shape)
    np.add.at(writes, (written.state, written.action), written.weight)
    return writes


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
        written = replace(written, weight=np.ones(len(written)))
    return write_counts(*draw_codes(world, settings, repeat), written), written


def write_reader(
    world: World, settings: MemorySettings, repeat: int, reads: int, cache: Cache
) -> tuple[Reader, Transitions]:
    """The same memory, in the form that is quickest for about `reads` reads."""
    memory, written = write_memory(world, settings, repeat, cache)
    return reader_for(memory, reads), written
