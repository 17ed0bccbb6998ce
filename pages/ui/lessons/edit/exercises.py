"""Causal edit's guesses and homework: which changes in a prediction count as evidence."""

from core.evidence.verdicts import LASTS
from core.experiments.networks.edit_result import EditResult
from core.experiments.networks.settings import EditSettings
from core.experiments.published.networks import ARTICLE_RIDGE
from core.wording import change, percent
from core.worlds.presets import preset

from ...context import PageContext
from ...exercises import homework, try_this
from .sentences import off
from .views import edit_both_models, edited, result

UNMOVED, WORSE = "It gets no worse, or hardly", "It gets clearly worse"
FULLY, PARTLY = "Yes, fully", "In part, at best"
KEPT, LOST = "It lasts", "It is soon lost"


@try_this(
    "Push at random",
    "A random edit, twice the size of the probe's, knows nothing of the east wall. What "
    "happens to the prediction?",
    (UNMOVED, WORSE),
    expected=WORSE,
    settings={"strength": 2},
)
def judge_random(ctx: PageContext) -> tuple[str, str]:
    random, none = (result(ctx).arms[name].distance[0] for name in ("random", "none"))
    told = f"The probability that is misplaced {change(none, random)}."
    if random <= none + 0.05:
        return UNMOVED, f"{told} The harm varies from network to network, so it must be measured."
    return WORSE, f"{told} A large edit changes the prediction, so a change alone proves nothing."


@try_this(
    "Trust the best probe",
    "With almost no ridge penalty the probe fits best, and the edit makes it read exactly "
    "“east wall”. Does the network then act as it would there?",
    (FULLY, PARTLY),
    expected=PARTLY,
    settings={"ridge": ARTICLE_RIDGE},
)
def judge_weak_penalty(ctx: PageContext) -> tuple[str, str]:
    done = result(ctx)
    probe, mean = (done.arms[name].distance[0] for name in ("probe", "mean_difference"))
    told = (
        f"The prediction is {percent(probe)} off, against {off(done, 'none', 0)} with no edit and "
        f"{percent(mean)} for the mean difference."
    )
    if probe <= mean + 0.05:
        return FULLY, f"{told} With this seed it works; try another."
    return PARTLY, f"{told} What a probe reads best need not be what the network steers by."


@try_this(
    "Patch a transformer",
    "A real state from the east wall is patched into a transformer, at every layer. Does "
    "the new belief last, as it does in the RNN?",
    (KEPT, LOST),
    expected=LOST,
    view="models",
)
def judge_transformer(ctx: PageContext) -> tuple[str, str]:
    done = edit_both_models(ctx)["transformer"]
    patch, none = (off(done, name, done.later_steps) for name in ("patch", "none"))
    told = f"Afterward it is {patch} off, and {none} with no edit."
    if done.lasts("patch"):
        return KEPT, f"{told} This one reads its earlier, edited state."
    return LOST, f"{told} It works out its cell afresh, from moves that the edit never touched."


@homework(
    "control",
    "The random control",
    "edit",
    "world-a",
    "How far off is the prediction with no edit, a random edit and the probe direction? "
    "Why is the random edit needed?",
)
def answer_edits(ctx: PageContext, seed: int) -> str:
    return control_answer(edited(ctx, preset("world-a"), EditSettings(seed=seed), keep=""))


def control_answer(done: EditResult) -> str:
    none, random, probe = (done.arms[name].distance[0] for name in ("none", "random", "probe"))
    if done.works("probe", LASTS):
        outcome = "more than halves the error of both controls, so it is such a change"
    elif probe < min(none, random):
        outcome = "beats both controls, but not clearly by half, so it is weak evidence"
    else:
        outcome = "does not beat both controls, so it is no evidence"
    return (
        f"No edit {percent(none)}, random {percent(random)}, probe direction {percent(probe)}. A "
        "push of that size may change the output whatever its direction, so only a change toward "
        f"the new place counts. With this seed the probe direction {outcome}. The mean difference "
        f"gives {off(done, 'mean_difference', 0)}."
    )
