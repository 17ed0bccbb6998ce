"""The settings of the coherence experiments."""

from dataclasses import dataclass

from ...networks.optimizer import Recipe
from ...networks.routes.navigation import END
from ...networks.routes.training import MOVES_PER_BATCH
from ...settings import Settings, cell, choice, integers, number
from ...worlds.world import World

RATES = (0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75)
TELLING_RATE = 0.5  # the one that verdicts use
SMALL_WORLD = 36  # cells


@dataclass(frozen=True, kw_only=True)
class NavigatorSettings(Settings):
    hidden: int | None = number(
        None, 4, 128, "Hidden units", "The size of the network's state. Auto grows with the world.",
        (16, 32, 48, 64, 96, 128), "auto",
    )  # fmt: skip
    steps: int | None = number(
        None, 1, 10_000, "Training steps",
        f"Each step trains on {MOVES_PER_BATCH:,} moves, whatever the coverage.",
        (100, 250, 500, 1000, 1500, 3000, 6000), "auto",
    )  # fmt: skip

    def units(self, world: World) -> int:
        return self.hidden or (48 if world.n_states <= SMALL_WORLD else 128)

    def recipe(self, world: World) -> Recipe:
        """Chosen by held-out loss. A larger world needs longer and gentler training."""
        if world.n_states <= SMALL_WORLD:  # a cell's embedding is seldom seen, so it moves fast
            return Recipe(self.steps or 1500, adam_rate=0.08)
        return Recipe(self.steps or 3000, muon_rate=0.015, weight_decay=0.05)

    def at(self, coverage: float, repeat: int = 0) -> "CoherenceSettings":
        """The settings of one network. Repeats take the seeds that follow."""
        seed = (self.seed + repeat) % 2**32
        return CoherenceSettings(
            seed=seed, hidden=self.hidden, steps=self.steps, coverage=float(coverage)
        )


@dataclass(frozen=True, kw_only=True)
class CoherenceSettings(NavigatorSettings):
    coverage: float = number(
        0.6, 0.0, 1.0, "Coverage: how much the straying routes stray",
        "The chance that a training move is random: 0 gives shortest paths, 1 random walks.",
        (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    )  # fmt: skip


COVERAGES = (0.0, 0.1, 0.3, 0.6, 0.8, 1.0)


@dataclass(frozen=True, kw_only=True)
class CoverageSettings(NavigatorSettings):
    repeats: int = number(
        3, 1, 10, "Seeds", "How many networks to train at each coverage.", (1, 2, 3, 5, 10)
    )

    def networks(self) -> list[CoherenceSettings]:
        """One seed's whole curve, then the next seed's."""
        return [self.at(c, repeat) for repeat in range(self.repeats) for c in COVERAGES]


MOST_TURNS = 40


@dataclass(frozen=True, kw_only=True)
class TripSettings(CoherenceSettings, CoverageSettings):
    picture: str = choice(
        "map", {"map": "Its map", "trip": "One trip"}, "Show",
        "The map that its routes imply, or one route.",
    )  # fmt: skip
    origin: tuple[int, int] | None = cell("Origin", "Where the trip begins.")
    destination: tuple[int, int] | None = cell("Destination", "Where the trip should end.")
    turns: tuple[int, ...] | None = integers(
        None, MOST_TURNS, END - 1, "Forced moves", "The moves made before the networks take over.",
        "auto",
    )  # fmt: skip
    detours: float = number(
        0.5, 0.0, 0.75, "Detours", "The share of moves forced off course, in the pictures.",
        RATES, percent=True,
    )  # fmt: skip
