"""A network's loss, what a probe reads from it, and what an edit does to it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..arrays import Floats
from ..evidence.verdicts import LASTS, WORKS, control
from ..experiments.networks.cups import Tracking
from ..experiments.networks.edit_result import ARMS, DIRECTIONS, EditResult
from ..experiments.networks.probing import FEATURES, ProbeResult, ProbeScore
from ..experiments.networks.training import LossCurve, TrainingRun
from .charts import Bar, Chart, axis, bar, bars, dots, line, lines, links, scatter, share_axis
from .notebook import figure_of

FEATURE_LOOKS = {
    "untrained": ("Untrained", "untrained"),
    "counts": ("Token counts", "counts"),
    "trained": ("Trained", "network"),
}
ARM_CONCEPTS = {name: name for name in ARMS} | {"none": "baseline"}
ACCURACY, BEST = share_axis("How often the probe is right"), "Best possible"
ERROR = "Error for the place it was told (less is better)"


def loss_chart(curve: LossCurve, steps: int | None = None, title: str = "") -> Chart:
    """`steps` is where training will end, so that the axes hold still while it runs."""
    ends = [0, steps or curve.steps[-1]]
    series = [
        line("Blind guess", "baseline", ends, [curve.blind] * 2),
        line(BEST, "ceiling", ends, [curve.floor] * 2),
        line("Network", "network", curve.steps, curve.losses),
    ]
    room = max(curve.blind - curve.floor, 0.01)
    top = max(curve.blind + room / 4, *curve.losses)
    y = axis("Loss: its surprise at each token, in nats", max(curve.floor - 0.12 * room, 0), top)
    return lines(title, series, axis("Training steps", 0, ends[1]), y, height=330)


@figure_of(TrainingRun)
def training_chart(trained: TrainingRun) -> Chart:
    return loss_chart(trained.curve, title="How well it predicts (lower is better)")


def token_chart(
    title: str, tokens: Sequence[str], concept: str, chances: Floats, truth: Floats
) -> Chart:
    items = [
        bar(token, concept, chance, truth=true)
        for token, chance, true in zip(tokens, chances, truth, strict=True)
    ]
    return bars(title, items, share_axis("Its chances; the true ones are outlined"))


def _score_bar(name: str, features: str, score: ProbeScore, gap: bool = False) -> Bar:
    concept = FEATURE_LOOKS[features][1] if features in FEATURE_LOOKS else "baseline"
    return bar(name, concept, score.accuracy, score.interval, gap)


def _under_ceiling(title: str, items: list[Bar], result: ProbeResult) -> Chart:
    marks = [bar(BEST, "ceiling", result.readings["ceiling"].accuracy)]
    if "accuracy" in result.finding.marks:
        marks.append(bar("Pass: over", "chosen", result.finding.marks["accuracy"]))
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


def by_move_chart(result: ProbeResult) -> Chart:
    moves, read = result.trained.task.move_numbers, result.readings
    series = [line(BEST, "ceiling", moves, read["ceiling"].by_move)]
    series += [line(*look, moves, read[name].by_move) for name, look in FEATURE_LOOKS.items()]
    return lines("Over all walks", series, axis("Moves made"), ACCURACY)


def belief_cloud(title: str, beliefs: Floats, true: Floats, states: Sequence[str]) -> Chart:
    """Each of `beliefs` (N, S) is a mixture of the corners, and has the color of its `true` one."""
    angles = np.pi / 2 + 2 * np.pi * np.arange(len(states)) / len(states)
    corners = np.column_stack([np.cos(angles), np.sin(angles)])
    frame = np.array([corners.min(axis=0) - 0.25, corners.max(axis=0) + 0.2])  # which holds still
    points, places = (beliefs @ corners).clip(*frame).round(3), (true @ corners + 1) / 2
    names = dots("", "place", corners, [f"sure of {state}" for state in states], printed=True)
    unseen = {"marker": {"opacity": 0}, "hoverinfo": "skip"}
    sides = np.where(corners[:, 1] < 0, "bottom center", "top center").tolist()
    groups = [
        links("", "baseline", np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)),
        dots("", "network", points, places=(1.6 * places - 0.3).clip(0, 1), size=3),
        names | unseen | {"textposition": sides, "cliponaxis": False},
        dots("", "place", frame) | unseen,
    ]
    return scatter(title, groups, height=260)


def tracking_chart(tracked: Mapping[tuple[str, str], Tracking]) -> Chart:
    """`tracked` is by name and concept."""
    most = min(len(each.right) for each in tracked.values())
    series = [line("Guessing", "baseline", [0, most - 1], [1 / 3] * 2)]
    for look, each in tracked.items():
        band = (each.right + np.outer([-1.96, 1.96], each.error)).clip(0, 1)[:, :most]
        series.append(line(*look, range(most), each.right[:most], band))
    return lines("Over many shuffles", series, axis("Swaps"), share_axis("Ball found"), 250)


def edit_chart(done: EditResult) -> Chart:
    """Every edit beside its controls, at the first step that tells the two places apart."""
    step = done.telling_step
    items = []
    for name, arm in done.arms.items():
        off = arm.over(step)
        items.append(bar(ARMS[name], ARM_CONCEPTS[name], off.mean, off.interval, name == "probe"))
    when = ("", ", one move later")[step] if step < 2 else f", {step} moves later"
    x = share_axis(ERROR)
    share = LASTS if any(done.lasts(arm) for arm in DIRECTIONS) else WORKS
    mark = bar("Pass: under", "chosen", share * control(done.scores("probe")["distance"]).value)
    return bars(f"Every kind of edit, over {done.cases} walks{when}", items, x, [mark])


def roll_chart(done: EditResult) -> Chart:
    steps, series = np.arange(len(done.truth)), []
    for name, arm in done.arms.items():
        band = np.transpose([arm.over(step).interval or (None, None) for step in steps.tolist()])
        series.append(line(ARMS[name], ARM_CONCEPTS[name], steps, arm.distance, band))
    # One of two heights, so that the axis holds still while the strength changes.
    top = 0.75 if all(arm.distance.max() < 0.75 for arm in done.arms.values()) else 1
    y = axis(ERROR, 0, top, percent=True)
    return lines("Error as the walk goes on", series, axis("Moves after the edit"), y, height=330)


@figure_of(EditResult)
def edit_charts(done: EditResult) -> list[Chart]:
    return [edit_chart(done), roll_chart(done)]
