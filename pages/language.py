import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.language.cities import LLM_CITIES
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.language import asking, cities, exercises, folds, tracking
from pages.ui.lessons.language.settings import LanguagePageSettings

MENU = {"title": "A language model", "place": 11, "section": "Larger models"}
LESSON = Lesson(
    path="language",
    question="Does a language model have a world model?",
    intro="A language model does one thing: given some text, it predicts the next token, which is "
    "a word or a piece of one. The chart lets you try this small one. The verdicts sum up the "
    "next three views, which test it on a map of cities and on games.",
    settings=LanguagePageSettings,
    group="language",
    worlds=None,
    more=("model", "seed"),
    views=(
        View("verdict", "Ask it", asking.ask_it, result=asking.next_tokens),
        View(
            "readable",
            "Read its map",
            cities.readable,
            question="Can a map of the world be read from inside it?",
            intro="The model reads a city's name. From the numbers inside it, a probe guesses "
            "where on Earth that city is. Each dot is drawn at its guess, and colored by its true "
            "continent. The model has layers, one after another, and the slider picks the one to "
            "read.",
        ),
        View(
            "used",
            "Move a city",
            cities.used,
            result=cities.used_export,
            question="Does it use that map?",
            intro="While the model reads a city's name, we push the numbers inside it toward a far "
            "country. Then we ask which country the city is in. If it uses its map, the answer "
            "should move there too. Four ways to push are compared, one of them random.",
        ),
        View(
            "track",
            "Keep track",
            tracking.keeping_track,
            result=tracking.export,
            question="Can it keep track of a world that changes?",
            intro="A map of cities never changes, but a world model has to follow events. In the "
            "shell game, the model reads how the cups are swapped, and says where the ball is. In "
            "chess, it reads the moves so far, and must name a legal next one.",
        ),
    ),
    former_views={"coherent": {"view": "track", "game": "chess"}},
    view_of={"place": "readable", "unseen": "readable", "game": "track", "swaps": "track"},
    tries=(exercises.judge_countries, exercises.judge_probe_push, exercises.judge_move_order),
    formulas=folds.formulas,
    limits=folds.LIMITS,
    experiment=LLM_CITIES,
    result=cities.readable_export,
    snippet=folds.snippet,
)

if __name__ == "__main__":
    show(LESSON)
