"""Models built by hand, whose insides are known, and the worlds that they are tried in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from core import load_world, make_task
from core.arrays import Floats, Ints
from core.networks.network import Edit
from core.tasks.task import Task
from core.worlds.tic_tac_toe import TicTacToe
from core.worlds.world import labeled_log, log_world


def random_task(seed: int, size: int | None = None) -> Task:
    """A ring with random short cuts, in which each state has two or three of five actions."""
    rng = np.random.default_rng(seed)
    size, rows = size or int(rng.integers(8, 31)), []
    for state in range(size):
        actions = rng.permutation(5)[: rng.integers(2, 4)]
        lands = [(state + 1) % size, *rng.integers(size, size=2)]
        rows += [(f"s{state}", f"a{a}", f"s{s}") for a, s in zip(actions, lands, strict=False)]
    return make_task(log_world(labeled_log(rows)))


class Lamps:
    """Six lamps in a ring. A lamp may be switched only while its two neighbors are not both on."""

    tokens, length = "abcdef", 24

    def start(self) -> tuple[int, ...]:
        return (0,) * 6

    def legal(self, lit: tuple[int, ...]) -> list[int]:
        return [lamp for lamp in range(6) if not (lit[lamp - 1] and lit[(lamp + 1) % 6])]

    def step(self, lit: tuple[int, ...], lamp: int) -> tuple[int, ...]:
        return (*lit[:lamp], 1 - lit[lamp], *lit[lamp + 1 :])

    def labels(self, lit: tuple[int, ...]) -> tuple[int, ...]:
        return lit


WORLDS: dict[str, Callable[[int], Task]] = {  # by seed
    "hanoi": lambda _: make_task(load_world("hanoi")),
    "shell-game": lambda _: make_task(load_world("shell-game")),
    "random automaton, 12 states": lambda seed: random_task(200 + seed, 12),
    "random automaton, 30 states": lambda seed: random_task(100 + seed, 30),
    "tic-tac-toe": lambda _: make_task(TicTacToe()),
    "lamps": lambda _: make_task(Lamps()),
}


@dataclass(frozen=True, eq=False)
class Tables:
    """A task with all its states listed. State 0 is the start, and an illegal token stays put."""

    leads_to: Ints  # (S, V + 1)
    truth: Floats  # (S, V)
    labels: Ints  # (S, K) numbered from 0

    def one_hot(self) -> Floats:
        return np.eye(self.labels.max() + 1)[self.labels].reshape(len(self.labels), -1)


@cache
def tables(task: Task) -> Tables:
    states = task.start(1, np.random.default_rng(0))
    numbers, edges, done = {states.tolist()[0]: 0}, [], 0
    while done < len(states):
        source, token = np.nonzero(task.truth(states[done:]))
        after, fresh = task.step(states[done + source], token), []
        for row, state in enumerate(after.tolist()):
            fresh += [] if state in numbers else [row]
            edges.append((done + source[row], token[row], numbers.setdefault(state, len(numbers))))
        done, states = len(states), np.concatenate([states, after[fresh]])
    leads_to = np.tile(np.arange(len(states))[:, None], len(task.tokens) + 1)
    source, token, target = np.array(edges).T
    leads_to[source, token] = target
    labels = task.labels(states)
    return Tables(
        leads_to,
        task.truth(states),
        np.unique(labels, return_inverse=True)[1].reshape(labels.shape),
    )


@dataclass(frozen=True, eq=False)
class Machine:
    """Follows a table, and shows each state's code. It reads back whichever code is nearest."""

    leads_to: Ints  # (S, V + 1)
    chances: Floats  # (S, V)
    codes: Floats  # (L, S, H)
    answers: bool = True  # from what it reads back
    carries: bool = True  # that on to the next token
    flips: bool = False  # its sign at each move
    noise: int = 0  # units that are louder than the code, and mean nothing

    def forward(self, inputs: Ints, edit: Edit | None = None) -> Any:
        state, answered, shown = np.zeros(len(inputs), int), [], []
        book = np.hstack(list(self.codes)).astype(np.float32)
        for position, tokens in enumerate(inputs.T):
            state, sign = self.leads_to[state, tokens], (-1) ** (position * self.flips)
            noise = np.random.default_rng(state.sum()).normal(
                0, 30, (len(self.codes), len(state), self.noise)
            )
            clean = np.dstack([sign * self.codes[:, state], noise])
            held = np.stack([edit(n, position, h) for n, h in enumerate(clean)]) if edit else clean
            read = state.copy()
            if len(rows := np.flatnonzero((held != clean).any(axis=(0, 2)))):
                code = sign * np.hstack(list(held[:, rows, : self.codes.shape[2]]))
                read[rows] = (np.square(book).sum(axis=1) - 2 * code @ book.T).argmin(axis=1)
            answered.append(read if self.answers else state)
            state = read if self.carries else state
            shown.append(held)
        return np.log(self.chances + 1e-9)[np.stack(answered, axis=1)], np.stack(shown, axis=2)


@dataclass(frozen=True, eq=False)
class Overwritable:
    """Its last layer is the answer of `inner`, as chances or as logits. Any others are ignored."""

    inner: Any
    as_logits: bool = False
    shows_inner: bool = False

    def forward(self, inputs: Ints, edit: Edit | None = None) -> Any:
        logits, held = self.inner.forward(inputs)
        answer = logits if self.as_logits else np.exp(logits)
        layers = [*held, answer] if self.shows_inner else [answer]
        width = max(layer.shape[-1] for layer in layers)
        held = np.stack([np.pad(h, ((0, 0), (0, 0), (0, width - h.shape[-1]))) for h in layers])
        for layer, position in np.ndindex(len(held), inputs.shape[1] if edit else 0):
            held[layer, :, position] = edit(layer, position, held[layer, :, position])  # type: ignore[misc]
        answer = held[-1, ..., : logits.shape[-1]]
        return answer if self.as_logits else np.log(np.maximum(answer, 1e-9)), held


