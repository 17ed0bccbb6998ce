"""How often plans arrive, against how often single steps are right."""

import numpy as np

from ..experiments.memory.plans import PlanResult, PlanSweepResult
from .charts import Chart, bar, bars, dots, links, scatter, share_axis
from .notebook import figure_of
from .rollouts import seeds_bar

PLANNER_LOOKS = {
    "trusting": ("Trusting", "trusting"),
    "wary": ("Wary", "wary"),
    "true": ("True map", "baseline"),
}


@figure_of(PlanResult)
def arrivals_chart(scored: PlanResult, replanning: bool = False) -> Chart:
    items = []
    for name, (label, concept) in PLANNER_LOOKS.items():
        scores = scored.scores[name]
        items.append(seeds_bar(label, concept, scores["arrived"], gap=replanning))
        if replanning:
            items.append(seeds_bar(f"{label}, plans again", concept, scores["arrived_replanning"]))
    one_step = bar("Single moves correct", "ceiling", scored.one_step.mean())
    return bars("Each planner, on many trips", items, share_axis("Trips that arrive"), [one_step])


def false_moves_chart(scored: PlanResult, planner: str) -> Chart:
    scores = scored.scores[planner]
    items = [
        seeds_bar("Moves it trusts", "baseline", scores["false_in_model"]),
        seeds_bar("Moves it plans", "wrong", scores["false_in_plans"]),
        seeds_bar("Whole plans", planner, scores["plans_with_false"], gap=True),
    ]
    return bars("How much of it is false?", items, share_axis("Share that cannot happen"))


@figure_of(PlanSweepResult)
def budgets_chart(swept: PlanSweepResult, height: int = 345) -> Chart:
    """A dot for each seed at each budget."""
    one_step = np.concatenate([point.one_step for point in swept.points])
    labels = [
        f"Budget {'all' if budget is None else f'{budget:,}'}, seed {repeat + 1}"
        for budget, point in zip(swept.budgets, swept.points, strict=True)
        for repeat in range(len(point.one_step))
    ]
    true = swept.points[0].mean("true")
    groups = [
        links("If plans were as right as steps", "baseline", [[(0, 0), (1, 1)]]),
        links("Planning with the true map", "ceiling", [[(0, true), (1, true)]]),
    ]
    for name in ("wary", "trusting"):
        arrivals = np.concatenate([point.scores[name]["arrived"] for point in swept.points])
        groups.append(
            dots(*PLANNER_LOOKS[name], np.column_stack([one_step, arrivals]), labels, size=9)
        )
    x, y = share_axis("Single steps that the memory gets right"), share_axis("Trips that arrive")
    return scatter("One dot for each memory", groups, x, y, equal=False, height=height)
