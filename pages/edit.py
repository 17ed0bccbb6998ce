import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.networks.editing import EDIT
from core.experiments.networks.settings import EditSettings
from pages.ui.frame import show
from pages.ui.lesson import View
from pages.ui.lessons import networks
from pages.ui.lessons.edit import exercises, views

MENU = {"title": "Causal edit", "place": 7, "section": "The network"}
LESSON = networks.lesson(
    path="edit",
    question="Does the network use what it knows?",
    intro="Reach into the hidden units and tell the network that the agent is somewhere else. If "
    "it steers by an inner map, it should predict what is true over there, and keep doing so as "
    "the walk goes on.",
    settings=EditSettings,
    controls=("strength", "model"),
    more=("ridge", "roll", "task", "hidden", "steps", "seed"),
    views=(
        View("predicted", "The edit", views.predicted),
        View("roll", "Roll forward", views.rolled),
        View("strange", "How strange", views.strange),
        View("models", "Two models", views.both_models, ("strength", "layers", "positions")),
    ),
    tries=(exercises.judge_random, exercises.judge_weak_penalty, exercises.judge_transformer),
    formulas=views.formulas,
    limits="An edit that works shows that the state's position is used, in these cells; it does "
    "not show that the whole map hangs together. An edit that fails may only be a poor edit. A "
    "patch replaces everything at once, so it is a ceiling for the others and no evidence about "
    "any one direction. In the moves task from a fixed start, a cell is only ever visited after "
    "an even or only after an odd number of moves, so an edit over an odd distance makes a state "
    "that training never produced. The probe edit varies much between seeds at a small penalty.",
    experiment=EDIT,
    result=views.result,
    of_world=("task", "source", "target"),
    quick=True,
)

if __name__ == "__main__":
    show(LESSON)
