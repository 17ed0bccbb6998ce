"""Chess games, as tuples of moves. The rules are the `chess` package's, from the extra `llm`."""

import re
from contextlib import suppress
from io import StringIO
from itertools import combinations
from typing import Any
from unicodedata import normalize

import numpy as np

from ..errors import InputError, quoted

Game = tuple[str, ...]

LONGEST_GAME = 300  # moves of each side that a model is asked about, which bounds its memory
LONGEST_PGN = 100_000  # characters
HOW_TO_WRITE = "Write moves like 1. e4 e5 2. Nf3, with the English capitals for the pieces."

# The `chess` package's reader passes over what it does not know, and would take "nf3" for f3. So
# signs are first put as it knows them, and any word that is then left over is refused.
SIGNS = str.maketrans("♔♕♖♗♘♚♛♜♝♞×–—−‑⁄,", "KQRBNKQRBNx----/ ", "♙♟\ufe0e\ufe0f\ufeff\u200b")
SAN = r"(?!bb)[KQRBN]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[QRBNqrbn])?"  # bb4 would move a pawn
MOVE = rf"(?:{SAN}|O-O(?:-O)?|0-0(?:-0)?|--)(?!\w)"
MARK = r"\d+(?: ?\.+|(?![\w/-]))|\$\d+|e\.p\.|\.+|[\s()!?+#=/±∓⩱⩲∞□⨀→↑⇆∆-]"
RESULT = r"(?:1-0|0-1|1/2-1/2|\*)"
TAG = r'\[\w+\s+"[^\n]{0,999}?"\s*\]'
COMMENT = rf"\{{[^{{}}]*\}}|^%.*|;(?! *(?:\d+\.|{MOVE} *(?:;|$))).*"  # in "e4; e5" it is none

# Main lines of well-known openings.
BOOK: tuple[Game, ...] = tuple(
    tuple(line.split())
    for line in (
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1",  # Ruy Lopez
        "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Nf3",  # Queen's Gambit Declined
        "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3",  # Najdorf Sicilian
        "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2",  # King's Indian
        "e4 e6 d4 d5 Nc3 Bb4 e5 c5 a3 Bxc3+ bxc3",  # Winawer French
        "c4 e5 Nc3 Nf6 Nf3 Nc6 g3 d5 cxd5 Nxd5 Bg2",  # English
        "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Bf5 Ng3 Bg6 h4",  # Caro-Kann
        "d4 Nf6 c4 e6 Nc3 Bb4 e3 O-O Bd3 d5 Nf3",  # Nimzo-Indian
        "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6 O-O",  # Italian
        "d4 d5 c4 c6 Nf3 Nf6 Nc3 dxc4 a4 Bf5 e3",  # Slav
        "e4 d5 exd5 Qxd5 Nc3 Qa5 d4 Nf6 Nf3 c6 Bc4",  # Scandinavian
        "d4 f5 g3 Nf6 Bg2 g6 Nf3 Bg7 O-O O-O c4",  # Leningrad Dutch
        "e4 d6 d4 Nf6 Nc3 g6 f4 Bg7 Nf3 O-O Bd3",  # Pirc
        "Nf3 d5 g3 Nf6 Bg2 e6 O-O Be7 d3 O-O Nbd2",  # King's Indian Attack
        "e4 e5 Nf3 Nf6 Nxe5 d6 Nf3 Nxe4 d4 d5 Bd3",  # Petrov
        "d4 Nf6 c4 g6 Nc3 d5 cxd5 Nxd5 e4 Nxc3 bxc3",  # Grünfeld
        "e4 Nf6 e5 Nd5 d4 d6 Nf3 Bg4 Be2 e6 O-O",  # Alekhine
        "d4 d5 c4 dxc4 Nf3 Nf6 e3 e6 Bxc4 c5 O-O",  # Queen's Gambit Accepted
        "e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nf6 Nxc6 bxc6 e5",  # Scotch
        "d4 Nf6 c4 e6 Nf3 b6 g3 Bb7 Bg2 Be7 O-O",  # Queen's Indian
    )
)


def play(moves: Game) -> tuple[Game, Any]:
    """The moves as the rules spell them, and the `chess.Board` after them."""
    import chess

    board, spelled = chess.Board(), []
    for ply, move in enumerate(moves):
        try:
            if not (parsed := board.parse_san(move)):  # "--" passes the turn
                raise ValueError
        except ValueError:
            side = "Black" if ply % 2 else "White"
            raise InputError(
                f"{side}'s move {ply // 2 + 1}, {quoted(move)}, is not one legal move there."
            ) from None
        spelled.append(board.san_and_push(parsed))
    return tuple(spelled), board


