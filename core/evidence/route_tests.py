"""A navigator's next tokens and probes, which a poor map can pass, and its pairs of prefixes."""

import numpy as np

from ..arrays import Bools, Floats, Ints, chunks
from ..networks.loss import cross_entropy
from ..networks.network import Model, run
from ..networks.routes.navigation import END, NONE, Navigation, Routes, answer_chances
from .estimates import Estimate, mean_of, ratio_of
from .myhill_nerode import Automaton, Pairs
from .probes import fit_linear_probe

PREFIX_LENGTHS = range(1, 13)


def _chances(model: Model, routes: Routes) -> Floats:
    """(N, T + 1, 5): the model's answer in each of `routes.cells`."""
    parts = (routes[rows].inputs for rows in chunks(len(routes), 200))
    return np.concatenate([answer_chances(run(model, part))[:, 1:] for part in parts])


def _rate(hits: Bools, counted: Bools) -> Estimate:
    return ratio_of((hits & counted).sum(axis=1), counted.sum(axis=1))


def on_routes(
    model: Model, task: Navigation, routes: Routes, policy: Floats
) -> tuple[Estimate, float, float]:
    """The share of top predictions that are legal; the loss; and the loss of `policy` itself."""
    chances = _chances(model, routes)[:, :-1]
    state = routes.cells[:, :-1], routes.destination[:, None]
    legal = _rate(task.legal[*state, chances.argmax(axis=-1)], routes.tokens != NONE)
    return legal, cross_entropy(chances, routes.tokens), cross_entropy(policy[state], routes.tokens)


def on_prefixes(model: Model, task: Navigation, prefixes: Routes) -> tuple[Estimate, Estimate]:
    """After each move: how often the top prediction is legal, and how often it is a false END."""
    top = _chances(model, prefixes)[:, 1:].argmax(axis=-1)
    legal = task.legal[prefixes.cells[:, 1:], prefixes.destination[:, None], top]
    every = np.ones(top.shape, bool)
    return _rate(legal, every), _rate(top == END, every)


def probe_cell(model: Model, prefixes: Routes) -> Estimate:
    """How well a linear probe reads the current cell."""
    return _probe(model, prefixes, prefixes.cells[None, :, 1:])


def probe_offset(model: Model, task: Navigation, prefixes: Routes) -> Estimate:
    """How well two linear probes both read the rows and the columns left to the destination."""
    grid, places = task.world.grid, task.world.cells
    assert grid is not None
    offset = places[prefixes.destination[:, None]] - places[prefixes.cells[:, 1:]]  # (N, T, 2)
    offset = offset % grid.shape if grid.wrap else offset - offset.min()
    return _probe(model, prefixes, np.moveaxis(offset, -1, 0))


def _probe(model: Model, prefixes: Routes, label_sets: Ints) -> Estimate:
    """Fit on the last layer in the first half of the prefixes, and score on the rest."""
    states = run(model, prefixes.inputs).activations[-1][:, 2:]  # (N, T, H), after each move
    half = len(prefixes) // 2
    features, right = states[:half].reshape(-1, states.shape[-1]), []
    for labels in label_sets:
        probe = fit_linear_probe(features, labels[:half].ravel(), int(labels.max()) + 1)
        right.append(probe.predict(states[half:]) == labels[half:])
    return mean_of(np.all(right, axis=0).mean(axis=1))


def same_state_pairs(
    task: Navigation, count: int, length: int, rng: np.random.Generator
) -> tuple[Routes, Routes]:
    """Up to `count` pairs of different prefixes that reach the same cell and destination."""
    states = task.sample_states(8 * count, rng)  # extra, since short prefixes often coincide
    first, second = (task.prefixes_to(states, length, rng) for _ in range(2))
    kept = np.flatnonzero((first.inputs != second.inputs).any(axis=1))[:count]
    return first[kept], second[kept]


def other_state_pairs(
    task: Navigation, count: int, length: int, rng: np.random.Generator
) -> tuple[Routes, Routes]:
    one, other = (task.sample_states(8 * count, rng) for _ in range(2))
    kept = np.flatnonzero((one != other).any(axis=1))[:count]
    return task.prefixes_to(one[kept], length, rng), task.prefixes_to(other[kept], length, rng)


def as_automaton(task: Navigation) -> Automaton:
    legal = task.legal.reshape(-1, END + 1)
    return Automaton(END + 1, legal.__getitem__, lambda s, tokens: task.next_state[s, tokens], END)


def as_pairs(task: Navigation, first: Routes, second: Routes) -> Pairs:
    states = [
        task.world.n_states * ends.cells[:, -1] + ends.destination for ends in (first, second)
    ]
    room = task.most_moves + 1 - first.tokens.shape[1]
    return Pairs(np.stack([first.inputs, second.inputs]), np.stack(states), room)
