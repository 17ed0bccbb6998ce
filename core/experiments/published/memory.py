"""The values in the HeatherDB guide ("Build a world model", "World models"), measured again."""

from ...runtime.progress import ProgressCallback, silent
from ...worlds.presets import preset
from ..memory.rollouts import run_rollouts
from ..memory.settings import RolloutSettings, UnseenSettings
from ..memory.unseen import run_order, run_unseen
from .comparison import Comparison

SEEDS = 30
TOLERANCE = 0.10
STEPS = (1, 2, 4, 8, 16, 32)
# (transitions written in the guide, the budget used here): cleanup accuracy at STEPS
COVERAGE = {
    (135, 240): (0.46, 0.31, 0.11, 0.05, 0.01, 0.01),
    (247, 650): (0.76, 0.66, 0.49, 0.34, 0.24, 0.16),
    (324, 4000): (1.00, 1.00, 0.99, 0.99, 0.96, 0.94),
}
STAY_PUT = (0.14, 0.27, 0.14, 0.08, 0.04, 0.05)
ARM_STEPS = (1, 2, 3, 4, 8, 32)
# (name, arm, β): accuracy at ARM_STEPS
ARMS = {
    ("Cleanup", "cleanup", 5): (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    ("Raw at β = 5", "raw", 5): (1.0, 1.0, 0.71, 0.17, 0.03, 0.02),
    ("Raw at β = 15", "raw", 15): (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
}
RANDOM_CODES = {2: 0.01, 8: 0.01, 40: 0.02}  # training states: accuracy; structured codes give 1
ORDER = {"cyclic": (1.0, 1.0, 1.0), "dihedral": (0.26, 0.55, 1.0)}


def published_coverage(report: ProgressCallback = silent) -> list[Comparison]:
    source, rows = "HeatherDB guide: coverage", []
    note = (
        f"Each published column is a single wander. Ours is the mean of {SEEDS} seeds, at a budget "
        "that writes about as many transitions."
    )
    for done, ((written, budget), published) in enumerate(COVERAGE.items()):
        report(done / len(COVERAGE))
        result = run_rollouts(preset("open-9x9"), RolloutSettings(budget=budget, repeats=SEEDS))
        for step, value in zip(STEPS, published, strict=True):
            name, measured = f"{written} written, step {step}", result.mean("cleanup")[step - 1]
            rows.append(Comparison(source, name, value, float(measured), TOLERANCE, note))
    note = "The published baseline is one sample of 400 paths; at step 1 the exact value is 1/9."
    for step, value in zip(STEPS, STAY_PUT, strict=True):
        name, measured = f"Stay put, step {step}", result.mean("stay_put")[step - 1]
        rows.append(Comparison(source, name, value, float(measured), TOLERANCE, note))
    return rows


def published_arms(report: ProgressCallback = silent) -> list[Comparison]:
    source, rows = "HeatherDB guide: cleanup against raw", []
    note = (
        "These values need every transition written exactly once, which the guide does not say. "
        "After a wander, uneven counts make the raw arm fail a step sooner."
    )
    for done, ((label, arm, beta), published) in enumerate(ARMS.items()):
        report(done / len(ARMS))
        settings = RolloutSettings(budget=None, beta=beta, repeats=SEEDS)
        means = run_rollouts(preset("open-9x9"), settings).mean(arm)
        for step, value in zip(ARM_STEPS, published, strict=True):
            name = f"{label}, step {step}"
            rows.append(Comparison(source, name, value, float(means[step - 1]), TOLERANCE, note))
    return rows


def published_unseen(report: ProgressCallback = silent) -> list[Comparison]:
    source, rows = "HeatherDB guide: unseen states", []
    note = "This holds on a torus. With walls, one operator cannot express a bump."
    for done, (count, random) in enumerate(RANDOM_CODES.items()):
        report(done / len(RANDOM_CODES))
        result = run_unseen(preset("torus-9x9"), UnseenSettings(train_states=count, repeats=20))
        for method, value in (("structured", 1.0), ("random", random)):
            name = f"{method.capitalize()} codes, {count} training states"
            measured = float(result.accuracy[method].mean())
            rows.append(Comparison(source, name, value, measured, 0.03, note))
    note = (
        "The guide gives neither the size of its groups nor their actions, so the dihedral "
        "digits are not compared. What carries over is that operators fail there and per-state "
        "maps do not."
    )
    tests = {"held_out": "a held-out step", "two_steps": "two steps", "maps": "per-state maps"}
    measures = run_order(UnseenSettings(repeats=20)).summary()
    for world, published in ORDER.items():
        for (test, label), value in zip(tests.items(), published, strict=True):
            name, tolerance = f"{world.capitalize()} world, {label}", 0.03 if value == 1 else None
            rows.append(Comparison(source, name, value, measures[world][test], tolerance, note))
    return rows
