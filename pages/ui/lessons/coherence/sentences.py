"""What Coherence says of its results. Whatever depends on the detour slider is a caption, which
follows that slider while it is held or playing."""

from collections.abc import Mapping, Sequence

from core.evidence.estimates import Estimate
from core.evidence.reconstruction import RebuiltMap
from core.evidence.verdicts import NEAR
from core.experiments.coherence.scores import Scores
from core.experiments.coherence.scoring import ROUTES, CoherenceResult
from core.experiments.coherence.settings import RATES, TELLING_RATE
from core.figures.coherence import TESTS
from core.wording import count, percent

ENDINGS = {
    "arrived": "arrives",
    "wall": "walks into a wall",
    "wrong_end": "stops at the wrong cell",
    "overshot": "walks past the destination and gets lost",
    "wandered": "stays legal but never arrives",
}


def mean_percent(estimate: Estimate) -> str:
    return "nothing to score" if estimate.mean is None else percent(estimate.mean)


def called(result: CoherenceResult) -> str:
    if result.coverage:
        return f"the network with {result.name.lower()}"
    return "the shortest-path network"


def weakest(scores: Scores) -> str:
    test, score = scores.weakest
    best = percent(scores.best(test) or 0)
    return f"{percent(score)} on {TESTS[test][0].lower()}, where the true map scores {best}"


def verdict(result: CoherenceResult) -> str:
    scores = result.scores
    judged = {
        "yes": "Its map passes as coherent: its weakest score is",
        "no": "Its map is not coherent: it scores",
        "unclear": "Whether its map is coherent is too close to call: it scores",
    }
    sentence = (
        f"{called(result).capitalize()} predicts a legal move "
        f"{mean_percent(scores.test('next_token'))} of the time. {judged[scores.verdict]} "
        f"{weakest(scores)}."
    )
    if (no_map := result.no_map[TELLING_RATE].value) >= NEAR:
        sentence += (
            f" Detours prove little in this world: {percent(no_map)} of trips arrive with no map."
        )
    return sentence


def arrivals(results: Sequence[CoherenceResult], rate: float) -> str:
    each = [f"{mean_percent(r.scores.valid(rate))} with {r.name.lower()}" for r in results[::-1]]
    no_map = mean_percent(results[-1].no_map[rate])
    return f"Arrivals at {rate:.0%} detours: {', '.join(each)}, {no_map} with no map."


def usual_failures(results: Sequence[CoherenceResult]) -> str:
    usual = [(result, *result.scores.usual_failure(TELLING_RATE)) for result in results]
    told = [
        f"{called(result)} {ENDINGS[ending]} on {mean_percent(found)} of its trips"
        for result, ending, found in usual
        if found.value >= 0.1
    ]
    return f"At {TELLING_RATE:.0%} detours, {', and '.join(told)}. " if told else ""


def all_tests(result: CoherenceResult, known: Mapping[str, Scores]) -> str:
    sentence = f"{called(result).capitalize()} is weakest with {weakest(result.scores)}."
    alike, recall = (
        known["last_move"].test(t).value for t in ("compression", "distinction_recall")
    )
    if alike > recall + 0.25:
        sentence += (
            " Read the tests together: a model that knows only its last move scores "
            f"{percent(alike)} on compression, but {percent(recall)} on recall."
        )
    return sentence


def streets(rebuilt: RebuiltMap) -> str:
    impossible = count(int(rebuilt.impossible.sum()), "impossible street")
    return f"{impossible}. {rebuilt.unexplained} of {ROUTES} routes do not fit."


def first_impossible(results: Sequence[CoherenceResult], maps: Sequence[list[RebuiltMap]]) -> str:
    """From which detour rate each network's routes need streets that do not exist."""
    told = []
    for result, rebuilt in zip(results, maps, strict=True):
        rates = [rate for rate, one in zip(RATES, rebuilt, strict=True) if one.impossible.any()]
        if not rates:
            told.append(f"{called(result)} never needs an impossible street")
        else:
            when = f"at {rates[0]:.0%} detours" if rates[0] else "with no detours at all"
            told.append(f"{called(result)} first needs an impossible street {when}")
    return f"To make its routes lead where it says, {'; '.join(told)}."
