"""Rough one-core times of training, probing and editing."""

from ..arrays import stream
from ..experiments.networks.edit_cases import MOST_CASES
from ..experiments.networks.settings import N_WALKS, EditSettings, ProbeSettings, TrainSettings
from ..experiments.networks.training import TrainingRun, training_settings
from ..networks.models import KINDS
from ..tasks.make_task import make_task
from ..tasks.walks import WalkTask
from ..worlds.world import World


def _matrices(task: WalkTask, settings: TrainSettings) -> list[tuple[int, int]]:
    """The shapes of a network's inner matrices, which take most of its time."""
    network = KINDS[settings.model].random(task, settings.hidden or 0, stream(0, "shapes"))
    stacks = (network.weights[name] for name in network.orthogonalized)
    return [m.shape for stack in stacks for m in stack.reshape(-1, *stack.shape[-2:])]


def forward_seconds(task: WalkTask, settings: TrainSettings, walks: int) -> float:
    """A rough one-core time for reading `walks` walks, with no auto left in `settings`."""
    per_token = sum(4e-8 + (2e-9 + 2.5e-11 * n) * m for n, m in _matrices(task, settings))
    return walks * task.n_reads * task.stride * per_token


def training_seconds(world: World, settings: TrainSettings) -> float:
    settings = training_settings(world, settings)
    assert settings.hidden and settings.steps
    task = make_task(world, settings.task)
    muon = 2e-4 + sum(3.5e-10 * n * m * min(n, m) for n, m in _matrices(task, settings))
    step = 3 * forward_seconds(task, settings, KINDS[settings.model].batch) + muon
    return (
        0.1
        + settings.steps * step
        + min(settings.steps, 21) * forward_seconds(task, settings, N_WALKS)
    )


def probe_seconds(trained: TrainingRun, settings: ProbeSettings) -> float:
    """A rough one-core time for one probe."""
    task = trained.task
    per_row = (3e-5 if settings.probe == "mlp" else 4e-6) + 6e-7 * task.world.n_states
    return (
        0.05
        + N_WALKS * task.n_reads * per_row
        + forward_seconds(task, trained.settings, 2 * N_WALKS)
    )


def edit_seconds(trained: TrainingRun, settings: EditSettings) -> float:
    """A rough one-core time for `edit_network`."""
    walks = N_WALKS + 6 * MOST_CASES * (1 + settings.roll / trained.task.n_reads)
    return 0.25 + 0.02 * settings.roll + forward_seconds(trained.task, trained.settings, int(walks))
