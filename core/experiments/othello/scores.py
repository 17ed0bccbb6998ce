"""Othello-GPT in miniature: score the shipped model, its probes and its edit on fresh games."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Floats, softmax, stream
from ...evidence.edits import Plan
from ...evidence.estimates import Estimate, ratio_of
from ...networks.loss import wrong_predictions
from ...networks.network import run
from ...othello.edits import flipped_logits, telling_flips
from ...othello.game import EMPTY, random_games
from ...othello.model import PROBE_NAMES, SOURCES, OthelloModel, ProbeName, shipped_model
from ...othello.probes import board_labels, read_board, turned_discs
from ...othello.training import LONGEST_GAME, SIDE, SQUARES, as_inputs, scored_positions
from ...runtime.progress import ProgressCallback, silent
from ..experiment import Drawable, Experiment, Table
from .settings import OthelloSettings

GAMES_AT_ONCE = 30
EDITS = ("before", "after", "random")


@dataclass(frozen=True, eq=False)
class OthelloResult(Drawable):
    games: int
    flips: int  # that were scored
    plan: Plan
    legal: Estimate  # the share of positions where the top move is legal
    legal_by_chance: Estimate  # the same for a random empty square
    loss: Estimate  # nats per move
    floor: Estimate  # the loss of a player who knows the rules
    probes: dict[ProbeName, Estimate]  # the share of squares read right
    on_turned: dict[ProbeName, Estimate]  # the same among discs that changed color since played
    on_unturned: dict[ProbeName, Estimate]  # and among the other discs
    edits: dict[str, Estimate]  # wrong predictions per flip, for each of EDITS

    def by_layer(self, source: str, coordinates: str, kind: str = "linear") -> list[float]:
        wanted = ProbeName(source, 0, coordinates, kind)
        return [s.value for name, s in self.probes.items() if name._replace(layer=0) == wanted]

    def best(self, source: str, coordinates: str, kind: str = "linear") -> float:
        """Every probe is judged at its own best layer, the baselines too."""
        return max(self.by_layer(source, coordinates, kind))

    def on_discs(self, discs: str, coordinates: str, kind: str, layer: int) -> dict[str, Estimate]:
        """One probe on the "turned" or the "unturned" discs, for each of SOURCES."""
        scores = self.on_turned if discs == "turned" else self.on_unturned
        layers = dict.fromkeys(SOURCES, layer - 1) | {"moves": 0}  # `layer` is counted from 1
        return {s: scores[ProbeName(s, at, coordinates, kind)] for s, at in layers.items()}

    def _best_on(self, scores: dict[ProbeName, Estimate]) -> dict[str, float]:
        """The linear mine/theirs probe of each source's best layer."""
        found = {}
        for key, source in zip(("mine_theirs", "untrained", "move_list"), SOURCES, strict=True):
            layer = int(np.argmax(self.by_layer(source, "mine_theirs")))
            found[key] = scores[ProbeName(source, layer, "mine_theirs", "linear")].value
        return found

    def summary(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "legal": self.legal.value,
            "legal_by_chance": self.legal_by_chance.value,
            "loss": self.loss.value,
            "floor": self.floor.value,
            "probe": {
                "mine_theirs": self.best("trained", "mine_theirs"),
                "black_white": self.best("trained", "black_white"),
                "black_white_mlp": self.best("trained", "black_white", "mlp"),
                "untrained": self.best("untrained", "mine_theirs"),
                "move_list": self.best("moves", "mine_theirs"),
            },
            "probe_on_turned_discs": self._best_on(self.on_turned),
            "probe_on_unturned_discs": self._best_on(self.on_unturned),
            "edit": {
                **{name: self.edits[name].value for name in EDITS},
                "flips": self.flips,
                "layers": [layer + 1 for layer in self.plan.layers],
                "scale": self.plan.strength,
            },
        }

    def table(self) -> Table:
        rows = {
            "top move is legal": self.legal,
            "random empty square is legal": self.legal_by_chance,
            "loss": self.loss,
            "floor": self.floor,
            **{f"wrong predictions, {name}": self.edits[name] for name in EDITS},
        }
        turned = {}
        for name, score in self.probes.items():
            source, layer, coordinates, kind = name
            place = "move list" if source == "moves" else f"{source} layer {layer + 1}"
            rows[f"{kind} {coordinates} probe, {place}"] = score
            turned[f"{kind} {coordinates} probe, {place}, turned discs"] = self.on_turned[name]
        rows |= turned
        return {
            "quantity": list(rows),
            "value": [score.value for score in rows.values()],
            "standard_error": [score.error for score in rows.values()],
        }


