import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.home import ending, tour

MENU = {"title": "Home", "place": 1, "section": ""}
LESSON = Lesson(
    path="home",
    question="When does a system have a world model?",
    intro="A world model is an inner map that predicts where actions lead. This tour builds one, "
    "looks for one in small neural networks, and then tests a real language model.",
    settings=tour.TourSettings,
    group="tour",
    worlds=None,
    views=(
        View("memory", "1 Build", tour.memory, ("dim",)),
        View("network", "2 Read, edit", tour.network, ("probed", "strength"), shows=tour.applies),
        View("coherent", "3 Detour", tour.coherent, ("detours",)),
        View("meaning", "4 Language", ending.meaning),
    ),
    former_views={test: {"view": "network", "test": test} for test in ("readable", "used")},
)

if __name__ == "__main__":
    show(LESSON)
