"""Rollouts at many settings: a sweep of one or two of them, or a few named ones side by side."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ...arrays import Bools, Floats
from ...runtime.cache import Cache
from ...runtime.progress import ProgressCallback, silent, stage
from ...worlds.world import World
from ..experiment import Columns, Drawable, Experiment, Table
from .rollout_result import OWN_ARMS, RolloutResult, usable_horizon
from .rollouts import run_rollouts
from .settings import BETAS, BUDGETS, DIMS, PINNED, RolloutSettings, SweepSettings, narrowed
from .writing import MAX_CODEBOOK

ALONE = {"beta": BETAS, "dim": DIMS[:-2], "budget": (*BUDGETS[:-1], None)}
PAIRED = {
    "beta": (2, 5, 7, 8, 9, 10, 12, 15, 30),
    "dim": (16, 32, 64, 128, 256, 512, 1024),
    "budget": (100, 240, 650, 1500, 4000, 10_000, None),
}
SWEEP_CACHE_BYTES = 48 * 2**20


@dataclass(frozen=True, eq=False)
class SweepResult(Columns):
    x_name: str
    x: tuple[Any, ...]
    y_name: str | None
    y: tuple[Any, ...]  # (None,) when one setting is swept
    points: list[RolloutResult]  # row by row; shorter while the sweep is under way
    measure: str = "raw"  # the one that its figure shows

    def at(self, row: int, column: int) -> RolloutResult:
        return self.points[row * len(self.x) + column]

    def values(self, measure: str) -> Floats:
        """(3, Y, X): the mean over seeds, the worst seed and the best. NaN where not yet run."""
        arm, horizon = measure.removesuffix("_horizon"), measure.endswith("_horizon")
        values = np.full((3, len(self.y) * len(self.x)), np.nan)
        for index, point in enumerate(self.points):
            if horizon:
                pairs = zip(point.accuracy[arm], point.accuracy["stay_put"], strict=True)
                seeds = [min(usable_horizon(*pair), point.final_step) for pair in pairs]
                values[:, index] = point.usable_horizon(arm), min(seeds), max(seeds)
            else:
                by_step = np.array([point.mean(arm), *point.band(arm)])
                values[:, index] = by_step[:, point.final_step - 1]
        return values.reshape(3, len(self.y), len(self.x))

    def holds(self, arm: str) -> Bools:
        """(Y, X): where the arm is usable up to the last step."""
        return self.values(f"{arm}_horizon")[0] >= self.points[0].final_step

    def first_holding(self, arm: str) -> tuple[int, ...] | None:
        """The (row, column) nearest to the lowest settings where it holds."""
        return min(map(tuple, np.argwhere(self.holds(arm)).tolist()), key=sum, default=None)

    def table(self) -> Table:
        written = (["all" if value is None else value for value in v] for v in (self.y, self.x))
        y, x = map(list, zip(*product(*written), strict=True))
        swept = {self.y_name: y, self.x_name: x} if self.y_name else {self.x_name: x}
        measures = (*OWN_ARMS, *(f"{arm}_horizon" for arm in OWN_ARMS))
        return swept | {name: self.values(name)[0].ravel().tolist() for name in measures}


def plan_sweep(world: World, settings: SweepSettings) -> tuple[SweepResult, list[RolloutSettings]]:
    y_name = None if settings.against in ("none", settings.sweep) else settings.against
    values: dict[str, Any] = dict(PAIRED if y_name else ALONE)
    values["dim"] = tuple(dim for dim in values["dim"] if dim * world.n_states <= MAX_CODEBOOK)
    x, y = values[settings.sweep], values[y_name] if y_name else (None,)
    changes = [{settings.sweep: a} | ({y_name: b} if y_name else {}) for b in y for a in x]
    points = [narrowed(settings, RolloutSettings, **changed) for changed in changes]
    return SweepResult(settings.sweep, x, y_name, y, [], settings.measure), points


def run_sweep(
    world: World, settings: SweepSettings, report: ProgressCallback = silent
) -> SweepResult:
    """Each point is exactly what `run_rollouts` gives at its settings."""
    result, points = plan_sweep(world, settings)
    cache = Cache(SWEEP_CACHE_BYTES)
    for index, point in enumerate(points):
        within = stage(report, index, len(points), shown=result)
        result.points.append(_slim(run_rollouts(world, point, within, cache)))
    return result


def _slim(result: RolloutResult) -> RolloutResult:
    """Without the per-state maps, which a sweep would hold once for every point."""
    empty: Any = np.zeros(0)
    return replace(result, visits=empty, unwritten=empty, first_errors=empty)


@dataclass(frozen=True, eq=False)
class ComparedResult(Drawable):
    results: dict[str, RolloutResult]

    def summary(self) -> dict[str, Any]:
        return {name: result.summary() for name, result in self.results.items()}

    def table(self) -> Table:
        tables = {name: result.table() for name, result in self.results.items()}
        columns = {f"{name}_{arm}": tables[name][arm] for name in tables for arm in OWN_ARMS}
        return {"step": next(iter(tables.values()))["step"], **columns}


def pinned_settings(settings: SweepSettings) -> dict[str, RolloutSettings]:
    return {
        name: narrowed(settings, RolloutSettings, **dict(zip(PINNED, pin, strict=True)))
        for name, pin in (("a", settings.pin_a), ("b", settings.pin_b))
    }


def varied_settings(settings: SweepSettings) -> dict[str, RolloutSettings]:
    return {
        f"{roles}_{writes}": narrowed(settings, RolloutSettings, roles=roles, writes=writes)
        for roles, writes in product(("gaussian", "unitary"), ("count", "once"))
    }


def run_pinned(
    world: World, settings: SweepSettings, report: ProgressCallback = silent
) -> ComparedResult:
    """The two pinned settings, scored on the same paths."""
    return _compare(world, pinned_settings(settings), report)


def run_variations(
    world: World, settings: SweepSettings, report: ProgressCallback = silent
) -> ComparedResult:
    """Gaussian and unitary keys, with repeats counted and written once."""
    return _compare(world, varied_settings(settings), report)


def _compare(
    world: World, named: dict[str, RolloutSettings], report: ProgressCallback
) -> ComparedResult:
    results = {
        name: run_rollouts(world, settings, stage(report, index, len(named)))
        for index, (name, settings) in enumerate(named.items())
    }
    return ComparedResult(results)


SWEEP = Experiment(
    "sweep", "Sweep one or two of D, β and budget.", run_sweep, SweepSettings, "open-9x9"
)
PINS = Experiment("compare", "Compare two pinned settings.", run_pinned, SweepSettings, "open-9x9")
VARIATIONS = Experiment(
    "variations", "Vary the keys and the counting of repeats.",
    run_variations, SweepSettings, "open-9x9",
)  # fmt: skip
