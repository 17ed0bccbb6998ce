import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.othello.one_game import OTHELLO_GAME
from core.experiments.othello.scores import OTHELLO
from core.experiments.othello.settings import OthelloSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.othello import exercises, game, scores

MENU = {"title": "Othello", "place": 10, "section": "Larger models"}
LESSON = Lesson(
    path="othello",
    question="Can moves alone teach a network the board?",
    intro="In Othello, a move traps a line of the other player's discs, which then turn over. This "
    "transformer learned to predict moves in random 6×6 games, and never saw a board or a rule. A "
    "probe tries to read from inside it which discs are “mine” (the next player's) and “theirs”.",
    settings=OthelloSettings,
    group="othello",
    worlds=None,
    controls=("coordinates", "probe", "layer"),
    more=("source", "strength", "games", "seed"),
    opening={"turn": game.TYPICAL_TURN},
    resets={"turn": "flips", "seed": "flips"},
    views=(
        View("read", "Read the board", game.read),
        View(
            "flip",
            "Flip a disc",
            game.flip,
            controls=("turn", "strength"),
            question="Does it play by the board in its head?",
            intro="We edit the numbers inside the network so that one disc has the other color, "
            "and leave its list of moves alone. That changes which moves are legal. If it uses its "
            "board, its predictions (the dots) should change on the yellow squares.",
        ),
        View(
            "scores",
            "Verdicts",
            scores.scores,
            ("strength", "games"),
            OTHELLO,
            scores.result,
            question="Does the Othello network have a world model?",
            intro="It takes the same three tests as the small networks did. Under the verdicts, "
            "the disc-flipping edit is counted over many games.",
        ),
    ),
    former_views={"layers": {"view": "read"}},
    tries=(exercises.ask_for_colors, exercises.stronger_probe, exercises.push_harder),
    formulas=game.formulas,
    limits="The moves fix the board, but not linearly, since discs flip. So here, unlike in "
    "World A, a probe on the moves alone falls short. It still scores well above a third, because "
    "empty squares are easy and many discs never flip: compare with the baselines, not with "
    "chance.\n\n"
    "This network's board has errors, and so do its edits. A flipped board is often one that no "
    "game could reach. The edit touches only the latest position, so a later move could still look "
    "back at the unedited past. The network predicts *legal* moves, not good ones.\n\n"
    "Random games show every kind of position, which text does not. None of this shows that a "
    "large language model has a world model.",
    experiment=OTHELLO_GAME,
    result=game.result,
)

if __name__ == "__main__":
    show(LESSON)
