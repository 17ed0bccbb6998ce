import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.settings import UnseenSettings
from core.experiments.memory.unseen import GENERALIZE, ORDER
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.unseen import exercises, views

MENU = {"title": "Unseen states", "place": 14, "beside": "rollouts"}
LESSON = Lesson(
    path="unseen",
    question="Can it predict where it has never been?",
    intro="The memory learns only from the ringed cells, and is asked about moves from all the "
    "others. Storing steps cell by cell cannot do that. But if cells get structured codes, which a "
    "step changes in the same way everywhere, one learned rule for each move works anywhere.",
    settings=UnseenSettings,
    group="unseen",
    worlds=("torus-9x9", "open-9x9", "four-rooms"),
    own_world=True,
    controls=("train_states", "dim"),
    more=("bandwidth", "repeats", "seed"),
    resets={"train_states": "cells"},
    views=(
        View("cells", "Unseen cells", views.cells),
        View(
            "order",
            "When order matters",
            views.order,
            (),
            ORDER,
            views.order_result,
            question="Does one rule for each move work when order matters?",
            intro="Here are two worlds of two rings each. Turn moves along a ring, and flip "
            "changes rings. In the first, turn then flip ends where flip then turn does. In the "
            "second it does not, because the lower ring runs backward.",
            own={"worlds": None, "group": "order"},
        ),
    ),
    former_views={"kernel": {"view": "cells"}},
    tries=(exercises.judge_walls, exercises.judge_more_cells, exercises.judge_order),
    quick=True,
    formulas=views.formulas,
    limits="The geometry is put into the codes by hand; the memory does not discover it. It helps "
    "only where every move does the same thing everywhere, and in any order.",
    experiment=GENERALIZE,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
