import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.language.cities import LLM_CITIES
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.language import chess_games, cities, exercises, findings, folds
from pages.ui.lessons.language.settings import LanguagePageSettings

MENU = {"title": "A language model", "place": 11, "section": "Larger models"}
LESSON = Lesson(
    path="language",
    question="Does a language model have a world model?",
    intro="This small language model has only ever predicted text. It takes the same three tests "
    "as the lab's own networks. Can a map be read from inside it? Does it use that map? And can it "
    "keep track of a world that changes?",
    settings=LanguagePageSettings,
    group="language",
    worlds=None,
    more=("model", "seed"),
    views=(
        View("readable", "Readable", cities.readable),
        View("used", "Used", cities.used, result=cities.used_export),
        View("coherent", "Coherent", chess_games.coherent, result=chess_games.coherent_export),
        View("verdict", "Verdict", findings.summary, result=findings.verdict_export),
    ),
    tries=(exercises.judge_countries, exercises.judge_probe_push, exercises.judge_move_order),
    formulas=folds.formulas,
    limits=folds.LIMITS,
    experiment=LLM_CITIES,
    result=cities.readable_export,
    snippet=folds.snippet,
)

if __name__ == "__main__":
    show(LESSON)
