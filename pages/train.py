import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.networks.settings import WalkSettings
from core.experiments.networks.training import TRAIN
from pages.ui.frame import show
from pages.ui.lesson import View
from pages.ui.lessons import networks
from pages.ui.lessons.train import exercises, views

MENU = {"title": "Train", "place": 5, "section": "The network"}
LESSON = networks.lesson(
    path="train",
    question="Can a network learn a world it never sees?",
    intro="An agent walks at random. A neural network, which is a web of numbers, reads only its "
    "moves, or tokens, and predicts the next. Each training step nudges those numbers toward "
    "better predictions. It never sees the map, but to avoid the walls it has to build one.",
    settings=WalkSettings,
    controls=("model", "hidden", "steps"),
    more=("task", "seed"),
    staged=("model", *networks.STAGED),
    views=(
        View("loss", "The map forms", views.learning),
        View(
            "walk",
            "Walk it yourself",
            views.walk,
            controls=(),
            question="Does it predict the right moves on your walk?",
            intro="Steer the agent yourself. The network sees only the tokens under the board, "
            "and says what comes next. A move into a wall should get no chance, once the walk has "
            "given away where the agent is.",
        ),
    ),
    tries=(exercises.judge_wall, exercises.judge_floor, exercises.judge_few_units),
    formulas=views.formulas,
    limits="A right map on average is not yet a world model: the next pages test it. "
    "The best possible loss is exact only because this world is tiny and known. Nobody knows that "
    "of a language, and a result from a few thousand weights need not hold for billions.",
    experiment=TRAIN,
    result=networks.network,
)

if __name__ == "__main__":
    show(LESSON)
