"""How far ahead the memory is right, why it goes wrong, and how that varies with its settings."""

import numpy as np

from ..arrays import Floats
from ..experiments.memory.rollout_result import CAUSES, OWN_ARMS, RolloutResult
from ..experiments.memory.sweeps import ComparedResult, SweepResult
from .charts import Bar, Chart, Line, axis, bar, bars, heatmap, line, lines, share_axis
from .notebook import figure_of

ARM_LOOKS = {
    "best_possible": ("Best possible", "ceiling"),
    "stay_put": ("No model", "baseline"),
    "raw": ("No cleanup", "raw"),
    "cleanup": ("With cleanup", "cleanup"),
}
CAUSE_LOOKS = {
    "never_written": ("Move never stored", "unwritten"),
    "interference": ("Memories blurred", "interference"),
    "chance": ("Chance", "chance"),
}
AXIS_LABELS = {"beta": "Sharpness β", "dim": "Dimensions D", "budget": "Wandering budget"}
COMPARED_LOOKS = {
    "a": ("A", "probe"),
    "b": ("B", "unwritten"),
    "gaussian_count": ("Unchanged", "cleanup"),
    "unitary_count": ("Unitary keys", "counts"),
    "gaussian_once": ("Write once", "unwritten"),
    "unitary_once": ("Both", "probe"),
}


def seeds_bar(name: str, concept: str, seeds: Floats, gap: bool = False) -> Bar:
    """The mean, with a whisker from the worst seed to the best."""
    return bar(name, concept, seeds.mean(), (seeds.min(), seeds.max()), gap)


def arms_of(scored: RolloutResult) -> list[str]:
    """The ceiling is left out where it is 100% all along, as in any world without chance."""
    certain = scored.mean("best_possible").min() > 1 - 1e-6
    return [arm for arm in ARM_LOOKS if arm != "best_possible" or not certain]


def arm_line(scored: RolloutResult, arm: str, *look: str, dash: str | None = None) -> Line:
    """One arm by step, for as long as enough paths are left to give a steady score."""
    last, banded = scored.final_step, arm in OWN_ARMS and len(scored.written) > 1
    band = [edge[:last] for edge in scored.band(arm)] if banded else None
    name, concept = look or ARM_LOOKS[arm]
    return line(name, concept, np.arange(1, last + 1), scored.mean(arm)[:last], band, dash)


@figure_of(RolloutResult)
def decay_chart(scored: RolloutResult, title: str = "Accuracy by step", height: int = 340) -> Chart:
    series = [arm_line(scored, arm) for arm in arms_of(scored)]
    y = share_axis("Rollouts still in the right place")
    return lines(title, series, axis("Steps ahead"), y, height)


def causes_chart(scored: RolloutResult, causes: tuple[str, ...] = CAUSES) -> Chart:
    items = [
        seeds_bar(*CAUSE_LOOKS[cause], seeds)
        for cause, seeds in zip(causes, scored.causes.T, strict=False)
    ]
    never = max(0, 1 - scored.causes.mean(axis=0).sum())
    items.append(bar("Never wrong", "cleanup", never, gap=True))
    return bars("Why cleanup first went wrong", items, share_axis("Share of rollouts"))


def held_out_chart(held: dict[str, float]) -> Chart:
    items = [
        bar("Memory", "cleanup", held["memory"]),
        bar("Count table", "counts", held["count_table"]),
        bar("No model", "baseline", held["stay_put"]),
    ]
    title = "The last {scored_rows:,} rows, after writing the first {written_rows:,}".format(**held)
    ceiling = bar(*ARM_LOOKS["best_possible"], held["best_possible"])
    return bars(title, items, share_axis("Next state right"), [ceiling])


def value_name(value: float | None) -> str:
    return "all" if value is None else f"{value:,g}"


@figure_of(SweepResult)
def sweep_chart(swept: SweepResult) -> Chart:
    """A heat map of one arm for two settings, and lines of both arms for one."""
    arm, _, horizon = swept.measure.partition("_")
    last = swept.points[0].final_step
    scale = (
        axis("Steps that it can be trusted", 0, last)
        if horizon
        else share_axis(f"Accuracy at step {last}")
    )
    x = axis(AXIS_LABELS[swept.x_name], names=[value_name(value) for value in swept.x])
    if swept.y_name:
        y = axis(AXIS_LABELS[swept.y_name], names=[value_name(value) for value in swept.y])
        return heatmap(ARM_LOOKS[arm][0], swept.values(swept.measure)[0], x, y, scale, arm)
    series = []
    for each in ("raw", "cleanup") if horizon else arms_of(swept.points[0]):
        mean, *band = swept.values(f"{each}_horizon" if horizon else each)[:, 0]
        banded = each in OWN_ARMS
        series.append(line(*ARM_LOOKS[each], np.arange(len(mean)), mean, band if banded else None))
    return lines("The whole sweep", series, x, scale)


@figure_of(ComparedResult)
def compared_charts(compared: ComparedResult) -> list[Chart]:
    """One chart for each arm."""
    first, charts = next(iter(compared.results.values())), []
    dashes = ("solid", "dashdot", "dashed", "long")
    for arm in OWN_ARMS:
        series = [arm_line(first, reference) for reference in arms_of(first)[:-2]]
        for (name, scored), dash in zip(compared.results.items(), dashes, strict=False):
            series.append(arm_line(scored, arm, *COMPARED_LOOKS[name], dash=dash))
        charts.append(lines(ARM_LOOKS[arm][0], series, axis("Steps ahead"), share_axis("Accuracy")))
    return charts
