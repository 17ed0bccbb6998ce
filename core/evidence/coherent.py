"""Coherent: the model compresses and distinguishes prefixes nearly as well as the true world.

myhill_nerode.py has the two tests. Here they are run on the model, on the true world as the
ceiling, and on a baseline that knows only its last token.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..networks.metered import SpentError
from ..networks.network import Model
from ..tasks.task import Sequences, Task
from .estimates import Estimate, by_group, mean_of
from .myhill_nerode import EPSILON, SUFFIXES, Automaton, Pairs, boundary_scores, first_rejections
from .observed import Observed, observe
from .prefix_pairs import automaton, prefix_pairs
from .references import TrueWorld, last_token
from .verdicts import MAP_TESTS, Finding, coherent_verdict

FEWEST_PAIRS = 30  # if that many all pass, the true share is most likely over 90%


def coherent(
    model: Model,
    task: Task,
    fitting: Observed,
    scoring: Observed,
    walks: Sequences,
    rng: np.random.Generator,
    suffixes: int = SUFFIXES,
    at_once: int = 20,
) -> Finding:
    """Pairs are drawn from `walks`, and tested `at_once`, until they or the model's budget end."""
    models = {
        "model": model,
        "last_token": last_token(task, walks.tokens),
        "ceiling": TrueWorld(task),
    }
    seen = {"model": (fitting, scoring)}
    for name in ("last_token", "ceiling"):
        seen[name] = (
            observe(models[name], task, walks[:200]),
            observe(models[name], task, walks[-200:]),
        )
    thresholds = {name: best_threshold(known) for name, (known, _) in seen.items()}
    found = {name: _next_token(unseen, thresholds[name]) for name, (_, unseen) in seen.items()}
    choices = {"threshold": thresholds["model"]}

    def scores() -> dict[str, dict[str, Estimate]]:
        return {
            measure: {name: found[name][measure] for name in models} for measure in found["model"]
        }

    if not task.deterministic:
        why = "The same move can slip to several states, so a prefix leads to no single one."
        return Finding("untested", why, scores(), choices)
    same, different = prefix_pairs(task, walks, rng)
    if min(sum(map(len, same)), sum(map(len, different))) < FEWEST_PAIRS:
        why = "Too few different prefixes are sure to lead to one state, or to two different ones."
        return Finding("untested", why, scores(), choices)

    world = replace(automaton(task), samples=suffixes, most_recalled=suffixes)
    rounds = [
        (side is same, pairs) for side in (same, different) for pairs in _in_pieces(side, at_once)
    ]
    n_same = sum(alike for alike, _ in rounds)  # the two tests take turns, in case a budget ends
    turns = np.argsort(
        [*np.arange(n_same) / n_same, *np.linspace(0, 1, len(rounds) - n_same, False)]
    )
    for name, each in models.items():
        # The true world accepts just what is legal, so a few suffixes say all that many would.
        own = replace(
            world, threshold=thresholds[name], samples=3 if name == "ceiling" else suffixes
        )
        tested = _map_tests(each, own, [rounds[turn] for turn in turns], rng)
        if min(len(tested["compression"]), len(tested["recall"])) < FEWEST_PAIRS:
            raise SpentError
        found[name] |= {measure: mean_of(by_pair) for measure, by_pair in tested.items()}
    return coherent_verdict(scores(), MAP_TESTS, choices | {"suffixes": suffixes})


def best_threshold(seen: Observed) -> float:
    """The chance above which a token counts as accepted: the one that best splits legal from not.

    Label smoothing lifts every token past a fixed threshold, and a rare legal one falls below it.
    Where several do equally well, it is EPSILON if that is among them, or else the middle one.
    """
    tried = np.sort([*np.geomspace(1e-7, 0.9, 400), EPSILON])
    legal, illegal = (np.sort(seen.answers[mask]) for mask in (seen.truth > 0, seen.truth == 0))
    errors = np.searchsorted(legal, tried, "right") - np.searchsorted(illegal, tried, "right")
    best = tried[errors == errors.min()]
    return EPSILON if EPSILON in best else float(best[len(best) // 2])


def _next_token(seen: Observed, threshold: float) -> dict[str, Estimate]:
    """Is its top token legal? And, more strictly, does it accept just the legal tokens?"""
    legal = seen.truth > 0
    top = legal[np.arange(len(legal)), seen.answers.argmax(axis=1)]
    exact = ((seen.answers > threshold) == legal).all(axis=1)
    return {"top_legal": by_group(top, seen.walk), "exactly_legal": by_group(exact, seen.walk)}


def _in_pieces(rounds: list[Pairs], size: int) -> list[Pairs]:
    """A piece from each length of prefix in turn, so that an early end leaves none out."""
    starts = range(0, max(map(len, rounds)), size)
    return [
        pairs[first : first + size] for first in starts for pairs in rounds if first < len(pairs)
    ]


def _map_tests(
    model: Model, world: Automaton, rounds: list[tuple[bool, Pairs]], rng: np.random.Generator
) -> dict[str, Floats]:
    """Each pair's score, by measure."""
    compressed: list[Floats] = [np.zeros(0)]
    told_apart: list[Floats] = [np.zeros((3, 0))]
    with suppress(SpentError):
        for alike, pairs in rounds:
            if hasattr(model, "after"):  # a pair with a blank answer says nothing
                logits = model.after(np.vstack(list(pairs.inputs)))
                if not len(pairs := pairs[~np.isnan(logits[:, 0]).reshape(2, -1).any(axis=0)]):
                    continue
            if alike:
                compressed.append(np.isinf(first_rejections(model, world, pairs, rng)) * 1.0)
            else:
                told_apart.append(boundary_scores(model, world, pairs, rng))
    precision, recall, _ = np.hstack(told_apart)
    return {"compression": np.concatenate(compressed), "precision": precision, "recall": recall}
