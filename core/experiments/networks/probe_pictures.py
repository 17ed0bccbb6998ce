"""Ways to look at what a probe finds: in training, along a walk, in a plane, unit by unit."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import orthogonal_procrustes

from ...arrays import Floats, Ints
from ...evidence.probes import fit_ridge
from ...networks.loss import total_variation
from ...networks.network import Network
from ...networks.readout import activations
from ...runtime.progress import ProgressCallback, silent
from ...worlds.layout import positions, unit_square
from .probing import ProbeResult, ProbeScore, observed, score_probe
from .settings import ProbeSettings
from .training import TrainingRun, fitting_walks, scoring_walks

N_POINTS = 500


def _layer(trained: TrainingRun, network: Network, tokens: Ints, number: int | None) -> Floats:
    """(N, R, H): the output of the layer with this number, from 1."""
    index = trained.layer(number)
    return activations(network, trained.task, tokens, slice(index, index + 1))[0]


def probe_checkpoints(
    trained: TrainingRun, settings: ProbeSettings, report: ProgressCallback = silent
) -> dict[int, ProbeScore]:
    """A new probe at each checkpoint, by step."""
    scores: dict[int, ProbeScore] = {}
    for step, network in trained.checkpoints.items():
        report(len(scores) / len(trained.checkpoints))
        seen = observed(trained, network)
        known, unseen = (each.layers[trained.layer(settings.layer)] for each in seen)
        scores[step] = score_probe(*seen, known, unseen, settings, trained.settings.seed)
    return scores


@dataclass(frozen=True, eq=False)
class Playback:
    tokens: tuple[str, ...]
    states: Ints  # (R,)
    beliefs: Floats  # (R, S) the probe's
    posterior: Floats  # (R, S)
    distance: Floats  # (R,) between the two


def play_walk(result: ProbeResult, layer: int | None, number: int) -> Playback:
    """One of the scoring walks, counted from 1."""
    trained, task, probe = result.trained, result.trained.task, result.readings["trained"].probe
    assert probe is not None
    walk = scoring_walks(task, trained.settings.seed)[number - 1 : number]
    beliefs = probe.probabilities(_layer(trained, trained.network, walk.tokens, layer))[0]
    posterior = task.follow(walk.tokens).beliefs[0]
    tokens = tuple(task.tokens[token] for token in walk.tokens[0])
    return Playback(tokens, walk.states[0], beliefs, posterior, total_variation(beliefs, posterior))


@dataclass(frozen=True, eq=False)
class Plane:
    """Hidden states flattened to two dimensions, at each of C checkpoints."""

    points: Floats  # (C, N, 2)
    links: Floats  # (C, E, 2, 2) from each cell's mean point to its neighbors'
    fit: Floats  # (C,) the share of the variance in (column, row) that the plane explains


@dataclass(frozen=True, eq=False)
class Projection:
    steps: list[int]
    places: Floats  # (N, 2) each point's true column and row, scaled to 0…1
    principal: Plane  # where the states vary most, found with no knowledge of the cells
    fitted: Plane  # the linear map that best gives the coordinates, fitted on other walks


def project_states(
    trained: TrainingRun, layer: int | None, report: ProgressCallback = silent
) -> Projection:
    task, seed = trained.task, trained.settings.seed
    late = slice(task.n_reads // 2, None)  # by then the tokens have had time to reveal the cell
    fitting, scoring = fitting_walks(task, seed)[:400], scoring_walks(task, seed)[:N_POINTS]
    coordinates = positions(task.world)[:, ::-1]  # (S, 2) as x and y
    known, states = (walks.states[:, late].ravel() for walks in (fitting, scoring))
    truth = coordinates[states] - coordinates[states].mean(axis=0)

    principal: list[Floats] = []
    fitted: list[Floats] = []
    for network in trained.checkpoints.values():
        report(len(fitted) / len(trained.checkpoints))
        basis, shown = (
            np.vstack(list(_layer(trained, network, walks.tokens, layer)[:, late]))
            for walks in (fitting, scoring)
        )
        shown = shown - shown.mean(axis=0)
        flat = shown @ np.linalg.eigh(np.cov(basis.T))[1][:, -2:]
        principal.append(flat @ orthogonal_procrustes(flat, truth)[0])  # only turned to face north
        fitted.append(shown @ fit_ridge(basis, coordinates[known], alpha=1)[0])

    seen, graph = np.unique(states), task.world.graph.toarray()
    neighbors = np.argwhere(np.triu((graph + graph.T)[np.ix_(seen, seen)], 1))
    averaging = (seen[:, None] == states) / np.bincount(states)[seen, None]  # (cells, points)
    per_walk = len(states) // N_POINTS
    drawn = np.arange(N_POINTS) * per_walk + np.arange(N_POINTS) % per_walk  # one from each walk

    def plane(frames: list[Floats]) -> Plane:
        points = np.array(frames)
        fit = np.array([_explained(frame, truth) for frame in points])
        return Plane(points[:, drawn], (averaging @ points)[:, neighbors], fit)

    places = unit_square(task.world)[states[drawn]]
    return Projection(list(trained.checkpoints), places, plane(principal), plane(fitted))


def _explained(points: Floats, truth: Floats) -> float:
    """R² of the best linear map from `points` to `truth`, both centered."""
    left = truth - points @ np.linalg.lstsq(points, truth, rcond=None)[0]
    return float(1 - np.square(left).sum() / max(np.square(truth).sum(), 1e-12))


@dataclass(frozen=True, eq=False)
class UnitMaps:
    """Where each hidden unit fires, at each of C checkpoints."""

    steps: list[int]
    means: Floats  # (C, H, S) in each state, as a z-score; NaN where no walk goes
    explained: Floats  # (C, H) the share of the unit's variance that the state accounts for


def map_units(
    trained: TrainingRun, layer: int | None, report: ProgressCallback = silent
) -> UnitMaps:
    walks = scoring_walks(trained.task, trained.settings.seed)
    states = walks.states.ravel()
    visits = np.bincount(states, minlength=trained.task.world.n_states)
    rows = np.arange(len(states))
    averaging = sparse.csr_array((1 / visits[states], (states, rows)), (len(visits), len(rows)))
    frames: list[Floats] = []
    for network in trained.checkpoints.values():
        report(len(frames) / len(trained.checkpoints))
        units = _layer(trained, network, walks.tokens, layer).reshape(len(rows), -1)
        spread = np.maximum(units.std(axis=0, dtype=float), 1e-6)
        frames.append((averaging @ ((units - units.mean(axis=0, dtype=float)) / spread)).T)
    means = np.array(frames)
    explained = np.square(means) @ visits / len(states)
    return UnitMaps(list(trained.checkpoints), np.where(visits > 0, means, np.nan), explained)