def run_othello(settings: OthelloSettings, report: ProgressCallback = silent) -> OthelloResult:
    """Uses `seed`, `games` and `strength`. The other settings belong to `run_othello_game`."""
    return score_model(shipped_model(), settings, report)


def score_model(
    model: OthelloModel, settings: OthelloSettings, report: ProgressCallback = silent
) -> OthelloResult:
    plan = replace(model.plan, strength=settings.strength * model.plan.strength)
    parts = []
    for done in range(0, settings.games, GAMES_AT_ONCE):
        report(done / settings.games)
        rng = stream(settings.seed, "othello fresh games", done)
        n_games = min(GAMES_AT_ONCE, settings.games - done)
        parts.append(_sums(model, plan, n_games, rng))
    totals = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def per(count: str, name: object, most: float = 1) -> Estimate:
        """Games are independent, and their positions are not."""
        return replace(ratio_of(totals[name], totals[count].astype(int)), most=most)

    return OthelloResult(
        settings.games,
        int(totals["flips"].sum()),
        plan,
        legal=per("positions", "legal"),
        legal_by_chance=per("positions", "legal_by_chance"),
        loss=per("positions", "loss", math.inf),
        floor=per("positions", "floor", math.inf),
        probes={name: per("positions", name) for name in PROBE_NAMES},
        on_turned={name: per("turned", (name, "turned")) for name in PROBE_NAMES},
        on_unturned={name: per("unturned", (name, "unturned")) for name in PROBE_NAMES},
        edits={name: per("flips", name, SQUARES) for name in EDITS},
    )


def _sums(
    model: OthelloModel, plan: Plan, n_games: int, rng: np.random.Generator
) -> dict[object, Floats]:
    """Play new games, and sum every score over each game's positions or flips."""
    games = random_games(n_games, SIDE, rng)
    inputs, scored = as_inputs(games.moves), scored_positions(games)
    output, legal = run(model.trained, inputs), games.legal[:, :LONGEST_GAME]
    game, turn = np.indices(inputs.shape)
    turned = turned_discs(games)[:, :LONGEST_GAME]
    discs = {"turned": turned, "unturned": (games.boards[:, :LONGEST_GAME] != EMPTY) & ~turned}
    by_position: dict[object, Any] = {  # each (G, T)
        "positions": 1,
        **{which: chosen.sum(axis=-1) for which, chosen in discs.items()},
        "legal": legal[game, turn, output.logits.argmax(axis=-1)],
        "legal_by_chance": legal.sum(axis=-1) / (SQUARES - 4 - turn),
        "loss": -np.log(softmax(output.logits)[game, turn, games.moves] + 1e-30),
        "floor": np.log(np.maximum(legal.sum(axis=-1), 1)),
    }
    features = {source: model.features(source, inputs) for source in ("untrained", "moves")}
    features["trained"] = output.activations
    for name, probe in model.probes.items():
        read = read_board(probe, features[name.source][name.layer].reshape(inputs.size, -1))
        truth = board_labels(games, name.coordinates)[:, :LONGEST_GAME]
        right = read.reshape(truth.shape) == truth
        by_position[name] = right.mean(axis=-1)
        by_position |= {(name, which): (right & discs[which]).sum(axis=-1) for which in discs}
    sums = {name: (scores * scored).sum(axis=1) for name, scores in by_position.items()}

    sums |= {name: np.zeros(n_games) for name in ("flips", *EDITS)}
    for _, rows, flips in telling_flips(games, inputs, output, rng):
        for edit, logits in flipped_logits(
            model.trained, model.edit_probes, plan, flips, rng
        ).items():
            sums[edit][rows] += wrong_predictions(logits, flips.legal)
        sums["flips"][rows] += 1
    return sums


OTHELLO = Experiment(
    "othello",
    "Score the shipped Othello model, its probes and its edit on fresh games. "
    "Uses --games, --seed and --strength.",
    run_othello, OthelloSettings, world=None,
)  # fmt: skip
