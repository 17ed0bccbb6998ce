"""World Model Lab's core: plain numpy, meant to be read.

A *world model* predicts where actions lead. The lab has two: a memory, into which one is written
(parts 2 to 4 below), and a network, in which one has to be looked for (parts 5 to 9).

    >>> result = run_rollouts(load_world("open-9x9"), RolloutSettings(beta=15, budget=None))
    >>> result.usable_horizon("raw")  # steps ahead that the memory can be trusted
    32

The names in `__all__` are the public library, and later releases keep them. Modules below this
one are for reading, and may be rearranged.

Shapes in comments. A file that uses another letter says what it stands for.
    S states, or a board's squares    A actions             D dimensions of a code
    N rows: rollouts, walks, tokens   B sequences, G games  T tokens in one, R reads in one
    H steps ahead, or hidden units    L layers              V kinds of token
    F features, or frequencies        K seeds, or labels

Reading order. No file in it imports a later one. What else they import (errors, settings, results,
caches) can be taken on trust.
    1. What there is to model
       arrays.py, worlds/grid.py, worlds/world.py, worlds/wander.py
    2. The whole written memory, a vector at a time
       memory/algebra.py, memory/memory.py
    3. The same memory made quick, and how it is scored
       worlds/bayes.py, worlds/paths.py, memory/fast.py, experiments/memory/writing.py,
       experiments/memory/rollouts.py
    4. Planning, unseen states, and chance
       memory/planning.py, memory/structured.py, memory/reads.py
    5. What a network sees, and the best that it could do
       networks/tasks.py, networks/make_task.py, networks/ceiling.py, networks/loss.py
    6. A network, and how it learns
       networks/network.py, networks/optimizer.py, networks/kind.py, networks/models/rnn.py,
       networks/training.py, networks/readout.py
    7. Is its map readable, and is it used?
       evidence/estimates.py, evidence/probes.py, evidence/features.py, evidence/edits.py,
       evidence/branches.py, evidence/report/finding.py, evidence/report/readable.py,
       evidence/report/used.py
    8. Is it coherent, and does it help with a new task?
       evidence/myhill_nerode.py, evidence/report/references.py, evidence/report/coherent.py,
       networks/routes/navigation.py, evidence/detours.py, evidence/transfer.py
    9. Larger models
       networks/models/gru.py, networks/models/layers.py, networks/models/transformer.py,
       othello/game.py, othello/probes.py, othello/edits.py
    10. A real language model
       language/model.py, language/text.py, language/held_out.py, language/steering.py,
       language/notation.py
"""

from .runtime import interrupt  # noqa: F401 (first, since the rest takes a second or more)

