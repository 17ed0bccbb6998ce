"""An edit's test case: a walk that reveals its state, and then goes on from another one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..arrays import Bools, Floats, Ints, chunks
from ..tasks.task import States, Task
from .discriminant import one_hot
from .observed import SURE, Observed
from .probe_tuning import numbered_labels

LATER = 4  # reads after the edit, over which it may last or fade
FEWEST_VISITS = 5  # of a label, to fit its direction
REDRAWS = 20  # of a walk on, in search of one that tells two states apart
POOL = 3000  # the seen states among which a target is looked for


@dataclass(frozen=True, eq=False)
class Branches:
    inputs: Ints  # (N, T) a walk up to the edit, then on from the target state, then padding
    reads: Ints  # (N, R) positions: the edited one, and each later read
    truth: Floats  # (N, R, V) the true predictions at those reads, in the edited world


def branch(task: Task, tokens: Ints, read: Ints, target: States, onward: Ints) -> Branches:
    """From its `read` (N,) on, each walk's `tokens` give way to `onward`, a walk from `target`."""
    truth = task.follow(onward, at=target).predictions
    reads = task.reads.start + task.stride * (read[:, None] + np.arange(truth.shape[1]))
    tokens = np.pad(tokens, ((0, 0), (0, onward.shape[1])))
    np.put_along_axis(tokens, reads[:, :1] + np.arange(onward.shape[1]), onward, axis=1)
    return Branches(task.inputs(tokens[:, : reads.max() + 1]), reads, truth)


@dataclass(frozen=True, eq=False)
class Aims:
    """Rows of some walks, each with a target: another state."""

    rows: Ints  # (N,)
    targets: States  # (N,)
    changes: Floats  # (N, C) code(target) − code(source)
    donors: Ints  # (N,) fitting rows that were really in those states, or -1

    def __getitem__(self, some: Ints | Bools) -> "Aims":
        return Aims(*(each[some] for each in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Aiming:
    """Finds targets among the states that the fitting walks know well."""

    task: Task
    fitting: Observed
    scoring: Observed
    rng: np.random.Generator
    real: bool = False  # targets must have been seen, and at the same moment of a walk
    alike: bool = False  # targets predict just as their sources do, and differ only later

    @cached_property
    def kinds(self) -> Ints:
        return numbered_labels(self.fitting.labels, self.scoring.labels)[0]

    @cached_property
    def codes(self) -> sparse.csr_array:
        """(N, C) of the fitting rows, and all 0 where the tokens do not reveal the state."""
        sure = (self.fitting.certainty >= SURE).astype(np.float32)
        return self.code(self.fitting.labels) * sure[:, None]

    def code(self, labels: Ints) -> sparse.csr_array:
        return one_hot(np.searchsorted(self.kinds[:-1], labels), len(self.kinds))

    def usable(self, seen: Observed) -> Bools:
        """(N,): the rows whose state the tokens reveal, and whose labels all have a direction."""
        rare = self.codes.sum(axis=0) < FEWEST_VISITS
        return (seen.certainty >= SURE) & (self.code(seen.labels) @ rare == 0)

    def aim(self, seen: Observed, rows: Ints, among: Bools) -> Aims:
        """Targets with few parts changed: the task's own, or else fitting rows from `among`."""
        task, fitting, rng, sources = self.task, self.fitting, self.rng, seen.states[rows]
        targets = None if self.real or self.alike else task.altered(sources, rng)
        donors = np.full(len(rows), -1)
        before = self.code(seen.labels[rows]).toarray()
        if targets is None:
            pool = rng.permutation(np.flatnonzero(among))[:POOL]
            answers = answer_numbers(task, np.concatenate([sources, fitting.states[pool]]))
            ours, theirs = np.split(answers, [len(rows)])
            codes = self.code(fitting.labels[pool]).T
            for some in chunks(len(rows), 500):
                changed = seen.labels.shape[1] - before[some] @ codes  # (some, pool)
                other_moment = seen.read[rows[some], None] != fitting.read[pool]
                cost = changed + (seen.labels.shape[1] if self.real else 0.5) * other_moment
                cost[(changed == 0) | ((ours[some, None] == theirs) != self.alike)] = np.inf
                donors[some] = pool[(cost + 0.4 * rng.random(cost.shape, "f4")).argmin(axis=1)]
            targets = fitting.states[donors]
        after = task.labels(targets) if donors.min() < 0 else fitting.labels[donors]
        changes = self.code(after).toarray() - before
        telling = changes.any(axis=1) & (_predict_alike(task, sources, targets) == self.alike)
        return Aims(rows, targets, changes, donors)[telling]

    def cases(self, seen: Observed, among: Bools, count: int) -> tuple[Aims, Branches] | None:
        """Up to `count`. Parts need many, so only they may have several from one walk of `seen`."""
        task, rng = self.task, self.rng
        later = min(LATER, task.n_reads // 2)  # some models cannot read past the length of a walk
        rows = np.flatnonzero(self.usable(seen) & (seen.read < task.n_reads - later))
        if not len(rows) or not among.any():
            return None
        has_parts = seen.labels.shape[1] > 1
        aims = self.aim(seen, rng.permutation(rows)[: (2 if has_parts else 4) * count], among)
        distinct = aims.rows if has_parts else seen.walk[aims.rows]
        aims = aims[np.sort(np.unique(distinct, return_index=True)[1])[:count]]
        if not len(aims.rows):
            return None
        aims = aims[np.argsort(seen.read[aims.rows])]  # so that a batch's walks are alike in length
        onward = task.walk(aims.targets, 1 + later, rng).tokens
        for _ in range(REDRAWS * self.alike):
            idle = _never_part(task, seen.states[aims.rows], aims.targets, onward)
            onward[idle] = task.walk(aims.targets, 1 + later, rng).tokens[idle]
        tokens = seen.tokens[seen.walk[aims.rows]]
        return aims, branch(task, tokens, seen.read[aims.rows], aims.targets, onward)


def _predict_alike(task: Task, first: States, second: States) -> Bools:
    return (task.truth(first) == task.truth(second)).all(axis=1)


def _never_part(task: Task, first: States, second: States, tokens: Ints) -> Ints:
    """The rows whose two states predict alike all along their `tokens` (N, T)."""
    rows = np.arange(len(tokens))
    for column in tokens.T:
        alike = _predict_alike(task, first, second)
        if not len(rows := rows[alike]):
            break
        first, second = (task.step(states[alike], column[rows]) for states in (first, second))
    return rows


def answer_numbers(task: Task, states: States) -> Ints:
    """A number for each of `states` (N,), which states with the same true prediction share."""
    mixture = np.random.default_rng(0).standard_normal(len(task.tokens))
    return np.unique((task.truth(states) @ mixture).round(9), return_inverse=True)[1]
