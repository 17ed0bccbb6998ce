"""Trying an edit on many cases, and choosing its layers and its strength."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, softmax
from ..networks.loss import total_variation
from ..networks.network import Model
from ..networks.readout import batches
from .edit_cases import Aiming, Aims, Branches
from .edits import Plan, random_shift, run_shifted
from .estimates import Estimate, by_group, mean_of
from .observed import Observed

STRENGTHS = (1.0, 3.0, 0.5, 1.5, 2.0, 4.0, 6.0)  # the layers are chosen at the first two
FEWEST_CASES, MOST_TUNING_CASES = 30, 100
WORTH_IT = 0.003  # of distance, for a strength other than 1


@dataclass(frozen=True, eq=False)
class Trial:
    model: Model
    walks: Branches
    clean: Floats  # (L, N, T, H) activations with no edit. T may be 1, if only one is touched
    touched: Bools  # (N, T) the positions to edit
    source: Ints | None = None  # (N,) the walk that each case is from, where some may share one

    def outcome(self, shifts: Floats, layers: Iterable[int]) -> tuple[Floats, Floats]:
        """Chances (N, R, V) and the last layer (N, R, H) at the reads, with `layers` shifted."""
        inputs, reads = self.walks.inputs, self.walks.reads
        where = np.isin(range(len(shifts)), list(layers))[:, None, None] & self.touched
        clean = np.broadcast_to(self.clean, (*where.shape, shifts.shape[-1]))
        logits, visited = [], []
        for some in batches(self.model, len(inputs)):
            read = inputs[some, : reads[some].max() + 1]
            output = run_shifted(self.model, read, clean[:, some], shifts[:, some], where[:, some])
            at_reads = np.arange(len(read))[:, None], reads[some]
            logits.append(output.logits[at_reads])
            visited.append(output.activations[-1][at_reads])
        return softmax(np.vstack(logits).astype(float)), np.vstack(visited)

    def distances(self, chances: Floats) -> Floats:
        """(N, R): how far `chances` are from the truth in the edited world."""
        return total_variation(chances, self.walks.truth)

    def mean(self, scores: Floats) -> Estimate:
        return mean_of(scores) if self.source is None else by_group(scores, self.source)


@dataclass(frozen=True, eq=False)
class Attempt:
    aims: Aims
    trial: Trial
    plan: Plan
    chances: dict[str, Floats]  # (N, R, V) after the edit ("model"), and after each control

    def distances(self, reads: slice) -> dict[str, Estimate]:
        left = {arm: self.trial.distances(each) for arm, each in self.chances.items()}
        return {arm: self.trial.mean(each[:, reads].mean(axis=1)) for arm, each in left.items()}


def trial_of(
    model: Model, aiming: Aiming, seen: Observed, among: Bools, count: int
) -> tuple[Aims, Trial] | None:
    if not (found := aiming.cases(seen, among, count)):
        return None
    aims, walks = found
    edited = np.arange(walks.inputs.shape[1]) == walks.reads[:, :1]
    return aims, Trial(model, walks, seen.layers[:, aims.rows, None], edited, seen.walk[aims.rows])


def attempt(
    model: Model,
    aiming: Aiming,
    among: Bools,
    directions: Sequence[Floats],
    count: int,
    lasting: bool = True,
) -> Attempt | None:
    """Choose among `directions`, and a plan, on the fitting walks. Then edit the scoring ones."""
    tuning = trial_of(model, aiming, aiming.fitting, among, min(count // 4, MOST_TUNING_CASES))
    cases = trial_of(model, aiming, aiming.scoring, among, count)
    if not tuning or not cases or len(cases[0].rows) < FEWEST_CASES:
        return None
    best, plan = _choose_plan(tuning[1], [tuning[0].changes @ each for each in directions], lasting)
    aims, trial = cases
    shifts = plan.strength * aims.changes @ directions[best]
    chances = {
        "model": trial.outcome(shifts, plan.layers)[0],
        "none": trial.outcome(shifts, ())[0],
        "random": trial.outcome(random_shift(shifts, aiming.rng), plan.layers)[0],
    }
    return Attempt(aims, trial, plan, chances)


def _choose_plan(tuning: Trial, candidates: Sequence[Floats], lasting: bool) -> tuple[int, Plan]:
    """Which of the `candidates`, each shifts (L, N, H), does best, and with what plan.

    The layers are all those up to some depth, or the one that varies most with the state.
    """
    tried: dict[tuple[int, Plan], float] = {}

    def best_of(options: Iterable[tuple[int, Plan]]) -> tuple[int, Plan]:
        for candidate, plan in options:
            if (candidate, plan) not in tried:
                chances, _ = tuning.outcome(plan.strength * candidates[candidate], plan.layers)
                left = tuning.distances(chances)
                cost = left[:, 0].mean() + lasting * left[:, 1:].mean()
                tried[candidate, plan] = cost + WORTH_IT * (plan.strength != 1)
        return min(tried, key=tried.__getitem__)

    shifts, last = candidates[-1], len(candidates) - 1
    spread = np.square(shifts).mean(axis=(1, 2)) / (
        tuning.clean.var(axis=1).mean(axis=(1, 2)) + 1e-20
    )
    depths = np.linspace(1, len(shifts), 5).round().astype(int).tolist()
    sets = [(int(spread.argmax()),), *(tuple(range(depth)) for depth in depths)]
    _, plan = best_of(
        (last, Plan(layers, strength)) for layers in sets for strength in STRENGTHS[:2]
    )
    return best_of(
        (candidate, Plan(plan.layers, strength))
        for candidate in range(len(candidates))
        for strength in STRENGTHS
    )
