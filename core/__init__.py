"""World Model Lab's core: plain numpy, meant to be read.

A *world model* predicts where actions lead. The lab has two: a memory, into which one is written
(part 2 below), and a network, in which one has to be looked for (parts 3 to 8).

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
       worlds/grid.py, worlds/world.py, worlds/wander.py
    2. The whole written memory, a vector at a time, and planning with it
       memory/algebra.py, memory/memory.py, memory/planning.py
    3. What a network sees, and the best that it could do
       worlds/bayes.py, tasks/task.py, tasks/walks.py, worlds/tic_tac_toe.py
    4. A network, and how it learns
       networks/network.py, networks/loss.py, networks/optimizer.py, networks/models/rnn.py,
       networks/training.py, networks/models/transformer.py
    5. One rule for every verdict
       evidence/estimates.py, evidence/verdicts.py
    6. Is its map readable?
       evidence/probes.py, evidence/readable.py
    7. Is it used?
       evidence/edits.py, evidence/overwriting.py, evidence/used.py
    8. Is it coherent?
       evidence/myhill_nerode.py, evidence/coherent.py
"""

from inspect import ismodule as _ismodule

from .runtime import interrupt  # first, since the rest takes a second or more

# isort: split
from . import figures, othello  # importing figures gives each result its own
from .errors import InputError
from .evidence.edits import probe_shift, random_shift, run_shifted
from .evidence.myhill_nerode import compression, distinction
from .evidence.prefix_pairs import automaton, prefix_pairs
from .evidence.probes import fit_linear_probe, fit_mlp_probe, fit_ridge
from .evidence.references import TrueWorld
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
from .experiments.report.comparison import compare_reports
from .experiments.report.examine import Report, examine
from .experiments.report.files import examine_file
from .experiments.report.training import run_report, run_report_history
from .experiments.transfer import TransferSettings, run_transfer
from .io.describe import describe
from .io.loading import gymnasium_world, load_world, read_world, table_world
from .io.torch_model import TorchModel
from .io.weights_file import from_npz, to_npz
from .language.chat_model import ChatModel
from .language.loading import load_language_model
from .language.text_model import TextModel
from .memory.algebra import bind, normalize, random_vectors, unbind, unitary
from .memory.memory import NOTHING, Memory, cleanup, cleanup_rollout, raw_rollout, write
from .memory.reads import calibrated_read, fast_read, iterative_read
from .networks.readout import activations, predictions
from .runtime.threads import on_one_thread as _on_one_thread
from .tasks.features import recent_tokens, token_counts
from .tasks.make_task import make_task
from .tasks.task import bayes_filter, sample_walks
from .worlds.grid import Grid
from .worlds.hidden import hidden_markov
from .worlds.wander import every_transition, wander
from .worlds.world import Transitions, World, grid_world

# Every name that is imported above, apart from modules.
__all__ = ["othello", *(n for n, v in dict(globals()).items() if n[0] != "_" and not _ismodule(v))]

# Every experiment gives the numbers that its page and its command give.
for _name in __all__:
    if _name.startswith("run_") or _name == "examine":
        globals()[_name] = _on_one_thread(globals()[_name])
        globals()[_name].__module__ = __name__  # where pickle will find it
