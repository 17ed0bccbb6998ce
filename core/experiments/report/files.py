"""A report from someone's own file: a network's weights, or activations for the probe alone."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints, stream
from ...errors import InputError, quoted
from ...evidence.estimates import mean_of
from ...evidence.features import recent_tokens, token_counts
from ...evidence.probes import fit_linear_probe
from ...evidence.report.finding import Finding, at_least
from ...evidence.report.readable import BASELINES, CLEAR, best_layer, judge
from ...io import npz
from ...io.activations_file import Recorded, read_activations
from ...io.weights_file import Saved, read_weights
from ...networks.make_task import make_task
from ...networks.tasks import Task
from ...runtime.progress import ProgressCallback, silent
from ...settings import Settings
from ...wording import percent
from ...worlds.world import World, build_world
from .examine import Report, examine

NO_MODEL = "The file holds activations alone, and this test has to run the model."


def examine_file(
    data: bytes,
    world: World | None = None,
    seed: int | None = None,
    report: ProgressCallback = silent,
) -> Report:
    """`data` is an .npz of weights or of activations. Weights bring their own world and seed."""
    arrays = npz.decode(data, "The file")
    saved = read_weights(arrays)
    seed = Settings(seed=((saved and saved.seed) or 0) if seed is None else seed).seed
    if saved is None:
        recorded, untested = read_activations(arrays, seed), Finding("untested", NO_MODEL)
        del arrays  # only the sample stays in memory
        return Report(probe_recorded(recorded, seed, report), untested, untested, recorded.notes)
    own = None if saved.source is None else build_world(saved.source)
    if (world := world or own) is None:
        raise InputError(
            "This weights file does not name its world. Give the one that it was trained in "
            "(--world, on the command line)."
        )
    tested = examine(saved.network, task_of(saved, world), seed, report=report)
    if own is None or (own.grid, own.log) == (world.grid, world.log):
        return tested
    note = "The network was trained in another world than the one that it is tested in."
    return replace(tested, notes=(*tested.notes, note))


def task_of(saved: Saved, world: World) -> Task:
    """The task on `world` that has the network's tokens."""
    for kind in [saved.task] if saved.task else [None, "moves", "colors"]:
        with suppress(InputError):  # no network was trained on a task that cannot be made
            if (task := make_task(world, kind)).tokens == saved.tokens:
                return task
    raise InputError(
        f"The network's tokens, {quoted(', '.join(saved.tokens), 80)}, are not this world's. "
        "Choose the world that it was trained in."
    )


def probe_recorded(recorded: Recorded, seed: int, report: ProgressCallback = silent) -> Finding:
    """The readable test. Half of the sequences fit each probe, and the other half score it."""
    labels, ids, n_labels = recorded.labels, recorded.sequence_ids, recorded.labels.max() + 1
    place = stream(seed, "sequences").permutation(ids.max() + 1)[ids] / (ids.max() + 1)
    known, unseen = (place < 0.5) & recorded.real, (place >= 0.5) & recorded.real
    layer = best_layer(recorded.activations[:, known], labels[known], place[known] < 0.25)
    position = np.arange(len(ids)) - np.searchsorted(ids, ids)
    features = {
        "model": recorded.activations[layer],
        "position": np.eye(min(position.max() + 1, 64), dtype="f4")[np.minimum(position, 63)],
    }
    if recorded.tokens is not None:
        # As one long sequence, less what each row's own sequence has not read.
        joined, n_tokens = recorded.tokens[None], recorded.tokens.max() + 1
        counts = np.pad(token_counts(joined, n_tokens)[0], ((1, 0), (0, 0)))
        features["counts"] = counts[1:] - counts[np.arange(len(ids)) - position]
        its_own = np.repeat(position[:, None] >= np.arange(3), n_tokens, axis=1)
        features["last3"] = recent_tokens(joined, n_tokens)[0] * its_own

    guesses: dict[str, Ints] = {"majority": np.array(np.bincount(labels[known]).argmax())}
    for done, (name, rows) in enumerate(features.items()):
        report(done / len(features))
        guesses[name] = fit_linear_probe(rows[known], labels[known], n_labels).predict(rows[unseen])
    _, sequence, sizes = np.unique(ids[unseen], return_inverse=True, return_counts=True)
    by_sequence: dict[str, Floats] = {
        name: np.bincount(sequence, guesses[name] == labels[unseen]) / sizes
        for name in (*features, "majority")
    }
    if recorded.ceiling is None:
        verdict, reason = _judge_without_ceiling(by_sequence)
    else:
        by_sequence["ceiling"] = np.bincount(sequence, recorded.ceiling[unseen]) / sizes
        verdict, reason = judge(by_sequence)
    if verdict == "yes" and recorded.tokens is None:
        verdict = "unclear"
        reason += " The tokens alone might do as well: add them to the file to find out."
    scores = {name: mean_of(accuracy) for name, accuracy in by_sequence.items()}
    return Finding(verdict, reason, {"accuracy": scores}, {"layer": layer + 1})


def _judge_without_ceiling(by_sequence: dict[str, Floats]) -> tuple[str, str]:
    """What passes against 100% passes against any ceiling."""
    own, rivals = by_sequence["model"], BASELINES.keys() & by_sequence
    rival = max(sorted(rivals), key=lambda name: by_sequence[name].mean())
    verdict, _ = judge(by_sequence | {"ceiling": np.ones_like(own)})
    above = {name: at_least(mean_of(own - by_sequence[name]), CLEAR) == "yes" for name in rivals}
    reason = (
        f"A linear probe reads {percent(own.mean())} of states, against "
        f"{percent(by_sequence[rival].mean())} from {BASELINES[rival]}."
    )
    if above["majority"] and not above[rival] and own.mean() > by_sequence[rival].mean() - CLEAR:
        verdict = "unclear"
        reason += " A baseline does about as well, so this proves nothing."
    if verdict != "yes":
        reason += " The file gives no ceiling, so it is unknown how many states could be read."
    return verdict, reason
