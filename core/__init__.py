"""World Model Lab's core: plain numpy, meant to be read.

    >>> result = run_rollouts(load_world("open-9x9"), RolloutSettings(beta=15, budget=None))
    >>> result.usable_horizon("raw")
    32

The names in `__all__` are the public library, and later releases keep them. Modules below this
one are for reading, and may be rearranged.

Shapes
    S states      A actions     D dimensions of a code      K seeds
    N rollouts    H steps ahead, or a network's hidden units
    B sequences   T tokens in one      V kinds of token     L layers

Reading order
    1. worlds/grid.py, world.py, wander.py        what there is to model
    2. memory/algebra.py, memory.py               the whole written memory, a vector at a time
    3. experiments/rollouts.py, memory/fast.py    scoring it, and the same thing made quick
    4. memory/structured.py, reads.py             unseen states, and chance
    5. networks/tasks.py, bayes.py                what a network sees, and the best it could do
    6. networks/rnn.py, optimizer.py, training.py
    7. evidence/probes.py, edits.py               is the map readable, and is it used?
    8. networks/navigation.py, evidence/detours.py, myhill_nerode.py      is it coherent?
    9. networks/layers.py, transformer.py, worlds/othello.py, evidence/board_*.py
"""

from .errors import InputError
from .experiments.coherence import CoherenceSettings, run_coherence
from .experiments.coverage import CoverageSettings, run_coverage
from .experiments.describe import describe
from .experiments.editing import EditSettings, run_edits
from .experiments.one_step import StepSettings, run_chance, run_step
from .experiments.order import run_order
from .experiments.othello import run_othello
from .experiments.othello_game import run_othello_game
from .experiments.othello_settings import OthelloSettings
from .experiments.probing import ProbeSettings, run_probes
from .experiments.rollouts import RolloutSettings, run_rollouts
from .experiments.sweeps import SweepSettings, run_pinned, run_sweep, run_variations
from .experiments.training import TrainSettings, WalkSettings, run_training
from .experiments.unseen import UnseenSettings, run_kernel, run_unseen
from .memory.algebra import bind, normalize, random_vectors, unbind, unitary
from .memory.memory import NOTHING, Memory, cleanup, cleanup_rollout, raw_rollout, write
from .memory.reads import calibrated_read, fast_read, iterative_read
from .networks.weights_file import from_npz, to_npz
from .worlds.grid import Grid
from .worlds.loading import load_world, read_world
from .worlds.wander import every_transition, wander
from .worlds.world import Transitions, World, grid_world

__all__ = [
    "NOTHING",
    "CoherenceSettings",
    "CoverageSettings",
    "EditSettings",
    "Grid",
    "InputError",
    "Memory",
    "OthelloSettings",
    "ProbeSettings",
    "RolloutSettings",
    "StepSettings",
    "SweepSettings",
    "TrainSettings",
    "Transitions",
    "UnseenSettings",
    "WalkSettings",
    "World",
    "bind",
    "calibrated_read",
    "cleanup",
    "cleanup_rollout",
    "describe",
    "every_transition",
    "fast_read",
    "from_npz",
    "grid_world",
    "iterative_read",
    "load_world",
    "normalize",
    "random_vectors",
    "raw_rollout",
    "read_world",
    "run_chance",
    "run_coherence",
    "run_coverage",
    "run_edits",
    "run_kernel",
    "run_order",
    "run_othello",
    "run_othello_game",
    "run_pinned",
    "run_probes",
    "run_rollouts",
    "run_step",
    "run_sweep",
    "run_training",
    "run_unseen",
    "run_variations",
    "to_npz",
    "unbind",
    "unitary",
    "wander",
    "write",
]
