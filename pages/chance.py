import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.one_step import CHANCE
from core.experiments.memory.settings import StepSettings
from core.worlds.grid import Grid
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.chance import exercises, views

MENU = {"title": "Worlds with chance", "place": 15, "beside": "rollouts"}
LESSON = Lesson(
    path="chance",
    question="Can the memory tell how likely each outcome is?",
    intro="On ice a move may slip, so it can end in several cells. The boards show the chances for "
    "one move from the framed cell: the truth, what the wanderer saw, and two ways to read the "
    "memory. The usual read favors the best match. The calibrated one solves for what was stored.",
    settings=StepSettings,
    group="chance",
    worlds=("frozen-lake", "slippery-7x7"),
    own_world=True,
    suits=lambda source: isinstance(source, Grid) and source.slip > 0,
    controls=("action", "beta", "budget"),
    more=("dim", "seed", "roles", "writes"),
    views=(View("successors", "One move", views.successors),),
    tries=(exercises.judge_sharp_read, exercises.judge_few_dimensions),
    quick=True,
    formulas=views.formulas,
    limits="The calibrated read recovers what was experienced, not the truth, and it needs every "
    "code and key at hand. No read can say which outcome will happen: on Rollouts, a slippery "
    "world gets a *best possible* line for that reason.",
    experiment=CHANCE,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
