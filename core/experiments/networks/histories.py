"""One case of coherence: two histories that end in one state, and the answer after each."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, stream
from ...networks.loss import total_variation
from ...networks.readout import predictions
from ...runtime.progress import ProgressCallback, silent
from .training import TrainingRun, scoring_walks

SHORT = 12  # moves, so that a history can be followed by eye
ENOUGH_PAIRS = 200
RANKS = {"typical": 0.5, "in the worst 10%": 0.9, "in the worst 1%": 0.99, "the worst": 1}


@dataclass(frozen=True, eq=False)
class HistoryPair:
    trails: Ints  # (2, reads) the true states
    tokens: Ints  # (2, T)
    predicted: Floats  # (2, V)
    truth: Floats  # (V,)

    @property
    def gap(self) -> float:
        return float(total_variation(*self.predicted))


@dataclass(frozen=True, eq=False)
class HistoryPairs:
    by_rank: dict[str, HistoryPair]  # by the keys of RANKS; empty if walks never meet
    searched: int


def history_pairs(trained: TrainingRun, report: ProgressCallback = silent) -> HistoryPairs:
    """Pairs of one length, ranked by how far the network's predictions after them differ."""
    task, seed = trained.task, trained.settings.seed
    walks, rng = scoring_walks(task, seed), stream(seed, "history pairs")
    known = task.follow(walks.tokens)
    truth = known.predictions
    certainty = np.take_along_axis(known.beliefs, walks.states[..., None], axis=-1)[..., 0]
    sure = certainty >= min(1 - 1e-6, float(np.quantile(certainty, 0.9)))

    found = np.zeros((0, 3), int)  # two walks, and their read
    for read in range(1, task.n_reads):
        if read > SHORT and len(found) >= ENOUGH_PAIRS:
            break
        prefixes = walks.tokens[:, : task.reads.start + task.stride * read]
        rows = rng.permutation(np.unique(prefixes, axis=0, return_index=True)[1])
        rows = rows[sure[rows, read]]
        rows = rows[np.argsort(walks.states[rows, read], kind="stable")]
        one, other = rows[:-1], rows[1:]
        alike = walks.states[one, read] == walks.states[other, read]
        alike &= total_variation(truth[one, read], truth[other, read]) < 0.02
        found = np.vstack([found, np.column_stack([one, other, np.full(len(one), read)])[alike]])

    predicted = predictions(trained.network, task, walks.tokens)
    after = predicted[found[:, :2], found[:, 2:]]  # (pairs, 2, V)
    order, by_rank = np.argsort(total_variation(after[:, 0], after[:, 1])), {}
    for rank, share in RANKS.items() if len(found) else ():
        *both, read = found[chosen := order[round(share * (len(order) - 1))]]
        tokens = walks.tokens[both, : task.reads.start + task.stride * read]
        trails = walks.states[both, : read + 1]
        by_rank[rank] = HistoryPair(trails, tokens, after[chosen], truth[both[0], read])
    return HistoryPairs(by_rank, len(found))
