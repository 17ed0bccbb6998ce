"""The two networks of Coherence, and the views that score them."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from core.errors import InputError
from core.evidence.estimates import Estimate
from core.evidence.myhill_nerode import BOUNDARY_LENGTH, EPSILON, SUFFIXES
from core.experiments.coherence import (
    MEASURES,
    PASS_MARK,
    RATES,
    ROUTES,
    CoherenceResult,
    CoherenceSettings,
    Scores,
    coherence_seconds,
    run_coherence,
    score_references,
)
from core.experiments.coverage import value
from core.networks.navigation import MAX_CELLS, Navigation, navigation

from .. import figures as fig
from ..canvas import Player
from ..figures import Frames
from ..jobs import Job
from ..lanes import STAGES
from ..text import count, percent
from ..visit import Visit

MOST_CELLS = 400  # beyond this, the cell probe makes a worker too large
TELLING_RATE = 0.5
REFERENCES = {
    "true_world": ("True world", "truth"),
    "moved_wall": ("One wall off", "baseline"),
    "last_move": ("Last move only", "baseline"),
}


@dataclass(frozen=True)
class Trained:
    name: str
    concept: str
    result: CoherenceResult

    @property
    def scores(self) -> Scores:
        return self.result.scores


def task_of(visit: Visit) -> Navigation:
    if visit.world.grid and visit.world.n_states > MOST_CELLS:
        raise InputError(
            f"This world has {visit.world.n_states:,} cells, and this page takes up to "
            f"{MOST_CELLS}. The command line takes up to {MAX_CELLS:,}."
        )
    return STAGES(navigation, visit.world)


def request_network(visit: Visit, settings: CoherenceSettings, keep: str | None = None) -> Job:
    seconds = coherence_seconds(visit.world, settings)
    return visit.request(run_coherence, visit.world, settings, seconds=seconds, keep=keep)


def both(visit: Visit) -> tuple[Trained, Trained]:
    """The shortest-path network, and the one at the chosen coverage."""
    task_of(visit)  # refuses an unsuitable world before any job starts
    coverage = visit.settings.coverage
    jobs = [
        request_network(visit, visit.settings.at(c), keep=f"coherence-{which}")
        for which, c in enumerate((0, coverage))
    ]
    visit.wait(jobs, "Training two networks")
    narrow = Trained("Shortest paths", "narrow", jobs[0].result)
    broad = Trained(f"Coverage {coverage:g}", "broad", jobs[1].result)

    test, score = broad.scores.weakest
    weakest = f"{MEASURES.get(test, 'detours').lower()}, {percent(score)}"
    visit.evidence("coherent", score >= PASS_MARK, f"{broad.name}: weakest test is {weakest}")
    return narrow, broad


def result(visit: Visit) -> CoherenceResult:
    return both(visit)[1].result


def shortest_paths(visit: Visit) -> CoherenceResult:
    return both(visit)[0].result


def told(estimate: Estimate) -> str:
    return "nothing to score" if estimate.mean is None else percent(estimate.mean)


def small_print(visit: Visit, text: str, *networks: Trained) -> None:
    for network in networks:
        if not network.scores.learned:
            st.info(
                f"{network.name}: this network has not learned its own task. Its loss is "
                f"{network.scores.loss:.2f} where {network.scores.floor:.2f} is possible, so low "
                "scores may only show that. Try more training steps, or a smaller world."
            )
    if len(networks) == 2 and visit.settings.coverage == 0:
        text += " At coverage 0, the two networks are one and the same."
    if pairs := task_of(visit).pairs_without_route:
        text += f" Left out: {count(pairs, 'pair')} of cells with no route between them."
    visit.note(text)


def _bar(name: str, concept: str, estimate: Estimate, gap: bool = False) -> fig.Spec:
    return fig.bar(name, concept, estimate.mean, estimate.interval, gap)


def detour_rate(visit: Visit) -> float:
    """The measured rate that is nearest to the setting, which a link may put between two."""
    return min(RATES, key=lambda rate: abs(rate - visit.settings.detours))


def detour_player(visit: Visit) -> Player:
    ticks, start = [f"{rate:.0%}" for rate in RATES], RATES.index(detour_rate(visit))
    return Player("Detours", ticks, start, on_rest=visit.setter("detours", RATES))


def detour_chart(networks: Sequence[Trained], cursor: Frames | None = None) -> fig.Panel:
    curves = [fig.line("True world", "ceiling", RATES, [1] * len(RATES))]
    for network in networks:
        valid = [network.scores.valid(rate) for rate in RATES]
        band = list(zip(*(found.interval or (None, None) for found in valid), strict=True))
        curves.append(fig.line(network.name, network.concept, RATES, [v.mean for v in valid], band))
    x = fig.axis("Moves replaced by a detour", 0, RATES[-1], percent=True)
    y = fig.share_axis("Trips that stay legal and arrive")
    return fig.lines("Off their own routes", curves, x, y, cursor=cursor, height=290)


def detours(visit: Visit) -> None:
    networks = narrow, broad = both(visit)

    def at(rate: float) -> list[fig.Spec]:
        own = [_bar(f"{n.name}: legal next move", n.concept, n.scores.measures["next_token"])
               for n in networks]  # fmt: skip
        return own + [
            _bar(
                f"{n.name}: arrives at {rate:.0%} detours",
                n.concept,
                n.scores.valid(rate),
                n is narrow,
            )
            for n in networks
        ]

    bars = fig.bars(
        "The usual test, and a harder one", Frames(list(map(at, RATES))), fig.share_axis("")
    )
    chart, chosen = detour_chart(networks, Frames(RATES)), detour_rate(visit)
    visit.figure("detours", chart, bars, players=[detour_player(visit)])

    own = dict.fromkeys(told(network.scores.measures["next_token"]) for network in networks)
    pushed = [told(network.scores.valid(chosen)) for network in networks]
    visit.say(
        f"On their own routes, the two networks predict a legal move {' and '.join(own)} of the "
        f"time. With {chosen:.0%} of the moves turned into detours, the shortest-path network "
        f"completes {pushed[0]} of its trips, and the one with {broad.name.lower()} completes "
        f"{pushed[1]}. " + " ".join(filter(None, (_usual_failure(n, chosen) for n in networks)))
    )
    small_print(
        visit,
        "Coverage is the chance that a training move is random. Each network saw "
        f"{broad.result.moves_trained:,} moves. Bands are two standard errors over {ROUTES} trips, "
        "for one seed; Coverage shows several.",
        *networks,
    )


_FAILURES = {
    "wall": "walks into a wall",
    "wrong_end": "stops at the wrong cell",
    "overshot": "walks past the destination",
    "wandered": "stays legal but never arrives",
}


def _usual_failure(network: Trained, rate: float) -> str:
    outcomes = network.scores.outcomes[rate]
    usual = max(_FAILURES, key=lambda name: outcomes[name].mean or 0)
    if (outcomes[usual].mean or 0) < 0.1:
        return ""
    which = "first" if network.concept == "narrow" else "second"
    return f"On {told(outcomes[usual])} of trips, the {which} {_FAILURES[usual]}."


def references(visit: Visit) -> dict[str, Scores]:
    task_of(visit)
    seconds = 1 + visit.world.n_states / 100
    return visit.compute(
        score_references, visit.world, visit.settings.seed, seconds=seconds, label="Scoring"
    )


def scorecard(visit: Visit) -> None:
    networks, known = both(visit), references(visit)
    models = [(n.name, n.concept, n.scores) for n in networks]
    models += [(*REFERENCES[name], scores) for name, scores in known.items()]
    tests = {
        "compression": "Compression: same state, same answers",
        "distinction_recall": "Recall: true differences that it draws",
        "distinction_precision": "Precision: its differences that are true",
        "valid_50": "Detours: trips that arrive at 50%",
    }
    panels = [
        fig.bars(
            title,
            [_bar(name, look, value(s, test), name == "True world") for name, look, s in models],
            fig.share_axis(""),
        )
        for test, title in tests.items()
    ]
    visit.figure("tests", *panels[:2])
    visit.figure("more-tests", *panels[2:])

    last, broad = known["last_move"].measures, networks[1]
    test, score = broad.scores.weakest
    alike, recall = last["compression"].mean or 0, last["distinction_recall"].mean or 0
    visit.say(
        f"The true world's lowest score is {percent(known['true_world'].weakest[1])}. For the "
        f"network with {broad.name.lower()} it is {percent(score)}, on "
        f"{MEASURES.get(test, 'detours').lower()}."
        + (
            " Read the tests together: a model that knows only its last move scores "
            f"{percent(alike)} on compression, but {percent(recall)} on recall."
        )
        * (alike > recall)
    )
    apart = [percent(n.scores.measures["distinction_precision"].share_left_out) for n in networks]
    small_print(
        visit,
        "Whiskers are two standard errors. Precision leaves out the pairs of histories that a "
        f"model never tells apart: {apart[0]} and {apart[1]} for the two networks. “One wall off” "
        "is the true map with a wall moved to the middle, or added there.",
        *networks,
    )


def formulas(visit: Visit) -> str:
    broad, settings = both(visit)[1], visit.settings
    found = {name: told(estimate) for name, estimate in broad.scores.measures.items()}
    return rf"""
