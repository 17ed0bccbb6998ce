"""What any model predicts, and what it holds, at each read of some walks."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, chunks, softmax
from ..tasks.task import Task
from .network import Model, Output, Past, pick, run


def batches(model: Model, count: int) -> Iterator[slice]:
    """Rows to run at a time, since a model's intermediate arrays are large."""
    return chunks(count, getattr(model, "at_once", 50))


def outputs(model: Model, inputs: Ints) -> Iterator[tuple[slice, Output]]:
    return ((rows, run(model, inputs[rows])) for rows in batches(model, len(inputs)))


def predictions(model: Model, task: Task, tokens: Ints) -> Floats:
    """(N, R, V): the model's next-token distribution at each read."""
    at_reads = task.reads, slice(len(task.tokens))
    logits = [output.logits[:, *at_reads] for _, output in outputs(model, task.inputs(tokens))]
    return softmax(np.concatenate(logits))


def activations(model: Model, task: Task, tokens: Ints, layers: slice = slice(None)) -> Floats:
    """(L, N, R, H): the output of `layers` at each read."""
    # Each is copied, so that the layers and positions that were not asked for can be freed.
    found = outputs(model, task.inputs(tokens))
    return np.hstack([output.activations[layers, :, task.reads].copy() for _, output in found])


def last_logits(model: Model, inputs: Ints, past: Past | None) -> tuple[Floats, Past]:
    """(N, V) after the last of `inputs`, and the past to go on from. No activations are kept."""
    if hasattr(model, "after"):  # it pays for each position, so it is asked for the last alone
        whole = inputs if past is None else np.hstack([past[0], inputs])
        return model.after(whole), (whole,)
    rereads = getattr(model, "rereads", not getattr(model, "resumes", False))
    logits, pasts = [], []
    for rows in batches(model, len(inputs)) if rereads else [slice(None)]:
        output = run(model, inputs[rows], past=past and pick(past, rows))
        logits.append(output.logits[:, -1].copy())
        pasts.append(output.past)
    joined = pasts[0] if len(pasts) == 1 else tuple(map(np.concatenate, zip(*pasts, strict=True)))
    return np.concatenate(logits), joined
