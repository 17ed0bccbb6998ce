"""The list of experiments, which is also the list of commands."""

from ..settings import Settings
from .coherence.coverage import COVERAGE
from .coherence.scoring import COHERENCE
from .coherence.settings import TripSettings
from .experiment import Experiment
from .language.chess_games import LLM_CHESS
from .language.cities import LLM_CITIES
from .language.city_edits import LLM_EDIT
from .language.next_token import LLM_NEXT
from .memory.one_step import CHANCE, STEP
from .memory.plans import PLAN, PLAN_SWEEP
from .memory.rollouts import ROLLOUT
from .memory.settings import OneTripSettings
from .memory.sweeps import PINS, SWEEP, VARIATIONS
from .memory.unseen import GENERALIZE, KERNEL, ORDER
from .networks.editing import EDIT
from .networks.probing import PROBE
from .networks.training import TRAIN
from .othello.one_game import OTHELLO_GAME
from .othello.scores import OTHELLO
from .report.training import EXAMINE, EXAMINE_HISTORY
from .transfer import TRANSFER

EXPERIMENTS: tuple[Experiment, ...] = (
    *(ROLLOUT, STEP, SWEEP, PINS, VARIATIONS, GENERALIZE, KERNEL, ORDER, CHANCE),
    *(PLAN, PLAN_SWEEP),
    *(TRAIN, PROBE, EDIT, COHERENCE, COVERAGE, OTHELLO, OTHELLO_GAME),
    *(EXAMINE, EXAMINE_HISTORY, TRANSFER),
    *(LLM_NEXT, LLM_CITIES, LLM_EDIT, LLM_CHESS),
)

# A page's link can also hold what only its pictures need. These commands pass over that.
PAGE_SETTINGS: dict[str, type[Settings]] = {"coherence": TripSettings, "coverage": TripSettings}
PAGE_SETTINGS |= {"plan": OneTripSettings, "plan-sweep": OneTripSettings}
