"""Probe's guesses: what a score is worth without its baselines."""

from core.wording import change, percent

from ...context import PageContext
from ...exercises import try_this
from ..networks import network
from .views import result

UNDER_HALF, MOSTLY, PERFECT = "Under half right", "Most of the time", "Perfectly"
CHANCE, ABOVE_CHANCE = "About 4%", "Several times that"
HARDLY, RISES = "By 10 points at most", "By more than 10 points"


@try_this(
    "Use no network",
    "In World A every walk starts in the middle of an open room. The probe gets no network, only "
    "how often each move has come. How does it do?",
    (UNDER_HALF, MOSTLY, PERFECT),
    expected=PERFECT,
    world="world-a",
)
def judge_counts(ctx: PageContext) -> tuple[str, str]:
    counts = result(ctx).readings["counts"].accuracy
    return PERFECT if counts > 0.95 else MOSTLY if counts > 0.5 else UNDER_HALF, (
        f"Counts reach {percent(counts)}, because the column is just rights minus lefts. So here a "
        "perfect score on the network proves nothing."
    )


@try_this(
    "Barely train",
    "A network gets only 10 training steps in World B. Guessing the cell scores 4%. What "
    "does the probe score?",
    (CHANCE, ABOVE_CHANCE),
    expected=ABOVE_CHANCE,
    settings={"steps": 10},
    world="world-b",
)
def judge_short_training(ctx: PageContext) -> tuple[str, str]:
    found, own = network(ctx), result(ctx).readings["trained"].accuracy
    return ABOVE_CHANCE if own > 0.15 else CHANCE, (
        f"It reads {percent(own)}, while the loss has come {percent(found.progress)} of the way to "
        "the best possible. A score means nothing without the untrained network beside it."
    )


@try_this(
    "Use a stronger probe",
    "An MLP, a small network of its own, replaces the probe on World B's untrained network. Does "
    "its score rise?",
    (HARDLY, RISES),
    expected=RISES,
    settings={"probe": "mlp"},
    world="world-b",
)
def judge_strong_probe(ctx: PageContext) -> tuple[str, str]:
    linear, mlp = (result(ctx, kind).readings["untrained"].accuracy for kind in ("linear", "mlp"))
    told = f"It {change(linear, mlp)}."
    if mlp <= linear + 0.1:
        return HARDLY, f"{told} This time the stronger probe finds little more."
    why = "Random weights keep traces of recent tokens, and a strong probe works out the cell."
    return RISES, f"{told} {why}"
