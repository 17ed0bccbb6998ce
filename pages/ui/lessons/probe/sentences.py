"""What Probe says of each of its pictures."""

from collections.abc import Mapping

import numpy as np

from core.evidence.verdicts import BASELINES, CLEAR
from core.experiments.networks.places import noun
from core.experiments.networks.probe_pictures import Projection, UnitMaps
from core.experiments.networks.probing import ProbeResult, ProbeScore
from core.wording import change, listed, percent


def verdict(result: ProbeResult) -> str:
    found, place = result.finding, noun(result.trained.task.world)
    answer = {
        "yes": f"Yes: its {place} can be read, and training is what put it there.",
        "no": f"Not as far as a probe can tell: its {place} cannot be read.",
        "unclear": "The probe does not settle it.",
    }
    layers = found.choices["layers"]
    best = f" It does best on layer {listed([*map(str, layers)])}." if result.layers[1:] else ""
    return f"{answer[found.verdict]} {found.reason}{best}"


def stronger_probe(linear: ProbeResult, mlp: ProbeResult) -> str:
    scores = {n: (linear.readings[n].accuracy, mlp.readings[n].accuracy) for n in linear.readings}
    most = max(("counts", "untrained", "last3"), key=lambda name: scores[name][1] - scores[name][0])
    before, after = scores[most]
    return (
        f"With the stronger probe, the score {change(*scores['trained'])} on the trained network, "
        f"and {change(before, after)} on {BASELINES[most]}. "
    ) + (
        "That gain is the probe's own work: nothing in what it reads there was trained."
        if after > before + 0.03
        else "Here it finds little in the baselines that a linear probe misses."
    )


def along_walks(result: ProbeResult) -> str:
    read, place = result.readings, noun(result.trained.task.world)
    own, fresh, hedge = (read[n].distance.mean() for n in ("trained", "untrained", "ceiling"))
    sentence = (
        f"Along a walk the probe's accuracy {change(*read['trained'].by_move[[0, -1]])}, and the "
        f"best possible {change(*read['ceiling'].by_move[[0, -1]])}. Its whole belief is "
        f"{percent(own)} away from the exact one, against {percent(fresh)} before training."
    )
    if hedge < 1e-6:
        return f"{sentence} Here the tokens leave no doubt about the {place}."
    if own < hedge:
        return (
            f"{sentence} Betting everything on the best {place} would be {percent(hedge)} away, so "
            "the probe reads the doubt as well as the guess."
        )
    return f"{sentence} Betting everything on the best {place} would do as well ({percent(hedge)})."


def in_training(by_step: Mapping[int, ProbeScore], flat: Projection) -> str:
    first, *_, last = (score.accuracy for score in by_step.values())
    sentence = f"In training, the probe's accuracy {change(first, last)}."
    if last > first + CLEAR:
        half = next(step for step, s in by_step.items() if s.accuracy >= (first + last) / 2)
        sentence += f" Half of that gain is there by step {half:,}, though no place was ever named."
    return (
        f"{sentence} The share of position that the best plane explains "
        f"{change(flat.fitted.fit[0], flat.fitted.fit[-1])}."
    )


def units(maps: UnitMaps, place: str) -> str:
    before, after = np.median(maps.explained[[0, -1]], axis=1)
    return (
        f"After training, the {place} accounts for {percent(after)} of the variance in the median "
        f"unit's activity, against {percent(before)} before. In the most place-bound unit it "
        f"accounts for {percent(maps.explained[-1].max())}."
    )
