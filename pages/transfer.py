import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.transfer import TRANSFER, TransferSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.transfer import exercises, views

MENU = {"title": "Transfer", "place": 16, "beside": "report"}
LESSON = Lesson(
    path="transfer",
    question="Does the model help with a new task?",
    intro="A network is pretrained to predict walks along a line of states. Then each state gets a "
    "label, A or B, and the network is fine-tuned: trained a little more, on a few labeled walks. "
    "If it knew the states, it would then label every new walk correctly.",
    settings=TransferSettings,
    group="transfer",
    worlds=None,
    controls=("model", "states", "examples"),
    more=("seed",),
    staged=("model", "states", "examples", "seed"),
    apply_label="Train",
    views=(
        View("task", "One new task", views.one_task),
        View(
            "scores",
            "Does it go by the states?",
            views.scores,
            question="Do its answers go by the true states?",
            intro="Take two new walks, over sixteen such tasks. If they end in the same state, "
            "they should always get the same label. If they end in different states, they should "
            "get different labels half of the time, since labels are random. In both charts, 1 is "
            "perfect.",
        ),
    ),
    former_views={"states": {"view": "scores"}},
    tries=(exercises.two_states, exercises.longer_line),
    formulas=views.formulas,
    limits="The scores depend on the fine-tuning as well as on the network: with more examples or "
    "steps, an untrained one learns the states too. The intervals cover the choice of labels for "
    "one network, so try other seeds. The authors use longer walks, larger networks and more label "
    "sets, so expect their pattern and not their digits.",
    experiment=TRANSFER,
    result=views.result,
)

if __name__ == "__main__":
    show(LESSON)
