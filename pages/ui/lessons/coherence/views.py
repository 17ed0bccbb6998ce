"""The views of Coherence that score its networks, and its formulas."""

from core.evidence.myhill_nerode import BOUNDARY_LENGTH, EPSILON, SUFFIXES
from core.evidence.verdicts import NEAR
from core.experiments.coherence.scores import Scores
from core.experiments.coherence.scoring import ROUTES, CoherenceResult
from core.experiments.coherence.settings import RATES
from core.figures.coherence import detour_chart, scorecards

from ... import figures as fig
from ...blocks import Blocks, Fold, figure, note, say, shows
from ...context import PageContext
from ...figures import Frames
from . import sentences
from .navigators import detour_player, networks, references, result, small_print


@shows(networks)
def detours(ctx: PageContext, results: list[CoherenceResult]) -> Blocks:
    captions = Frames([sentences.arrivals(results, rate) for rate in RATES])
    curves = fig.chart(detour_chart(results, 260), cursor=Frames(RATES), caption=captions)
    yield figure("detours", curves, players=[detour_player(ctx)])
    yield say(sentences.survival(results))
    yield from small_print(
        ctx,
        "“Perfect learner” knows every street, but strays as often as the training routes do, so "
        "it aims badly when they are all random. “No map” only counts the rows and columns left to "
        f"its destination. {sentences.usual_failures(results)}Bands are 95% intervals over "
        f"{ROUTES} trips.",
        *results,
    )
    yield Fold("tests", "These two networks on the coherence tests", lambda: [all_tests])


@shows(networks, references)
def all_tests(ctx: PageContext, results: list[CoherenceResult], known: dict[str, Scores]) -> Blocks:
    panels = [fig.chart(chart) for chart in scorecards(results, known)]
    yield say(sentences.verdict(results[-1]))
    yield figure("tests", *panels[:2])
    yield figure("more-tests", *panels[2:])
    yield note(
        f"An outline is a perfect learner of that network's own routes, and a pass is {NEAR:.0%} "
        "of it on all four. “Perfect” aims and also accepts every legal move. “One wall off” is "
        "the same with a wall moved to the middle, or added there. A model that knows only its "
        "last move does well on compression, so read the tests together."
    )


def formulas(ctx: PageContext) -> str:
    broad, settings = result(ctx), ctx.settings
    found = {name: sentences.mean_percent(one) for name, one in broad.scores.measures.items()}
    return rf"""
A route's **state** is its current cell and its destination. With coverage
$c = {settings.coverage:g}$, a training move is drawn from
$c \cdot \text{{legal moves}} + (1 - c) \cdot \text{{shortest moves}}$.
That rule has a loss of {broad.scores.floor:.3f} nats per token, and the network
{broad.scores.loss:.3f}, with {settings.units(ctx.world)} units. It saw {broad.moves_trained:,}
moves.

A **detour** replaces the network's likeliest token by another legal move. A trip arrives if it
stays legal and ends at its destination, which it may pass on the way.

A model **accepts** a continuation if it gives each of its tokens more than
$\varepsilon = {EPSILON}$. Histories are random walks of 1 to 12 moves.

**Compression**, {found["compression"]}: two histories reach the same state. Are all of {SUFFIXES}
continuations, sampled after the first, accepted after the second?

**Distinction recall**, {found["distinction_recall"]}: two histories reach different states. Of the
shortest continuations, up to {BOUNDARY_LENGTH} tokens, that are legal after the first and not
after the second, how many does the model accept after the first and reject after the second?

**Distinction precision**, {found["distinction_precision"]}: of the different continuations by which
the model tells the two apart, how many really are legal after the first and not after the second?

**Probes** read the current cell from the network's state {found["probe"]} of the time
({found["probe_untrained"]} before training), and the offset to the destination
{found["probe_offset"]}.

The tests are those of Vafa et al. (2024), arXiv:2406.03689, with shorter routes and histories. A
pair with nothing to score is left out here, where they count it as a success.
"""
