"""The guesses of Worlds with chance."""

from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .views import result


@try_this(
    "Sharpen the read",
    "Does β = 50 turn the usual read into the true chances?",
    ("Yes", "No"),
    expected="No",
    settings={"beta": 50},
)
def judge_sharp_read(ctx: PageContext) -> tuple[str, str]:
    reads = result(ctx)
    softmax, calibrated = (percent(reads.distance(name)) for name in ("softmax", "calibrated"))
    told = f"The usual read misplaces {softmax}, and the calibrated read {calibrated}."
    if reads.distance("softmax") <= 0.1:
        return "Yes", f"{told} With this seed the outcomes' cosines nearly tie. Try another."
    return "No", f"{told} A sharp softmax turns a slight lead in cosine into a large one in weight."


@try_this(
    "Shrink the vectors",
    "The lake has 64 possible bindings. Is the calibrated read still exact at D = 32?",
    ("Yes", "No"),
    expected="No",
    settings={"dim": 32},
)
def judge_few_dimensions(ctx: PageContext) -> tuple[str, str]:
    reads = result(ctx)
    error = reads.distance("calibrated", "experienced")
    return "No" if error > 0.005 else "Yes", (
        f"It now differs from what was stored by {percent(error)}. With more unknowns than "
        "dimensions, least squares has many answers."
    )
