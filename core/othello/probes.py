"""Probes that read a whole Othello board: for every square, which of three things is on it.

They read a transformer that was trained to predict the next move of random games, and never saw a
board. Its `inputs` (G, T) are a start token and then the moves.

The same board can be asked for in two sets of coordinates. Li et al. (2023) asked for black and
white, and needed an MLP. Nanda et al. (2023) asked for mine and theirs, and a linear probe did.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..evidence.probes import Probe
from .game import EMPTY, Games


def board_labels(games: Games, coordinates: str) -> Ints:
    """(G, T + 1, S): 1 for black or mine, -1 for white or theirs, 0 for empty."""
    if coordinates not in ("black_white", "mine_theirs"):
        raise InputError(f"coordinates must be black_white or mine_theirs, not {coordinates!r}.")
    return games.boards * games.players[..., None] if coordinates == "mine_theirs" else games.boards


def turned_discs(games: Games) -> Bools:
    """(G, T + 1, S): the discs that no longer show the color they were put down with.

    The list of moves gives the others away, so these are the test of tracking the board.
    """
    first_seen = (games.boards != EMPTY).argmax(axis=1)[:, None]
    return games.boards * np.take_along_axis(games.boards, first_seen, axis=1) < 0


def read_board(probe: Probe, features: Floats) -> Ints:
    """(..., S): a probe's labels count from 0, and a board's from -1."""
    return probe.predict(features) - 1


def move_list_features(inputs: Ints, n_squares: int) -> Floats:
    """(G, T, 4S + T): what the list of moves says at a glance, with no disc ever flipped.

    For each square: was it played, on an odd move, an odd number of moves ago, just now? Then the
    number of moves. Until someone passes, the two parities give away whose disc was put there, in
    either coordinates.
    """
    turn = np.arange(inputs.shape[1])[:, None]
    latest = inputs[..., None] == np.arange(n_squares)  # (G, T, S)
    played_at = np.maximum.accumulate(latest * turn, axis=1)  # 0 if not yet
    played = played_at > 0
    count = np.broadcast_to(turn == turn.T, (len(inputs), len(turn), len(turn)))
    parts = [played, played_at % 2, played * ((turn - played_at) % 2), latest, count]
    return np.concatenate(parts, axis=-1, dtype=np.float32)
