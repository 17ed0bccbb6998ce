import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.memory.settings import UnseenSettings
from core.experiments.memory.unseen import GENERALIZE, KERNEL, ORDER
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.unseen import exercises, views

MENU = {"title": "Unseen states", "place": 14, "beside": "rollouts"}
LESSON = Lesson(
    path="unseen",
    question="Can it predict where it has never been?",
    intro="A map per cell only remembers. Structured codes are built so that a step changes every "
    "cell's code in the same way, and then one vector per move, an operator, can be learned "
    "anywhere and used everywhere.",
    settings=UnseenSettings,
    group="unseen",
    worlds=("torus-9x9", "open-9x9", "four-rooms"),
    own_world=True,
    controls=("train_states", "dim"),
    more=("bandwidth", "repeats", "seed"),
    resets={"train_states": "cells"},
    views=(
        View("cells", "Unseen cells", views.cells),
        View("kernel", "Likeness", views.kernel, ("bandwidth", "dim"), KERNEL, views.kernel_result),
        View("order", "When order matters", views.order, (), ORDER, views.order_result),
    ),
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
