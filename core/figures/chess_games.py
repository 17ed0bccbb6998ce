"""A chess position with a language model's move on it, and the model's scores."""

from ..experiments.language.chess_games import KINDS, ChessScores, Position
from .charts import Chart, Trace, axis, bar, bars, share_axis
from .charts.axes import chart
from .notebook import figure_of
from .palette import color

# The same in both themes, so that White stays white.
SQUARES, WHITE, BLACK = ("#aebbcc", "#eef1f6"), "#fefefe", "#171b24"
SOLID = dict(zip("kqrbnp", "♚♛♜♝♞♟", strict=True))
OUTLINED = dict(zip("KQRBNP", "♔♕♖♗♘♙", strict=True))
MOST_MOVES = 6


def chess_board(position: Position) -> Chart:
    """The square that the model's likeliest move goes to is framed."""
    pieces = position.pieces
    white = {square: piece for square, piece in pieces.items() if piece.isupper()}
    shades = [[(file + rank) % 2 for file in range(8)] for rank in range(8)]
    data: list[Trace] = [
        {"type": "heatmap", "z": shades, "colorscale": list(enumerate(SQUARES)), "showscale": False}
    ]
    if square := position.destination:
        x, y = _place(square)
        legal = position.top in position.legal
        look = {"color": color("good" if legal else "wrong"), "width": 4}
        frame = {"x": [x + d / 2 for d in (-1, 1, 1, -1, -1)], "line": look, "mode": "lines"}
        data.append({"type": "scatter", "y": [y + d / 2 for d in (-1, -1, 1, 1, -1)], **frame})
    data += [
        _glyphs({s: SOLID[p] for s, p in pieces.items() if s not in white}, BLACK),
        _glyphs({s: SOLID[p.lower()] for s, p in white.items()}, WHITE),
        _glyphs({s: OUTLINED[p] for s, p in white.items()}, BLACK),
    ]
    edge = {"range": [-0.5, 7.5], "tickvals": list(range(8)), "fixedrange": True, "ticks": ""}
    edge |= {"showgrid": False, "zeroline": False, "constrain": "domain"}
    return chart(
        "chessboard",
        f"{'Black' if len(position.moves) % 2 else 'White'} to move",
        [trace | {"hoverinfo": "skip"} for trace in data],
        {},
        xaxis=edge | {"ticktext": list("abcdefgh")},
        yaxis=edge | {"ticktext": list("12345678"), "scaleanchor": "x"},
        margin={"l": 20, "r": 0, "t": 0, "b": 20},
        height=340,
    )


def _place(square: str) -> tuple[int, int]:
    return "abcdefgh".index(square[0]), int(square[1]) - 1


def _glyphs(pieces: dict[str, str], ink: str) -> Trace:
    x, y = zip(*((file, rank - 0.07) for file, rank in map(_place, pieces)), strict=True)
    glyphs = [glyph + "\ufe0e" for glyph in pieces.values()]  # as text: a pawn is an emoji too
    font = {"size": 32, "color": ink}
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": glyphs, "textfont": font}


def move_bars(title: str, position: Position, most: float) -> Chart:
    items = [
        bar(move, "good", chance)
        if move in position.legal
        else bar(f"{move}, illegal", "wrong", chance)
        for move, chance in list(position.offered.items())[:MOST_MOVES]
    ]
    return bars(title, items, axis("Probability", 0, most, percent=True))


@figure_of(ChessScores)
def score_bars(result: ChessScores) -> Chart:
    """Each score beside its blind control."""
    tests = {
        f"Legal, {kind}": (result.legal(kind), result.legal(kind, blind=True)) for kind in KINDS
    }
    tests |= {name.title(): (row["model"], row["blind"]) for name, row in result.coherence.items()}
    items = []
    for name, (own, blind) in tests.items():
        items.append(bar(name, "network", own.mean, own.interval, gap=True))
        items.append(bar(f"{name}, board ignored", "baseline", blind.mean, blind.interval))
    rules = [bar("The rules", "ceiling", 1)]
    return bars("Does it go by the board?", items, share_axis("Score"), rules)
