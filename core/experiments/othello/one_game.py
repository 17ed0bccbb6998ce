"""One Othello game, move by move: what a probe reads, and what flipping a disc does."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, softmax, stream
from ...errors import InputError
from ...evidence.edits import Plan
from ...networks.loss import top_tokens
from ...networks.network import run
from ...othello.edits import flip_discs, flipped_logits
from ...othello.game import EMPTY, NO_MOVE, Games, legal_moves, random_games, square_name
from ...othello.model import SOURCES, ProbeName, shipped_model
from ...othello.probes import board_labels, read_board, turned_discs
from ...othello.training import SIDE, SQUARES, as_inputs
from ...runtime.progress import ProgressCallback, silent
from ..experiment import Drawable, Experiment, Table
from .settings import OthelloSettings


@dataclass(frozen=True, eq=False)
class Prediction:
    """The network's next move beside the rules. Arrays are (..., S)."""

    chances: Floats
    top: Bools  # its favorites, as many as there are legal moves
    legal: Bools

    @property
    def wrong(self) -> Ints:
        return (self.top != self.legal).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class OthelloGame(Drawable):
    """A game of T moves. The network is not asked about its last position, where none is left."""

    moves: Ints  # (T,)
    boards: Ints  # (T + 1, S)
    players: Ints  # (T + 1,)
    labels: Ints  # (T + 1, S) the boards in the probe's coordinates
    turned: Bools  # (T + 1, S) the discs that no longer show the color they were played with
    readings: dict[str, Ints]  # source: (T, S) what its probe reads; no probe was fitted on turn 0
    predicted: Prediction  # (T, S)
    turn: int  # below T; where the discs are flipped
    flipped: tuple[int, ...]
    edited_board: Ints  # (S,)
    plan: Plan
    edits: dict[str, Prediction]  # "before", "after" and "random", against the edited board

    def misread(self, source: str) -> Bools:
        return self.readings[source] != self.labels[:-1]

    def accuracy(self, source: str) -> float:
        return float(1 - self.misread(source)[1:].mean())

    @property
    def top_is_legal(self) -> Bools:
        favorites = self.predicted.chances.argmax(axis=1)
        return self.predicted.legal[np.arange(len(favorites)), favorites]

    @property
    def changed_moves(self) -> Bools:
        """(S,): the moves that the flips make legal or illegal."""
        return self.edits["after"].legal != self.predicted.legal[self.turn]

    def summary(self) -> dict[str, Any]:
        return {
            "moves": self.moves.tolist(),
            "turn": self.turn,
            "flipped": list(self.flipped),
            "legal": float(self.top_is_legal[1:].mean()),
            "probe": {source: self.accuracy(source) for source in self.readings},
            "edit": {name: int(edit.wrong) for name, edit in self.edits.items()},
        }

    def table(self) -> Table:
        """The squares at `turn`. A disc is 1 for black or mine, and -1 for white or theirs."""
        return {
            "square": [square_name(square, SIDE) for square in range(SQUARES)],
            "true": self.labels[self.turn].tolist(),
            **{f"read_{name}": read[self.turn].tolist() for name, read in self.readings.items()},
            "legal": self.predicted.legal[self.turn].astype(int).tolist(),
            "flipped": [int(square in self.flipped) for square in range(SQUARES)],
            "legal_after": self.edits["after"].legal.astype(int).tolist(),
            **{f"chance_{name}": edit.chances.tolist() for name, edit in self.edits.items()},
        }


def run_othello_game(settings: OthelloSettings, report: ProgressCallback = silent) -> OthelloGame:
    model = shipped_model()
    games = random_games(1, SIDE, stream(settings.seed, "othello game"), opening=settings.moves)
    length = int(np.count_nonzero(games.moves != NO_MOVE))
    inputs, turn = as_inputs(games.moves), min(settings.turn, length - 1)
    output = run(model.trained, inputs)

    readings = {}
    for source in SOURCES:
        features = output.activations if source == "trained" else model.features(source, inputs)
        layer = min(settings.layer, len(features)) - 1
        probe = model.probes[ProbeName(source, layer, settings.coordinates, settings.probe)]
        readings[source] = read_board(probe, features[layer, 0, :length])

    flipped = _flipped_squares(games, turn, settings.flips)
    plan = replace(model.plan, strength=settings.strength * model.plan.strength)
    rng = stream(settings.seed, f"othello random edit {turn} {flipped}")
    chosen = np.isin(np.arange(SQUARES), flipped)[None]
    flips = flip_discs(games, inputs, output, turn, np.array([0]), chosen)
    edited = flipped_logits(model.trained, model.edit_probes, plan, flips, rng)
    return OthelloGame(
        moves=games.moves[0, :length],
        boards=games.boards[0, : length + 1],
        players=games.players[0, : length + 1],
        labels=board_labels(games, settings.coordinates)[0, : length + 1],
        turned=turned_discs(games)[0, : length + 1],
        readings=readings,
        predicted=_prediction(output.logits[0, :length], games.legal[0, :length]),
        turn=turn,
        flipped=flipped,
        edited_board=flips.boards[0],
        plan=plan,
        edits={name: _prediction(logits[0], flips.legal[0]) for name, logits in edited.items()},
    )


def _flipped_squares(games: Games, turn: int, asked: tuple[int, ...] | None) -> tuple[int, ...]:
    board = games.boards[0, turn]
    if asked is not None:
        if empty := [square for square in asked if board[square] == EMPTY]:
            name = square_name(empty[0], SIDE)
            raise InputError(f"Square {empty[0]} ({name}) has no disc to flip after move {turn}.")
        return tuple(sorted(set(asked)))
    # The suggestion comes from the rules alone, so it cannot favor flips that happen to work.
    discs = np.flatnonzero(board)
    boards = np.where(discs[:, None] == np.arange(SQUARES), -board, board)
    legal = legal_moves(boards, games.players[0, turn].repeat(len(discs)))
    changed = (legal != games.legal[0, turn]).sum(axis=1) * legal.any(axis=1)
    return (int(discs[changed.argmax()]),)


def _prediction(logits: Floats, legal: Bools) -> Prediction:
    return Prediction(softmax(logits), top_tokens(logits, legal), legal)


OTHELLO_GAME = Experiment(
    "othello-game", "Follow one Othello game: what a probe reads, and what flipping a disc does.",
    run_othello_game, OthelloSettings, world=None,
)  # fmt: skip
