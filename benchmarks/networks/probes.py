"""The whole probe table against default scikit-learn fits, one thread each.

python -m benchmarks.networks.probes

The lab's side is all of `probe_table`: walks, activations, fits, the filter and the scores. The
other side is timed only on its five `LogisticRegression(max_iter=2000)` fits, and is handed
float32 features, on which it is fastest.
"""

import time

from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from core.arrays import stream
from core.experiments.networks.probing import probe_table
from core.experiments.networks.settings import ProbeSettings
from core.experiments.networks.training import TrainingRun, observed, run_training
from core.worlds.presets import preset

FITTED = ("trained", "counts", "untrained", "last3", "shuffled")
SEEDS = range(3)


def default_fit(trained: TrainingRun, name: str) -> tuple[float, float]:
    """Seconds and accuracy."""
    walks = observed(trained, trained.checkpoints[0] if name == "untrained" else trained.network)
    seen, unseen = (each.baselines(trained.task).get(name, each.layers[-1]) for each in walks)
    labels, scoring = walks[0].states, walks[1]
    labels = stream(0, "probe").permutation(labels) if name == "shuffled" else labels
    start = time.process_time()
    model = LogisticRegression(max_iter=2000).fit(seen, labels)
    return time.process_time() - start, model.score(unseen, scoring.states)


def compare(world: str) -> None:
    ours = theirs = 0.0
    gaps = dict.fromkeys(FITTED, 0.0)
    for seed in SEEDS:
        settings = ProbeSettings(seed=seed)
        trained = run_training(preset(world), settings)
        start = time.process_time()
        readings = probe_table(trained, settings).readings
        ours += time.process_time() - start
        for name in FITTED:
            seconds, accuracy = default_fit(trained, name)
            theirs += seconds
            gaps[name] = max(gaps[name], abs(accuracy - readings[name].accuracy))
    print(
        f"{world}: lab {ours / len(SEEDS):.2f} s, default fits {theirs / len(SEEDS):.2f} s, "
        f"{theirs / ours:.1f} times faster. Largest gap in points: "
        + ", ".join(f"{name} {100 * gap:.1f}" for name, gap in gaps.items())
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        compare("world-a")
        compare("world-b")
