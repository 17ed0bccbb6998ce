"""The settings of the memory's experiments."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from ...settings import Settings, Spec, cell, choice, integers, number
from ...worlds.grid import Cell

# Stops crowd where the results change: D from 32 to 512, and β from 7 to 10.
DIMS = (8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096, 8192)
BETAS = (0.5, 1, 2, 3, 4, 5, 6, 7, 7.5, 8, 8.5, 9, 9.5, 10, 12, 15, 20, 30, 50)
BUDGETS = (0, 25, 50, 100, 160, 240, 400, 650, 1000, 1500, 2500, 4000, 10_000, 25_000, 100_000)

S = TypeVar("S", bound=Settings)


def narrowed(settings: Settings, record: type[S], **changes: Any) -> S:
    """The part of some settings that another record holds too, with changes."""
    shared = record.specs().keys() & settings.specs().keys()
    return record(**{name: getattr(settings, name) for name in shared} | changes)


def like(record: type[Settings], name: str, default: Any = None) -> Any:
    """A setting as another record declares it, perhaps with another default."""
    default = getattr(record, name) if default is None else default
    return field(default=default, metadata={"spec": record.specs()[name]})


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
        "How many random steps the wanderer takes and stores. At 'all', every move is stored once.",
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


@dataclass(frozen=True, kw_only=True)
class RolloutSettings(MemorySettings):
    horizon: int = number(
        32, 1, 128, "Horizon", "How many steps ahead to predict.", (1, 2, 4, 8, 16, 32, 64, 128)
    )
    rollouts: int = number(
        400, 1, 2000, "Rollouts", "How many random paths score each seed.",
        (25, 50, 100, 200, 400, 1000, 2000),
    )  # fmt: skip
    repeats: int = number(
        5, 1, 100, "Seeds", "Independent repeats, each with its own random draws.",
        (1, 2, 3, 5, 10, 20, 30),
    )  # fmt: skip
    start: Cell | None = cell("Start", "Where the rollout played on the page begins.")
    moves: tuple[int, ...] | None = integers(
        None, 128, 3, "Moves", "The moves of the rollout played on the page.", word="auto"
    )


@dataclass(frozen=True, kw_only=True)
class StepSettings(MemorySettings):
    cell: Cell | None = cell("Cell", "The cell to act from, as row.column.")
    action: str = choice(
        "right", {"left": "←", "up": "↑", "down": "↓", "right": "→"}, "Move", "The move to predict."
    )


AXES = {"beta": "β", "dim": "D", "budget": "Budget"}
MEASURES = {
    "raw": "Raw accuracy",
    "cleanup": "Cleanup accuracy",
    "raw_horizon": "Raw usable horizon",
    "cleanup_horizon": "Cleanup usable horizon",
}
PINNED = ("dim", "beta", "budget", "roles", "writes")


@dataclass(frozen=True)
class Pin(Spec):
    """The five settings of a memory in one value, written 128_5_4000_gaussian_count."""

    def allowed(self) -> str:
        return f"{', '.join(PINNED)}, joined by underscores"

    def _accepts(self, value: Any) -> bool:
        try:
            MemorySettings(**dict(zip(PINNED, value, strict=True)))
        except (ValueError, TypeError):
            return False
        return isinstance(value, tuple)

    def _parse(self, text: str) -> tuple[Any, ...]:
        specs, parts = MemorySettings.specs(), zip(PINNED, text.split("_"), strict=True)
        return tuple(specs[name].parse(name, part) for name, part in parts)

    def _format(self, value: Any) -> str:
        specs = MemorySettings.specs()
        return "_".join(specs[name].format(part) for name, part in zip(PINNED, value, strict=True))


def _pin(label: str, *default: Any) -> Any:
    return field(default=default, metadata={"spec": Pin(label, "A setting to compare.", None)})


@dataclass(frozen=True, kw_only=True)
class SweepSettings(RolloutSettings):
    sweep: str = choice("beta", AXES, "Sweep", "The setting that runs along the bottom.")
    against: str = choice(
        "none", {"none": "Nothing", **AXES}, "Against", "A second setting makes a heat map."
    )
    measure: str = choice(
        "raw", MEASURES, "Measure",
        "Accuracy at the last step, or how many steps stay above both 50% and stay-put.",
    )  # fmt: skip
    pin_a: tuple[Any, ...] = _pin("Pin A", 1024, 5, 4000, "gaussian", "count")
    pin_b: tuple[Any, ...] = _pin("Pin B", 256, 10, 4000, "gaussian", "count")


MAX_PICKED = 60


@dataclass(frozen=True, kw_only=True)
class UnseenSettings(Settings):
    dim: int = like(MemorySettings, "dim")
    codes: str = choice(
        "structured", {"structured": "Structured", "random": "Random"}, "Codes",
        "Which codes the headline figure, unseen, reports. Both are always measured.",
    )  # fmt: skip
    train_states: int = number(
        2, 1, 5000, "Training cells", "How many cells, drawn at random, have their moves written.",
        (1, 2, 3, 4, 8, 16, 24, 40, 60),
    )  # fmt: skip
    cells: tuple[int, ...] | None = integers(
        None, 2 * MAX_PICKED, 511, "Picked cells",
        "Training cells as row.column.row.column, in place of random ones.", word="auto",
    )  # fmt: skip
    bandwidth: float = number(
        0.5, 0.15, 1, "Bandwidth", "Lower makes the structured codes of nearby cells more alike.",
        (0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    )  # fmt: skip
    repeats: int = like(RolloutSettings, "repeats")


@dataclass(frozen=True, kw_only=True)
class PlanSettings(Settings):
    dim: int = like(MemorySettings, "dim")
    budget: int | None = like(MemorySettings, "budget", 1500)
    roles: str = like(MemorySettings, "roles")
    writes: str = like(MemorySettings, "writes")
    repeats: int = like(RolloutSettings, "repeats")
    trips: int = number(
        300, 1, 2000, "Trips", "How many random pairs of a start and a goal score each seed.",
        (25, 50, 100, 300, 1000, 2000),
    )  # fmt: skip
    caution: float = number(
        4.2, 0.0, 20, "Caution",
        "A wary planner uses a move only if its cosine is this many times the noise, 1/√D.",
        (0, 2, 3, 3.5, 4.2, 5, 6, 8, 12),
    )  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class OneTripSettings(PlanSettings):
    """With what only the page's boards need."""

    planner: str = choice(
        "trusting", {"trusting": "Trusting", "wary": "Wary"}, "Planner",
        "A wary planner leaves out the moves that the memory barely remembers.",
    )  # fmt: skip
    start: Cell | None = cell("Start", "Where the one trip on show begins, as row.column.")
    goal: Cell | None = cell("Goal", "Where the one trip on show should end, as row.column.")
