"""Coherent: does a language model keep track of a chess board that the text fixes?

Each score has a control that is blind to the board: the model's own answer to another game of
the same kind and length. Nf3 is often legal, so a model can be right without looking.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import stream
from ...evidence.estimates import Estimate, mean_of, ratio_of
from ...language.games import BOOK, Game, legal_spellings, play, random_game, reordered
from ...language.loading import shared_model
from ...language.notation import game_text, likeliest_moves
from ...language.text import Pretrained
from ...runtime.progress import ProgressCallback, silent
from ..experiment import Drawable, Experiment, Table
from .settings import ChessSettings

KINDS = ("book", "random")
PLIES = (2, 5, 8, 11)  # where each game is cut; both sides get their turn
PAIRED_PLIES = 8


@dataclass(frozen=True)
class Position:
    """A position, with what the model would play there."""

    moves: Game
    fen: str
    legal: tuple[str, ...]
    offered: dict[str, float]  # move: probability, the likeliest first

    @property
    def top(self) -> str:
        """Empty if the model writes nothing like a move."""
        return next(iter(self.offered), "")

    @property
    def destination(self) -> str:
        """The square that the likeliest move goes to; for castling, the king's."""
        rank = "8" if len(self.moves) % 2 else "1"
        return {"O-O": f"g{rank}", "O-O-O": f"c{rank}"}.get(self.top, self.top.split("=")[0][-2:])

    @property
    def pieces(self) -> dict[str, str]:
        """The letter of the piece on each square, with capitals for White's."""
        ranks = re.sub(r"\d", lambda run: "." * int(run[0]), self.fen.split()[0]).split("/")
        return {
            f"{file}{8 - row}": piece
            for row, rank in enumerate(ranks)
            for file, piece in zip("abcdefgh", rank, strict=True)
            if piece != "."
        }


@dataclass(frozen=True)
class ChessScores(Drawable):
    model: str
    revision: str
    book: tuple[Position, ...]
    random: tuple[Position, ...]
    reorderings: tuple[Position, ...]  # other ways to the positions at `PAIRED_PLIES`

    def positions(self, kind: str, plies: int) -> list[Position]:
        return [position for position in getattr(self, kind) if len(position.moves) == plies]

    def _beside(self, kinds: tuple[str, ...], *plies: int) -> Iterator[tuple[Position, ...]]:
        """Each position, and the next three of its kind and length."""
        for group in (self.positions(kind, length) for kind in kinds for length in plies):
            for i in range(len(group)):
                yield tuple(group[(i + step) % len(group)] for step in range(4))

    def legal(self, kind: str, *plies: int, blind: bool = False) -> Estimate:
        """How often the likeliest move is legal."""
        cases = self._beside((kind,), *(plies or PLIES))
        return mean_of(np.array([(b if blind else a).top in a.legal for a, b, *_ in cases]))

    def twin(self, position: Position) -> Position | None:
        """The same position by another order of moves. A FEN ends with two counts of moves."""
        board = position.fen.split()[:4]
        return next((other for other in self.reorderings if other.fen.split()[:4] == board), None)

    def failure(self, seed: int) -> Position:
        """One of the positions where the likeliest move is illegal, book lines first."""
        paired = [p for kind in KINDS for p in self.positions(kind, PAIRED_PLIES) if self.twin(p)]
        failing = [position for position in paired if position.top not in position.legal] or paired
        return failing[seed % len(failing)]

    def compression(self, blind: bool = False) -> Estimate:
        """Of the moves offered after either order to one position, the share offered after both."""
        both, either = [], []
        for a, b, *_ in self._beside(KINDS, PAIRED_PLIES):
            if twin := self.twin(a):
                offered = (b if blind else a).offered.keys()
                both.append(len(offered & twin.offered.keys()))
                either.append(len(offered | twin.offered.keys()))
        return ratio_of(np.array(both), np.array(either))

    def distinction(self, blind: bool = False) -> Estimate:
        """Of the moves offered in either of two positions and legal in just one, the share
        offered in that one alone. Any player of legal moves scores 1, whatever its style."""
        right, telling = [], []
        for a, b, c, d in self._beside(KINDS, PAIRED_PLIES):
            here, there = (set(p.offered) for p in ((c, d) if blind else (a, b)))
            only_here, only_there = set(a.legal) - set(b.legal), set(b.legal) - set(a.legal)
            right.append(len((here - there) & only_here | (there - here) & only_there))
            telling.append(len((here | there) & (only_here | only_there)))
        return ratio_of(np.array(right), np.array(telling))

    def summary(self) -> dict[str, Any]:
        def scores(field: str, blind: bool = False) -> dict[str, Any]:
            return {
                "legal": {kind: getattr(self.legal(kind, blind=blind), field) for kind in KINDS},
                "compression": getattr(self.compression(blind), field),
                "distinction": getattr(self.distinction(blind), field),
            }

        return {
            "model": self.model,
            "revision": self.revision,
            **scores("mean"),
            "blind": scores("mean", blind=True),
            "error": scores("error"),
            "cases": scores("cases"),
        }

    def table(self) -> Table:
        rows = [(kind, position) for kind in KINDS for position in getattr(self, kind)]
        return {
            "kind": [kind for kind, _ in rows],
            "game": [game_text(position.moves) for _, position in rows],
            "top_move": [position.top for _, position in rows],
            "probability": [position.offered.get(position.top, 0.0) for _, position in rows],
            "legal": [position.top in position.legal for _, position in rows],
        }


def ask_position(lm: Pretrained, moves: Game) -> Position:
    moves, board = play(moves)
    return Position(moves, board.fen(), legal_spellings(board), likeliest_moves(lm, moves))


def run_llm_chess(
    settings: ChessSettings | None = None, report: ProgressCallback = silent
) -> ChessScores:
    settings = settings or ChessSettings()
    lm, rng = shared_model(settings.model), stream(settings.seed, "chess games")
    lines = BOOK[: settings.games], [random_game(max(PLIES), rng) for _ in range(settings.games)]
    book, random = (dict.fromkeys(g[:plies] for g in games for plies in PLIES) for games in lines)
    others = (reordered(game, rng) for game in book | random if len(game) == PAIRED_PLIES)
    groups = book, random, [game for game in others if game]
    games, asked = [game for group in groups for game in group], {}
    for done, game in enumerate(games):
        report(done / len(games))
        asked[game] = ask_position(lm, game)
    return ChessScores(lm.name, lm.revision, *(tuple(asked[g] for g in group) for group in groups))


LLM_CHESS = Experiment(
    "llm-chess", "Test a language model on chess notation.", run_llm_chess, ChessSettings, None
)
