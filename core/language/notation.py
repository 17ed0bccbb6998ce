"""The chess moves that a language model would write next. Nothing here knows the rules.

A move such as Nf3 is several tokens, so its probability is the product of theirs. Text that is
not shaped like a move is passed over, which can only help the model.
"""

from functools import cache
from itertools import product

import numpy as np

from .text import Pretrained, continuations

OFFERED = 0.02  # a model offers a move if it gives it this probability
FOLLOWERS = 40  # how many of the likeliest next tokens are looked at
LONGEST_MOVE = len(" Nbxd2=Q")


def game_text(moves: tuple[str, ...]) -> str:
    """A game as it is printed, up to where the next move goes.

    >>> game_text(("e4", "e5")), game_text(("e4", "e5", "Nf3"))
    ('1. e4 e5 2.', '1. e4 e5 2. Nf3')
    """
    numbered = (f"{ply // 2 + 1}. {m}" if ply % 2 == 0 else m for ply, m in enumerate((*moves, "")))
    return " ".join(numbered).rstrip()


@cache
def _spellings() -> tuple[set[str], set[str]]:
    """Everything shaped like a move, after its space, and every beginning of one that is not."""
    files, ranks = "abcdefgh", "12345678"
    pawns = ["", *(file + "x" for file in files)]
    shapes = [
        product("KQRBN", ["", *files, *ranks], ["", "x"], files, ranks),
        product(pawns, files, ranks[1:-1]),
        product(pawns, files, "18", "=", "QRBN"),
        ["O-O", "O-O-O"],
    ]
    moves = {" " + "".join(parts) for shape in shapes for parts in shape}
    return moves, {move[:cut] for move in moves for cut in range(1, len(move))}


def likeliest_moves(lm: Pretrained, moves: tuple[str, ...]) -> dict[str, float]:
    """The moves offered after `moves`, likeliest first. If none is, the best that was found."""
    whole, begun = _spellings()
    prompt = lm.encode(game_text(moves), lm.model.context - LONGEST_MOVE)
    following = continuations(lm.model, prompt)
    found: dict[str, float] = {}
    branches: list[tuple[float, list[int]]] = [(1.0, [])]  # probability, and tokens so far
    for _ in range(LONGEST_MOVE):
        grown = []
        scored = following([tokens for _, tokens in branches])
        for (so_far, tokens), chances in zip(branches, scored, strict=True):
            for token in np.argpartition(-chances, FOLLOWERS)[:FOLLOWERS].tolist():
                text = lm.continuation(prompt, [*tokens, token])
                chance = so_far * float(chances[token])
                if text in whole:
                    found[text[1:]] = found.get(text[1:], 0) + chance
                if text in begun:
                    grown.append((chance, [*tokens, token]))
        # A branch's probability only falls, so one below the bar can be dropped.
        bar = min(OFFERED, max([*found.values(), *(chance for chance, _ in grown)], default=0))
        if not (branches := [branch for branch in grown if branch[0] >= bar]):
            break
    if "O-O" in found:  # so far it has counted the long castling that begins with it
        found["O-O"] -= found.get("O-O-O", 0)
    ranked = sorted(found.items(), key=lambda item: -item[1])
    return dict(ranked[:1] + [item for item in ranked[1:] if item[1] >= OFFERED])
