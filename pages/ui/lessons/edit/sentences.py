"""What Causal edit says of each of its pictures."""

from collections.abc import Callable, Sequence

from core.arrays import Ints
from core.evidence.verdicts import LASTS
from core.experiments.networks.edit_result import ALIKE, DIRECTIONS, EditResult
from core.wording import count, listed, percent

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


def _sorted_arms(
    done: EditResult, arms: Sequence[str], passes: Callable[[str], bool], steps: int | Ints
) -> tuple[str, str]:
    """Those that pass and those that do not, each by name and with its distance."""
    named = {f"{PHRASES[arm]} ({off(done, arm, steps)})": passes(arm) for arm in arms}
    return listed([n for n in named if named[n]]), listed([n for n in named if not named[n]])


def edit_sentence(done: EditResult) -> str:
    if done.arms["none"].distance.max() < ALIKE:
        return NOTHING_TO_FIX
    step = done.telling_step
    working, failing = _sorted_arms(done, DIRECTIONS, done.works, step)
    lasting = [PHRASES[arm] for arm in DIRECTIONS if done.lasts(arm)]
    answer = "These edits do not show that it does."
    if lasting:
        answer = f"Yes: after {listed(lasting, 'or')}, later moves follow the new place too."
    elif working:
        answer = "Unclear: the edit is not seen to last, so it may only have changed the answer."
    return (
        f"{answer} With no edit the prediction is {off(done, 'none', step)} off the truth over "
        f"there, and {off(done, 'random', step)} after a random edit."
        + (f" The pass mark is met by {working}." if working else "")
        + (f" It is not clearly met by {failing}." if failing else "")
    )


def roll_sentence(done: EditResult) -> str:
    later, unedited = done.later_steps, done.arms["none"].distance
    if unedited.max() < ALIKE:
        return NOTHING_TO_FIX
    if not len(later):
        return (
            f"The unedited network starts {percent(unedited[0])} off, but from the next move on it "
            "fits the edited world too. So these two places cannot show whether an edit lasts."
        )
    moves = f"the next {count(len(later), 'move')}"
    if len(later) < len(unedited) - 1:
        moves = f"the {count(len(later), 'later move')} at which it is off by {ALIKE:.0%} or more"
    holding, lost = _sorted_arms(done, tuple(PHRASES), done.lasts, later)
    halved = done.arms["none"].over(later).value / 2
    missing = (arm for arm in PHRASES if not done.works(arm, LASTS))
    late = [PHRASES[arm] for arm in missing if done.arms[arm].over(later).value < halved]
    return (
        f"Over {moves}, the unedited network is {off(done, 'none', later)} off the edited world, "
        f"and {off(done, 'random', later)} after a random edit."
        + (f" The edit holds for {holding}." if holding else "")
        + (f" It does not hold for {lost}." if lost else "")
        + (f" With {listed(late)} it misses at once, and catches up only later." if late else "")
    )


def strangeness_sentence(done: EditResult) -> str:
    far = {name: f"{arm.strangeness[0]:.2f}" for name, arm in done.arms.items()}
    return (
        f"An unedited state lies {far['none']} from the nearest state of other walks. The probe "
        f"direction leaves it {far['probe']} away, a random edit {far['random']}, the mean "
        f"difference {far['mean_difference']} and the patch {far['patch']}. The farther out an "
        "edit lands, the less its effect says about how the network normally works."
    )


def models_sentence(name: str, recurrent: EditResult, attending: EditResult) -> str:
    def patched(name: str, done: EditResult) -> str:
        at_once, later = (
            f"A patched {name} is {off(done, 'patch', 0)} off at once",
            done.later_steps,
        )
        if not len(later):
            return f"{at_once}; afterward it fits even with no edit."
        return (
            f"{at_once} and {off(done, 'patch', later)} afterward, against "
            f"{off(done, 'none', later)} with no edit."
        )

    sentence = f"{patched(name, recurrent)} {patched('transformer', attending)}"
    if recurrent.lasts("patch") and len(attending.later_steps) and not attending.lasts("patch"):
        sentence += (
            f" The {name}'s state is all that it remembers; a transformer rereads the tokens."
        )
    return sentence
