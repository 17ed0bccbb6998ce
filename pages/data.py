import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import data

LESSON = Lesson(
    path="data",
    question="What world is in your file?",
    intro="Bring a maze or a log of transitions from your own course. Check how it was "
    "understood, correct anything that is wrong, and then use it on the other pages.",
    settings=data.DataSettings,
    group="data",
    worlds=None,
    views=(View("import", "Import", data.bring_data),),
    tries=(
        TryThis(
            "One letter, two meanings",
            "On a frozen lake, G is the goal. What does it become in a Pacman layout?",
            ("A goal", "Plain floor"),
            data.judge_pacman,
            expected=1,
            settings={"example": "pacman"},
        ),
        TryThis(
            "A stray symbol",
            "This maze has both # and X in it. What does the lab take X for?",
            ("A wall", "Floor", "It asks"),
            data.judge_unclear,
            expected=2,
            settings={"example": "unclear"},
        ),
    ),
    limits=data.LIMITS,
)

if __name__ == "__main__":
    show(LESSON)
