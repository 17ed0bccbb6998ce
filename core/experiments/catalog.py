"""The list of experiments, which is also the list of commands."""

from .coherence import COHERENCE
from .coverage import COVERAGE
from .editing import EDIT
from .experiment import Experiment
from .one_step import CHANCE, STEP
from .order import ORDER
from .othello import OTHELLO
from .othello_game import OTHELLO_GAME
from .probing import PROBE
from .rollouts import ROLLOUT
from .settings import Settings
from .sweeps import PINS, SWEEP, VARIATIONS
from .training import TRAIN
from .trips import TripSettings
from .unseen import GENERALIZE, KERNEL

EXPERIMENTS: tuple[Experiment, ...] = (
    *(ROLLOUT, STEP, SWEEP, PINS, VARIATIONS, GENERALIZE, KERNEL, ORDER, CHANCE),
    *(TRAIN, PROBE, EDIT, COHERENCE, COVERAGE, OTHELLO, OTHELLO_GAME),
)

# A page's link can also hold what only its pictures need. These commands pass over that.
PAGE_SETTINGS: dict[str, type[Settings]] = {"coherence": TripSettings, "coverage": TripSettings}
