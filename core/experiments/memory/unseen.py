"""Can operators predict from states that the memory has never been in, and where do they fail?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, stream
from ...errors import InputError
from ...memory.algebra import bind, random_vectors
from ...memory.fast import write_counts
from ...memory.planning import imagine
from ...memory.structured import apply_operator, learn_operators, structured_codes
from ...runtime.progress import ProgressCallback, silent
from ...worlds.paths import scored_starts
from ...worlds.rings import FLIP, TURN, two_rings
from ...worlds.wander import every_transition
from ...worlds.world import World
from ..experiment import Columns, Drawable, Experiment, Table, by_seed, means, table_of
from .settings import UnseenSettings
from .trace import from_center
from .writing import check_codebook

RING = 7  # states in each ring of the worlds where order may matter


@dataclass(frozen=True, eq=False)
class UnseenResult(Drawable):
    codes: str
    accuracy: dict[str, Floats]  # method: (K,) on the moves of unseen states
    stay_put: float
    chance: float
    trained: Ints  # the first seed's training states
    right: dict[str, Floats]  # method: (S,) the first seed's share of each state's moves

    def summary(self) -> dict[str, Any]:
        methods = means(self.accuracy)
        baselines = {"stay_put": self.stay_put, "chance": self.chance}
        return {"unseen": methods[self.codes], "methods": methods, **baselines}

    def table(self) -> Table:
        scores = np.array(list(self.accuracy.values()))
        over_seeds = {"mean": scores.mean(1), "lowest": scores.min(1), "highest": scores.max(1)}
        return {"method": list(self.accuracy)} | {k: v.tolist() for k, v in over_seeds.items()}


def run_unseen(
    world: World, settings: UnseenSettings, report: ProgressCallback = silent
) -> UnseenResult:
    """Write every move of a few cells, and predict every move of all the others."""
    if world.grid is not None and not world.deterministic:
        raise InputError(
            "One operator gives one next cell, so it cannot describe a world with slip."
        )
    scored, everything = scored_starts(world) > 0, every_transition(world)
    trials = []
    for repeat in range(settings.repeats):
        report(repeat / settings.repeats)
        rng = stream(settings.seed, "codes", repeat)
        codes = _codes(world, settings, rng)
        trained = _training_states(world, settings, scored, repeat)
        seen = everything[np.isin(everything.state, trained)]
        predicted: dict[str, Ints] = {"stay_put": np.arange(world.n_states)[:, None]}
        for name, book in codes.items():
            operators = learn_operators(book, world.n_actions, seen)
            predicted[name] = np.column_stack([apply_operator(book, each) for each in operators])
        roles = random_vectors(world.n_actions, settings.dim, rng)
        maps = write_counts(codes["random"], roles, seen)
        predicted["maps"] = imagine(maps, world.available).successor

        unseen = scored & ~np.isin(np.arange(world.n_states), trained)
        right = {
            name: (p == world.successor).mean(axis=1) * scored for name, p in predicted.items()
        }
        trials.append({name: by_state[unseen].mean() for name, by_state in right.items()})
        if repeat == 0:
            first = trained, right
    accuracy = by_seed(trials)
    stay_put = means(accuracy.pop("stay_put"))
    return UnseenResult(settings.codes, accuracy, stay_put, 1 / world.n_states, *first)


def _codes(world: World, settings: UnseenSettings, rng: np.random.Generator) -> dict[str, Floats]:
    if world.grid is None:
        raise InputError("Structured codes need coordinates, and this world has none.")
    check_codebook(world, dim := settings.dim)
    structured = structured_codes(world.cells, world.grid.shape, dim, settings.bandwidth, rng)
    return {"structured": structured, "random": random_vectors(world.n_states, dim, rng)}


def _training_states(world: World, settings: UnseenSettings, scored: Bools, repeat: int) -> Ints:
    candidates = np.flatnonzero(scored)
    flat = settings.cells or ()
    picked = set(zip(flat[::2], flat[1::2], strict=False))
    trained = candidates[[world.cell_of(state) in picked for state in candidates.tolist()]]
    if not len(trained):  # none picked, or picked in another world
        order = stream(settings.seed, "training cells", repeat).permutation(candidates)
        trained = order[: settings.train_states]
    if len(trained) == len(candidates):
        raise InputError(
            f"Training on {len(trained):,} of {len(candidates):,} cells leaves none unseen. "
            "Train on fewer cells, or use a larger world."
        )
    return trained


@dataclass(frozen=True, eq=False)
class KernelResult(Columns):
    center: int
    row: Ints  # (S,)
    column: Ints  # (S,)
    structured: Floats  # (S,) cosine of each state's code to the center's
    random: Floats  # (S,)

    @property
    def offsets(self) -> Ints:
        """(S, 2): rows and columns from the center."""
        return np.column_stack([axis - axis[self.center] for axis in (self.row, self.column)])


def run_kernel(
    world: World, settings: UnseenSettings, report: ProgressCallback = silent
) -> KernelResult:
    """How similar each cell's code is to that of the most central cell."""
    books = _codes(world, settings, stream(settings.seed, "codes")).values()
    center = int(from_center(world).argmin())
    return KernelResult(center, *world.cells.T, *(codes @ codes[center] for codes in books))


