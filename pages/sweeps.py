import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.sweeps import PINS, SWEEP, VARIATIONS, SweepSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import sweeps
from pages.ui.lessons.memory import WORLDS

SLIDERS = ("dim", "beta", "budget")

LESSON = Lesson(
    path="sweeps",
    question="Where does the memory work, and where does it stop?",
    intro="One setting is an anecdote. A sweep runs the rollouts at every value of one or two "
    "settings, so that the edge between holding and failing can be seen. Drag through the values.",
    settings=SweepSettings,
    worlds=WORLDS,
    controls=("sweep", "against", "measure"),
    more=(*SLIDERS, "horizon", "rollouts", "repeats", "seed", "roles", "writes"),
    views=(
        View("sweep", "Sweep", sweeps.sweep),
        View("compare", "Compare", sweeps.compare, SLIDERS, PINS, sweeps.pinned_result),
        View(
            "variations",
            "Variations",
            sweeps.variations,
            SLIDERS,
            VARIATIONS,
            sweeps.variations_result,
        ),
    ),
    tries=(
        TryThis(
            "Wander for longer",
            "At β = 5, is there a budget at which the raw arm holds for 32 steps?",
            ("No", "Yes"),
            sweeps.judge_budget,
            expected=0,
            settings={"sweep": "budget"},
        ),
        TryThis(
            "Map β against D",
            "What does the raw arm need?",
            ("Either a high β or a high D", "Both"),
            sweeps.judge_map,
            expected=1,
            settings={"against": "dim"},
        ),
        TryThis(
            "Explain the errors",
            "At D = 128, which change helps cleanup more?",
            ("Unitary keys", "Writing each transition once"),
            sweeps.judge_variations,
            expected=1,
            settings={"dim": 128},
            view="variations",
        ),
    ),
    formulas=sweeps.formulas,
    limits="The swept values are not evenly spaced: they crowd where the results change. Every "
    "point uses the same walks and paths, so neighboring points share their luck, and only the "
    "bands show what another seed might do.",
    experiment=SWEEP,
    result=sweeps.result,
)

if __name__ == "__main__":
    show(LESSON)
