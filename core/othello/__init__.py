"""Othello-GPT in miniature: the game, its model, its probes and its edits.

The names in `__all__` are public, as `wmlab.core.othello`: the rules on any even board, the labels
that probes are asked for, and the trained 6×6 network.

    >>> import numpy as np
    >>> games = random_games(100, 6, np.random.default_rng(0))
    >>> trained_network().forward(as_inputs(games.moves)).activations.shape
    (5, 100, 32, 128)
"""

from .game import BLACK, EMPTY, NO_MOVE, WHITE, Games, legal_moves, play, random_games, square_name
from .model import trained_network
from .probes import board_labels, turned_discs
from .task import OthelloTask
from .training import as_inputs

__all__ = [
    "BLACK",
    "EMPTY",
    "NO_MOVE",
    "WHITE",
    "Games",
    "OthelloTask",
    "as_inputs",
    "board_labels",
    "legal_moves",
    "play",
    "random_games",
    "square_name",
    "trained_network",
    "turned_discs",
]
