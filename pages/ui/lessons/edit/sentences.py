"""What Causal edit says of each of its pictures."""

from core.arrays import Ints
from core.evidence.verdicts import LASTS
from core.experiments.networks.edit_result import ALIKE, DIRECTIONS, EditResult
from core.experiments.networks.walk_on import WALKS, WalkedOn
from core.tasks.walks import WalkTask
from core.wording import change, listed, percent

PHRASES = {
    "probe": "the probe direction",
    "mean_difference": "the mean difference",
    "patch": "the patch",
}
NOTHING_TO_FIX = (
    "Even with no edit, the predictions fit the other place at every step, so there is nothing to "
    "fix. Choose two places that predict differently."
)


def off(done: EditResult, arm: str, steps: int | Ints) -> str:
    return percent(done.arms[arm].distance[steps].mean())


def case_sentence(task: WalkTask, done: WalkedOn) -> str:
    fit = f"{percent(done.fits)} of {WALKS} such walks fit the place that it was told"
    if done.unedited > 0.7:
        return (
            "These two places cannot show it: even with no edit, its walks fit both. Choose two "
            "that allow different moves."
        )
    against = f"against {percent(done.unedited)} with no edit"
    if done.fits < done.unedited + 0.2:
        return f"This edit does not show it. Only {fit}, {against}. Try another kind of edit."
    how = "it acts as it would there"
    if task.world.grid and task.kind == "moves" and done.in_world.misfits[done.typical].any():
        how = "it steers around the walls of that place, and so walks into real ones"
    answer = "Yes" if done.fits >= 0.7 else "In part"
    return f"{answer}. Told that it is somewhere else, {how}. In all, {fit}, {against}."


def edit_sentence(done: EditResult) -> str:
    if done.arms["none"].distance.max() < ALIKE:
        return NOTHING_TO_FIX
    step = done.telling_step
    best = min(DIRECTIONS, key=lambda arm: done.arms[arm].distance[step])
    told = (
        f"With {PHRASES[best]}, the error of its next prediction "
        f"{change(*(done.arms[arm].distance[step] for arm in ('none', best)))}; a random edit "
        f"leaves {off(done, 'random', step)}."
    )
    if done.lasts(best):
        told += " Later moves follow the new place too, so the edit moved more than one answer."
    elif done.works(best):
        told += (
            " But it does not last, as far as we can see, so it may only have changed that one "
            "answer."
        )
    else:
        told += " That does not show that the place is used."
    if best != "probe" and not done.works("probe", LASTS):
        told += (
            " The probe direction fails: what a probe reads need not be what the network steers by."
        )
    return told


def roll_sentence(done: EditResult) -> str:
    later, unedited = done.later_steps, done.arms["none"].distance
    if unedited.max() < ALIKE:
        return NOTHING_TO_FIX
    if not len(later):
        return (
            "These two places cannot show it: from the next move on, even the unedited network "
            "fits the place that it was told."
        )
    lasting = [PHRASES[arm] for arm in PHRASES if done.lasts(arm)]
    best = min(PHRASES, key=lambda arm: (not done.lasts(arm), done.arms[arm].over(later).value))
    answer = f"Yes, after {listed(lasting, 'or')}." if lasting else "No edit clearly does."
    return (
        f"{answer} On later moves the error is {off(done, best, later)} with {PHRASES[best]}, "
        f"against {off(done, 'none', later)} with no edit and {off(done, 'random', later)} with a "
        "random one."
    )
