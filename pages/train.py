import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.training import TRAIN, WalkSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import networks, train

LESSON = Lesson(
    path="train",
    question="Can a network learn a world it never sees?",
    intro="A small network reads an agent's walk as a string of tokens, and learns to predict the "
    "next one, as a language model does. It is never shown the map, or where the agent is.",
    settings=WalkSettings,
    group="network",
    worlds=networks.WORLDS,
    own_world=True,
    controls=("model", "hidden", "steps"),
    more=("task", "seed"),
    staged=networks.TRAINING,
    apply_label="Train",
    views=(
        View("loss", "Learning", train.loss),
        View("walk", "Walk it yourself", train.walk, controls=()),
    ),
    tries=(
        TryThis(
            "Walk to the wall",
            "From the center, the agent goes left twice and reaches the wall. What chance does "
            "the network give to a third left?",
            ("About a quarter", "Almost none"),
            train.judge_wall,
            expected=1,
            settings={"moves": (2, 2)},
            view="walk",
        ),
        TryThis(
            "Train for longer",
            "After 3,000 steps in World A, the network always knows where the agent is. What is "
            "its loss? Blind guessing scores about 1.4.",
            ("Near 0", "About half of that", "Still above 1"),
            train.judge_floor,
            expected=2,
            settings={"steps": 3000},
        ),
        TryThis(
            "Only eight units",
            "Two numbers can name any cell. Are eight hidden units enough for World B, where the "
            "start is unknown and only colors give it away?",
            ("No", "Yes"),
            train.judge_few_units,
            expected=0,
            settings={"hidden": 8},
            world="world-b",
        ),
    ),
    formulas=train.formulas,
    limits="A loss near the floor shows good predictions, not how they are made; the next pages "
    "look inside. The floor is exact only because this world is tiny and known. Nobody knows the "
    "floor of a language, and a result from a few thousand weights need not hold for billions.",
    experiment=TRAIN,
    result=networks.network,
    evidence=True,
)

if __name__ == "__main__":
    show(LESSON)
