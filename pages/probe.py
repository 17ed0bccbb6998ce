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
    intro="A probe is a small classifier that tries to read where the agent is from the network's "
    "hidden units. A high score looks like proof of a map, until the same probe is tried on things "
    "that have learned nothing.",
    settings=ProbeSettings,
    controls=("model", "probe"),
    more=("layer", "task", "hidden", "steps", "seed"),
    views=(
        View("scores", "Scores", views.scores, controls=("baselines", "model", "probe")),
        View("walk", "Along a walk", views.along_a_walk, controls=("walk", "model", "probe")),
        View("training", "In training", views.in_training),
        View("units", "Single units", views.single_units, controls=("model",)),
    ),
    former_views={
        "layers": {"view": "scores"},
        "strength": {"view": "scores", "probe": "mlp"},
        "moves": {"view": "walk"},
        "map": {"view": "training"},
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
