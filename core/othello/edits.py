"""Flip a disc in the network's mind, and see whether its moves follow the edited board.

The edit is that of Nanda et al. (2023): add the linear probe's direction to the residual stream.
The score is that of Li et al. (2023): wrong predictions among the top moves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..evidence.edits import Plan, random_shift, run_shifted
from ..evidence.probes import Probe
from ..memory.algebra import normalize
from ..networks.network import Model, Output, Past
from .game import EMPTY, Games, legal_moves


@dataclass(frozen=True, eq=False)
class Flips:
    """B games at the same turn, each with some discs flipped on its board but not in its moves."""

    tokens: Ints  # (B, 1) the last token, to be read again under an edit
    past: Past  # of the earlier tokens, which no edit touches
    lengths: Floats  # (L, B, 1) of the activations to be edited
    boards: Ints  # (B, S) after the flips
    changes: Ints  # (B, S) 1 where a disc becomes mine, and -1 where it becomes theirs
    legal: Bools  # (B, S) after the flips, for the same player


def flip_discs(
    games: Games, inputs: Ints, output: Output, turn: int, rows: Ints, flipped: Bools
) -> Flips:
    """Flip the squares `flipped` (B, S) in games `rows`.

    `output` is `run(model, inputs)`. Its past is cut by position, which suits a transformer's keys
    and values, and the inputs that are kept for a model with only a forward pass.
    """
    boards, players = games.boards[rows, turn], games.players[rows, turn]
    boards = np.where(flipped, -boards, boards)
    past = tuple(part[rows, :turn] for part in output.past)
    changes = flipped * boards * players[:, None]
    lengths = np.linalg.norm(output.activations[:, rows, turn], axis=-1, keepdims=True)
    return Flips(
        inputs[rows, turn, None], past, lengths, boards, changes, legal_moves(boards, players)
    )


def telling_flips(
    games: Games, inputs: Ints, output: Output, rng: np.random.Generator
) -> Iterator[tuple[int, Ints, Flips]]:
    """Turn by turn, draw one disc in each game. Give the turn, the games kept, and their flips.

    A flip is kept if it changes the legal moves and leaves some: no other can show an effect.
    """
    for turn in range(1, inputs.shape[1]):
        boards, before = games.boards[:, turn], games.legal[:, turn]
        discs = ((1 + rng.random(boards.shape)) * (boards != EMPTY)).argmax(axis=1)
        flipped = discs[:, None] == np.arange(boards.shape[1])
        after = legal_moves(np.where(flipped, -boards, boards), games.players[:, turn])
        kept = (after != before).any(axis=1) & after.any(axis=1) & before.any(axis=1)
        if len(rows := np.flatnonzero(kept)):
            yield turn, rows, flip_discs(games, inputs, output, turn, rows, flipped[rows])


def flipped_logits(
    model: Model, probes: Sequence[Probe], plan: Plan, flips: Flips, rng: np.random.Generator
) -> dict[str, Floats]:
    """(B, S) each: the next move's scores before the edit, after it, and after a random one.

    `probes` are each layer's linear ones for mine and theirs. The plan's strength is the length of
    one flip's shift, as a share of that of the activations.
    """
    theirs, _, mine = np.split(np.array([probe.weights.T for probe in probes]), 3, axis=1)
    shifts = plan.strength * flips.lengths * (flips.changes @ normalize(mine - theirs))  # (L, B, H)
    where = np.isin(range(len(probes)), plan.layers)[:, None, None] & (flips.tokens >= 0)
    arms = {"before": 0 * shifts, "after": shifts, "random": random_shift(shifts, rng)}
    return {
        name: run_shifted(model, flips.tokens, None, arm, where, flips.past).logits[:, 0]
        for name, arm in arms.items()
    }