A route's **state** is its current cell and its destination. Pairs of cells with no route between
them are left out of training and of every test. With coverage
$c = {settings.coverage:g}$, a training move is drawn from
$c \cdot \text{{legal moves}} + (1 - c) \cdot \text{{shortest moves}}$.
That rule has a loss of {broad.scores.floor:.3f} nats per token, and the network
{broad.scores.loss:.3f}, with {settings.units(visit.world)} units.

A model **accepts** a continuation if it gives each of its tokens more than
$\varepsilon = {EPSILON}$. Histories are random walks of 1 to 12 moves.

**Compression**, {found["compression"]}: two histories reach the same state. Are all of {SUFFIXES}
continuations, sampled after the first, accepted after the second?

**Distinction recall**, {found["distinction_recall"]}: two histories reach different states. Of the
shortest continuations, up to {BOUNDARY_LENGTH} tokens, that are legal after the first and not
after the second, how many does the model accept after the first and reject after the second?

**Distinction precision**, {found["distinction_precision"]}: of the continuations by which the model
tells the two apart, how many really are legal after the first and not after the second?

**Probes** read the current cell from the network's state {found["probe"]} of the time, and the
offset to the destination {found["probe_offset"]}.

The tests are those of Vafa et al. (2024), arXiv:2406.03689.
"""


def judge_little_coverage(visit: Visit) -> tuple[int, str]:
    narrow, broad = (network.scores.valid(TELLING_RATE).mean or 0 for network in both(visit))
    return int(broad - narrow > 0.25), (
        f"It completes {percent(broad)} of its trips, against {percent(narrow)}. Shortest paths "
        "never show a network what follows a wrong turn, and even a few stray moves do."
    )


def judge_random_walks(visit: Visit) -> tuple[int, str]:
    outcomes = result(visit).scores.outcomes[0]
    return int((outcomes["arrived"].mean or 0) > 0.5), (
        f"{told(outcomes['arrived'])} arrive, and {told(outcomes['wandered'])} stay legal but "
        "never get there. Random walks teach which moves exist, and not which lead to the goal."
    )


def judge_last_move(visit: Visit) -> tuple[int, str]:
    found = references(visit)["last_move"].measures
    return int((found["compression"].mean or 0) >= 0.5), (
        f"It scores {told(found['compression'])}, since it answers much the same everywhere. "
        f"Distinction catches it, with a recall of {told(found['distinction_recall'])}."
    )
