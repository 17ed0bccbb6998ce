"""Is the cell used? Tell the network that it is elsewhere, and roll forward from there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, stream
from ...evidence.edit_cases import Branches, branch
from ...evidence.edit_trials import Trial
from ...evidence.edits import nearest_neighbor_distance
from ...evidence.observed import Observed
from ...networks.readout import outputs
from ...runtime.progress import ProgressCallback, silent
from ...tasks.make_task import make_task
from ...tasks.walks import WalkTask
from ...worlds.world import World
from ..experiment import Experiment
from .edit_cases import ENOUGH_VISITS, MOST_CASES, choose_pairs, roll_on, visits_to
from .edit_result import Arm, EditResult
from .edit_shifts import shifts_by_arm, targets_of
from .settings import EditSettings, MindSettings
from .training import TrainingRun, observed, run_training


def edit_network(
    trained: TrainingRun,
    settings: EditSettings,
    report: ProgressCallback = silent,
) -> EditResult:
    """Try all five arms on the same cases.

    A transformer has no positions past the end of a training walk, so its cases come early enough
    to finish inside one.
    """
    return edit_at(trained, settings, [settings.strength], report)[settings.strength]


def edit_at(
    trained: TrainingRun,
    settings: EditSettings,
    strengths: Sequence[float],
    report: ProgressCallback = silent,
) -> dict[float, EditResult]:
    """`edit_network` at several strengths, which share their cases and their directions."""
    task, network, kind = trained.task, trained.network, trained.kind
    pairs = choose_pairs(task, settings.source, settings.target)
    fitting, scoring = observed(trained, network)
    cases, walks = _cases(trained, scoring, pairs, settings.roll)
    report(0.1)
    clean = np.hstack([output.activations for _, output in outputs(network, walks.inputs)])
    seeded = replace(settings, seed=trained.settings.seed)
    shifts = shifts_by_arm(task, fitting, seeded, pairs, cases)
    every = range(kind.layers)
    layers = {"all": every, "first": every[:1], "last": every[-1:]}[settings.layers]
    positions = "now" if kind.recurrent else settings.positions
    trial = Trial(network, walks, clean, _touched(task, walks, positions))
    sample = fitting.layers[-1, fitting.walk < 250]

    def arm(shift: Floats, done: float) -> Arm:
        report(0.2 + 0.8 * done)
        chances, visited = trial.outcome(shift, layers)
        nearest = [nearest_neighbor_distance(step, sample) for step in visited[:100].swapaxes(0, 1)]
        return Arm(
            chances.mean(axis=0), trial.distances(chances), cases.walk, np.mean(nearest, axis=1)
        )

    unedited, results = arm(shifts.pop("none"), 0), dict[float, EditResult]()
    for strength in strengths:
        done = len(results) / len(strengths)
        arms = {name: arm(strength * shift, done) for name, shift in shifts.items()}
        results[strength] = EditResult(
            task,
            pairs,
            {"none": unedited, **arms},
            truth=walks.truth.mean(axis=0),
            truth_before=task.emission[cases.states].mean(axis=0),
            layers=tuple(layer + 1 for layer in layers),
            positions=positions,
            certainty=float(cases.certainty.mean()),
        )
    return results


def _cases(
    trained: TrainingRun, seen: Observed, pairs: list[tuple[int, int]], steps: int
) -> tuple[Observed, Branches]:
    task, rng = trained.task, stream(trained.settings.seed, "edit cases")
    last = task.n_reads - 1
    if not trained.kind.recurrent:  # roll less far, if walks do not reach the cell early enough
        reads = (np.sort(seen.read[seen.states == source]) for source, _ in pairs)
        earliest = max(np.append(each, [last] * ENOUGH_VISITS)[ENOUGH_VISITS - 1] for each in reads)
        steps = min(steps, last - min(earliest, last - 1))
        last -= steps
    rows = np.concatenate([visits_to(task, source, seen, last) for source, _ in pairs])
    cases = seen[rng.permutation(rows)[:MOST_CASES]]
    targets = targets_of(pairs, cases)
    onward = roll_on(task, cases.states, targets, steps, rng)
    return cases, branch(task, cases.tokens[cases.walk], cases.read, targets, onward)


def _touched(task: WalkTask, walks: Branches, positions: str) -> Bools:
    """(N, T): the reads that get the shift."""
    position = np.arange(walks.inputs.shape[1])
    compare = {"now": np.equal, "past": np.less_equal, "onward": np.greater_equal}[positions]
    return compare(position, walks.reads[:, :1]) & (position % task.stride == task.reads.start)


def run_edits(
    world: World, settings: EditSettings, report: ProgressCallback = silent
) -> EditResult:
    """Train a network, then edit it."""
    choose_pairs(make_task(world, settings.task), settings.source, settings.target)  # refuse early
    return edit_network(run_training(world, settings, report), settings)


EDIT = Experiment(
    "edit", "Train a network, edit where it believes it is, and roll forward.",
    run_edits, EditSettings, "world-a", MindSettings,
)  # fmt: skip
