import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.plans import PLAN
from core.experiments.memory.settings import OneTripSettings
from core.worlds.presets import preset_name
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.plan import exercises, views
from pages.ui.state.session import DEFAULT_WORLD

MENU = {"title": "Plan", "place": 4, "section": "The memory"}
LESSON = Lesson(
    path="plan",
    question="Can it plan with what it remembers?",
    intro="A planner searches the memory for the shortest route, and an agent walks it in the real "
    "world. Asked about a move that it never stored, the memory still names some cell. A trusting "
    "planner believes it, and a wary one skips faint memories. Tap a start, then a goal.",
    settings=OneTripSettings,
    group="plan",
    worlds=("four-rooms", "maze", "open-9x9", "slippery-7x7", "frozen-lake"),
    own_world=True,
    suits=lambda source: preset_name(source) != DEFAULT_WORLD,
    controls=("planner", "budget", "dim"),
    more=("caution", "trips", "repeats", "seed", "roles", "writes"),
    views=(
        View("trip", "One plan", views.trip),
        View(
            "shortcuts",
            "Shortcuts",
            views.shortcuts,
            question="Does planning seek out the memory's mistakes?",
            intro="A false move is one that the memory thinks leads somewhere that it cannot. "
            "Many leap across the map, so they look like shortcuts. The board shows the memory's "
            "false moves, thicker where more plans rely on them.",
        ),
        View(
            "replan",
            "Plan again",
            views.replanning,
            question="Does it help to plan again after every step?",
            intro="Now the agent sees where each step really led, and makes a new plan from "
            "there. Its memory stays the same, false moves and all. Each arrow is the first step "
            "of its plan from that cell.",
        ),
    ),
    former_views={"budgets": {"view": "trip"}},
    tries=(exercises.judge_good_model, exercises.judge_wary, exercises.judge_replanning),
    quick=True,
    formulas=views.formulas,
    limits="Errors also compound: a long plan needs every step right, whoever chose it. "
    "*Shortcuts* shows the part that the search adds. The planner takes each move to have one "
    "outcome, so on ice even the true map's plans go astray, and a planner that weighed chances "
    "would do better. The agent never writes down what it meets on the way; one that did would "
    "mend its model.",
    experiment=PLAN,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
