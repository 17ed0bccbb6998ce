import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.published.views import studies

MENU = {"title": "Published results", "place": 19, "beside": "home"}
LESSON = Lesson(
    path="published",
    question="Do the published results hold up?",
    intro="Each value that the sources print is measured again here, on this server. The command "
    "“wmlab reproduce” does the same, and fails if one is out of tolerance. A tolerance on a "
    "percentage is in points.",
    group="published",
    worlds=None,
    views=(
        View("coverage", "Rollouts", studies("coverage", "arms")),
        View("unseen", "Unseen states", studies("unseen")),
        View("networks", "Networks", studies("networks", "transfer")),
        View("othello", "Othello", studies("othello")),
    ),
    former_views={"arms": {"view": "coverage"}},
    limits="The tolerances are this lab's own. Most published values are single runs, so agreement "
    "to the digit would be luck. The Coherence page has no row here: its published figures are for "
    "large transformers on the streets of Manhattan.",
)

if __name__ == "__main__":
    show(LESSON)
