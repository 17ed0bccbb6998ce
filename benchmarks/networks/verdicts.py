"""How many of `examine`'s verdicts are right, on models whose insides are known.

python -m benchmarks.networks.verdicts [SEED]

A verdict is *undecided* if it is unclear where the model's insides call for a yes or a no, and
*wrong* if it is a yes or a no that they do not allow. It exits with 1 if any is wrong.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from core import examine

from .known_models import WORLDS, known_models


def judged(world: str, seed: int) -> Counter[str]:
    task, tally = WORLDS[world](seed), Counter[str]()
    for name, (model, expected) in known_models(task).items():
        findings = examine(model, task, seed).findings.items()
        for (test, found), right in zip(findings, expected.split(), strict=True):
            mistake = "wrong" if found.verdict in ("yes", "no") else "undecided"
            outcome = "right" if found.verdict in right.split("|") else mistake
            tally[outcome] += 1
            if outcome != "right":
                print(f"{outcome}: {world}, {name}, {test}: {found.verdict}. {found.reason}")
    return tally


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        tallies = list(pool.map(judged, WORLDS, repeat(int(sys.argv[1]) if sys.argv[1:] else 0)))
    total = sum(tallies, Counter())
    for world, tally in (*zip(WORLDS, tallies, strict=True), ("all", total)):
        counts = (f"{tally[outcome]} {outcome}" for outcome in ("right", "undecided", "wrong"))
        print(f"{world}: {', '.join(counts)}")
    sys.exit(total["wrong"] > 0)
