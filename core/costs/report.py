"""Rough one-core times of a report."""

from ..io import npz
from ..networks.network import Network
from ..tasks.walks import WalkTask

PASSES = 15_000  # walks that a report has a model read, all told


def examine_seconds(task: WalkTask, network: Network) -> float:
    size = sum(array.size for array in network.weights.values())
    probes = 4000 * task.n_reads * (4e-6 + 6e-7 * task.world.n_states)
    return 0.7 + probes + PASSES * task.n_reads * task.stride * (1e-7 + 5e-11 * size)


def file_seconds(data: bytes) -> float:
    """From its size alone: weights are run on many walks, and activations only fitted."""
    arrays = npz.decode(data, "The file")
    weights = sum(array.size for name, array in arrays.items() if name.startswith("weights/"))
    return 3 + PASSES * 40 * 5e-11 * weights + 2e-6 * sum(array.size for array in arrays.values())
