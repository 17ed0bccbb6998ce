"""A result in, a Plotly figure out. The pages draw the very same charts.

`charts/` has the few kinds of chart, and each other module the figures of one topic. Importing a
topic gives its results their `figure()`.
"""

from . import (
    chess_games,
    coherence,
    language,
    networks,
    one_step,
    othello,
    plans,
    report,
    rollouts,
    transfer,
    unseen,
)

__all__ = [
    "chess_games",
    "coherence",
    "language",
    "networks",
    "one_step",
    "othello",
    "plans",
    "report",
    "rollouts",
    "transfer",
    "unseen",
]
