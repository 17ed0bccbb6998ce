import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.coherence.coverage import COVERAGE
from core.experiments.coherence.scoring import COHERENCE
from core.experiments.coherence.settings import TripSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, Rival, View
from pages.ui.lessons.coherence import boards, coverage, exercises, navigators, views

MENU = {"title": "Coherence", "place": 8, "section": "The network"}
LESSON = Lesson(
    path="coherence",
    question="Is the network's map coherent?",
    intro="Two networks learn to give directions. One sees only shortest paths, and the other "
    "sees routes that stray: its coverage is the share of moves that are random. A real map would "
    "let both recover from a wrong turn.",
    settings=TripSettings,
    group="coherence",
    worlds=("walled-5x5", "open-5x5"),
    own_world=True,
    controls=("coverage",),
    more=("hidden", "steps", "seed", "repeats", "trained_on", "failure"),
    views=(
        View("detours", "Detours", views.detours),
        View("map", "On the map", boards.picture, ("picture", "coverage")),
        View("tests", "All tests", views.all_tests),
        View("coverage", "Coverage", coverage.dose_response, (), COVERAGE, coverage.result),
    ),
    former_views={name: {"view": "map", "picture": name} for name in ("trip", "failure")},
    tries=(exercises.stray_a_little, exercises.no_walls, exercises.fool_a_test),
    formulas=views.formulas,
    limits="These are small recurrent networks on a few dozen cells, with a fixed and short "
    "training. Nothing here says how coherent a large language model is. The tests read behavior "
    "only: a network could hold a perfect map and use it badly. Compression and distinction also "
    "depend on the 1% line between accepting a move and rejecting it, and the 90% pass mark is "
    "this lab's own choice.",
    experiment=COHERENCE,
    result=navigators.result,
    rival=Rival(
        "shortest_paths",
        {"coverage": 0},
        navigators.shortest_paths,
        ("score", "standard_error", "ceiling"),
    ),
)

if __name__ == "__main__":
    show(LESSON)
