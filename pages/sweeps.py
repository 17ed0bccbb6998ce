import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.settings import SweepSettings
from core.experiments.memory.sweeps import SWEEP, VARIATIONS
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.memory import WORLDS
from pages.ui.lessons.sweeps import exercises, views

SLIDERS = ("dim", "beta", "budget")

MENU = {"title": "Sweeps", "place": 13, "beside": "rollouts"}
LESSON = Lesson(
    path="sweeps",
    question="Where does the memory work, and where does it stop?",
    intro="A sweep repeats the rollouts at every value of one or two settings, so that you can see "
    "where the memory starts to hold. The first chart is the whole sweep. Drag the slider under "
    "it, and the second shows the rollouts at that value.",
    settings=SweepSettings,
    worlds=(*WORLDS, "hanoi", "lock"),
    controls=("sweep", "against", "measure"),
    more=(*SLIDERS, "horizon", "rollouts", "repeats", "seed", "roles", "writes"),
    options=views.options,
    views=(
        View("sweep", "Sweep", views.sweep),
        View(
            "variations",
            "Variations",
            views.variations,
            SLIDERS,
            VARIATIONS,
            views.varied,
            question="Can a change of design make the memory better?",
            intro="Here are two changes. Unitary keys unlock a stored step exactly, with no "
            "noise of their own. Writing once stores each move a single time, so that a frequent "
            "move cannot drown out a rare one.",
        ),
    ),
    former_views={"compare": {"view": "sweep"}},
    tries=(exercises.judge_budget, exercises.judge_beta_against_dim, exercises.judge_variations),
    formulas=views.formulas,
    limits="The swept values are not evenly spaced: they crowd where the results change. Every "
    "point uses the same walks and paths, so neighboring points err alike, and only the bands "
    "show what another seed might do.",
    experiment=SWEEP,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
