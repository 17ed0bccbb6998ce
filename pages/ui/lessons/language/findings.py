"""The three verdicts, worked out from a recording, and the published figures beside them."""

from html import escape
from typing import NamedTuple

import streamlit as st

from core.evidence.estimates import Estimate
from core.experiments.language.cities import BASELINES
from core.experiments.language.recordings import recorded_llm
from core.experiments.language.verdicts import PUBLISHED_LEGAL, PUBLISHED_R2, verdicts
from core.figures import language as charts
from core.figures.charts import Chart, bar, bars, share_axis
from core.language.loading import KNOWN
from core.wording import percent

from ... import figures as fig
from ...context import PageContext
from .live import OnScreen, model_label, provenance

DEGREES = {"yes": "", "partly": "partly ", "unclear": "not clearly ", "no": "not "}


class Finding(NamedTuple):
    test: str  # readable, used or coherent
    verdict: str  # yes, partly, unclear or no
    reason: str


def km(distance: float) -> str:
    return f"{round(float(distance), -1):,.0f} km"


def r2(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def share(score: Estimate) -> str:
    return percent(score.mean or 0)


def findings(model: str = "smollm2") -> list[Finding]:
    recording = recorded_llm(model)
    scores = recording.cities.by_source(recording.cities.r2, "countries")
    edits, chess = recording.edits.summary()["km_to_target"], recording.chess
    reasons = {
        "readable": f"A probe places the cities of unseen countries with R² {r2(scores['model'])}"
        f", and the best baseline with {r2(max(scores[source] for source in BASELINES))}.",
        "used": f"After a push along the map, the country named is {km(edits['map_direction'])} "
        f"from the target. After a random push it is {km(edits['random'])} away.",
        "coherent": f"In chess its likeliest move is legal in {share(chess.legal('book'))} of book "
        f"positions and {share(chess.legal('random'))} of random ones.",
    }
    return [Finding(test, verdict, reasons[test]) for test, verdict in verdicts(recording).items()]


def finished_map(model: str = "smollm2") -> Chart:
    """The map at its best layer, for a page that has room for one picture."""
    result = recorded_llm(model).cities
    title = f"Cities where a probe reads them inside {KNOWN[model].label} (recorded)"
    return charts.city_maps(result, "cities", {result.row("model", "cities"): title})[0]


def verdict_export(ctx: PageContext) -> OnScreen:
    columns = zip(*findings(ctx.settings.model), strict=True)
    return OnScreen(dict(zip(Finding._fields, columns, strict=True)))


def summary(ctx: PageContext) -> None:
    found = findings(ctx.settings.model)
    cards = (
        f'<li class="wm-{verdict}"><b>{test.capitalize()}: {verdict}</b>{escape(reason)}</li>'
        for test, verdict, reason in found
    )
    st.html(f'<ul class="wm-strip">{"".join(cards)}</ul>')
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
    ctx.figure(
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
    readable, used, coherent = (DEGREES[verdict] + test for test, verdict, _ in found)
    ctx.say(
        f"{model_label(ctx)}'s map of the world is {readable} and {used}, and its chess is "
        f"{coherent}. A model this small does not show what one thousands of times as large can "
        "do: the tests carry over, and the scores do not."
    )
    ctx.note("“Partly” is clear of every control, but short of the lab's mark for a yes.")
    provenance(ctx, "llm-cities", "llm-edit", "llm-chess")
