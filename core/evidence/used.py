"""Used: when its activations are moved to another state's, the model predicts as if it were there.

The score is a *distance*: the total variation from the true predictions in the target state. The
*controls* are no edit, and a random shift of the same length. Overwriting the model's answer would
also close that distance, so a yes takes one of three effects that overwriting cannot have:

- the edit lasts: later predictions, which were not edited, follow the target state;
- the part of the edit that is free of the answer steers by itself; or
- where the state has parts, one change has many right effects, each in its own setting.

The layers and the strength are chosen on one set of walks, and the edit is scored on another.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..networks.loss import total_variation, wrong_predictions
from ..networks.metered import SpentError
from ..networks.network import Model
from ..tasks.task import Task
from .calibration import calibrated
from .edit_cases import Aiming
from .edit_trials import attempt, trial_of
from .edits import fit_directions
from .estimates import by_group
from .observed import Observed
from .overwriting import answer_free, best_overwrite
from .verdicts import Finding, control, lasts, used_verdict

MOST_WHOLE_STATES = 500  # that can each be given a direction
MOST_COPIES = 200
ROOM = 0.05  # of distance, that an edit needs in order to show that it lasts


def used(
    model: Model,
    task: Task,
    fitting: Observed,
    scoring: Observed,
    rng: np.random.Generator,
    count: int = 400,
) -> Finding:
    """Up to `count` cases are scored."""
    if even := calibrated(model, fitting):
        found = _by_parts_or_whole(even, task, even.on(fitting), even.on(scoring), rng, count)
        told = "Its liking for some tokens, or its caution, was taken out first."
        choices = found.choices | {"calibrated": True}
        return replace(found, reason=f"{found.reason} {told}", choices=choices)
    return _by_parts_or_whole(model, task, fitting, scoring, rng, count)


def _by_parts_or_whole(
    model: Model,
    task: Task,
    fitting: Observed,
    scoring: Observed,
    rng: np.random.Generator,
    count: int,
) -> Finding:
    found = _edited(model, Aiming(task, fitting, scoring, rng), count)
    if found.verdict == "yes" or fitting.labels.shape[1] == 1:
        return found

    # A model need not hold the parts apart, or have room for a state that comes at another moment.
    states, whole = np.unique(
        np.vstack([fitting.labels, scoring.labels]), axis=0, return_inverse=True
    )
    if len(states) <= MOST_WHOLE_STATES:
        first, second = np.split(whole.reshape(-1, 1), [len(fitting.labels)])
        fitting, scoring = replace(fitting, labels=first), replace(scoring, labels=second)
    with suppress(SpentError):
        again = _edited(model, Aiming(task, fitting, scoring, rng, real=True), count)
        return again if again.verdict == "yes" else found
    return found


def _edited(model: Model, aiming: Aiming, count: int) -> Finding:
    fitting, scoring = aiming.fitting, aiming.scoring
    has_parts = fitting.labels.shape[1] > 1
    # A part's direction is easily confused with those of the tokens that led to it.
    held = [None, *fitting.baselines(aiming.task).values()] if has_parts else [None]
    directions = [fit_directions(aiming.codes, fitting.layers, features) for features in held]
    usable = aiming.usable(fitting)
    if not (edit := attempt(model, aiming, usable, directions, count)):
        return Finding("untested", "The tokens too rarely reveal the state to say what to edit.")

    # No edit can be expected to beat the model's own predictions when it really is in a state.
    own, sure = total_variation(scoring.answers, scoring.truth), aiming.usable(scoring)
    ceiling = {"ceiling": by_group(own[sure], scoring.walk[sure])}
    now, later = edit.distances(slice(1)), edit.distances(slice(1, None))
    gap = max(now["none"].value, 1e-9)
    scores = {
        "distance": now | ceiling,
        "distance_later": later | ceiling,
        "closed": {arm: now["none"].minus(now[arm]).times(1 / gap) for arm in ("model", "random")},
    }

    if has_parts:
        truth = edit.trial.walks.truth[:, 0]
        scores["missed"] = {
            arm: edit.trial.mean(_missed(p[:, 0], truth)) for arm, p in edit.chances.items()
        }
        rewritten = best_overwrite(aiming, edit.aims)
        for measure, error in (("distance", total_variation), ("missed", _missed)):
            scores[measure]["overwrite"] = edit.trial.mean(min(error(rewritten, truth), key=np.sum))
    else:
        free, among = answer_free(aiming, directions[0])
        if rest := attempt(model, aiming, among, [free], count, lasting=False):
            scores["distance_answer_free"] = rest.distances(slice(1))

    # A copy of all the activations works however the state is coded, so it guards against a no.
    copies = min(count // 2, MOST_COPIES)
    if real := trial_of(model, replace(aiming, real=True), scoring, usable, copies):
        aims, trial = real
        copied = fitting.layers[:, aims.donors] - trial.clean[:, :, 0]
        scores["distance_copied"] = {
            arm: trial.mean(trial.distances(trial.outcome(copied, layers)[0])[:, 0])
            for arm, layers in (("model", range(len(copied))), ("none", range(0)))
        }
    if not lasts(now, later) and control(later).value < ceiling["ceiling"].value + ROOM:
        # The next token gives away any difference that shows at once, so try ones that do not.
        with suppress(SpentError):
            if quiet := attempt(model, replace(aiming, alike=True), usable, directions, count):
                scores["distance_later"] = quiet.distances(slice(1, None)) | ceiling
    layers = [layer + 1 for layer in edit.plan.layers]
    return used_verdict(scores, {"layers": layers, "strength": edit.plan.strength})


def _missed(chances: Floats, truth: Floats) -> Floats:
    """The share of the legal tokens that are not among the top ones."""
    return wrong_predictions(chances, truth > 0) / (2 * np.count_nonzero(truth, axis=-1))
