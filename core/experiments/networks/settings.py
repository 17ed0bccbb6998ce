"""The settings of training, probing and editing."""

from dataclasses import dataclass

from ...networks.models import KINDS
from ...settings import Settings, choice, integers, number
from ...worlds.grid import Cell
from ...worlds.world import MAX_ACTIONS
from .places import place

MODELS = {name: kind.label[0].upper() + kind.label[1:] for name, kind in KINDS.items()}
DEEPEST = max(kind.layers for kind in KINDS.values())
N_WALKS = 1000  # to fit a probe on, and as many again to test on
MOST_STEPS = 20_000


@dataclass(frozen=True, kw_only=True)
class TrainSettings(Settings):
    task: str | None = choice(
        None, {"moves": "Moves", "colors": "Colors"}, "Task",
        "Moves: see only moves, which never bump, or a log's actions. Colors: see each move and "
        "then the tile's color. Auto takes colors if the floor has more than one.", word="auto",
    )  # fmt: skip
    model: str = choice(
        "rnn", MODELS, "Kind of network",
        "An RNN, or recurrent network, carries one list of numbers from token to token. A GRU is "
        "an RNN with gates. A transformer, like a language model, rereads all earlier tokens.",
    )  # fmt: skip
    hidden: int | None = number(
        None, 2, 192, "Size (hidden units)",
        "How many numbers the network has to think with. Auto grows with the world.",
        (2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192), word="auto",
    )  # fmt: skip
    steps: int | None = number(
        None, 1, MOST_STEPS, "Training steps",
        "Each step learns from a batch of new walks. Auto grows with the world.",
        (10, 30, 100, 300, 600, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000), word="auto",
    )  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class WalkSettings(TrainSettings):
    moves: tuple[int, ...] = integers(
        (), 64, MAX_ACTIONS, "Moves",
        "The walk steered on the page: 0 up, 1 down, 2 left, 3 right, or a log's actions from 0.",
    )  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class ProbeSettings(TrainSettings):
    probe: str = choice(
        "linear", {"linear": "Linear", "mlp": "MLP"}, "Probe",
        "A linear probe only weighs and adds what it is given. An MLP can compute for itself.",
    )  # fmt: skip
    layer: int | None = number(
        None, 1, DEEPEST, "Layer", "Which layer is read. An RNN has only one.",
        range(1, DEEPEST + 1), word="last",
    )  # fmt: skip
    walk: int = number(1, 1, N_WALKS, "Walk", "Which of the unseen walks the page plays back.")
    baselines: str = choice(
        "main", {"main": "Main two", "all": "All five"}, "Baselines",
        "What else the same probe is tried on. Tables always hold all five.",
    )  # fmt: skip


POSITIONS = {"now": "This token", "past": "This and all before", "onward": "This and all after"}
STRENGTHS = (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3)


@dataclass(frozen=True, kw_only=True)
class EditSettings(TrainSettings):
    source: Cell | str | None = place(
        "True cell", "Where the agent is: row.column from 0, or the name of a log's state."
    )
    target: Cell | str | None = place("Believed cell", "Where the network should believe it is.")
    strength: float = number(
        1.0, 0.0, 3, "Strength", "At 1, each edit goes exactly as far as it means to.", STRENGTHS
    )
    ridge: float = number(
        100.0, 0.001, 100_000, "Ridge penalty α",
        "A larger penalty keeps the probe to directions in which the states really vary. "
        "The article uses 0.001.", (0.001, 0.1, 1, 10, 100, 1000, 10_000, 100_000),
    )  # fmt: skip
    roll: int = number(
        12, 1, 32, "Moves after the edit", "How far to roll forward.", (2, 4, 8, 12, 16, 24, 32)
    )
    layers: str = choice(
        "all", {"all": "Both", "first": "First", "last": "Last"}, "Layers edited",
        "For a transformer: whose output is edited. An RNN has one layer.",
    )  # fmt: skip
    positions: str = choice(
        "now", POSITIONS, "Positions edited",
        "For a transformer: which tokens get the shift. An RNN's one state is edited once.",
    )  # fmt: skip


EDITS = {
    "mean_difference": "Mean difference: add how the places differ",
    "patch": "Patch: copy a walk that is there",
    "probe": "Probe direction: just fool a probe",
    "random": "Random: push any way",
}


@dataclass(frozen=True, kw_only=True)
class MindSettings(EditSettings):
    edit: str = choice(
        "mean_difference", EDITS, "Kind of edit",
        "How the hidden units are changed. The first adds the difference between their averages "
        "in the two places. The random push is as long as the probe's.",
    )  # fmt: skip


MOST_SWAPS = 16


@dataclass(frozen=True, kw_only=True)
class CupSettings(Settings):
    swaps: tuple[int, ...] | None = integers(
        None, MOST_SWAPS, 2, "Swaps", "0 swaps cups A and B, 1 A and C, 2 B and C.", "auto"
    )
