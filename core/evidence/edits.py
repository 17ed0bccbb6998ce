"""An edit: change a model's activations so that they say "elsewhere", and see if it acts so.

    activations ≈ code(state) @ directions            fitted by least squares
    shift       = (code(target) − code(source)) @ directions

A state's *code* is its labels, one-hot. With one label, a direction is that state's mean
activation, and the shift is a difference of means. With a board, it changes only the squares that
differ. Any numbers will do as a code, such as a place on a map.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..arrays import Bools, Floats, Ints
from ..networks.network import Edit, Model, Output, Past, run


@dataclass(frozen=True)
class Plan:
    """Where a shift is made, and what it is multiplied by."""

    layers: tuple[int, ...]  # from 0
    strength: float


def fit_directions(codes: Any, activations: Floats, held: Floats | None = None) -> Floats:
    """(L, C, H), from `codes` (N, C), which may be sparse, and `activations` (L, N, H).

    `held` (N, F) are features to hold fixed, so that the directions leave out what they explain.
    """
    known = codes if held is None else sparse.hstack([codes, sparse.csr_array(held)], "csr")
    gram = sparse.csr_array(known.T @ known).toarray().astype(float)
    inverse = np.linalg.inv(gram + 0.01 * np.eye(len(gram)))[: codes.shape[1]]  # codes overlap
    directions = [inverse @ (known.T @ (layer - layer.mean(axis=0))) for layer in activations]
    return np.array(directions, np.float32)


def shifting(clean: Floats | None, shifts: Floats, where: Bools) -> Edit:
    """Sets activations to `clean` (L, N, T, H) plus `shifts` (L, N, H), at `where` (L, N, T).

    `clean` holds those of a pass with no edit. Without it, each shift is added to what is there.
    A transformer carries one layer's shift into the next, so there they add up.
    """

    def edit(layer: int, position: int, current: Floats) -> Floats:
        touched = where[layer, :, position, None]
        if not touched.any():
            return current
        before = current if clean is None else clean[layer, :, position]
        return np.where(touched, before + shifts[layer], current)

    return edit


def run_shifted(
    model: Model,
    inputs: Ints,
    clean: Floats | None,
    shifts: Floats,
    where: Bools,
    past: Past | None = None,
) -> Output:
    """Read `inputs` under the edit that `shifting` makes."""
    return run(model, inputs, shifting(clean, shifts, where), past)


def random_shift(like: Floats, rng: np.random.Generator) -> Floats:
    """The control: steps as long as those of `like` (..., N, H), in a new direction for each N."""
    directions = rng.standard_normal(like.shape[-2:])
    directions /= np.linalg.norm(directions, axis=-1, keepdims=True)
    return (directions * np.linalg.norm(like, axis=-1, keepdims=True)).astype(
        np.result_type(like, "f4")
    )


def probe_shift(activations: Floats, weights: Floats, bias: Floats, wanted: Floats) -> Floats:
    """(N, H): the shortest step after which a probe from `fit_ridge` reads `wanted` (N, K).

    It regresses the other way round, and so may take a direction that the model never uses.
    """
    return (wanted - (activations @ weights + bias)) @ np.linalg.pinv(weights)


def nearest_neighbor_distance(activations: Floats, usual: Floats) -> Floats:
    """(N,): the distance from each of `activations` (N, H) to the nearest of `usual` (M, H).

    Its unit is the typical (root mean square) distance between two usual ones.
    """
    center = usual.mean(axis=0)
    given, usual = activations - center, usual - center
    lengths = np.square(usual).sum(axis=1)
    nearest = (given @ (-2 * usual.T) + lengths).argmin(axis=1)  # ‖g − u‖², less a constant
    typical = max(np.sqrt(2 * lengths.mean()), 1e-12)
    return np.linalg.norm(given - usual[nearest], axis=1) / typical
