"""The two models as the lessons use them: their sizes, their recipes, and reading them out."""

import math
from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, softmax
from .network import Network
from .optimizer import Recipe
from .rnn import random_rnn
from .tasks import Task
from .transformer import random_transformer

MODELS = {"rnn": "RNN", "transformer": "Transformer"}
LAYERS = {"rnn": 1, "transformer": 2}
BATCH = {"rnn": 64, "transformer": 32}  # walks to a step


def default_size(model: str, task: Task) -> tuple[int, int]:
    """Hidden units and training steps. A larger map needs more of both."""
    tier = int(np.searchsorted([30, 60], task.world.n_states))
    if model == "rnn":
        return ((48, 1500), (96, 2500), (128, 3000))[tier]
    if task.kind == "moves":
        return ((32, 600), (48, 1000), (48, 1500))[tier]
    return ((32, 2000), (48, 2000), (48, 2000))[tier]


def untrained_network(model: str, task: Task, hidden: int, rng: np.random.Generator) -> Network:
    if model == "rnn":
        return random_rnn(len(task.tokens), hidden, rng)
    context, heads = task.n_reads * task.stride, math.gcd(hidden, 4)
    return random_transformer(
        len(task.tokens), hidden, rng, context=context, layers=LAYERS[model], heads=heads
    )


def recipe_for(model: str, hidden: int, steps: int) -> Recipe:
    if model == "transformer":
        return Recipe(steps, muon_rate=0.02, adam_rate=0.02, decay=0.7)
    calmer = min(1, 48 / hidden) ** 0.5  # a wider recurrence turns chaotic sooner
    return Recipe(
        steps, 0.03 * calmer, 0.04 * calmer, 10, decay=0.7, betas=(0.8, 0.95), weight_decay=0.02
    )


def chunks(count: int, size: int = 50) -> Iterator[slice]:
    """Rows to run at a time, since a transformer's intermediate arrays are large."""
    return (slice(first, first + size) for first in range(0, count, size))


def predictions(network: Network, task: Task, tokens: Ints) -> Floats:
    """(N, R, V): the network's next-token distribution at each read."""
    outputs = (network.forward(task.inputs(tokens[rows])) for rows in chunks(len(tokens)))
    return softmax(np.concatenate([output.logits[:, task.reads] for output in outputs]))


def activations(network: Network, task: Task, tokens: Ints, layers: slice = slice(None)) -> Floats:
    """(L, N, R, H): the output of `layers` at each read."""
    gathered = np.empty(0)
    for rows in chunks(len(tokens)):
        found = network.forward(task.inputs(tokens[rows])).activations[layers, :, task.reads]
        if rows.start == 0:
            gathered = np.empty((len(found), len(tokens), *found.shape[2:]), found.dtype)
        gathered[:, rows] = found
    return gathered
