import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.editing import EDIT, EditSettings
from core.experiments.published_networks import ARTICLE_RIDGE
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import edit, networks

LESSON = Lesson(
    path="edit",
    question="Does the network use what it knows?",
    intro="Reach into the hidden units and tell the network that the agent is somewhere else. If "
    "it steers by an inner map, it should predict what is true over there, and keep doing so as "
    "the walk goes on.",
    settings=EditSettings,
    group="network",
    worlds=networks.WORLDS,
    own_world=True,
    controls=("strength", "ridge", "model"),
    more=("roll", "task", "hidden", "steps", "seed"),
    staged=("task", "hidden", "steps", "seed"),
    apply_label="Train",
    views=(
        View("predicted", "At once", edit.predicted),
        View("roll", "Roll forward", edit.rolled),
        View("strange", "How strange", edit.strange),
        View("models", "RNN or transformer", edit.both_models, ("strength", "layers", "positions")),
    ),
    tries=(
        TryThis(
            "Push at random",
            "A random edit, twice the size of the probe's, knows nothing of the east wall. What "
            "happens to the prediction?",
            ("Nothing much", "It changes, for the worse"),
            edit.judge_random,
            expected=1,
            settings={"strength": 2},
        ),
        TryThis(
            "Trust the best probe",
            "With almost no ridge penalty the probe fits best, and the edit makes it read exactly "
            "“east wall”. Does the network then act as it would there?",
            ("Yes, fully", "Only in part"),
            edit.judge_weak_penalty,
            expected=1,
            settings={"ridge": ARTICLE_RIDGE},
        ),
        TryThis(
            "Patch a transformer",
            "A real state from the east wall is patched into a transformer, at every layer. Does "
            "the new belief last, as it does in the RNN?",
            ("It lasts", "It is soon lost"),
            edit.judge_transformer,
            expected=1,
            view="models",
        ),
    ),
    formulas=edit.formulas,
    limits="An edit that works shows that the state's position is used, in these cells; it does "
    "not show that the whole map hangs together. An edit that fails may only be a poor edit. A "
    "patch replaces everything at once, so it is a ceiling for the others and no evidence about "
    "any one direction. In the moves task from a fixed start, a cell is only ever visited after "
    "an even or only after an odd number of moves, so an edit over an odd distance makes a state "
    "that training never produced. The probe edit varies much between seeds at a small penalty.",
    experiment=EDIT,
    result=edit.result,
    evidence=True,
)

if __name__ == "__main__":
    show(LESSON)
