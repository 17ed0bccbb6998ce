import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.networks.settings import TrainSettings
from core.experiments.report.training import EXAMINE, EXAMINE_HISTORY
from pages.ui.frame import show
from pages.ui.lesson import View
from pages.ui.lessons import networks
from pages.ui.lessons.report import exercises, upload, views

MENU = {"title": "Report", "place": 9, "section": "The network"}
LESSON = networks.lesson(
    path="report",
    question="Does this network have a world model?",
    intro="One network takes all three tests. Can its state be read from it? Does it act on that "
    "state when it is edited? Does it treat two histories alike exactly when the world does?",
    settings=TrainSettings,
    controls=("model", "steps"),
    more=("task", "hidden", "seed"),
    views=(
        View("report", "Three tests", views.three_tests),
        View(
            "training", "Along training", views.along_training, None, EXAMINE_HISTORY, views.history
        ),
        View("upload", "Your own model", upload.own_model, controls=(), own_file=upload.exported),
    ),
    tries=(exercises.stop_early, exercises.train_to_the_end),
    formulas=views.formulas,
    limits="A *no* says that these tests found nothing: a probe that is not linear, or another "
    "edit, might. An edit that works at once and does not last may change only the output. The "
    "pass marks are this lab's own, and the intervals cover the choice of walks for one network, "
    "so try other seeds. The tests need the true states, which nobody has for a language.",
    experiment=EXAMINE,
    result=views.report,
    report=None,
)

if __name__ == "__main__":
    show(LESSON)
