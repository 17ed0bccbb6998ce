import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.coherence.scoring import COHERENCE
from core.experiments.coherence.settings import TripSettings
from core.experiments.networks.settings import TrainSettings
from core.experiments.report.training import EXAMINE
from pages.ui.frame import show
from pages.ui.lesson import Rival, View
from pages.ui.lessons import networks
from pages.ui.lessons.coherence import boards, exercises, navigators, pair, views
from pages.ui.lessons.report.views import formulas

MENU = {"title": "Coherence", "place": 8, "section": "The network"}
ROUTES = {  # an experiment of its own, with its own networks and worlds
    "settings": TripSettings,
    "group": "coherence",
    "worlds": ("walled-5x5", "open-5x5"),
    "of_world": (),
    "controls": ("coverage",),
    "more": ("hidden", "steps", "seed"),
    "staged": (),
    "report": None,
    "formulas": views.formulas,
    "experiment": COHERENCE,
    "result": navigators.result,
    "rival": Rival(
        "shortest_paths",
        {"coverage": 0},
        navigators.shortest_paths,
        ("score", "standard_error", "ceiling"),
    ),
}
LESSON = networks.lesson(
    path="coherence",
    question="Is the network's map coherent?",
    intro="A true map does not care how you got somewhere. So two walks that end in the same place "
    "should get the same predictions, and walks that end apart should not. A network that does "
    "both is coherent. This is the one that you trained.",
    settings=TrainSettings,
    controls=("model",),
    more=("task", "hidden", "steps", "seed"),
    views=(
        View("pair", "Two histories", pair.two_histories),
        View(
            "detours",
            "Routes: detours",
            views.detours,
            question="Can a network that gives directions recover from a wrong turn?",
            intro="This is another experiment, with two new networks. Each learns to give "
            "directions to a destination: one from shortest paths only, and one from routes that "
            "stray. Then we force wrong turns on them. With a real map, that would not matter.",
            own=ROUTES,
        ),
        View(
            "map",
            "Routes: their maps",
            boards.picture,
            ("picture", "coverage"),
            question="Do their directions fit the real streets?",
            intro="Take the two direction-giving networks at their word, and draw the streets "
            "that their routes would need. A red street does not exist: it goes through a wall, or "
            "leaps across the map.",
            own=ROUTES,
        ),
    ),
    former_views={
        **{name: {"view": "detours"} for name in ("tests", "coverage")},
        "trip": {"view": "map", "picture": "trip"},
        "failure": {"view": "map"},
    },
    view_of=dict.fromkeys(("coverage", "detours", "picture", "repeats"), "detours"),
    tries=(exercises.try_a_gru, exercises.stray_a_little, exercises.no_walls),
    formulas=formulas,
    limits="These are small networks on a few dozen cells, with a fixed and short training. "
    "Nothing here says how coherent a large language model is. The tests read behavior only: a "
    "network could hold a perfect map and use it badly. They also depend on the line between "
    "accepting a move and rejecting it, and the 90% pass mark is this lab's own choice.",
    experiment=EXAMINE,
    result=networks.examined,
)

if __name__ == "__main__":
    show(LESSON)