@dataclass(frozen=True, eq=False)
class OrderResult(Drawable):
    # world: test: (K,). `held_out` and `two_steps` use operators, and `maps` per-state maps.
    accuracy: dict[str, dict[str, Floats]]
    ends: dict[str, list[int]]  # world: where turn-flip and flip-turn lead from `start`
    start: int

    def summary(self) -> dict[str, Any]:
        return means(self.accuracy)

    def table(self) -> Table:
        return table_of("world", self.summary())


def run_order(settings: UnseenSettings, report: ProgressCallback = silent) -> OrderResult:
    """Operators learned on half the states of a cyclic and of a dihedral world.

    Binding commutes, so two operators give one answer for both orders of two actions.
    """
    accuracy, ends, start = {}, {}, RING // 2
    for name in ("cyclic", "dihedral"):
        world = two_rings(RING, dihedral=name == "dihedral")
        trials = [_order_trial(world, settings, repeat) for repeat in range(settings.repeats)]
        accuracy[name] = by_seed(trials)
        ends[name] = _both_orders(world.successor)[:, start].tolist()
    return OrderResult(accuracy, ends, start)


def _both_orders(successor: Ints) -> Ints:
    """(2, S): the state after turn then flip, and after flip then turn."""
    turn, flip = successor[:, TURN], successor[:, FLIP]
    return np.array([flip[turn], turn[flip]])


def _order_trial(world: World, settings: UnseenSettings, repeat: int) -> dict[str, float]:
    rng, everything = stream(settings.seed, "rings", repeat), every_transition(world)
    trained, held_out = np.split(rng.permutation(world.n_states), 2)
    cells = np.column_stack(np.divmod(np.arange(world.n_states), RING))
    codes = structured_codes(cells, (2, RING), settings.dim, 1, rng)
    operators = learn_operators(codes, 2, everything[np.isin(everything.state, trained)])
    one_step = np.column_stack([apply_operator(codes, operator) for operator in operators])
    two_steps = apply_operator(codes, bind(operators[TURN], operators[FLIP]))

    names, roles = (random_vectors(count, settings.dim, rng) for count in (world.n_states, 2))
    maps = imagine(write_counts(names, roles, everything), world.available).successor
    truth = _both_orders(world.successor)
    return {
        "held_out": float((one_step == world.successor)[held_out].mean()),
        "two_steps": float((two_steps == truth).mean()),
        "maps": float((_both_orders(maps) == truth).mean()),
    }


GENERALIZE = Experiment(
    "generalize", "Predict from unseen states with one operator per action.",
    run_unseen, UnseenSettings, "torus-9x9",
)  # fmt: skip
KERNEL = Experiment(
    "kernel", "Show how alike the codes of nearby cells are.",
    run_kernel, UnseenSettings, "torus-9x9",
)  # fmt: skip
ORDER = Experiment("order", "Test operators where order matters.", run_order, UnseenSettings, None)
