"""Activations with their labels, from an .npz file. docs/report.md has the format."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, stream
from ..errors import InputError, quoted
from . import npz

MAX_LABELS, MAX_LAYERS, MAX_UNITS, MAX_POSITIONS = 256, 128, 2048, 2_000_000
KEPT_ROWS, KEPT_NUMBERS = 10_000, 8_000_000  # a file with more of either is sampled
FEWEST_SEQUENCES, FEWEST_SAMPLED = 10, 40
IGNORED_LABEL = -100  # PyTorch's ignore_index
NAMES = {  # what else each array may be called, without case, punctuation or a plural's s
    "activations": "act feature hidden hiddenstate lasthiddenstate embedding representation h x",
    "labels": "state target y",
    "sequence_ids": "sequence seqid seq id group episode episodeid walk",
    "tokens": "input inputid tokenid",
    "attention_mask": "mask attnmask valid validmask",
    "padding_mask": "padmask padding pad ispad ispadding keypaddingmask srckeypaddingmask",
    "lengths": "len seqlen seqlength sequencelength",
    "loss_mask": "labelmask",
    "beliefs": "beliefstate posterior",
    "ceiling": "",
}


@dataclass(frozen=True, eq=False)
class Recorded:
    """A row for each position that is not padding. No sequence is a copy of another, and the rows
    of each are together, in the order that they had.
    """

    activations: Floats  # (L, N, H)
    labels: Ints  # (N,) numbered from 0, as are the next two
    sequence_ids: Ints  # (N,)
    tokens: Ints | None  # (N,) the token read at each row
    real: Bools  # (N,) the rows to probe. The others have no label, and only their tokens count
    ceiling: Floats | None  # (N,) how often the best possible guess is right at each row
    notes: tuple[str, ...]  # what was left out


def read_activations(arrays: npz.Arrays, seed: int = 0) -> Recorded:
    names = {role: name for role in NAMES if (name := _name(arrays, role))}
    activations, columns = _flattened(arrays, names)  # (L, N, H), and the others as (N, ...)
    notes = []
    if unread := [name for name in arrays if name not in names.values()]:
        notes.append(f"These arrays were not read: {_listed(unread)}.")

    labels = columns["labels"]  # NaN, which differs from itself, is no label either
    real = (labels == labels) & (labels != IGNORED_LABEL) & (columns.get("loss_mask", 1) != 0)
    ids = _numbered(columns["sequence_ids"], "sequence_ids", MAX_POSITIONS)
    rows = np.argsort(ids, kind="stable")  # the file's rows that are still in use
    padding = _padding(activations, columns, real, rows, ids[rows])
    real &= ~padding
    if not real.all():
        notes.append(f"{np.sum(~real):,} positions are padding or have no label, and are left out.")
    rows = rows[~padding[rows] & np.isin(ids[rows], ids[real])]

    most = min(KEPT_ROWS, KEPT_NUMBERS // activations[:, 0].size)
    if len(rows) > most:
        total, rows = len(rows), rows[_sample(ids[rows], most, stream(seed, "sample"))]
        notes.append(f"To bound memory, a sample is used: {len(rows):,} of {total:,} positions.")
    if not len(rows):
        raise InputError("Every position is padding or has no label, so there is nothing to read.")
    held = activations[:, rows]
    held[:, ~real[rows]] = 0
    if not -1e15 < float(held.min()) <= float(held.max()) < 1e15:
        raise InputError("The activations hold NaN, or a value that is no number of a usual size.")
    numbered = np.zeros(len(rows), int)
    numbered[real[rows]] = _numbered(labels[rows[real[rows]]], "labels")
    tokens = _numbered(columns["tokens"][rows], "tokens") if "tokens" in columns else None

    copies = _copies(held, numbered, tokens, ids[rows])
    if len(copies):
        notes.append(f"{len(copies):,} sequences repeat another or its start, and are left out.")
    kept = ~np.isin(ids[rows], copies) & np.isin(ids[rows], ids[rows[real[rows]]])
    rows, numbered = rows[kept], numbered[kept]
    sequences, ids = np.unique(ids[rows], return_inverse=True)
    if len(sequences) < FEWEST_SEQUENCES:
        raise InputError(
            f"There are {len(sequences)} different sequences with labels. A probe is scored on "
            f"sequences that it has not seen, so it needs at least {FEWEST_SEQUENCES}."
        )
    if not numbered.any():
        raise InputError("Every label is the same, so there is nothing to read.")
    return Recorded(
        held[:, kept].astype(np.float32, copy=False),
        numbered,
        ids,
        None if tokens is None else tokens[kept],
        real[rows],
        _ceiling(columns, rows, real[rows]),
        tuple(notes),
    )


def _name(arrays: npz.Arrays, role: str) -> str | None:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower()).removesuffix("s")

    names = [name for name in arrays if plain(name) == plain(role)]
    names = names or [name for name in arrays if plain(name) in NAMES[role].split()]
    if role not in names and len(names) > 1:
        raise InputError(f"Both {quoted(names[0])} and {quoted(names[1])} could be the {role}.")
    return role if role in names else next(iter(names), None)


def _listed(names: list[str]) -> str:
    return ", ".join(map(quoted, names[:8])) + (", …" if len(names) > 8 else "")


def _flattened(arrays: npz.Arrays, names: dict[str, str]) -> tuple[np.ndarray, npz.Arrays]:
    """The activations as (L, N, H), and each other array with a row for each of those positions."""
    found = {role: arrays[name] for role, name in names.items()}
    shape = found["labels"].shape if "labels" in found else ()  # (N,), or (B, T)
    shape = shape[:-1] if len(shape) > 1 and shape[-1] == 1 else shape
    for role in ("activations", "labels", "sequence_ids")[: 2 + (len(shape) == 1)]:
        if role not in found:
            raise InputError(
                f"The file has no array named {role}; it has {_listed(list(arrays)) or 'none'}. "
                "Save it with np.savez(file, activations=…, labels=…, sequence_ids=…)."
            )
    activations = _activations(found.pop("activations"), shape)
    if len(shape) == 2:
        ids = found.setdefault("sequence_ids", np.arange(shape[0]))
        if ids.shape == shape[:1]:
            found["sequence_ids"] = ids.repeat(shape[1]).reshape(shape)
        scattered = ids.shape == shape and (ids != ids[:1]).any() and (ids != ids[:, :1]).any()
        if scattered and (name := names["sequence_ids"]) != "sequence_ids":
            raise InputError(f"{quoted(name)} could be the tokens or the sequence_ids. Rename it.")
        if "lengths" in found and found["lengths"].shape == shape[:1]:
            found["lengths"] = found["lengths"].repeat(shape[1]).reshape(shape)
    if "ceiling" in found and found["ceiling"].size == 1:
        found["ceiling"] = np.broadcast_to(found["ceiling"].ravel(), shape)

    for role, values in found.items():
        may_be_text = role in ("labels", "sequence_ids", "tokens")
        if values.dtype.kind not in ("fiubUS" if may_be_text else "fiub"):
            raise InputError(f"The {role} cannot be of type {values.dtype}.")
        if values.shape[: -1 if role == "beliefs" else None] not in (shape, (*shape, 1)):
            raise InputError(f"The {role} have shape {values.shape}, and the labels {shape}.")
        if role.endswith("mask") and not ((values == 0) | (values == 1)).all():
            raise InputError(f"The mask {quoted(names[role])} must hold only 0 and 1.")
        found[role] = values.reshape(activations.shape[1], *[-1] * (role == "beliefs"))
    return activations, found


def _activations(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    fits = values.ndim - len(shape) in (1, 2) and values.shape[-len(shape) - 1 : -1] == shape
    if len(shape) not in (1, 2) or not fits or not values.size:
        raise InputError(
            f"The activations have shape {values.shape}, and the labels {shape}. They must be "
            "(N, H) and (N,), or (B, T, H) and (B, T). An axis of layers may come first."
        )
    values = values.reshape(-1, int(np.prod(shape)), values.shape[-1])
    limits = {"layers": MAX_LAYERS, "positions": MAX_POSITIONS, "units": MAX_UNITS}
    for count, (noun, most) in zip(values.shape, limits.items(), strict=True):
        if count > most:
            raise InputError(f"There are {count:,} {noun}; the limit is {most:,}.")
    if values.dtype == "V2":  # how numpy saves bfloat16, which is the upper half of a float32
        return np.left_shift(values.view(np.uint16), 16, dtype=np.uint32).view(np.float32)
    if values.dtype.kind not in "fiub":
        raise InputError(f"The activations' type, {values.dtype}, is no number. Save float32.")
    return values


def _padding(
    activations: np.ndarray, columns: npz.Arrays, labeled: Bools, rows: Ints, ids: Ints
) -> Bools:
    """(N,): what a mask or the lengths say, or else filler at one end of the sequences.

    `rows` puts the file's rows in order of sequence, and `ids` are in that order.
    """
    labels, tokens = columns["labels"], columns.get("tokens")

    def uniform(where: Bools, values: np.ndarray | None = labels) -> bool:
        return values is not None and len(np.unique(values[where])) <= 1

    def likelier(usual: Bools, other: Bools) -> Bools:
        """Libraries disagree on what a 1 means and on where to pad, but padding is all alike."""
        return max(usual, other, key=lambda where: uniform(where) + uniform(where, tokens))

    for role, filled in (("attention_mask", 0), ("padding_mask", 1)):
        if role in columns:
            return likelier(columns[role] == filled, columns[role] != filled)
    if "lengths" in columns:
        from_ends = _positions(ids), np.bincount(ids)[ids] - 1 - _positions(ids)
        return likelier(*(end[np.argsort(rows)] >= columns["lengths"] for end in from_ends))

    zeros = np.logical_not(activations.any(axis=(0, 2)))
    fillers: list[Any] = [zeros, np.isnan(activations[0, :, 0]), labels == -1]
    if tokens is None or uniform(~labeled, tokens):  # or else they are a prompt
        fillers.append(~labeled)
    if tokens is not None:
        first, last = rows[np.diff(ids, prepend=-1) > 0], rows[np.diff(ids, append=len(ids)) > 0]
        for ends in (first, last):
            kinds, counts = np.unique(tokens[ends], return_counts=True)
            fillers.append(tokens == kinds[counts.argmax()])
    for filler in fillers:
        steps = np.diff(filler[rows].astype(np.int8))[np.diff(ids) == 0]
        at_one_end = (steps > 0).any() != (steps < 0).any()
        if at_one_end and np.ptp(np.bincount(ids, filler[rows])) > 1 and uniform(filler):
            return filler
    return np.zeros(len(rows), bool)


def _positions(ids: Ints) -> Ints:
    return np.arange(len(ids)) - np.searchsorted(ids, ids)


def _sample(ids: Ints, most: int, rng: np.random.Generator) -> Bools:
    """Up to `most` rows: whole sequences, or their starts where too few whole ones would fit."""
    sequences, lengths = np.unique(ids, return_counts=True)
    longest = most // min(len(sequences), FEWEST_SAMPLED)
    order = rng.permutation(len(sequences))
    chosen = order[np.minimum(lengths, longest)[order].cumsum() <= most]
    return np.isin(ids, sequences[chosen]) & (_positions(ids) < longest)


def _copies(activations: np.ndarray, labels: Ints, tokens: Ints | None, ids: Ints) -> Ints:
    """The sequences with which another begins: the same labels, and activations or tokens."""
    sequences, starts = np.unique(ids, return_index=True)
    mixture = np.random.default_rng(0).standard_normal(activations.shape[::2])
    signs = [np.einsum("lnh,lh->n", activations, mixture)]  # equal only for equal rows
    if tokens is not None and len(sequences) < len(ids):  # a lone token is not all that was read
        signs.append(tokens)
    copies: set[int] = set()
    for sign in signs:
        parts = np.split(np.column_stack([sign, labels]), starts[1:])
        texts = sorted((part.tobytes(), -n) for n, part in enumerate(parts) if n not in copies)
        copies |= {-n for (text, n), (after, _) in pairwise(texts) if after.startswith(text)}
    return sequences[list(copies)]


def _ceiling(columns: npz.Arrays, rows: Ints, real: Bools) -> Floats | None:
    if "beliefs" in columns:
        beliefs, labels = columns["beliefs"][rows], columns["labels"][rows]
        if not np.allclose(beliefs[real].sum(axis=1), 1, atol=0.02):
            raise InputError("The beliefs must be chances that add up to 1 at each position.")
        if not set(labels[real].tolist()) <= set(range(beliefs.shape[1])):
            raise InputError("With beliefs, each label must be its column's number, from 0.")
        return (beliefs.argmax(axis=1) == labels).astype(float)
    if "ceiling" not in columns:
        return None
    ceiling = columns["ceiling"][rows].astype(float)
    if not 0 <= ceiling[real].min() <= ceiling[real].max() <= 1:
        raise InputError("The ceiling must be an accuracy from 0 to 1.")
    return ceiling


def _numbered(values: np.ndarray, name: str, most: int = MAX_LABELS) -> Ints:
    if values.dtype.kind == "f" and not (values == np.round(values)).all():
        raise InputError(f"The {name} must be whole numbers or text, with none missing.")
    kinds, numbers = np.unique(values, return_inverse=True)
    if len(kinds) > most:
        raise InputError(f"There are {len(kinds):,} different {name}; the limit is {most}.")
    return numbers
