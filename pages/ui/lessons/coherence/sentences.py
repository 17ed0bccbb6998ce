"""What Coherence says of its results. Whatever depends on the detour slider is a caption, which
follows that slider while it is held or playing."""

from collections.abc import Sequence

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
    return "the straying-route network" if result.coverage else "the shortest-path network"


def weakest(scores: Scores) -> str:
    test, score = scores.weakest
    best = percent(scores.best(test) or 0)
    return f"{percent(score)} on {TESTS[test][0].lower()}, where a perfect learner scores {best}"


def verdict(result: CoherenceResult) -> str:
    scores = result.scores
    judged = {
        "yes": "Its map passes as coherent: its weakest score is",
        "no": "Its map is not coherent: it scores",
        "unclear": "Whether its map is coherent is too close to call: it scores",
    }
    return (
        f"{called(result).capitalize()} predicts a legal move "
        f"{mean_percent(scores.test('next_token'))} of the time. {judged[scores.verdict]} "
        f"{weakest(scores)}."
    )


def arrivals(results: Sequence[CoherenceResult], rate: float) -> str:
    each = [f"{mean_percent(r.scores.valid(rate))} for {called(r)}" for r in results[::-1]]
    no_map = mean_percent(results[-1].no_map[rate])
    return f"At {rate:.0%} detours, trips that arrive: {', '.join(each)}, {no_map} with no map."


def usual_failures(results: Sequence[CoherenceResult]) -> str:
    usual = [(result, *result.scores.usual_failure(TELLING_RATE)) for result in results]
    told = [
        f"{called(result)} {ENDINGS[ending]} on {mean_percent(found)} of its trips"
        for result, ending, found in usual
        if found.value >= 0.1
    ]
    return f"At {TELLING_RATE:.0%} detours, {', and '.join(told)}. " if told else ""


def survival(results: Sequence[CoherenceResult]) -> str:
    narrow, broad = (each.scores.valid(TELLING_RATE).value for each in (results[0], results[-1]))
    forced = f"With {TELLING_RATE:.0%} of its moves forced off course"
    if len(results) == 1:
        answer = "Yes" if narrow >= NEAR else "No"
        return (
            f"{answer}. {forced}, the shortest-path network completes {percent(narrow)} of trips."
        )
    answer = "Here neither does much better."
    if broad > narrow + 0.15:
        answer = "Far better if it has seen wrong turns in training."
    elif narrow > broad + 0.15:
        answer = "Here the straying routes taught it less, since they hardly aim."
    told = (
        f"{answer} {forced}, the network that saw straying routes completes {percent(broad)} of "
        f"its trips, and the one that saw only shortest paths {percent(narrow)}."
    )
    if results[-1].no_map[TELLING_RATE].value >= NEAR:
        told += " But detours prove little in this world, where trips arrive with no map at all."
    return told


def streets(rebuilt: RebuiltMap) -> str:
    impossible = count(int(rebuilt.impossible.sum()), "impossible street")
    return f"{impossible}, in {ROUTES} routes."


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
    flawed = sum(any(one.impossible.any() for one in rebuilt) for rebuilt in maps)
    answer = "Only up to a point." if flawed else "Yes."
    return f"{answer} To make its routes lead where it says, {'; '.join(told)}."
