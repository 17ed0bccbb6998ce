"""What Probe says of each of its pictures."""

from core.evidence.verdicts import BASELINES
from core.experiments.networks.places import noun
from core.experiments.networks.probing import ProbeResult
from core.wording import change, percent


def verdict(result: ProbeResult) -> str:
    found, place = result.finding, noun(result.trained.task.world)
    what = "belief" if "belief_r2" in found.marks else place
    answer = {
        "yes": f"Yes: its {what} can be read, and training is what put it there.",
        "no": f"Not as far as a probe can tell: its {what} cannot be read.",
        "unclear": "The probe does not settle it.",
    }
    return f"{answer[found.verdict]} {found.reason}"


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
    own, best = (read[name].by_move for name in ("trained", "ceiling"))
    lag = (best - own).mean()
    answer = "Yes" if lag < 0.05 else "Only in part" if own.mean() > best.mean() / 2 else "No"
    doubt = f"At first the tokens leave the {place} in doubt. " if best[0] < 0.9 else ""
    return (
        f"{answer}. {doubt}As a walk goes on, how often the probe is right "
        f"{change(*own[[0, -1]])}, and the best possible ends at {percent(best[-1])}."
    )
