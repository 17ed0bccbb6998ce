"""Transfer: what a fine-tuned network says in each state, and its inductive bias."""

from ..evidence.estimates import Estimate
from ..experiments.transfer import TransferResult
from .charts import Chart, axis, bar, bars, share_axis
from .notebook import figure_of

LOOKS = {  # (name, concept)
    "trained": ("Pretrained", "network"),
    "untrained": ("Not pretrained", "untrained"),
    "oracle": ("Knows the states", "ceiling"),
    "constant": ("Always says A", "baseline"),
    "coin": ("Tosses a coin", "chance"),
}
TITLES = {"r_ib": "Same state, same label", "d_ib": "Different states, different labels"}
AXES = {"r_ib": axis("Score (called R-IB)", 0, 1.1), "d_ib": axis("Score (called D-IB)", 0, 1.1)}


def answers_chart(result: TransferResult, name: str, task: int) -> Chart:
    title, concept = LOOKS[name]
    labels, shares = result.labels[task], result.says_one[name][task]
    items = [
        bar(
            f"State {state + 1}: {'AB'[label]}",
            concept,
            shares[state] if label else 1 - shares[state],
        )
        for state, label in enumerate(labels.tolist())
    ]
    return bars(title, items, share_axis("New walks labeled correctly"))


def _band(score: Estimate) -> tuple[float | None, float | None]:
    """Unlike a share, either score can pass 0 or 1."""
    return (
        (None, None)
        if score.mean is None
        else (score.mean - score.margin, score.mean + score.margin)
    )


def _bar(name: str, concept: str, score: Estimate, gap: bool = False) -> bar:
    value = None if score.mean is None else round(score.mean, 2) + 0.0  # never −0
    return bar(name, concept, value, _band(score) if "trained" in name else None, gap)


@figure_of(TransferResult)
def bias_charts(result: TransferResult) -> list[Chart]:
    charts = []
    for measure, title in TITLES.items():
        scores = {name: result.score(name, measure) for name in LOOKS}
        items = [_bar(*LOOKS[name], score, name == "oracle") for name, score in scores.items()]
        charts.append(bars(title, items, AXES[measure]))
    split = [
        _bar(
            f"{LOOKS[name][0]}: {word} legal moves",
            LOOKS[name][1],
            result.score(name, f"d_ib_{word}_legal"),
            word == "same",
        )
        for name in ("trained", "untrained")
        for word in ("same", "other")
    ]
    return [
        *charts,
        bars("Telling two states apart", split, AXES["d_ib"]),
    ]
