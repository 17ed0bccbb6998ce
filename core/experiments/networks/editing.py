"""Is the cell used? Tell the network that it is elsewhere, and roll forward from there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints, stream
from ...evidence.edit_cases import Branches, branch
from ...evidence.edit_trials import Trial
from ...evidence.edits import nearest_neighbor_distance
from ...networks.readout import outputs
from ...runtime.progress import ProgressCallback, silent
from ...tasks.make_task import make_task
from ...tasks.walks import WalkTask
from ...worlds.world import World
from ..experiment import Experiment
from .edit_cases import (
    ENOUGH_VISITS,
    MOST_CASES,
    certainties,
    choose_pairs,
    roll_on,
    visits_to,
)
from .edit_result import Arm, EditResult
from .edit_shifts import usual_activations
from .settings import EditSettings, MindSettings
from .training import TrainingRun, run_training, scoring_walks


@dataclass(frozen=True, eq=False)
class _Cases(Branches):
    walk: Ints  # (N,) the scoring walk that each one branches from
    pair: Ints  # (N,)
    certainty: Floats  # (N,)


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
    cases = _cases(task, pairs, settings.roll, not kind.recurrent, trained.settings.seed)
    usual = usual_activations(network, task, trained.settings.seed)
    report(0.1)

    clean = np.hstack([output.activations for _, output in outputs(network, cases.inputs)])
    states = clean[:, np.arange(len(cases.inputs)), cases.reads[:, 0]]  # (L, N, H)
    shifts = usual.shifts(
        pairs, cases.pair, cases.reads[:, 0] // task.stride, states, settings.ridge
    )
    every = range(kind.layers)
    layers = {"all": every, "first": every[:1], "last": every[-1:]}[settings.layers]
    positions = "now" if kind.recurrent else settings.positions
    trial = Trial(network, cases, clean, _touched(task, cases, positions))
    sample = np.vstack(list(usual.layers[-1, :250]))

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
            truth=cases.truth.mean(axis=0),
            truth_before=task.emission[np.array(pairs)[cases.pair, 0]].mean(axis=0),
            layers=tuple(layer + 1 for layer in layers),
            positions=positions,
            certainty=float(cases.certainty.mean()),
        )
    return results


def _cases(
    task: WalkTask, pairs: list[tuple[int, int]], steps: int, bounded: bool, seed: int
) -> _Cases:
    walks, rng = scoring_walks(task, seed), stream(seed, "edit cases")
    sources, targets = np.array(pairs).T
    last = task.n_reads - 1
    if bounded:  # roll less far, if walks do not reach the true cell early enough
        so_far = np.cumsum((walks.states[..., None] == sources).sum(axis=0), axis=0).min(axis=1)
        earliest = min(int(np.searchsorted(so_far, ENOUGH_VISITS)), last - 1)
        steps = min(steps, last - earliest)
        last -= steps
    certainty = certainties(task, walks)
    found = [visits_to(task, source, walks, certainty, last) for source in sources]
    pair = np.repeat(np.arange(len(pairs)), [len(visits.walk) for visits in found])
    chosen = rng.permutation(len(pair))[:MOST_CASES]
    walk = np.concatenate([visits.walk for visits in found])[chosen]
    read = np.concatenate([visits.read for visits in found])[chosen]
    pair = pair[chosen]

    onward = roll_on(task, sources[pair], targets[pair], steps, rng)
    walks_on = branch(task, walks.tokens[walk], read, targets[pair], onward)
    return _Cases(**vars(walks_on), walk=walk, pair=pair, certainty=certainty[walk, read])


def _touched(task: WalkTask, cases: _Cases, positions: str) -> Bools:
    """(N, T): the reads that get the shift."""
    position = np.arange(cases.inputs.shape[1])
    compare = {"now": np.equal, "past": np.less_equal, "onward": np.greater_equal}[positions]
    return compare(position, cases.reads[:, :1]) & (position % task.stride == task.reads.start)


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
