"""What overwriting the answer could do, so that an edit gets no credit for it.

A model's activations may hold nothing but its answer. Moving them to another state's then changes
the prediction just as moving a state would. Each function here tells the two apart.
"""

import numpy as np
from scipy import sparse

from ..arrays import Bools, Floats, softmax
from ..networks.optimizer import Recipe, initial_state, update
from .edit_cases import Aiming, Aims, answer_numbers
from .probes import fit_ridge

LOWEST = 1e-6  # of a token's chance, as a share of the likeliest one's
MORE_CASES, MOST_NUMBERS = 6000, 2_000_000  # to fit an overwriting to


def answer_free(aiming: Aiming, directions: Floats) -> tuple[Floats, Bools]:
    """What is left of each state's `directions` (L, S, H) once its answer is regressed out, and
    the fitting rows whose state has anything left.

    The answer is which true prediction the state has, and the model's mean one. The first takes
    out any function of the answer, however it is coded. What is left tells apart only states that
    predict alike, so if it steers, later layers compute the answer from the state.
    """
    fitting, usable = aiming.fitting, aiming.usable(aiming.fitting)
    labels = np.searchsorted(aiming.kinds, fitting.labels[:, 0])
    seen, first = np.unique(labels[usable], return_index=True)
    numbers = answer_numbers(aiming.task, fitting.states[usable][first])
    answers = (aiming.codes.T @ fitting.answers)[seen] / aiming.codes.sum(axis=0)[seen, None]
    known = np.hstack([numbers[:, None] == np.unique(numbers), answers])
    left = np.zeros_like(directions)
    for layer, whole in enumerate(directions[:, seen]):
        weights, bias = fit_ridge(known, whole, alpha=0.01)
        left[layer, seen] = whole - known @ weights - bias
    return left, usable & np.isin(labels, seen[np.bincount(numbers)[numbers] > 1])


def best_overwrite(aiming: Aiming, aims: Aims) -> Floats:
    """(2, N, V): how near the answers come to their `aims` by one fixed rewrite for each change.

        logits′ = (1 + changed @ scale) · logits + changed @ shift

    So a change of one part may shift a token's logit, switch it on or switch it off, but always
    the same way. An edit that beats this has effects that depend on the rest of the state. It is
    fitted to these very cases among others, which favors it: first for a low cross-entropy, and
    then for a low distance.
    """
    fitting, usable = aiming.fitting, aiming.usable(aiming.fitting)
    rows = aiming.rng.permutation(np.flatnonzero(usable))[: MOST_NUMBERS // aims.changes.shape[1]]
    more = aiming.aim(fitting, rows[:MORE_CASES], usable)
    answers = np.vstack([aiming.scoring.answers[aims.rows], fitting.answers[more.rows]])
    wanted = aiming.task.truth(np.concatenate([aims.targets, more.targets]))
    changes = np.vstack([aims.changes, more.changes])
    changed = sparse.csr_array(np.hstack([changes > 0, changes < 0]), dtype=np.float32)
    logits = np.log(np.maximum(answers / answers.max(axis=1, keepdims=True), LOWEST))
    w = dict.fromkeys(("scale", "shift"), np.zeros((changed.shape[1], answers.shape[1]), "f4"))
    state, recipe = initial_state(w, ()), Recipe(300, adam_rate=0.2, warmup=10)
    found: list[Floats] = []
    for step in range(1, recipe.steps + 1):
        chances = softmax((1 + changed @ w["scale"]) * logits + changed @ w["shift"])
        d_logits = (chances - wanted).astype(np.float32)
        if found:
            signs = np.sign(d_logits)
            d_logits = chances * (signs - (chances * signs).sum(axis=1, keepdims=True))
        gradients = {"scale": changed.T @ (d_logits * logits), "shift": changed.T @ d_logits}
        w, state = update(w, gradients, state, recipe)
        if step in (recipe.steps // 2, recipe.steps):
            found.append(chances[: len(aims.rows)])
    return np.array(found)
