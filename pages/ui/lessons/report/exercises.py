"""Report's guesses: how much a good next-token score leaves open."""

from core.experiments.report.examine import Report
from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from ..networks import examined
from .views import conclusion

EARLY = 100  # training steps
YES, NO, UNCLEAR = COHERENT = "Yes", "No", "Too close to call"
PASSES = "None or one", "Two", "All three"


def _usual_and_strict(tested: Report) -> str:
    top = percent(tested.coherent.scores["top_legal"]["model"].mean or 0)
    return f"Its top move is legal {top} of the time. {tested.coherent.reason}"


@try_this(
    "Stop early",
    f"After {EARLY} steps on Towers of Hanoi, a network's top move is nearly always legal. Is its "
    "map coherent?",
    COHERENT,
    expected=NO,
    settings={"steps": EARLY},
    world="hanoi",
)
def stop_early(ctx: PageContext) -> tuple[str, str]:
    tested = examined(ctx)
    return {"yes": YES, "no": NO}.get(tested.coherent.verdict, UNCLEAR), _usual_and_strict(tested)


@try_this(
    "Train to the end",
    "A GRU sees only the moves of Towers of Hanoi, and never a disc. How many tests does it pass?",
    PASSES,
    expected=PASSES[2],
    settings={"model": "gru", "steps": 1000},
    world="hanoi",
)
def train_to_the_end(ctx: PageContext) -> tuple[str, str]:
    tested = examined(ctx)
    passed = sum(finding.verdict == "yes" for finding in tested.findings.values())
    return PASSES[max(passed - 1, 0)], conclusion(tested, "The GRU")
