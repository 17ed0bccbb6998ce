"""Games and names as people paste or type them."""

import numpy as np
import pytest

from core import InputError
from core.language.games import parse_game, random_game
from core.language.geography import largest_cities, spelled

pytestmark = pytest.mark.usefixtures("llm_extra")

EXPORT = """\ufeff[Event "Club; round {2} (blitz)"]
[White "Knight, a4"]
[Result "1/2-1/2"]
[Variant "Standard"]
[CurrentPosition "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]

{ Not 1. d4. } 1. e4 { [%clk 0:05:00] } 1... e5 $1 2. Nf3!? (2. f4 exf4 (2... d5 {a :)}) 3. Kh8)
2... Nc6 {Over

two lines} 3. Bb5 1/2-1/2
"""


@pytest.mark.parametrize(
    "text",
    [
        EXPORT,
        *(EXPORT.replace("\n", end) for end in ("\r\n", "\r", " ", "\n\n")),
        "1.e4 e5!? 2 Nf3, 2… Nc6 ± 3.Bb5 +/- ½–½",
        "1. ♙e4 e5 2. ♘f3 ♞c6 3. ♗b5 *",
        "1. e4 e5; 2. Nf3 Nc6; Bb5",
        "% d4\n1. e4 e5 ; better is c5\n2.\xa0Nf3\tNc6 3. Bb5 0-1",
        "e2e4 e7-e5 Ng1-f3 b8c6 Bf1–b5",
        '[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"] e4 e5 Nf3 Nc6 Bb5',
    ],
)
def test_a_game_is_its_main_line(text):
    assert parse_game(text) == ("e4", "e5", "Nf3", "Nc6", "Bb5")


def test_long_games_come_back_as_the_chess_package_wrote_them():
    import chess.pgn

    for seed in range(3):
        moves, board = random_game(200, np.random.default_rng(seed)), chess.Board()
        for move in moves:
            board.push_san(move)
        exported = chess.pgn.Game.from_board(board).accept(chess.pgn.StringExporter())
        assert parse_game(exported) == parse_game(exported.replace("O", "0")) == moves
    assert parse_game("1. f3 e5 2. g4 Qh4# 0-1")[-1] == "Qh4#"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e4 2. Nf3", "Black's move 1, 'e4'"),
        ("e4 -- d4", "Black's move 1"),
        ("1. d4 e5 2. Nf3 d6 3. Nd2", "White's move 3, 'Nd2'"),
        *((f"1. e4 e5 2. {word} Nc6", f"'{word}'") for word in ("nf3", "Sf3", "bb4", "Nf9", "Кf3")),
        ("1. e4 {never closed e5", "'{never'"),
        ("1. e4 (1. d4 e5", "brackets"),
        (EXPORT * 2, "more than one game"),
        ("1. e4 e5\n\n1. d4 d5", "more than one game"),
        ('[SetUp "1"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4 Kd7 *', "FEN.*first move"),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "FEN.*first move"),
        ('[Variant "Atomic"] 1. e4', "variant"),
        ('[Event "?"] *', "no moves"),
        pytest.param("e4 " * 40_000, "120,000 characters", id="long"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_game(text)


def test_a_city_is_found_in_any_case_and_without_its_accents():
    names = largest_cities().names.tolist()
    for typed, name in {
        "paris": "Paris",
        " SAO  PAULO": "São Paulo",
        "Sa\u0303o Paulo": "São Paulo",
        "lodz": "Łódź",
        "izmir": "İzmir",
        "DIYARBAKIR": "Diyarbakır",
        "xi'an": "Xi’an",
        "san jose": "San Jose",
        "SAN JOSÉ": "San José",
        "heidelberg": "Heidelberg",
        "": "",
    }.items():
        assert spelled(typed, names) == name
