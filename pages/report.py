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
    intro="Here are the last three pages' tests together, on the same network. It has a world "
    "model if its place can be read from inside it, if it acts on that place, and if its answers "
    "hang together however it got there. Green lines are the pass marks.",
    settings=TrainSettings,
    controls=("model", "steps"),
    more=("task", "hidden", "seed"),
    views=(
        View("report", "Three tests", views.three_tests),
        View(
            "training",
            "Along training",
            views.along_training,
            None,
            EXAMINE_HISTORY,
            views.history,
            question="Does it look good before it has a map?",
            intro="The usual way to score a predictor is to ask whether its likeliest move is "
            "legal. Here that score and the three tests are repeated as the network trains. For "
            "every line, higher is better.",
        ),
        View(
            "upload",
            "Your own model",
            upload.own_model,
            controls=(),
            own_file=upload.exported,
            question="Does your own model have a world model?",
            intro="This view is a tool, and the course goes on without it. It runs the same tests "
            "on a file of yours. To try it, download the weights on Train, which are the numbers "
            "that a network has learned, and upload them here.",
        ),
    ),
    tries=(exercises.stop_early, exercises.train_to_the_end),
    formulas=views.formulas,
    limits="A *no* says that these tests found nothing: a probe that is not linear, or another "
    "edit, might. An edit that works at once and does not last may change only the output. The "
    "pass marks are this lab's own, and the intervals cover the choice of walks for one network, "
    "so try other seeds. The tests need the true states, which nobody has for a language.",
    experiment=EXAMINE,
    result=networks.examined,
    report=None,
)

if __name__ == "__main__":
    show(LESSON)
