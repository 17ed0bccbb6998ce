"""The dose-response view of Coherence: every measure against the breadth of the data."""

import math
from collections.abc import Iterator
from functools import partial
from html import escape

import numpy as np

from core.evidence.myhill_nerode import SHORT_SUFFIX
from core.evidence.verdicts import NEAR
from core.experiments.coherence.coverage import CURVES, WITH_CEILING, CoverageResult, collect
from core.experiments.coherence.scores import MAP_TESTS
from core.experiments.coherence.settings import COVERAGES
from core.figures.coherence import TESTS, coverage_charts
from core.wording import change, count, percent

from ... import figures as fig
from ...blocks import Blocks, Html, Text, figure, say, shows
from ...context import PageContext
from .navigators import request_network, small_print, task_of

HOLLOW = 0.2  # false ends, as a share of random prefixes, from which compression says little
SHAPES = {
    "flat": "stays flat",
    "rises": "rises",
    "falls": "falls",
    "dips": "has a dip",
    "peaks": "rises and then falls",
}


def result(ctx: PageContext) -> CoverageResult:
    """One job per network. Until all are done, those that are get drawn."""
    task_of(ctx)
    networks = ctx.settings.networks()
    jobs = [request_network(ctx, ctx.world, one) for one in networks]

    def so_far() -> CoverageResult:
        done = ((one, job) for one, job in zip(networks, jobs, strict=True) if job.done)
        return collect([(one, job.result.scores) for one, job in done])

    ctx.wait(jobs, f"Training {len(jobs)} networks", lambda: _charts(so_far(), 0, 2))
    return so_far()


@shows(result)
def dose_response(ctx: PageContext, study: CoverageResult) -> Blocks:
    yield from _charts(study, 0, 2)
    yield say(trends(study))
    if behind := [c for c, seeds in study.scores.items() if not any(s.learned for s in seeds)]:
        yield Text(
            "info",
            f"The networks {_listed(behind)} have not learned their own task, so the verdicts "
            "below may only show that. Try more training steps, or a smaller world.",
        )
    yield _hypotheses(study)
    if found := list(reasons(study)):
        items = "".join(f"<li><b>{escape(what)}.</b> {escape(why)}</li>" for what, why in found)
        yield Html(f'<ul class="wm-reasons">{items}</ul>')
    yield from _charts(study, 4)
    yield from small_print(
        ctx,
        f"Lines are means over {count(ctx.settings.repeats, 'seed')}, and bands run from the "
        "worst to the best. “True map” is a perfect learner of the same routes. A change counts if "
        f"it exceeds 5 points and two standard errors; a pass is {NEAR:.0%} of the true map.",
    )


def _charts(study: CoverageResult, *firsts: int) -> Blocks:
    """A row of two for each of `firsts`."""
    charts = coverage_charts(study)
    for first in firsts:
        yield figure(f"coverage-{first}", *map(fig.chart, charts[first : first + 2]))


def trends(study: CoverageResult) -> str:
    shapes = [f"{TESTS[name][0].lower()} {SHAPES[study.trend(name).shape]}" for name in MAP_TESTS]
    return (
        "From shortest paths to random walks, the share of trips that survive detours "
        f"{SHAPES[study.trend('valid_50').shape]}; {'; '.join(shapes)}."
    )


def _mean(study: CoverageResult, name: str, coverage: float) -> str:
    mean = study.mean(name, coverage)
    return "nothing to score" if math.isnan(mean) else percent(mean)


def _listed(coverages: list[float]) -> str:
    if len(coverages) == len(COVERAGES):
        return "at every coverage"
    return "at coverage " + ", ".join(f"{c:g}" for c in coverages) if coverages else "nowhere"


