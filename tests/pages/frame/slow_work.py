"""Jobs for the pool's tests. A worker imports them by name."""

import os
import sys
import time
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.evidence.probes import fit_linear_probe, fit_mlp_probe


def until_file(path, report):
    for _ in range(3000):
        if os.path.exists(path):
            return os.getpid()
        report(0.5, "halfway")
        time.sleep(0.01)
    raise TimeoutError


def die(report):
    os._exit(1)


def count_calls(report, cache):
    calls = cache.recall(b"calls", list)
    calls.append(os.getpid())
    return calls


def priority(report):
    return os.nice(0), os.sched_getscheduler(0), os.environ["VECLIB_MAXIMUM_THREADS"]


def refuse(report):
    raise InputError("Too large.")


def say_nothing(path, report):
    """Writes its process's id, and then never reports."""
    Path(f"{path}.draft").write_text(str(os.getpid()))
    os.rename(f"{path}.draft", path)
    time.sleep(600)


def fit_probes(report):
    """Both probes' accuracies on features that spell out the label, and whether pandas came too."""
    labels = np.arange(900) % 3
    data = np.eye(3, dtype="f4")[labels], labels
    probes = fit_linear_probe(*data, 3), fit_mlp_probe(*data, 3, np.random.default_rng(0))
    return [probe.accuracy(*data) for probe in probes], "pandas" in sys.modules
