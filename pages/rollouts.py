import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.rollouts import ROLLOUT
from core.experiments.memory.settings import RolloutSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.memory import WORLDS
from pages.ui.lessons.rollouts import exercises, views

MENU = {"title": "Rollouts", "place": 3, "section": "The memory"}
LESSON = Lesson(
    path="rollouts",
    question="How far ahead can a memory be trusted?",
    intro="A wanderer stores each step that it takes in vectors: long lists of numbers. To look "
    "ahead, the memory predicts a step, and then the next from that one. This is a rollout. Each "
    "prediction is a little noisy, and cleanup rounds it to the nearest real cell before going on.",
    settings=RolloutSettings,
    worlds=(*WORLDS, "hanoi", "lock"),
    controls=("dim", "beta", "budget"),
    more=("horizon", "rollouts", "repeats", "seed", "roles", "writes"),
    views=(
        View("decay", "Rollouts", views.decay),
        View(
            "errors",
            "Why they go wrong",
            views.errors,
            question="Why does a rollout go wrong, even with cleanup?",
            intro="The wanderer may never have made the move that is asked about. Or it did, "
            "but so much is stored in so few numbers that the memories blur. The bars count each "
            "rollout's first error, and the boards show where they happen.",
        ),
    ),
    tries=(
        exercises.judge_sharp_read,
        exercises.judge_more_dimensions,
        exercises.judge_few_dimensions,
    ),
    quick=True,
    formulas=views.formulas,
    limits="This memory is written, not learned: it is told the true state at every step, which a "
    "language model never is. Its *raw residual* is what unbinding leaves over, and has nothing to "
    "do with a transformer's residual stream. Lost rollouts can rejoin the truth at a wall, so "
    "accuracy falls more slowly than the one-step rate raised to a power.",
    experiment=ROLLOUT,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
