"""The list of experiments, which is also the list of commands."""

from .experiment import Experiment
from .rollouts import ROLLOUT

EXPERIMENTS: tuple[Experiment, ...] = (ROLLOUT,)