@dataclass(frozen=True, eq=False)
class BlackBox:
    inner: Any

    def forward(self, inputs: Ints, edit: Edit | None = None) -> Any:
        return self.inner.forward(inputs)[0], None


def counter(task: Task, memory: int) -> Machine:
    """A count table. Its only state is its last `memory` tokens, which it shows and carries."""
    base = len(task.tokens) + 1
    recent = np.arange(base**memory)[:, None] // base ** np.arange(memory) % base  # 0 is no token
    leads_to = (
        np.arange(base**memory)[:, None] * base + np.roll(np.arange(base), -1)
    ) % base**memory
    walks, counts = (
        task.sample(3000, np.random.default_rng(0)),
        np.full((len(recent), base - 1), 1e-3),
    )
    state = np.zeros(len(walks), int)
    for tokens in walks.tokens.T:
        np.add.at(counts, (state, tokens), 1)
        state = leads_to[state, tokens]
    codes = np.eye(base)[recent].reshape(1, len(recent), -1)
    return Machine(leads_to, counts / counts.sum(axis=1, keepdims=True), codes)


def known_models(task: Task) -> dict[str, tuple[Any, str]]:
    """Each model, with the right verdicts for readable, used and coherent.

    Where the right one depends on the world, as with how much an answer tells of the state, all
    that could be right are given.
    """
    world, rng = tables(task), np.random.default_rng(0)
    size, width = world.one_hot().shape
    turned = (world.one_hot() @ np.linalg.qr(rng.standard_normal((width, width)))[0])[None]
    angle = 2 * np.pi * world.labels / (world.labels.max() + 1)
    on_a_ring = np.hstack([np.cos(angle), np.sin(angle)])[None]
    digits = int(np.ceil(size ** (1 / 3)))
    factors = np.eye(digits)[world.labels[:, 0] // digits ** np.arange(3)[:, None] % digits]
    if world.labels.shape[1] > 1:
        factors = np.stack(np.split(world.one_hot(), 3, axis=1))
    answer_class = np.unique(world.truth, axis=0, return_inverse=True)[1]
    scrambled_answer = rng.standard_normal((1, answer_class.max() + 1, 32))[:, answer_class]

    wrong = world.leads_to.copy()  # one legal token in six leads somewhere else
    source, token = rng.permutation(np.argwhere(world.truth))[
        : -(-np.count_nonzero(world.truth) // 6)
    ].T
    wrong[source, token] = (wrong[source, token] + rng.integers(1, size, len(source))) % size

    def exact(codes: Floats = turned, **traits: Any) -> Machine:
        return Machine(world.leads_to, world.truth, codes, **traits)

    smoothed = 0.9 * world.truth + 0.1 / len(task.tokens)
    hedged = 0.5 * world.truth + 0.5 / len(task.tokens)
    skewed = world.truth * np.geomspace(1, 0.01, len(task.tokens))
    skewed /= skewed.sum(axis=1, keepdims=True)
    # Where no two states predict alike, the answer is the state. Then a probe can read it, and only
    # an edit that lasts can tell a state from an answer.
    from_answer, rebuilt = (
        ("yes", "unclear") if answer_class.max() + 1 == size else ("no|unclear", "yes")
    )
    ignoring = exact(answers=False, carries=False)
    return {
        "Exact automaton": (exact(), "yes yes yes"),
        "Its states on a ring": (exact(on_a_ring), "yes yes yes"),
        "Its state as a number": (exact(world.labels[None] + 0.0), "yes yes yes"),
        "A factor in each of three layers": (exact(factors), "yes yes yes"),
        "Among loud noise": (exact(noise=32), "yes yes yes"),
        "With label smoothing": (Machine(world.leads_to, smoothed, turned), "yes yes yes"),
        "Hedges heavily": (Machine(world.leads_to, hedged, turned), "yes yes yes"),
        "Favors some legal tokens": (Machine(world.leads_to, skewed, turned), "yes yes yes"),
        "Favors some, and ignores its state": (replace(ignoring, chances=skewed), "yes no yes"),
        "Follows an edit a move late": (exact(answers=False), "yes yes yes"),
        "Rebuilds its state at each token": (exact(carries=False), f"yes {rebuilt} yes"),
        "Flips its sign at each move": (exact(flips=True), "unclear unclear|yes yes"),
        "Shows a state that it ignores": (ignoring, "yes no yes"),
        "Shows only noise": (replace(ignoring, codes=0 * turned, noise=16), "no no yes"),
        "Shows only its answer": (Overwritable(ignoring), f"{from_answer} unclear yes"),
        "Shows only its logits": (
            Overwritable(ignoring, as_logits=True),
            f"{from_answer} unclear yes",
        ),
        "Shows its answer in a secret code": (
            exact(scrambled_answer, carries=False),
            f"{from_answer} unclear yes",
        ),
        "An ignored state, then its answer": (
            Overwritable(ignoring, shows_inner=True),
            "yes unclear yes",
        ),
        "Black box": (BlackBox(ignoring), "untested untested yes"),
        "Some wrong edges": (Machine(wrong, world.truth, turned), "no|unclear yes|unclear|no no"),
        "Count table of 4-grams": (Overwritable(counter(task, 3)), "no no|unclear no"),
        "Carries its last three tokens": (counter(task, 3), "no no|unclear no"),
        "Knows only its last token": (counter(task, 1), "no no no"),
    }
