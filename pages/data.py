import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.data import exercises
from pages.ui.lessons.data import views as data

MENU = {"title": "Your own data", "place": 17, "beside": "draw"}
LESSON = Lesson(
    path="data",
    question="What world is in your file?",
    intro="Bring a maze, an automaton or a log of transitions from your own course. Check how it "
    "was understood, correct anything that is wrong, and then use it on the other pages.",
    settings=data.DataSettings,
    group="data",
    worlds=None,
    views=(View("import", "Import", data.bring_data),),
    tries=(exercises.judge_ghost, exercises.judge_stray_symbol),
    limits=data.LIMITS,
    shared=data.on_screen,
)

if __name__ == "__main__":
    show(LESSON)
