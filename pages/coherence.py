import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.coherence import COHERENCE
from core.experiments.coverage import COVERAGE
from core.experiments.trips import TripSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, Rival, TryThis, View
from pages.ui.lessons import coherence, coverage, trips

LESSON = Lesson(
    path="coherence",
    question="Is the network's map coherent?",
    intro="Two networks learn to give directions from the same number of moves. One sees only "
    "shortest paths, and the other sees routes that stray. A real map would let both recover "
    "from a wrong turn.",
    settings=TripSettings,
    group="coherence",
    worlds=("open-5x5", "walled-5x5"),
    own_world=True,
    more=("coverage", "hidden", "steps", "seed", "repeats"),
    views=(
        View("detours", "Detours", coherence.detours, controls=("coverage",)),
        View("trip", "One trip", trips.trip),
        View("map", "Its map", trips.believed_maps),
        View("failure", "A failure", trips.failure, controls=("trained_on", "failure")),
        View("tests", "All tests", coherence.scorecard),
        View("coverage", "Coverage", coverage.dose_response, (), COVERAGE, coverage.result),
    ),
    tries=(
        TryThis(
            "Stray just a little",
            "Only one training move in ten is random. At 50% detours, how does that network fare?",
            ("Like the shortest-path one", "Far better"),
            coherence.judge_little_coverage,
            expected=1,
            settings={"coverage": 0.1},
        ),
        TryThis(
            "Stray all the time",
            "Every training move is random, so the data covers the whole map. With no detours at "
            "all, how many trips arrive?",
            ("Fewer than half", "Nearly all"),
            coherence.judge_random_walks,
            expected=0,
            settings={"coverage": 1.0},
        ),
        TryThis(
            "Fool a test",
            "A model knows nothing but its last move. What does it score on compression, which "
            "asks for the same answers wherever the state is the same?",
            ("Close to nothing", "Half or more"),
            coherence.judge_last_move,
            expected=1,
            view="tests",
        ),
    ),
    formulas=coherence.formulas,
    limits="These are small recurrent networks on a few dozen cells, with a fixed and short "
    "training. Nothing here says how coherent a large language model is. The tests read behavior "
    "only: a network could hold a perfect map and use it badly. Compression and distinction also "
    "depend on the 1% line between accepting a move and rejecting it, and the 90% pass mark is "
    "this lab's own choice.",
    experiment=COHERENCE,
    result=coherence.result,
    rival=Rival(
        "shortest_paths", {"coverage": 0}, coherence.shortest_paths, ("score", "standard_error")
    ),
    evidence=True,
)

if __name__ == "__main__":
    show(LESSON)
