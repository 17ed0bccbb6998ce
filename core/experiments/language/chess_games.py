"""Coherent: does a language model keep track of a chess board that the text fixes?

Each score has a control that is blind to the board: the model's own answer to another game of
the same kind and length. Nf3 is often legal, so a model can be right without looking.
Compression and distinction are those of evidence/myhill_nerode.py, with suffixes of one move.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Ints, stream
from ...evidence.estimates import Estimate, mean_of, ratio_of
from ...evidence.myhill_nerode import Automaton, Pairs, accepts, compression, true_boundary
from ...evidence.verdicts import Scores
from ...language.games import BOOK, Game, legal_spellings, play, random_game, reordered
from ...language.loading import shared_model
from ...language.notation import game_text, likeliest_moves
from ...language.text import Pretrained
from ...networks.network import Edit, Output, Past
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


class Offers:
    """The answers in some positions, as a model. Its one input is a position's number."""

    resumes = True

    def __init__(self, positions: Sequence[Position]) -> None:
        self.numbers = {position.moves: n for n, position in enumerate(positions)}
        tokens = sorted({move for each in positions for move in (*each.legal, *each.offered)})
        legal = np.array([np.isin(tokens, each.legal) for each in positions])
        self.logits = np.log([[each.offered.get(t, 1e-12) for t in tokens] for each in positions])
        self.world = Automaton(len(tokens), legal.__getitem__, lambda s, _: s, boundary_length=1)

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        return Output(self.logits[inputs], np.empty((0, *inputs.shape, 0)), ())

    def pairs(
        self, asked: Sequence[Sequence[Position]], true: Sequence[Sequence[Position]]
    ) -> Pairs:
        """The model answers for the positions `asked`, and the rules for those that are `true`."""
        inputs, states = (
            np.array([[self.numbers[each.moves] for each in pair] for pair in side]).T
            for side in (asked, true)
        )
        return Pairs(inputs[..., None], states, room=1)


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

    @cached_property
    def _offers(self) -> Offers:
        return Offers((*self.book, *self.random, *self.reorderings))

    @cached_property
    def coherence(self) -> Scores:
        """Each test's score, for the "model" and for the "blind" control."""
        tests = {"compression": self.compression, "distinction": self.distinction}
        return {name: {"model": test(), "blind": test(blind=True)} for name, test in tests.items()}

    def compression(self, blind: bool = False) -> Estimate:
        """How often what is offered after one order of moves is offered after another one too."""
        twins = ((a, b, self.twin(a)) for a, b, *_ in self._beside(KINDS, PAIRED_PLIES))
        asked = [(b if blind else a, twin) for a, b, twin in twins if twin]
        offers, rng = self._offers, stream(0, "chess suffixes")
        pairs = [offers.pairs(asked, asked)] if asked else []
        return compression(offers, offers.world, pairs, rng)[0]

    def distinction(self, blind: bool = False) -> Estimate:
        """Recall, among the moves offered in either position. Else a player is marked on style."""
        cases = list(self._beside(KINDS, PAIRED_PLIES))
        offers = self._offers
        right, telling = np.zeros((2, len(cases)), int)
        for way in (1, -1):  # each of two positions against the other
            true = [case[:2][::way] for case in cases]
            pairs = offers.pairs([case[2:][::way] for case in cases] if blind else true, true)
            pair, moves = true_boundary(offers.world, pairs.states)
            here, there = (accepts(offers, offers.world, i, pair, moves) for i in pairs.inputs)
            np.add.at(right, pair, here > there)
            np.add.at(telling, pair, here + there > 0)
        return ratio_of(right, telling)

    def summary(self) -> dict[str, Any]:
        def scores(field: str, blind: bool = False) -> dict[str, Any]:
            return {
                "legal": {kind: getattr(self.legal(kind, blind=blind), field) for kind in KINDS},
                **{
                    test: getattr(row["blind" if blind else "model"], field)
                    for test, row in self.coherence.items()
                },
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
