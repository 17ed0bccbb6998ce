import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.rollouts import ROLLOUT
from core.experiments.memory.settings import RolloutSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.draw import views as draw
from pages.ui.lessons.rollouts.views import result

MENU = {"title": "Draw a world", "place": 2, "section": "The memory"}
LESSON = Lesson(
    path="draw",
    question="Can a memory learn the world that you draw?",
    intro="Pick a brush and drag. After each stroke, a wanderer explores your world and stores its "
    "steps in a memory, which then predicts where a string of moves will lead. That is called a "
    "rollout. The following pages can all use this world.",
    settings=RolloutSettings,
    worlds=None,
    more=("budget", "dim", "beta", "horizon", "rollouts", "repeats", "seed", "roles", "writes"),
    views=(View("editor", "Editor", draw.editor),),
    experiment=ROLLOUT,
    result=result,
)

if __name__ == "__main__":
    show(LESSON)
