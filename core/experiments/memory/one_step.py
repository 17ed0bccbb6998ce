"""One state and one action, followed through the plain memory vector by vector."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats
from ...memory.algebra import bind, normalize
from ...memory.memory import NOTHING, cleanup, read_weights, residual
from ...memory.reads import calibrated_read, fast_read, iterative_read
from ...runtime.progress import ProgressCallback, silent
from ...worlds.grid import MOVES
from ...worlds.paths import scored_starts
from ...worlds.world import World
from ..experiment import Drawable, Experiment, Table
from .settings import StepSettings
from .trace import from_center, standing_state
from .writing import write_memory, writes_of


@dataclass(frozen=True, eq=False)
class StepResult(Drawable):
    state: int
    true: int  # the likeliest next state
    predicted: int
    writes: float  # how often this pair was written
    vectors: dict[str, Floats]  # name: (D,)
    similarity: dict[str, Floats]  # name: (S,) that vector's cosine to each state's code
    weights: Floats  # (S,) of the read
    passes: Floats  # (P, S) of an iterative read of the codes. A fast read is its first pass
    labels: tuple[str, ...]
    chances: Floats  # (S,) of each next state, in the real world

    def summary(self) -> dict[str, Any]:
        return {
            "state": self.labels[self.state],
            "true": self.labels[self.true],
            "predicted": None if self.predicted == NOTHING else self.labels[self.predicted],
            "own_weight": float(self.weights[self.state]),
            "cosine_to_true": {
                name: float(self.similarity[name][self.true])
                for name in ("residual", "fast", "iterative")
            },
            "passes": len(self.passes),
        }

    def table(self) -> Table:
        return {
            "state": self.labels,
            "read_weight": self.weights.tolist(),
            "residual_cosine": self.similarity["residual"].tolist(),
            "fast_weight": self.passes[0].tolist(),
            "iterative_weight": self.passes[-1].tolist(),
        }


def run_step(world: World, settings: StepSettings, report: ProgressCallback = silent) -> StepResult:
    """Write, read, unbind and clean up, keeping every vector on the way."""
    state, action = _chosen_pair(world, settings, -from_center(world))
    memory, written = write_memory(world, settings)
    codes, true = memory.codes, int(world.successor[state, action])

    weights = read_weights(memory, codes[state], settings.beta)
    blend = normalize(weights @ memory.maps)
    noisy = residual(memory, blend, action)
    predicted = cleanup(memory, noisy)
    iterative = iterative_read(codes, codes, noisy, settings.beta)
    vectors = {
        "code": codes[state],
        "role": memory.roles[action],
        "next_code": codes[true],
        "binding": normalize(bind(memory.roles[action], codes[true])),
        "map": memory.maps[state],
        "blend": blend,
        "residual": noisy,
        "cleaned": codes[predicted] * (predicted != NOTHING),
        "fast": fast_read(codes, codes, noisy, settings.beta).value,
        "iterative": iterative.value,
    }
    similarity = {name: codes @ vector for name, vector in vectors.items()}
    writes = float(writes_of(world, written)[state, action])
    return StepResult(
        state, true, predicted, writes, vectors, similarity, weights, iterative.weights,
        labels=world.states, chances=world.next_distribution(state, action),
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class ChanceResult(Drawable):
    state: int
    writes: float
    distributions: dict[str, Floats]  # true, experienced, softmax, calibrated: (S,)
    exact: bool  # A·S < D, so least squares has one answer
    labels: tuple[str, ...]

    def distance(self, name: str, other: str = "true") -> float:
        """Total variation, as 1 less the overlap: a read with nothing to go on misplaces all."""
        overlap = np.minimum(self.distributions[name], self.distributions[other]).sum()
        return float(max(0, 1 - overlap))

    def summary(self) -> dict[str, Any]:
        distances = {name: self.distance(name) for name in self.distributions if name != "true"}
        return {"state": self.labels[self.state], "writes": self.writes, "distance": distances}

    def table(self) -> Table:
        return {"next_state": self.labels, **{k: v.tolist() for k, v in self.distributions.items()}}


def run_chance(
    world: World, settings: StepSettings, report: ProgressCallback = silent
) -> ChanceResult:
    """Four answers to "where does this move lead?". One with nothing to go on is all zero."""
    branches = np.diff(world.outcomes.indptr)[MOVES.index(settings.action) :: world.n_actions]
    from_start = np.abs(world.cells - world.start @ world.cells).sum(axis=1)
    state, action = _chosen_pair(world, settings, branches - from_start / (1 + from_start.max()))
    memory, written = write_memory(world, settings)
    counts = written.counts(*world.available.shape)[[state * world.n_actions + action]].toarray()[0]
    noisy = residual(memory, memory.maps[state], action)
    distributions = {
        "true": world.next_distribution(state, action),
        "experienced": counts / (counts.sum() or 1),
        "softmax": read_weights(memory, noisy, settings.beta) * noisy.any(),
        "calibrated": calibrated_read(memory, state)[action],
    }
    exact = world.n_actions * world.n_states < settings.dim
    return ChanceResult(state, float(counts.sum()), distributions, exact, world.states)


def _chosen_pair(world: World, settings: StepSettings, interest: Floats) -> tuple[int, int]:
    """The chosen cell, or else the reachable one of most interest."""
    default = int(np.where(scored_starts(world) > 0, interest, -np.inf).argmax())
    return standing_state(world, settings.cell, default), MOVES.index(settings.action)


STEP = Experiment("step", "Follow one step through the memory.", run_step, StepSettings, "open-9x9")
CHANCE = Experiment(
    "chance", "Compare four reads of a move that can slip.", run_chance, StepSettings, "frozen-lake"
)
