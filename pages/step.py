import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.one_step import STEP
from core.experiments.memory.settings import StepSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.memory import WORLDS
from pages.ui.lessons.step import exercises, views

MENU = {"title": "Inside one step", "place": 12, "beside": "rollouts"}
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
        View("stages", "Four stages", views.stages),
        View("reads", "Fast and iterative", views.reads),
    ),
    tries=(exercises.judge_soft_read, exercises.judge_unwritten),
    quick=True,
    formulas=views.formulas,
    limits="This is one step from an exact code. In a raw rollout the next query is the noisy "
    "residual, so the read is far blurrier than it is here. The cleanup arm on Rollouts skips the "
    "blend and takes the cell's own map.",
    experiment=STEP,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
