"""Tic-tac-toe, as an example of a world given as rules. It has 5,478 states, and lists none."""

Board = tuple[int, ...]  # nine squares in reading order: 0 is empty, 1 is X and 2 is O
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe:
    tokens = ("a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3")
    length = 24
    description = "This is tic-tac-toe. X moves first, and a game that is over is restarted."

    def start(self) -> Board:
        return (0,) * 9

    def legal(self, board: Board) -> list[int]:
        won = any(board[a] == board[b] == board[c] != 0 for a, b, c in LINES)
        return [] if won else [square for square in range(9) if board[square] == 0]

    def step(self, board: Board, square: int) -> Board:
        player = 1 if board.count(0) % 2 else 2
        return (*board[:square], player, *board[square + 1 :])

    def labels(self, board: Board) -> Board:
        return board
