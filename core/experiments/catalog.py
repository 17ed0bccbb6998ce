"""The list of experiments, which is also the list of commands."""

from .editing import EDIT
from .experiment import Experiment
from .one_step import CHANCE, STEP
from .probing import PROBE
from .rollouts import ROLLOUT
from .sweeps import PINS, SWEEP, VARIATIONS
from .training import TRAIN
from .unseen import GENERALIZE, KERNEL, ORDER

EXPERIMENTS: tuple[Experiment, ...] = (
    *(ROLLOUT, STEP, SWEEP, PINS, VARIATIONS, GENERALIZE, KERNEL, ORDER, CHANCE),
    *(TRAIN, PROBE, EDIT),
)
