import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.rollouts import ROLLOUT, RolloutSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import rollouts
from pages.ui.lessons.memory import WORLDS

LESSON = Lesson(
    path="rollouts",
    question="How far ahead can a memory be trusted?",
    intro="A wanderer writes each step into a memory of vectors, which then predicts many steps "
    "ahead: a rollout. With cleanup, each noisy prediction is snapped to the nearest known cell. "
    "Raw, the noise is carried along.",
    settings=RolloutSettings,
    worlds=WORLDS,
    controls=("dim", "beta", "budget"),
    more=("horizon", "rollouts", "repeats", "seed", "roles", "writes"),
    views=(
        View("decay", "Rollouts", rollouts.decay),
        View("errors", "Why they go wrong", rollouts.errors),
    ),
    tries=(
        TryThis(
            "Sharpen the read",
            "Every transition is written, and β goes from 5 to 15. Without cleanup, how does "
            "step 32 fare?",
            ("Still lost", "About half right", "Nearly perfect"),
            rollouts.judge_sharp_read,
            expected=2,
            settings={"beta": 15, "budget": None},
        ),
        TryThis(
            "Short walk, huge vectors",
            "The wanderer takes only 240 steps, but D rises to 8,192. Does that rescue cleanup?",
            ("No", "Yes"),
            rollouts.judge_more_dimensions,
            expected=0,
            settings={"budget": 240, "dim": 8192},
        ),
        TryThis(
            "Long walk, tiny vectors",
            "After 4,000 steps with D = 64, what trips most cleanup rollouts?",
            ("Moves that were never written", "Moves that blur together"),
            rollouts.judge_few_dimensions,
            expected=1,
            settings={"dim": 64},
            view="errors",
        ),
    ),
    quick=True,
    formulas=rollouts.formulas,
    limits="This memory is written, not learned: it is told the true state at every step, which a "
    "language model never is. Its *raw residual* is what unbinding leaves over, and has nothing to "
    "do with a transformer's residual stream. Lost rollouts can rejoin the truth at a wall, so "
    "accuracy falls more slowly than the one-step rate raised to a power.",
    experiment=ROLLOUT,
    result=rollouts.result,
)

if __name__ == "__main__":
    show(LESSON)
