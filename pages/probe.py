import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.networks.probing import PROBE
from core.experiments.networks.settings import ProbeSettings
from pages.ui.frame import show
from pages.ui.lesson import View
from pages.ui.lessons import networks
from pages.ui.lessons.probe import exercises, views

MENU = {"title": "Probe", "place": 6, "section": "The network"}
LESSON = networks.lesson(
    path="probe",
    question="Does the network know where it is?",
    intro="The network thinks in a list of numbers, its hidden units. A linear probe is a weighted "
    "sum of them, fitted to read the agent's place, which is called the state. A high score counts "
    "only if the same probe does worse without the trained network.",
    settings=ProbeSettings,
    controls=("model", "probe"),
    more=("baselines", "layer", "task", "hidden", "steps", "seed"),
    views=(
        View("scores", "Read its state", views.scores, controls=("model",)),
        View(
            "walk",
            "Along a walk",
            views.along_a_walk,
            controls=("walk", "model"),
            question="Does it find its place as soon as the moves allow?",
            intro="The network is not told where a walk begins. Each move rules out some "
            "places, so a perfect reasoner narrows it down step by step. Press Play, and compare "
            "that with what the probe reads.",
        ),
    ),
    former_views={
        **{name: {"view": "scores"} for name in ("layers", "map", "training", "units")},
        "strength": {"view": "scores", "probe": "mlp"},
        "moves": {"view": "walk"},
    },
    tries=(exercises.judge_counts, exercises.judge_short_training, exercises.judge_strong_probe),
    formulas=views.formulas,
    limits="A probe shows that the cell *can be read*, not that the network *uses* it; that takes "
    "an edit. A low score does not prove the opposite either, since the probe may be asking in the "
    "wrong terms. Shuffled labels only check that the probe cannot score by chance; they are not "
    "Hewitt and Liang's control task. Intervals cover the choice of walks for this one network, so "
    "try other seeds. None of this says what a large language model does.",
    experiment=PROBE,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
