"""The trained Othello model that comes with the lab, with its probes. See docs/othello.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..evidence.edits import Plan
from ..evidence.probes import Probe
from ..io.npz import read_archive, write_archive
from ..networks.network import Network, run
from .probes import move_list_features
from .training import LAYERS, SQUARES, untrained_network

SHIPPED = Path(__file__).with_name("model.npz")
MODEL_FORMAT = "othello model 1"

SOURCES = {"trained": "Trained network", "untrained": "Untrained network", "moves": "Move list"}
COORDINATES = {"black_white": "Black/white", "mine_theirs": "Mine/theirs"}
KINDS = {"linear": "Linear", "mlp": "MLP"}


class ProbeName(NamedTuple):
    source: str
    layer: int  # counted from 0; the move list has only layer 0
    coordinates: str
    kind: str

    def __str__(self) -> str:
        return "-".join(map(str, self))


PROBE_NAMES = tuple(
    ProbeName(source, layer, coordinates, kind)
    for source, coordinates, kind in product(SOURCES, COORDINATES, KINDS)
    for layer in range(1 if source == "moves" else LAYERS)
)


@dataclass(frozen=True, eq=False)
class OthelloModel:
    trained: Network
    untrained: Network
    probes: Mapping[ProbeName, Probe]
    plan: Plan

    @property
    def edit_probes(self) -> list[Probe]:
        """The probe of each layer whose directions an edit adds."""
        names = (ProbeName("trained", layer, "mine_theirs", "linear") for layer in range(LAYERS))
        return [self.probes[name] for name in names]

    def features(self, source: str, inputs: Ints) -> Floats:
        """(layers, G, T, F): what the probes of `source` are given."""
        if source == "moves":
            return move_list_features(inputs, SQUARES)[None]
        return run(self.trained if source == "trained" else self.untrained, inputs).activations


def save_model(model: OthelloModel, path: Path) -> None:
    """In half precision, which halves the file. The untrained network is redrawn from its seed."""
    floats = {"weights": model.trained.weights}
    for name, probe in model.probes.items():
        floats[str(name)] = {"weights": probe.weights, "bias": probe.bias.ravel()}
        if probe.hidden is not None:
            floats[str(name)] |= {"hidden_weights": probe.hidden[0], "hidden_bias": probe.hidden[1]}
    groups: dict[str, dict[str, Any]] = {
        group: {name: array.astype(np.float16) for name, array in arrays.items()}
        for group, arrays in floats.items()
    }
    groups["edit"] = {"layers": np.array(model.plan.layers), "scale": np.array(model.plan.strength)}
    write_archive(path, MODEL_FORMAT, groups)


def load_model(path: Path) -> OthelloModel:
    groups = read_archive(path, MODEL_FORMAT)

    def floats(group: str) -> dict[str, Floats]:
        return {name: array.astype(np.float32) for name, array in groups[group].items()}

    def probe(name: ProbeName) -> Probe:
        arrays = floats(str(name))
        hidden = (arrays["hidden_weights"], arrays["hidden_bias"]) if name.kind == "mlp" else None
        return Probe(arrays["weights"], arrays["bias"].reshape(3, SQUARES), hidden)

    untrained = untrained_network()
    try:
        plan = Plan(tuple(groups["edit"]["layers"].tolist()), float(groups["edit"]["scale"]))
        probes = {name: probe(name) for name in PROBE_NAMES}
        return OthelloModel(untrained.with_weights(floats("weights")), untrained, probes, plan)
    except KeyError as missing:
        raise InputError(f"{path} is incomplete: it has no {missing}.") from None


@cache
def shipped_model() -> OthelloModel:
    return load_model(SHIPPED)


def trained_network() -> Network:
    """The 6×6 transformer that comes with the lab."""
    return shipped_model().trained
