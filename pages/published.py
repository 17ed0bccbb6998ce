import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.published.views import studies

MENU = {"title": "Published results", "place": 19, "beside": "home"}
LESSON = Lesson(
    path="published",
    question="Do the published results hold up?",
    intro="This lab rebuilds experiments that others have published. Each number that they print "
    "is measured again here, and agrees if it is within the tolerance shown. The command “wmlab "
    "reproduce” does the same.",
    group="published",
    worlds=None,
    views=(
        View("coverage", "The memory", studies("coverage", "arms", "unseen")),
        View("networks", "The networks", studies("networks", "transfer", "othello")),
    ),
    former_views={
        "arms": {"view": "coverage"},
        "unseen": {"view": "coverage"},
        "othello": {"view": "networks"},
    },
    limits="The tolerances are this lab's own. Most published values are single runs, so agreement "
    "to the digit would be luck. The Coherence page has no row here: its published figures are for "
    "large transformers on the streets of Manhattan.",
)

if __name__ == "__main__":
    show(LESSON)
