"""One move through the memory: its vectors, and where each read says that it leads."""

from collections.abc import Iterable

import numpy as np

from ..experiments.memory.one_step import ChanceResult, StepResult
from .charts import Chart, bar, bars, share_axis, strips
from .notebook import figure_of

SHOWN = 48  # numbers of each vector
VECTOR_NAMES = {
    "code": ("This cell's code", "random"),
    "role": ("The move's key", "random"),
    "next_code": ("The next cell's code", "random"),
    "binding": ("The two, locked", "their binding"),
    "map": ("This cell's store", "all its locked steps, added up"),
    "blend": ("What is looked up", "mostly this cell's store"),
    "residual": ("What is unlocked", "the next cell's code, plus noise"),
    "cleaned": ("The cleaned-up code", "the most similar real one"),
}
READ_LOOKS = {
    "true": ("The true chances", "baseline"),
    "experienced": ("What the wanderer saw", "visits"),
    "softmax": ("The usual read", "raw"),
    "calibrated": ("The calibrated read", "cleanup"),
}


@figure_of(StepResult)
def vectors_chart(step: StepResult, keys: Iterable[str] = VECTOR_NAMES) -> Chart:
    dim = len(step.vectors["code"])
    vectors = {VECTOR_NAMES[key][0]: step.vectors[key][:SHOWN] for key in keys}
    title = f"The first {min(SHOWN, dim)} of {dim:,} numbers"
    return strips(title, vectors, dict(VECTOR_NAMES.values()))


@figure_of(ChanceResult)
def outcome_charts(reads: ChanceResult) -> list[Chart]:
    """One chart for each read, with the true chances as outlines."""
    true, charts = reads.distributions["true"], []
    for name, (title, concept) in list(READ_LOOKS.items())[1:]:
        chances = reads.distributions[name]
        items = [
            bar(reads.labels[state], concept, chances[state], truth=true[state])
            for state in np.flatnonzero(true)
        ]
        items.append(bar("Elsewhere", concept, chances[true == 0].sum()))
        charts.append(bars(title, items, share_axis("Chance of landing there")))
    return charts
