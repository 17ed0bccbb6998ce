"""A rough one-core time of the transfer experiment."""

from ..evidence.transfer import FINE_TUNING, LABEL_SETS
from ..experiments.networks.settings import TrainSettings
from ..experiments.transfer import HIDDEN, PRETRAINING_STEPS, TransferSettings, line_world
from ..tasks.make_task import make_task
from .networks import forward_seconds


def transfer_seconds(settings: TransferSettings) -> float:
    walks = 2 * LABEL_SETS * FINE_TUNING.steps * settings.examples + 64 * PRETRAINING_STEPS
    task, size = (
        make_task(line_world(settings.states)),
        TrainSettings(model=settings.model, hidden=HIDDEN),
    )
    return 1 + 2.5 * forward_seconds(task, size, walks)
