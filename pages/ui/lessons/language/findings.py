"""The three verdicts, worked out from a recording, and the published figures beside them."""

from core.evidence.estimates import Estimate
from core.experiments.language.recordings import recorded_llm
from core.experiments.language.verdicts import PUBLISHED_LEGAL, PUBLISHED_R2, verdicts
from core.experiments.report.examine import Report
from core.figures import language as charts
from core.figures.charts import Chart, bar, bars, share_axis
from core.language.loading import KNOWN
from core.wording import QUALIFIERS, km, listed, percent

from ... import figures as fig
from ...blocks import Blocks, figure


def share(score: Estimate) -> str:
    return percent(score.mean or 0)


def findings(model: str = "smollm2") -> Report:
    return verdicts(recorded_llm(model))


def finished_map(model: str = "smollm2") -> Chart:
    """The map at its best layer, for a page that has room for one picture."""
    result = recorded_llm(model).cities
    title = f"Recorded from the model {KNOWN[model].label}"
    return charts.city_maps(result, "cities", {result.row("model", "cities"): title})[0]


def standing(report: Report) -> str:
    """The answer for this model, from its three verdicts."""
    found = {finding.verdict for finding in report.findings.values()}
    if found == {"yes"}:
        return "This language model passes all three tests."
    if found == {"no"}:
        return "These tests find no world model in this language model."
    each = [QUALIFIERS[finding.verdict] + test for test, finding in report.findings.items()]
    return f"This language model has pieces of a world model at best. Its map is {listed(each)}."


def plain_reasons(model: str = "smollm2") -> dict[str, str]:
    """Each test's outcome, for a reader who has seen none of the views."""
    recorded, found = recorded_llm(model), findings(model)
    missed = recorded.cities.by_source(recorded.cities.median_km, "countries")
    moved = {arm: km(score.value) for arm, score in found.used.scores["distance"].items()}
    return {
        "readable": "Given a city's name, a probe reads from the model roughly where it is. In "
        f"countries that the probe never saw, it is typically {km(missed['model'])} off, against "
        f"{km(missed['spelling'])} from the spelling alone.",
        "used": "We edit a city toward a far country, and ask where it is. The answer goes only "
        f"part of the way: it ends {moved['model']} from there, and {moved['none']} with no edit.",
        "coherent": "Given the moves of a random chess game, it loses track of the board. It fails "
        "even the easiest test: its likeliest move is legal only "
        f"{share(recorded.chess.legal('random'))} of the time.",
    }


def beside_published() -> Blocks:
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
            caption="Gurnee and Tegmark (2023) probed a model 500 times as large, for latitude and "
            "longitude. They held out single places, as here. The verdict holds out whole "
            "countries, which is harder.",
        ),
        fig.chart(
            bars("Legal chess moves", legal, share_axis("Share of moves")),
            caption="Ours are on book lines. Karvonen (2024) trained a model of 50 million "
            "parameters on chess alone, and scored its own games.",
        ),
        may_lead=False,
    )
