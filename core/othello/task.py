"""Othello on the network's 6×6 board, as a task. A token is a square."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..tasks.task import States, Task
from .game import BLACK, EMPTY, legal_moves, next_turn, opening_board, play, square_name
from .probes import move_list_features
from .training import LONGEST_GAME, SIDE, SQUARES


@dataclass(frozen=True)
class OthelloTask(Task):
    """A state is the board's bytes as the player to move sees it: 1 for mine, -1 for theirs.

    The network has no token for a game's end, so the few games that end early just begin again.
    """

    tokens = tuple(square_name(square, SIDE) for square in range(SQUARES))
    description = "This is Othello on a 6×6 board, with columns a to f. Black moves first."
    n_reads = LONGEST_GAME
    n_states = 10**12

    def start(self, count: int, rng: np.random.Generator) -> States:
        return _states(np.tile(opening_board(SIDE), (count, 1)))

    def truth(self, states: States) -> Floats:
        legal = legal_moves(self.labels(states), np.full(len(states), BLACK))
        return legal / legal.sum(axis=1, keepdims=True)

    def step(self, states: States, tokens: Ints) -> States:
        movers = np.full(len(states), BLACK)
        boards = play(self.labels(states), movers, tokens)
        players, legal = next_turn(boards, movers)
        goes_on = legal.any(axis=1, keepdims=True)
        return _states(np.where(goes_on, boards * players[:, None], opening_board(SIDE)))

    def labels(self, states: States) -> Ints:
        return np.ascontiguousarray(states).view(np.int8).reshape(len(states), SQUARES)

    def baselines(self, inputs: Ints) -> dict[str, Floats]:
        return super().baselines(inputs) | {"moves": move_list_features(inputs, SQUARES)}

    def altered(self, states: States, rng: np.random.Generator) -> States:
        """One disc is flipped, unless that would leave no move."""
        boards = self.labels(states)
        disc = ((1 + rng.random(boards.shape)) * (boards != EMPTY)).argmax(axis=1)
        flipped = np.where(disc[:, None] == np.arange(SQUARES), -boards, boards)
        playable = legal_moves(flipped, np.full(len(states), BLACK)).any(axis=1, keepdims=True)
        return _states(np.where(playable, flipped, boards))


def _states(boards: Ints) -> States:
    return np.ascontiguousarray(boards, np.int8).view(f"V{SQUARES}")[:, 0]
