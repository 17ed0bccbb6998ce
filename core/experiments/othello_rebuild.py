"""Rebuild the Othello model: train it, fit its probes, choose its edit, and save them.

    python -m core.experiments.othello_rebuild

Stop it at any time. The same command goes on from the last checkpoint.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from ..arrays import stream
from ..errors import InputError
from ..evidence.edits import Plan
from ..evidence.probes import Probe, fit_probe
from ..networks.loss import wrong_predictions
from ..networks.models.transformer import Transformer
from ..networks.network import run
from ..othello.edits import flipped_logits, telling_flips
from ..othello.game import random_games
from ..othello.model import PROBE_NAMES, SHIPPED, SOURCES, OthelloModel, ProbeName, save_model
from ..othello.probes import board_labels
from ..othello.training import (
    LAYERS,
    LONGEST_GAME,
    SIDE,
    as_inputs,
    scored_positions,
    train_network,
    untrained_network,
)

PROBE_GAMES = 4_000
PROBE_STEPS = {"linear": 500, "mlp": 800}
PROBE_UNITS = {"linear": 0, "mlp": 192}
PENALTY = 0.1  # a large one keeps a probe to directions that the network uses
TUNING_GAMES = 100
SCALES = (0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.4)


def fit_probes(model: OthelloModel, n_games: int = PROBE_GAMES) -> dict[ProbeName, Probe]:
    """Every probe, on the same games and with the same budget for each source."""
    games = random_games(n_games, SIDE, stream(0, "othello probe games"))
    scored, probes = scored_positions(games), {}
    batches = np.array_split(as_inputs(games.moves), max(n_games // 20, 1))
    for source in SOURCES:
        features = np.concatenate([model.features(source, batch) for batch in batches], axis=1)
        for name in (name for name in PROBE_NAMES if name.source == source):
            labels = board_labels(games, name.coordinates)[:, :LONGEST_GAME]
            rng = stream(0, f"othello probe {name}")
            known, wanted = features[name.layer][scored], labels[scored] + 1
            steps, units = PROBE_STEPS[name.kind], PROBE_UNITS[name.kind]
            probes[name] = fit_probe(
                known, wanted, 3, rng, units=units, penalty=PENALTY, steps=steps
            )
    return probes


def choose_edit(model: OthelloModel, n_games: int = TUNING_GAMES) -> Plan:
    """The run of layers and the scale with the fewest wrong predictions, on games of its own.

    The last layer is left out. A push there would reach the logits with no computation between.
    """
    rng = stream(0, "othello tuning games")
    games = random_games(n_games, SIDE, rng)
    inputs = as_inputs(games.moves)
    runs = [tuple(range(first, stop)) for first, stop in combinations(range(LAYERS), 2)]
    wrong = {Plan(layers, scale): 0 for layers in runs for scale in SCALES}
    for _, _, flips in telling_flips(games, inputs, run(model.trained, inputs), rng):
        for plan in wrong:
            logits = flipped_logits(model.trained, model.edit_probes, plan, flips, rng)["after"]
            wrong[plan] += int(wrong_predictions(logits, flips.legal).sum())
    return min(wrong, key=wrong.__getitem__)


def equip(network: Transformer, log: Callable[[str], None] = print) -> OthelloModel:
    """Give a trained network its probes and its edit."""
    model = OthelloModel(network, untrained_network(), {}, Plan((), 0))
    log(f"Fitting {len(PROBE_NAMES)} probes")
    model = replace(model, probes=fit_probes(model))
    log("Choosing the edit")
    return replace(model, plan=choose_edit(model))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Rebuild the Othello model and its probes.")
    checkpoint = Path("build", "othello-checkpoint.npz")
    parser.add_argument("--checkpoint", type=Path, default=checkpoint, help="Default: %(default)s")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="Default: the shipped file")
    flags = parser.parse_args(arguments)
    log = partial(print, flush=True)
    try:
        save_model(equip(train_network(flags.checkpoint, log=log), log), flags.output)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        log("Stopped. Run the same command to go on.")
        return 130
    log(f"Saved {flags.output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
