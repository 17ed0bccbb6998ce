"""What the memory lessons share."""

from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from core.errors import InputError
from core.experiments.memory.rollout_result import RolloutResult
from core.experiments.memory.rollouts import gather, run_rollouts, score_repeats
from core.experiments.memory.settings import RolloutSettings
from core.experiments.memory.trace import Trace, trace_rollout
from core.experiments.memory.writing import check_codebook
from core.worlds.grid import Grid
from core.worlds.world import World

from ..context import PageContext
from ..jobs.pool import Job
from ..jobs.profile import PROFILE, TOO_SLOW
from ..jobs.session_jobs import POOL

WORLDS = ("open-9x9", "torus-9x9", "four-rooms", "maze", "corridor", "frozen-lake")
ARROWS = "↑↓←→"
QUICK_NUMBERS, QUICK_ROWS = 700_000, 100_000  # in a codebook and its tables, and in a log
HOPELESS_NUMBERS = 5_000_000  # for each second allowed, which is five times what a core manages
NOWHERE = (-1, -1)  # a marker here is not drawn


def need_grid(world: World) -> Grid:
    if world.grid is None:
        raise InputError("This is drawn on a grid, and this world has none.")
    return world.grid


def check_room(world: World, dim: int) -> None:
    check_codebook(world, dim, PROFILE.codebook)


def is_quick(world: World, settings: Any) -> bool:
    """Whether the memory is small enough to answer a slider. One that is too large is refused."""
    check_room(world, settings.dim)
    counts = settings.specs().keys() & {"repeats", "rollouts", "horizon", "trips"}
    effort = prod(getattr(settings, name) / getattr(type(settings), name) for name in counts)
    numbers = max(effort, 0.2) * world.n_states * (settings.dim + 4 * world.n_states)
    if numbers > HOPELESS_NUMBERS * PROFILE.job_seconds:
        raise InputError(TOO_SLOW)
    return numbers <= QUICK_NUMBERS and (world.log is None or len(world.log.rows) <= QUICK_ROWS)


def cells_of(world: World, states: Any) -> Any:
    """The cell of each state, and NOWHERE for -1."""
    return np.vstack([world.cells, NOWHERE])[states]


def rollouts(
    ctx: PageContext, world: World, settings: RolloutSettings, preview: bool = False
) -> RolloutResult:
    """What `run_rollouts` gives. Two quick workers share the seeds where that helps.

    With `preview`, a busy server gives the first seed alone, and draws the view again later.
    """
    scored = replace(settings, start=None, moves=None)  # steering changes no score
    quick, count = is_quick(world, scored), scored.repeats
    if not quick or count == 1 or world.log is not None:
        return ctx.compute(run_rollouts, world, scored, quick=quick, label="Rolling out")

    def request(seeds: range, worker: int) -> Job:
        return ctx.request(score_repeats, world, scored, seeds, quick=True, worker=worker)

    own, parts = ctx.session.jobs, (range(1, count // 2), range(count // 2, count))
    known = own.known(score_repeats, (world, scored, parts[-1]))
    put_off = preview and POOL.busy() and not (own.stayed or known or settings.moves)
    own.put_off |= put_off
    jobs = [request(range(1), 0)]
    if not put_off:
        _request_trace(ctx, world, settings)  # it uses the first seed's stages
        jobs += [request(seeds, worker) for worker, seeds in enumerate(parts) if seeds]
    trials = [trial for part in ctx.wait(jobs, "Rolling out") for trial in part]
    return gather(world, scored, trials, held_out=None)


def traced(ctx: PageContext, world: World, settings: RolloutSettings) -> Trace:
    return ctx.wait([_request_trace(ctx, world, settings)], "Rolling out")[0]


def _request_trace(ctx: PageContext, world: World, settings: RolloutSettings) -> Job:
    first = replace(settings, repeats=1)
    return ctx.request(trace_rollout, world, first, quick=is_quick(world, first))