def parse_game(text: str) -> Game:
    """The main line of one game, as a chess site exports it (PGN) or as it is typed."""
    from chess import Board, pgn

    tags, movetext = _sections(text)
    try:
        standard = pgn.read_headers(StringIO(f"{tags}\n*")).board() == Board()
    except ValueError:
        standard = False
    if not standard or re.search(r"(?:\w{1,8}/){7}\w", movetext):
        raise InputError(
            "That is a position (FEN), or a variant of chess. The model reads only moves, so give "
            "a standard game from its first move."
        )
    _check_words(movetext)
    moves: list[str] = []

    class MainLine(pgn.BaseVisitor):
        def begin_variation(self) -> Any:
            return pgn.SKIP

        def begin_parse_san(self, board: Any, san: str) -> None:
            moves.append(san)

        def result(self) -> None: ...

    with suppress(ValueError):  # the reader stops at an illegal move, which `play` then names
        pgn.read_game(StringIO(movetext), Visitor=MainLine)
    if not moves:
        raise InputError(f"That holds no moves. {HOW_TO_WRITE}")
    return play(tuple(moves))[0]


def _sections(text: str) -> tuple[str, str]:
    """The tags, and the moves on one line: a paste may lose its line breaks, or gain some."""
    if len(text) > LONGEST_PGN:
        raise InputError(f"The game has {len(text):,} characters, of at most {LONGEST_PGN:,}.")
    text = "\n".join(normalize("NFKC", text).translate(SIGNS).splitlines())
    text = re.sub(rf"({TAG})|{COMMENT}", r"\1 ", text, flags=re.MULTILINE)
    return "\n".join(re.findall(TAG, text)), " ".join(re.sub(f"{TAG}|;", " ", text).split())


def _check_words(movetext: str) -> None:
    if stray := re.sub(rf"^(?:{RESULT}|{MOVE}|{MARK})*", "", movetext).split():
        raise InputError(f"{quoted(stray[0])} is not a move. {HOW_TO_WRITE}")
    depths = np.cumsum([0, *((sign == "(") - (sign == ")") for sign in movetext)])
    if depths[-1] or depths.min() < 0:
        raise InputError("The brackets around a variation do not pair up.")
    firsts = [one for one in re.finditer(r"\b1\.(?! ?\.)", movetext) if not depths[one.start()]]
    if len(firsts) > 1 or re.search(rf"{RESULT} \d*[. ]*{MOVE}", movetext):
        raise InputError("That holds more than one game. Give one at a time.")


def legal_spellings(board: Any) -> tuple[str, ...]:
    """The legal moves, without check marks. A piece's file or rank may be given needlessly."""
    spellings = set()
    for move in board.legal_moves:
        spellings.add(text := board.san(move).rstrip("+#"))
        if text[0] in "KQRBN":
            longer = (
                f"{text[0]}{hint}{'x' if 'x' in text else ''}{text[-2:]}" for hint in move.uci()[:2]
            )
            spellings.update(longer)
    return tuple(sorted(spellings))


def random_game(plies: int, rng: np.random.Generator) -> Game:
    """Each move is drawn evenly from the legal ones. The game is not over at its end."""
    moves, board = play(())
    while options := sorted(map(board.san, board.legal_moves)):
        if len(moves) == plies:
            return moves
        moves += (options[rng.integers(len(options))],)
        board.push_san(moves[-1])
    return random_game(plies, rng)


def reordered(moves: Game, rng: np.random.Generator) -> Game | None:
    """The same position by another order, with two of one side's moves swapped, if any is."""
    position = play(moves)[1].epd()  # the pieces, the turn, and rights to castle and en passant
    pairs = [(i, j) for i, j in combinations(range(len(moves)), 2) if (j - i) % 2 == 0]
    for i, j in rng.permutation(pairs).tolist():
        swapped = [move.rstrip("+") for move in moves]
        swapped[i], swapped[j] = swapped[j], swapped[i]
        try:
            other, board = play(tuple(swapped))
        except InputError:
            continue
        if other != moves and board.epd() == position:
            return other
    return None
