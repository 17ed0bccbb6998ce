"""The two networks of Coherence, which every view begins from."""

from core.errors import InputError
from core.experiments.coherence.scores import Scores
from core.experiments.coherence.scoring import CoherenceResult, run_coherence, score_references
from core.experiments.coherence.settings import RATES, CoherenceSettings
from core.networks.routes.navigation import MAX_CELLS, Navigation, navigation
from core.wording import count
from core.worlds.world import World

from ...blocks import Blocks, Text, note
from ...context import PageContext
from ...figures import Player
from ...jobs.pool import Job
from ...jobs.session_jobs import RESULTS

MOST_CELLS = 400  # beyond this, the cell probe makes a worker too large


def task_of(ctx: PageContext) -> Navigation:
    if ctx.world.grid and ctx.world.n_states > MOST_CELLS:
        raise InputError(
            f"This world has {ctx.world.n_states:,} cells, and this page takes up to "
            f"{MOST_CELLS}. The command line takes up to {MAX_CELLS:,}."
        )
    return RESULTS(navigation, ctx.world)


def request_network(
    ctx: PageContext, world: World, settings: CoherenceSettings, keep: str | None = None
) -> Job:
    return ctx.request(run_coherence, world, settings, keep=keep)


def networks(ctx: PageContext) -> list[CoherenceResult]:
    """The shortest-path network, then the one at the chosen coverage unless that is 0 too."""
    task_of(ctx)  # refuses an unsuitable world before any job starts
    jobs = [
        request_network(ctx, ctx.world, ctx.settings.at(coverage), keep=f"coherence-{which}")
        for which, coverage in enumerate(sorted({0, ctx.settings.coverage}))
    ]
    return ctx.wait(jobs, f"Training {count(len(jobs), 'network')}")


def result(ctx: PageContext) -> CoherenceResult:
    return networks(ctx)[-1]


def shortest_paths(ctx: PageContext) -> CoherenceResult:
    return networks(ctx)[0]


def references(ctx: PageContext) -> dict[str, Scores]:
    return ctx.compute(score_references, task_of(ctx).world, ctx.settings.seed, label="Scoring")


def detour_rate(ctx: PageContext) -> float:
    """The measured rate that is nearest to the setting, which a link may put between two."""
    return min(RATES, key=lambda rate: abs(rate - ctx.settings.detours))


def detour_player(ctx: PageContext) -> Player:
    ticks, start = [f"{rate:.0%}" for rate in RATES], RATES.index(detour_rate(ctx))
    return Player("Detours", ticks, start, on_rest=ctx.setter("detours", RATES))


def small_print(ctx: PageContext, text: str, *results: CoherenceResult) -> Blocks:
    for each in results:
        if not each.scores.learned:
            yield Text(
                "info",
                f"{each.name}: this network has not learned its own task. Its loss is "
                f"{each.scores.loss:.2f} where {each.scores.floor:.2f} is possible, so low "
                "scores may only show that. Try more training steps, or a smaller world.",
            )
    if pairs := task_of(ctx).pairs_without_route:
        text += f" Left out: {count(pairs, 'pair')} of cells with no route between them."
    yield note(text)
