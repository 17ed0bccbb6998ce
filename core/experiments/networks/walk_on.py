"""One edit, seen as a walk: the network is told that it is elsewhere, and then moves by itself."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints, draw, softmax, stream
from ...evidence.edits import run_shifted
from ...evidence.observed import Observed, observe
from ...networks.network import Network
from ...runtime.cache import NO_CACHE, Cache
from ...runtime.progress import ProgressCallback, silent
from ...tasks.walks import WalkTask
from .edit_cases import FEWEST_VISITS, choose_pairs, visits_to
from .edit_shifts import shifts_by_arm
from .settings import MindSettings
from .training import fitting_walks

MOVES, WALKS = 8, 100


@dataclass(frozen=True, eq=False)
class Course:
    """What some tokens do from one state. A token that is illegal there changes nothing."""

    states: Ints  # (N, MOVES + 1)
    misfits: Bools  # (N, MOVES) the token at that read was illegal


@dataclass(frozen=True, eq=False)
class WalkedOn:
    source: int
    target: int
    tokens: Ints  # (N, MOVES) what it said at each read
    moves: Ints  # (N, MOVES) the same, unless it says colors
    chances: Floats  # (N, MOVES + 1, V)
    in_world: Course  # from the source
    in_mind: Course  # from the target
    unedited: float  # the share of walks that fit the target with no edit

    @property
    def fits(self) -> float:
        return float((~self.in_mind.misfits.any(axis=1)).mean())

    @property
    def typical(self) -> int:
        """The walk whose numbers of misfits are nearest to the medians."""
        counts = np.array([c.misfits.sum(axis=1) for c in (self.in_mind, self.in_world)]).T
        return int((np.abs(counts - np.median(counts, axis=0)) @ [MOVES, 1]).argmin())


def walk_on(
    network: Network,
    task: WalkTask,
    settings: MindSettings,
    report: ProgressCallback = silent,
    cache: Cache = NO_CACHE,
) -> WalkedOn:
    pairs = choose_pairs(task, settings.source, settings.target)
    source, target = pairs[len(pairs) // 2]
    usual, rng = cache(_fitting, network, task, settings.seed), stream(settings.seed, "on")
    # Real walks that reach the source at one read, with room left for a transformer to go on.
    visits = visits_to(task, source, usual, task.n_reads - 2)
    counts = np.bincount(usual.read[visits])
    roomy = counts[: task.n_reads - MOVES]
    read = int((roomy if roomy.max(initial=0) >= FEWEST_VISITS / 2 else counts).argmax())
    cases = usual[rng.choice(visits[usual.read[visits] == read], WALKS)]
    inputs = task.inputs(cases.tokens[cases.walk])[:, : task.reads.start + task.stride * read + 1]
    held, steps = cases.layers, min(MOVES, task.n_reads - 1 - read)
    shifts = shifts_by_arm(task, usual, settings, [(source, target)], cases)
    past = network.forward(inputs[:, :-1]).past if inputs.shape[1] > 1 else None

    def walked(shift: Floats) -> tuple[Ints, Ints, Floats]:
        where = np.ones((len(shift), WALKS, 1), bool)
        output = run_shifted(network, inputs[:, -1:], held[:, :, None], shift, where, past)
        tokens, moves, chances = [], [], [softmax(output.logits[:, -1])]
        for uniform, any_move in stream(settings.seed, "moves").random((steps, 2, WALKS)):
            tokens.append(draw(chances[-1] * task.emission.any(axis=0), uniform))
            moves.append(tokens[-1] if task.stride == 1 else (4 * any_move).astype(int))
            said = np.column_stack([tokens[-1], moves[-1]])[:, : task.stride]
            output = network.forward(said, past=output.past)
            chances.append(softmax(output.logits[:, -1]))
        return np.array(tokens).T, np.array(moves).T, np.stack(chances, axis=1)

    unedited = course(task, target, *walked(shifts["none"])[:2])
    tokens, moves, chances = walked(settings.strength * shifts[settings.edit])
    in_world, in_mind = (course(task, state, tokens, moves) for state in (source, target))
    fits = float((~unedited.misfits.any(axis=1)).mean())
    return WalkedOn(source, target, tokens, moves, chances, in_world, in_mind, fits)


def _fitting(network: Network, task: WalkTask, seed: int) -> Observed:
    return observe(network, task, fitting_walks(task, seed))


def course(task: WalkTask, start: int, tokens: Ints, moves: Ints) -> Course:
    states, misfits = [np.full(len(tokens), start)], []
    for token, move in zip(tokens.T, moves.T, strict=True):
        here = states[-1]
        misfits.append(task.emission[here, token] == 0)
        states.append(np.where(task.policy[here, move] > 0, task.world.successor[here, move], here))
    return Course(np.array(states).T, np.array(misfits).T)
