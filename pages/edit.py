import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.networks.editing import EDIT
from core.experiments.networks.settings import CupSettings, MindSettings
from pages.ui.frame import show
from pages.ui.lesson import View
from pages.ui.lessons import networks
from pages.ui.lessons.edit import carrying, exercises, views

MENU = {"title": "Causal edit", "place": 7, "section": "The network"}
LESSON = networks.lesson(
    path="edit",
    question="Does the network use what it knows?",
    intro="We reach into the network and edit its hidden units, to tell it that the agent is "
    "somewhere else. Then it chooses its own next moves. If it steers by an inner map, they will "
    "suit the place in its mind, and not the real one.",
    settings=MindSettings,
    controls=("edit", "model"),
    more=("strength", "ridge", "roll", "layers", "positions", "task", "hidden", "steps", "seed"),
    views=(
        View("predicted", "Move its mind", views.move_its_mind),
        View(
            "roll",
            "Does it last?",
            views.rolled,
            ("strength", "model"),
            question="Does the edit last?",
            intro="An edit might change only the very next answer. So after it, we show the "
            "network a walk that goes on from the place that it was told, and score its "
            "predictions there. A line that stays low is an edit that lasts.",
            own={"quick": True},
        ),
        View(
            "cups",
            "Carry or rebuild",
            carrying.shell_game,
            question="Which kind of network keeps track of the ball?",
            intro="A ball starts under cup A, and two networks hear only which cups are "
            "swapped. An RNN carries one list of numbers from swap to swap. A transformer, like a "
            "language model, carries nothing and rereads all the swaps. Shuffle the cups yourself.",
            own={
                "settings": CupSettings,
                "group": "cups",
                "worlds": None,
                "controls": (),
                "more": ("seed",),
                "staged": (),
                "report": None,
                "result": None,
                "formulas": None,
            },
        ),
    ),
    former_views={"strange": {"view": "roll"}, "models": {"view": "roll", "model": "transformer"}},
    tries=(exercises.judge_random, exercises.judge_probe, exercises.judge_cups),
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
)

if __name__ == "__main__":
    show(LESSON)
