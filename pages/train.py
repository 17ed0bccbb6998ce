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
    intro="A small network reads an agent's walk as a string of tokens, and learns to predict the "
    "next one, as a language model does. It is never shown the map, or where the agent is.",
    settings=WalkSettings,
    controls=("model", "hidden", "steps"),
    more=("task", "seed"),
    staged=("model", *networks.STAGED),
    views=(
        View("loss", "Learning", views.loss),
        View("walk", "Walk it yourself", views.walk, controls=()),
    ),
    tries=(exercises.judge_wall, exercises.judge_floor, exercises.judge_few_units),
    formulas=views.formulas,
    limits="A loss near the floor shows good predictions, not how they are made; the next pages "
    "look inside. The floor is exact only because this world is tiny and known. Nobody knows the "
    "floor of a language, and a result from a few thousand weights need not hold for billions.",
    experiment=TRAIN,
    result=networks.network,
)

if __name__ == "__main__":
    show(LESSON)