def _hypotheses(study: CoverageResult) -> Html:
    shares = {name: np.nan_to_num(study.of_ceiling(name)) for name in MAP_TESTS}
    changes = ", ".join(
        f"{TESTS[name][0].lower()} {change(share[0], share[-1])}" for name, share in shares.items()
    )
    claims = {
        "world_model": (
            "A world model",
            "Predicts that a good predictor is coherent. Next tokens pass "
            f"{_listed(study.passing('next_token'))}; compression and distinction pass together "
            f"{_listed(study.passing(*MAP_TESTS))}.",
        ),
        "heuristics": (
            "A bundle of heuristics",
            "Predicts that every network breaks off its own routes. Random routes and detours both "
            f"pass {_listed(study.passing('next_token_random', 'valid_50'))}.",
        ),
        "data": (
            "It depends on the data",
            "Predicts that coherence rises from coverage 0 to 1. "
            f"As a share of the true map's: {changes}.",
        ),
    }
    looks = {True: ("yes", "fits"), False: ("no", "does not fit"), None: ("untested", "untested")}
    items = []
    for key, holds in study.hypotheses().items():
        (title, finding), (look, verdict) = claims[key], looks[holds]
        items.append(f'<li class="wm-{look}"><b>{title}: {verdict}</b>{escape(finding)}</li>')
    return Html(f'<ul class="wm-strip" aria-label="Three hypotheses">{"".join(items)}</ul>')


def reasons(study: CoverageResult) -> Iterator[tuple[str, str]]:
    """Each fall in a curve, with its cause where the results show one."""
    for name in (*MAP_TESTS, "valid_50", "next_token_random", "probe", "probe_offset"):
        if drop := study.trend(name).drop:
            what = (
                f"{CURVES[name]} falls from {_mean(study, name, drop[0])} at coverage {drop[0]:g} "
                f"to {_mean(study, name, drop[1])} at {drop[1]:g}"
            )
            yield what, _cause(study, name, *drop) or "These results do not show why."
    if study.mean("false_end", 0) > HOLLOW:
        yield (
            f"Compression at coverage 0 is a hollow {_mean(study, 'compression', 0)}",
            f"Once lost, that network says “end”. It does so after {_mean(study, 'false_end', 0)} "
            "of random histories, and so treats them alike.",
        )


def _cause(study: CoverageResult, name: str, before: float, after: float) -> str | None:
    mean = partial(_mean, study)

    def fall(measure: str, of: CoverageResult = study) -> float:
        return of.mean(measure, before) - of.mean(measure, after)

    if name in WITH_CEILING and fall(name, study.bounds) > fall(name) / 2:
        return (
            f"The true map falls too, from {_mean(study.bounds, name, before)} to "
            f"{_mean(study.bounds, name, after)}, so most of this comes from how the routes choose "
            "their moves, and not from the map."
        )
    if name == "compression" and before == 0 and study.mean("false_end", 0) > HOLLOW:
        return "The first of these scores is hollow, as explained below."
    if name == "compression" and fall("compression_short") < fall(name) / 2:
        return (
            "Most of this is that longer routes give the test more chances to fail. With "
            f"continuations cut at {SHORT_SUFFIX} tokens, it goes from "
            f"{mean('compression_short', before)} to {mean('compression_short', after)}."
        )
    if name == "distinction_recall" and study.mean("boundary_accepted", after) > 0.9:
        return (
            f"The network accepts {mean('boundary_accepted', after)} of the boundary where it is "
            "legal. It fails by not rejecting it where it is illegal."
        )
    if name == "valid_50" and fall("wandered_50") + fall("overshot_50") < -fall(name) / 2:
        return (
            f"There {mean('overshot_50', after)} of the trips walk past the destination and get "
            f"lost, and {mean('wandered_50', after)} stay legal but never reach it. The more its "
            "routes stray, the less they teach a network to aim."
        )
    if name == "probe_offset" and study.mean("probe", after) > study.mean("probe", before) + 0.05:
        return (
            f"Meanwhile the cell probe rises from {mean('probe', before)} to "
            f"{mean('probe', after)}. Aiming needs the offset; avoiding walls needs the cell."
        )
    gaps = [study.mean("excess_loss", coverage) for coverage in (before, after)]
    if gaps[1] > max(2 * gaps[0], 0.02):
        return (
            f"The data at {after:g} is also learned less well: the loss is {gaps[1]:.3f} above "
            f"the best possible, against {gaps[0]:.3f}."
        )
    return None
