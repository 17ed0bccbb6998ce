"""The three verdicts, worked out from a recording, and the published figures beside them."""

from core.evidence.estimates import Estimate
from core.experiments.experiment import table_of
from core.experiments.language.recordings import recorded_llm
from core.experiments.language.verdicts import PUBLISHED_LEGAL, PUBLISHED_R2, verdicts
from core.experiments.report.examine import Report
from core.figures import language as charts
from core.figures.charts import Chart, bar, bars, share_axis
from core.language.loading import KNOWN
from core.wording import percent

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from ...strip import verdict_cards
from .live import OnScreen, model_label, provenance

DEGREES = {"yes": "", "unclear": "not clearly ", "no": "not "}
SUBJECTS = {"readable": "On cities. ", "used": "On cities. ", "coherent": "On chess. "}


def share(score: Estimate) -> str:
    return percent(score.mean or 0)


def findings(model: str = "smollm2") -> Report:
    return verdicts(recorded_llm(model))


def finished_map(model: str = "smollm2") -> Chart:
    """The map at its best layer, for a page that has room for one picture."""
    result = recorded_llm(model).cities
    title = f"Cities where a probe reads them inside {KNOWN[model].label} (recorded)"
    return charts.city_maps(result, "cities", {result.row("model", "cities"): title})[0]


def verdict_export(ctx: PageContext) -> OnScreen:
    found = findings(ctx.settings.model).findings
    rows = {test: {"verdict": one.verdict, "reason": one.reason} for test, one in found.items()}
    return OnScreen(dict(table_of("test", rows)))


@shows(lambda ctx: findings(ctx.settings.model))
def summary(ctx: PageContext, found: Report) -> Blocks:
    yield verdict_cards(found, SUBJECTS)
    ours = {f"{known.label}, recorded": recorded_llm(key) for key, known in KNOWN.items()}
    maps = [
        bar(name, "network", round(each.cities.by_source(each.cities.r2, "cities")["model"], 2))
        for name, each in ours.items()
    ]
    legal = [
        bar(name, "network", (score := each.chess.legal("book")).mean, score.interval)
        for name, each in ours.items()
    ]
    maps.append(bar("Llama-2-70B, published", "baseline", PUBLISHED_R2, gap=True))
    legal.append(bar("Chess-GPT, published", "baseline", PUBLISHED_LEGAL, gap=True))
    yield figure(
        "published",
        fig.chart(
            bars("Unseen cities, in seen countries", maps, charts.R2_AXIS),
            caption="Gurnee and Tegmark (2023) probed a model 500 times as large, on other "
            "places, for latitude and longitude.",
        ),
        fig.chart(
            bars("Legal chess moves", legal, share_axis("Share of moves")),
            caption="Ours are on book lines. Karvonen (2024) trained a model of 50 million "
            "parameters on chess alone, and scored its own games.",
        ),
        may_lead=False,
    )
    readable, used, coherent = (DEGREES[f.verdict] + test for test, f in found.findings.items())
    yield say(
        f"{model_label(ctx)}'s map of the world is {readable} and {used}, and its chess is "
        f"{coherent}. A model this small does not show what one thousands of times as large can "
        "do: the tests carry over, and the scores do not."
    )
    yield note("The rule is the one that Report applies to the lab's own networks.")
    yield from provenance(ctx, "llm-cities", "llm-edit", "llm-chess")
