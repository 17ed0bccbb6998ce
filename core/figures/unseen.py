"""Predictions from states that were never visited."""

from ..experiments.memory.unseen import RING, KernelResult, OrderResult, UnseenResult
from .charts import Chart, axis, bar, bars, line, lines, share_axis
from .notebook import figure_of
from .rollouts import seeds_bar

METHOD_LOOKS = {
    "structured": ("Structured codes", "similarity"),
    "random": ("Random codes", "random"),
    "maps": ("Stored cell by cell", "visits"),
}
ORDER_DOES = {"cyclic": "does not matter", "dihedral": "matters"}
TEST_LOOKS = {
    "held_out": ("Rules, one move", "cleanup"),
    "two_steps": ("Rules, two moves", "transformer"),
    "maps": ("Cell by cell, two moves", "visits"),
}


@figure_of(UnseenResult)
def methods_chart(scored: UnseenResult) -> Chart:
    items = [seeds_bar(*look, scored.accuracy[method]) for method, look in METHOD_LOOKS.items()]
    items.append(bar("No model", "baseline", scored.stay_put, gap=True))
    items.append(bar("Guessing", "baseline", scored.chance))
    return bars("From cells never trained on", items, share_axis("Moves predicted correctly"))


@figure_of(KernelResult)
def kernel_chart(similar: KernelResult) -> Chart:
    row = similar.offsets[:, 0] == 0
    series = [
        line("Random", "baseline", similar.offsets[row, 1], similar.random[row]),
        line("Structured", "similarity", similar.offsets[row, 1], similar.structured[row]),
    ]
    lowest = min(-0.4, similar.random[row].min(), similar.structured[row].min())
    return lines("Along its row", series, axis("Cells from the center"), axis("Cosine", lowest, 1))


@figure_of(OrderResult)
def order_charts(scored: OrderResult) -> list[Chart]:
    guess, charts = bar("Guessing", "baseline", 1 / (2 * RING)), []
    for world, tests in scored.accuracy.items():
        items = [seeds_bar(*TEST_LOOKS[test], seeds) for test, seeds in tests.items()]
        charts.append(
            bars(f"Where order {ORDER_DOES[world]}", items, share_axis("Share correct"), [guess])
        )
    return charts
