"""A network's loss, what a probe reads from it, and what an edit does to it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..arrays import Floats
from ..evidence.verdicts import WORKS, control
from ..experiments.networks.edit_result import ARMS, EditResult
from ..experiments.networks.probe_pictures import Plane
from ..experiments.networks.probing import FEATURES, ProbeResult, ProbeScore
from ..experiments.networks.training import LossCurve, TrainingRun
from .charts import Bar, Chart, axis, bar, bars, dots, line, lines, links, scatter, share_axis
from .notebook import figure_of

FEATURE_LOOKS = {
    "untrained": ("Untrained", "untrained"),
    "counts": ("Counts", "counts"),
    "trained": ("Trained", "network"),
}
ARM_LOOKS = {
    "none": ("None", "baseline"),
    "random": ("Random", "random"),
    "probe": ("Probe", "probe"),
    "mean_difference": ("Mean diff.", "mean_difference"),
    "patch": ("Patch", "patch"),
}
ACCURACY, BEST = share_axis("Read correctly"), "Best possible"
MISPLACED, LATER = "Probability misplaced", axis("Moves after the edit")


def loss_chart(curve: LossCurve, steps: int | None = None, title: str = "") -> Chart:
    """`steps` is where training will end, so that the axes hold still while it runs."""
    ends = [0, steps or curve.steps[-1]]
    series = [
        line("Blind guess", "baseline", ends, [curve.blind] * 2),
        line("Floor", "ceiling", ends, [curve.floor] * 2),
        line("Network", "network", curve.steps, curve.losses),
    ]
    room = max(curve.blind - curve.floor, 0.01)
    top = max(curve.blind + room / 4, *curve.losses)
    y = axis("Loss (nats per token)", max(curve.floor - 0.12 * room, 0), top)
    return lines(title, series, axis("Training steps", 0, ends[1]), y, height=330)


@figure_of(TrainingRun)
def training_chart(trained: TrainingRun) -> Chart:
    return loss_chart(trained.curve, title="Surprise at the next token")


def token_chart(
    title: str, tokens: Sequence[str], concept: str, chances: Floats, truth: Floats
) -> Chart:
    items = [
        bar(token, concept, chance, truth=true)
        for token, chance, true in zip(tokens, chances, truth, strict=True)
    ]
    return bars(title, items, share_axis("Chance, with the truth outlined"))


def _score_bar(name: str, features: str, score: ProbeScore, gap: bool = False) -> Bar:
    concept = FEATURE_LOOKS[features][1] if features in FEATURE_LOOKS else "baseline"
    return bar(name, concept, score.accuracy, score.interval, gap)


def _under_ceiling(title: str, items: list[Bar], result: ProbeResult) -> Chart:
    marks = [bar(BEST, "ceiling", result.readings["ceiling"].accuracy)]
    if "accuracy" in result.finding.marks:
        marks.append(bar("Pass mark", "chosen", result.finding.marks["accuracy"]))
    return bars(title, items, ACCURACY, marks)


@figure_of(ProbeResult)
def score_chart(
    result: ProbeResult,
    names: Iterable[str] = FEATURES,
    title: str = "The same probe, given different things",
) -> Chart:
    items = [_score_bar(FEATURES[n], n, result.readings[n], gap=n == "shuffled") for n in names]
    return _under_ceiling(title, items, result)


def layer_chart(result: ProbeResult) -> Chart:
    items = []
    for number, scores in enumerate(zip(result.layers, result.untrained_layers, strict=True), 1):
        items.append(_score_bar(f"Layer {number}, trained", "trained", scores[0], gap=True))
        items.append(_score_bar(f"Layer {number}, untrained", "untrained", scores[1]))
    return _under_ceiling("Layer by layer", items, result)


def by_move_charts(result: ProbeResult) -> tuple[Chart, Chart]:
    """The probe's accuracy along a walk, and its distance from the posterior."""
    moves, read, x = result.trained.task.move_numbers, result.readings, axis("Moves made")
    accuracy = [line("Best", "ceiling", moves, read["ceiling"].by_move)]
    accuracy += [line(*look, moves, read[name].by_move) for name, look in FEATURE_LOOKS.items()]
    distance = [line(*look, moves, read[name].distance) for name, look in FEATURE_LOOKS.items()]
    return (
        lines("The probe's best guess, over all walks", accuracy, x, ACCURACY),
        lines("Its whole belief", distance, x, share_axis("Distance from the posterior")),
    )


def checkpoint_chart(result: ProbeResult, by_step: Mapping[int, ProbeScore]) -> Chart:
    places, read = np.arange(len(by_step)), result.readings
    band = np.transpose([score.interval for score in by_step.values()])
    series = [
        line("Best", "ceiling", places, [read["ceiling"].accuracy] * len(places)),
        line("Counts", "counts", places, [read["counts"].accuracy] * len(places)),
        line("Network", "network", places, [score.accuracy for score in by_step.values()], band),
    ]
    x = axis("Training steps (uneven spacing)", names=[f"{step:,}" for step in by_step])
    return lines("A new probe at each checkpoint", series, x, ACCURACY)


def plane_charts(title: str, plane: Plane, places: Floats) -> list[Chart]:
    """One for each checkpoint. Rows count downward, and a chart's y upward."""
    return [
        scatter(
            title,
            [dots("", "network", points, places=places, size=5), links("", "truth", ends)],
            height=300,
        )
        for points, ends in zip(plane.points * [1, -1], plane.links * [1, -1], strict=True)
    ]


def edit_chart(done: EditResult) -> Chart:
    """Every edit beside its controls, at the first step that tells the two places apart."""
    step = done.telling_step
    items = []
    for name, arm in done.arms.items():
        off = arm.over(step)
        items.append(bar(ARMS[name], ARM_LOOKS[name][1], off.mean, off.interval, name == "probe"))
    when = ("", ", one move later")[step] if step < 2 else f", {step} moves later"
    x = share_axis(f"{MISPLACED} (less is better)")
    mark = bar("Pass mark", "chosen", WORKS * control(done.scores("probe")["distance"]).value)
    return bars(f"How far from the truth over there{when}?", items, x, [mark])


def roll_chart(
    done: EditResult, title: str = "Does the edit hold?", top: float | None = None
) -> Chart:
    steps, series = np.arange(len(done.truth)), []
    for name, arm in done.arms.items():
        band = np.transpose([arm.over(step).interval or (None, None) for step in steps.tolist()])
        series.append(line(*ARM_LOOKS[name], steps, arm.distance, band))
    y = axis(MISPLACED, 0, top or roll_top(done), percent=True)
    return lines(title, series, LATER, y, height=330)


def roll_top(*results: EditResult) -> float:
    """One of two heights, so that the axis holds still while the strength changes."""
    return 0.75 if all(a.distance.max() < 0.75 for r in results for a in r.arms.values()) else 1


def strangeness_chart(done: EditResult) -> Chart:
    steps = np.arange(len(done.truth))
    series = [line(*ARM_LOOKS[name], steps, arm.strangeness) for name, arm in done.arms.items()]
    y = axis("Distance to the nearest usual state", 0)
    return lines("Has the network been here before?", series, LATER, y, height=330)


@figure_of(EditResult)
def edit_charts(done: EditResult) -> list[Chart]:
    return [edit_chart(done), roll_chart(done)]
