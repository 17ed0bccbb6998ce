"""The report on a network that the lab trains or ships, at its end and along the way."""

import json
from functools import cache
from typing import Any

from ...errors import InputError
from ...evidence.verdicts import Finding
from ...language.loading import load_language_model
from ...language.text_model import TextModel
from ...othello.model import SHIPPED, shipped_model
from ...othello.task import OthelloTask
from ...runtime.progress import ProgressCallback, silent, stage
from ...tasks.make_task import make_task
from ...worlds.tic_tac_toe import TicTacToe
from ...worlds.world import World
from ..experiment import Experiment
from ..networks.settings import TrainSettings
from ..networks.training import TrainingRun, run_training
from .comparison import History
from .examine import TESTS, Report, check_request, examine

EARLY_WALKS = 300  # for a checkpoint before the last, to keep the wait short
RULES = {"tic-tac-toe": TicTacToe, "othello": OthelloTask}  # worlds that list no states


def examine_trained(
    trained: TrainingRun, report: ProgressCallback = silent, **asked: Any
) -> Report:
    return examine(trained.network, trained.task, trained.settings.seed, report=report, **asked)


def examine_checkpoints(trained: TrainingRun, report: ProgressCallback = silent) -> History:
    """`report` is handed the `History` so far."""
    reports: dict[int, Report] = {}
    for done, (step, network) in enumerate(trained.checkpoints.items()):
        part = stage(report, done, len(trained.checkpoints), shown=History(dict(reports)))
        if network is trained.network:
            reports[step] = examine_trained(trained, part)
        else:
            seed = trained.settings.seed
            reports[step] = examine(network, trained.task, seed, walks=EARLY_WALKS, report=part)
    return History(reports)


def run_report(
    world: Any, settings: TrainSettings, report: ProgressCallback = silent, **asked: Any
) -> Report:
    """Train a network on a world or on rules, and examine it with the `tests` and `budget` asked.

    Othello's network takes an hour to train, so the one that comes with the lab is examined.
    """
    check_request(**asked)
    if not isinstance(world, OthelloTask):
        return examine_trained(run_training(world, settings, report), report, **asked)
    if settings != TrainSettings(seed=settings.seed):
        raise InputError("Othello's network is already trained, so it takes only a seed.")
    model = shipped_model()
    return examine(
        model.trained, world, settings.seed, untrained=model.untrained, report=report, **asked
    )


def examine_llm(
    name: str, world: Any, settings: TrainSettings, report: ProgressCallback = silent, **asked: Any
) -> Report:
    """A pretrained language model, told the world by the default prompt."""
    check_request(**asked)
    if settings != TrainSettings(seed=settings.seed, task=settings.task):
        raise InputError("A language model is already trained, so it takes only a seed and a task.")
    task = make_task(world, settings.task)
    model = TextModel(load_language_model(name), task)
    return examine(model, task, settings.seed, report=report, **asked)


@cache
def recorded_othello() -> Report:
    """What `wmlab examine --world othello --json` printed, which takes half a minute."""
    printed = json.loads(SHIPPED.with_name("report.json").read_text("utf-8"))
    found = {test: Finding.from_summary(printed[test]) for test in TESTS}
    return Report(**found, notes=tuple(printed["notes"]), prompt="")


def run_report_history(
    world: World, settings: TrainSettings, report: ProgressCallback = silent
) -> History:
    """Train a network, and examine each of its checkpoints."""
    return examine_checkpoints(run_training(world, settings, report))


EXAMINE = Experiment(
    "examine", "Test whether a network's state is readable, used and coherent.",
    run_report, TrainSettings, "world-a",
)  # fmt: skip
EXAMINE_HISTORY = Experiment(
    "examine-history", "Show how that report fills in along training.",
    run_report_history, TrainSettings, "world-a",
)  # fmt: skip
