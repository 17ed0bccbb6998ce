import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.order import ORDER
from core.experiments.unseen import GENERALIZE, KERNEL, UnseenSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import unseen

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
        View("cells", "Unseen cells", unseen.cells),
        View(
            "kernel", "Likeness", unseen.kernel, ("bandwidth", "dim"), KERNEL, unseen.kernel_result
        ),
        View("order", "When order matters", unseen.order, (), ORDER, unseen.order_result),
    ),
    tries=(
        TryThis(
            "Give the world edges",
            "The edges now block instead of wrapping. How do structured codes do?",
            ("Still perfect", "Mostly right", "No better than random codes"),
            unseen.judge_walls,
            expected=1,
            world="open-9x9",
        ),
        TryThis(
            "Train on half the world",
            "With 40 training cells, do random codes catch up on the other 41?",
            ("No", "Yes"),
            unseen.judge_more_cells,
            expected=0,
            settings={"train_states": 40},
        ),
        TryThis(
            "Make order matter",
            "Turn then flip ends somewhere else than flip then turn. Which model copes?",
            ("Operators", "Per-state maps"),
            unseen.judge_order,
            expected=1,
            view="order",
        ),
    ),
    formulas=unseen.formulas,
    limits="The geometry is put into the codes by hand; the memory does not discover it. It helps "
    "only where every move does the same thing everywhere, and in any order.",
    experiment=GENERALIZE,
    result=unseen.result,
)

if __name__ == "__main__":
    show(LESSON)