# isort: split
from . import figures, othello  # noqa: F401 (importing figures gives each result its own)
from .errors import InputError
from .evidence.edits import fit_ridge, probe_shift, random_shift, run_shifted
from .evidence.features import recent_tokens, token_counts
from .evidence.myhill_nerode import compression, distinction
from .evidence.probes import fit_linear_probe, fit_mlp_probe
from .evidence.report.coherent import automaton, prefix_pairs
from .evidence.report.references import TrueWorld
from .experiments.coherence.coverage import run_coverage
from .experiments.coherence.scoring import run_coherence
from .experiments.coherence.settings import CoherenceSettings, CoverageSettings
from .experiments.language.chess_games import run_llm_chess
from .experiments.language.cities import run_llm_cities
from .experiments.language.city_edits import run_llm_edit
from .experiments.language.next_token import run_llm_next
from .experiments.language.recordings import recorded_llm
from .experiments.language.settings import (
    ChessSettings,
    CityEditSettings,
    CitySettings,
    NextTokenSettings,
)
from .experiments.memory.one_step import run_chance, run_step
from .experiments.memory.plans import run_plan, run_plan_sweep
from .experiments.memory.rollouts import run_rollouts
from .experiments.memory.settings import (
    PlanSettings,
    RolloutSettings,
    StepSettings,
    SweepSettings,
    UnseenSettings,
)
from .experiments.memory.sweeps import run_pinned, run_sweep, run_variations
from .experiments.memory.unseen import run_kernel, run_order, run_unseen
from .experiments.networks.editing import run_edits
from .experiments.networks.probing import run_probes
from .experiments.networks.settings import EditSettings, ProbeSettings, TrainSettings, WalkSettings
from .experiments.networks.training import run_training
from .experiments.othello.one_game import run_othello_game
from .experiments.othello.scores import run_othello
from .experiments.othello.settings import OthelloSettings
from .experiments.report.examine import Report, examine
from .experiments.report.files import examine_file
from .experiments.report.training import run_report, run_report_history
from .experiments.transfer import TransferSettings, run_transfer
from .io.describe import describe
from .io.loading import gymnasium_world, load_world, read_world, table_world
from .io.torch_model import TorchModel
from .io.weights_file import from_npz, to_npz
from .language.loading import load_language_model
from .memory.algebra import bind, normalize, random_vectors, unbind, unitary
from .memory.memory import NOTHING, Memory, cleanup, cleanup_rollout, raw_rollout, write
from .memory.reads import calibrated_read, fast_read, iterative_read
from .networks.ceiling import bayes_filter
from .networks.make_task import make_task
from .networks.readout import activations, predictions
from .networks.tasks import sample_walks
from .runtime.threads import on_one_thread
from .worlds.grid import Grid
from .worlds.wander import every_transition, wander
from .worlds.world import Transitions, World, grid_world

__all__ = [
    "NOTHING",
    "ChessSettings",
    "CityEditSettings",
    "CitySettings",
    "CoherenceSettings",
    "CoverageSettings",
    "EditSettings",
    "Grid",
    "InputError",
    "Memory",
    "NextTokenSettings",
    "OthelloSettings",
    "PlanSettings",
    "ProbeSettings",
    "Report",
    "RolloutSettings",
    "StepSettings",
    "SweepSettings",
    "TorchModel",
    "TrainSettings",
    "TransferSettings",
    "Transitions",
    "TrueWorld",
    "UnseenSettings",
    "WalkSettings",
    "World",
    "activations",
    "automaton",
    "bayes_filter",
    "bind",
    "calibrated_read",
    "cleanup",
    "cleanup_rollout",
    "compression",
    "describe",
    "distinction",
    "every_transition",
    "examine",
    "examine_file",
    "fast_read",
    "fit_linear_probe",
    "fit_mlp_probe",
    "fit_ridge",
    "from_npz",
    "grid_world",
    "gymnasium_world",
    "iterative_read",
    "load_language_model",
    "load_world",
    "make_task",
    "normalize",
    "othello",
    "predictions",
    "prefix_pairs",
    "probe_shift",
    "random_shift",
    "random_vectors",
    "raw_rollout",
    "read_world",
    "recent_tokens",
    "recorded_llm",
    "run_chance",
    "run_coherence",
    "run_coverage",
    "run_edits",
    "run_kernel",
    "run_llm_chess",
    "run_llm_cities",
    "run_llm_edit",
    "run_llm_next",
    "run_order",
    "run_othello",
    "run_othello_game",
    "run_pinned",
    "run_plan",
    "run_plan_sweep",
    "run_probes",
    "run_report",
    "run_report_history",
    "run_rollouts",
    "run_shifted",
    "run_step",
    "run_sweep",
    "run_training",
    "run_transfer",
    "run_unseen",
    "run_variations",
    "sample_walks",
    "table_world",
    "to_npz",
    "token_counts",
    "unbind",
    "unitary",
    "wander",
    "write",
]

# Every experiment gives the numbers that its page and its command give.
for _name in __all__:
    if _name.startswith("run_") or _name == "examine":
        globals()[_name] = on_one_thread(globals()[_name])
        globals()[_name].__module__ = __name__  # where pickle will find it
