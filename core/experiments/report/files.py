"""A report from someone's own file: a network's weights, or activations for the probe alone."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Bools, stream
from ...errors import InputError, quoted
from ...evidence.readable import Examples, fit_readers, readable
from ...evidence.verdicts import Finding
from ...io import npz
from ...io.activations_file import Recorded, read_activations
from ...io.weights_file import Saved, read_weights
from ...runtime.progress import ProgressCallback, silent
from ...settings import Settings
from ...tasks.features import recent_tokens, token_counts
from ...tasks.make_task import make_task
from ...tasks.task import Task
from ...worlds.world import World, build_world
from .examine import Report, check_request, examine

NO_MODEL = "The file holds activations alone, and this test has to run the model."


def examine_file(
    data: bytes,
    world: World | None = None,
    seed: int | None = None,
    report: ProgressCallback = silent,
    **asked: Any,
) -> Report:
    """`data` is an .npz of weights or of activations. Weights bring their own world and seed.

    `asked` are the `tests` and the `budget` of `examine`.
    """
    arrays = npz.decode(data, "The file")
    saved = read_weights(arrays)
    seed = Settings(seed=((saved and saved.seed) or 0) if seed is None else seed).seed
    if saved is None:
        recorded, untested = read_activations(arrays, seed), Finding("untested", NO_MODEL)
        del arrays  # only the sample stays in memory
        if "readable" not in check_request(**asked):
            raise InputError(f"{NO_MODEL} Ask for the test readable.")
        return Report(probe_recorded(recorded, seed, report), untested, untested, recorded.notes)
    own = None if saved.source is None else build_world(saved.source)
    if (world := world or own) is None:
        raise InputError(
            "This weights file does not name its world. Give the one that it was trained in "
            "(--world, on the command line)."
        )
    tested = examine(saved.network, task_of(saved, world), seed, report=report, **asked)
    if own is None or (own.grid, own.log) == (
        getattr(world, "grid", None),
        getattr(world, "log", None),
    ):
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
    ids, ceiling = recorded.sequence_ids, recorded.ceiling
    position = np.arange(len(ids)) - np.searchsorted(ids, ids)
    baselines = {"position": np.eye(min(position.max() + 1, 64), dtype="f4")[position.clip(0, 63)]}
    if recorded.tokens is not None:
        # As one long sequence, less what each row's own sequence has not read.
        joined, n_tokens = recorded.tokens[None], recorded.tokens.max() + 1
        counts = np.pad(token_counts(joined, n_tokens)[0], ((1, 0), (0, 0)))
        baselines["counts"] = counts[1:] - counts[np.arange(len(ids)) - position]
        its_own = np.repeat(position[:, None] >= np.arange(3), n_tokens, axis=1)
        baselines["last3"] = recent_tokens(joined, n_tokens)[0] * its_own
    features = {"model": recorded.activations} | {n: rows[None] for n, rows in baselines.items()}

    def half(rows: Bools) -> Examples:
        given = {name: layers[:, rows] for name, layers in features.items()}
        best = None if ceiling is None else ceiling[rows]
        return Examples(ids[rows], recorded.labels[rows, None], given, best)

    known = stream(seed, "sequences").permutation(ids.max() + 1)[ids] % 2 == 0
    fitting, scoring = half(known & recorded.real), half(~known & recorded.real)
    found = readable(fitting, scoring, fit_readers(fitting, scoring, seed, report), seed)
    if found.verdict == "yes" and recorded.tokens is None:
        advice = "The tokens alone might do as well: add them to the file to find out."
        return replace(found, verdict="unclear", reason=f"{found.reason} {advice}")
    if found.verdict != "yes" and ceiling is None:
        return replace(found, reason=f"{found.reason} The file gives no ceiling to compare with.")
    return found
