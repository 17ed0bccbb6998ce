import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.one_step import STEP, StepSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import step
from pages.ui.lessons.memory import WORLDS

LESSON = Lesson(
    path="step",
    question="How can a vector remember where a move leads?",
    intro="Each cell has a random code, and each move a random key. A cell's map is one vector "
    "that holds its next cells, each locked with its move's key. Tap a cell, and follow one "
    "prediction through.",
    settings=StepSettings,
    worlds=WORLDS,
    controls=("action", "beta", "dim"),
    more=("budget", "seed", "roles", "writes"),
    views=(
        View("stages", "Four stages", step.stages),
        View("reads", "Fast and iterative", step.reads),
    ),
    tries=(
        TryThis(
            "Soften the read",
            "β drops from 5 to 2. What changes?",
            ("The memory forgets", "The read blends in other cells"),
            step.judge_soft_read,
            expected=1,
            settings={"beta": 2},
        ),
        TryThis(
            "Ask about a move never made",
            "After only 25 steps of wandering, what does cleanup say about a corner?",
            ("That it does not know", "It names a cell anyway"),
            step.judge_unwritten,
            expected=1,
            settings={"budget": 25, "cell": (0, 0)},
        ),
    ),
    formulas=step.formulas,
    limits="This is one step from an exact code. In a raw rollout the next query is the noisy "
    "residual, so the read is far blurrier than it is here. The cleanup arm on Rollouts skips the "
    "blend and takes the cell's own map.",
    experiment=STEP,
    result=step.result,
)

if __name__ == "__main__":
    show(LESSON)
