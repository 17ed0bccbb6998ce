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
    intro="Each cell has a random vector as its code, and each move has one as its key. To store a "
    "step, the memory locks the next cell's code with the move's key, and adds that to this cell's "
    "store. Tap a cell, and step through the four stages of one prediction.",
    settings=StepSettings,
    worlds=WORLDS,
    controls=("action", "beta", "dim"),
    more=("budget", "seed", "roles", "writes"),
    views=(View("stages", "Four stages", views.stages),),
    former_views={"reads": {"view": "stages"}},
    tries=(exercises.judge_soft_read, exercises.judge_unwritten),
    quick=True,
    formulas=views.formulas,
    limits="This is one step from an exact code. In a raw rollout the next query is the noisy "
    "residual, so the read is far blurrier than it is here. Cleanup on Rollouts skips the "
    "blend and takes the cell's own store.",
    experiment=STEP,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
