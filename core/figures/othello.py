"""What probes read of an Othello board, and what an edit does to the predicted moves."""

import numpy as np

from ..experiments.othello.one_game import OthelloGame
from ..experiments.othello.scores import OthelloResult
from ..experiments.othello.settings import OthelloSettings
from ..othello.model import COORDINATES, SOURCES
from ..othello.training import LAYERS
from ..wording import count
from .charts import Chart, axis, bar, bars, line, lines, share_axis
from .notebook import figure_of

CONCEPTS = {"trained": "network", "moves": "counts", "untrained": "untrained"}
EDIT_LOOKS = {
    "before": ("No edit", "baseline"),
    "after": ("Disc flipped inside", "probe"),
    "random": ("Random edit", "random"),
}


@figure_of(OthelloResult)
def othello_charts(scored: OthelloResult) -> list[Chart]:
    layers = [layer_chart(scored, coordinates, "linear") for coordinates in COORDINATES]
    return [turned_chart(scored, OthelloSettings()), *layers, edit_chart(scored)]


def turned_chart(scored: OthelloResult, settings: OthelloSettings) -> Chart:
    """The list of moves gives the unturned discs away, and always guessing "turned" the others."""
    items = []
    for discs in ("turned", "unturned"):
        found = scored.on_discs(discs, settings.coordinates, settings.probe, settings.layer)
        for source, concept in CONCEPTS.items():
            name = f"{discs.title()}: {SOURCES[source].removesuffix(' network').lower()}"
            score = found[source]
            items.append(bar(name, concept, score.mean, score.interval, gap=source == "trained"))
    return bars(
        "Discs read correctly", items, share_axis(f"Over {count(scored.games, 'fresh game')}")
    )


def layer_chart(scored: OthelloResult, coordinates: str, kind: str) -> Chart:
    series = [
        line(
            name.removesuffix(" network"),
            CONCEPTS[source],
            range(1, LAYERS + 1),
            np.resize(scored.by_layer(source, coordinates, kind), LAYERS),  # one for the move list
        )
        for source, name in SOURCES.items()
    ]
    lowest = min(0.6, *(score.value for score in scored.probes.values()))
    y = axis("All squares read right", lowest, 1, percent=True)
    return lines(f"Asked for {COORDINATES[coordinates].lower()}", series, axis("After layer"), y)


def edit_chart(scored: OthelloResult) -> Chart:
    items = [bar(*EDIT_LOOKS[n], round(e.value, 2), e.interval) for n, e in scored.edits.items()]
    most = max(4, *(1.05 * (wrong.value + wrong.margin) for wrong in scored.edits.values()))
    title = f"Over {scored.flips:,} flips that change the legal moves"
    return bars(title, items, axis("Wrong predictions per flip", 0, most))


@figure_of(OthelloGame)
def game_charts(played: OthelloGame) -> list[Chart]:
    turns = range(1, len(played.moves))
    series = [
        line(name, CONCEPTS[source], turns, 1 - played.misread(source)[1:].mean(axis=1))
        for source, name in SOURCES.items()
    ]
    items = [bar(*EDIT_LOOKS[name], int(edit.wrong)) for name, edit in played.edits.items()]
    return [
        lines("What a probe reads", series, axis("Moves played"), share_axis("Squares read right")),
        bars(f"The flip after move {played.turn}", items, axis("Wrong predictions", 0)),
    ]
