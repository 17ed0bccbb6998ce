import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.settings import SweepSettings
from core.experiments.memory.sweeps import PINS, SWEEP, VARIATIONS
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.memory import WORLDS
from pages.ui.lessons.sweeps import exercises, views

SLIDERS = ("dim", "beta", "budget")

MENU = {"title": "Sweeps", "place": 13, "beside": "rollouts"}
LESSON = Lesson(
    path="sweeps",
    question="Where does the memory work, and where does it stop?",
    intro="One setting is an anecdote. A sweep runs the rollouts at every value of one or two "
    "settings, so that the edge between holding and failing can be seen. Drag through the values.",
    settings=SweepSettings,
    worlds=(*WORLDS, "hanoi", "lock"),
    controls=("sweep", "against", "measure"),
    more=(*SLIDERS, "horizon", "rollouts", "repeats", "seed", "roles", "writes"),
    options=views.options,
    views=(
        View("sweep", "Sweep", views.sweep),
        View("compare", "Compare", views.compare, SLIDERS, PINS, views.pinned),
        View("variations", "Variations", views.variations, SLIDERS, VARIATIONS, views.varied),
    ),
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
