"""Readable and used: the map that a probe reads, and a city moved on it."""

from dataclasses import replace
from functools import partial

from core.arrays import Floats
from core.experiments.language.cities import BASELINES, SPLITS, CityMap
from core.experiments.language.city_edits import SCORED, CityEdits
from core.experiments.language.live import ask_move, ask_place
from core.experiments.language.moved_city import MovedCity, typical_first
from core.figures import language as charts
from core.language.geography import kilometers, largest_cities, spelled, to_points
from core.language.steering import DIRECTIONS
from core.wording import decimal, km, percent

from ... import figures as fig
from ...blocks import Blocks, Box, Text, figure, note, say, shows
from ...context import PageContext
from ...controls import CONTROL_ROW, control
from ...figures import Player
from .live import OnScreen, ask, model_label, offer, or_reason, pick, provenance, recording


def city_map(ctx: PageContext) -> CityMap:
    return recording(ctx).cities


def city_edits(ctx: PageContext) -> CityEdits:
    return recording(ctx).edits


def city_name(typed: str) -> str:
    return spelled(typed, largest_cities().names.tolist())


def own_place(ctx: PageContext) -> str:
    """The place that is asked for, if the recording lacks it."""
    name = city_name(ctx.settings.place)
    return "" if name in city_map(ctx).cities.names else name


def readable_export(ctx: PageContext) -> CityMap | OnScreen:
    if not (name := own_place(ctx)):
        return city_map(ctx)
    north, east = ask(ctx, ask_place, name).T.tolist()
    layers = {"place": [name] * len(north), "layer": range(1, len(north) + 1)}
    return OnScreen(layers | {"latitude": north, "longitude": east})


def live_place(ctx: PageContext) -> Floats | None:
    return ask(ctx, ask_place, name) if (name := own_place(ctx)) else None


@shows(city_map, or_reason(live_place))
def readable(ctx: PageContext, result: CityMap, live: Floats | Text) -> Blocks:
    split, name = ctx.settings.unseen, city_name(ctx.settings.place)
    cities, layers, scores = result.cities, range(result.layers), SPLITS.index(split)
    names = {city: city for city in cities.names.tolist()}
    place = partial(pick, ctx, "place", name, names, "Choose a city, or type any place")
    yield Box("controls", [partial(control, ctx, "unseen"), place], CONTROL_ROW)
    titles = dict.fromkeys(
        layers, f"{len(names):,} cities, each where a probe reads it from the model"
    )
    maps = charts.city_maps(result, split, titles)
    captions = [
        f"Recorded. Half are within {km(d)} of the truth." for d in result.median_km[scores, layers]
    ]

    if name in names:
        row = list(names).index(name)
        read, true = result.degrees[scores, layers, row], cities.degrees[row]
        maps = [charts.with_place(m, name, at, true) for m, at in zip(maps, read, strict=True)]
        misses = kilometers(to_points(read), to_points(true))
        captions = [f"{c} {name} is {km(d)} off." for c, d in zip(captions, misses, strict=True)]
    elif name:
        outcome = f"{name} is not among them."
        if isinstance(live, Text):
            yield live
        else:
            maps = [charts.with_place(m, name, at) for m, at in zip(maps, live, strict=True)]
            outcome = f"{name} is read live, by a probe fitted to them all."
        captions = [f"{caption} {outcome}" for caption in captions]

    best = result.row("model", split)
    yield figure(
        "map",
        fig.chart(fig.Frames(maps), caption=fig.Frames(captions)),
        fig.chart(
            fig.Frames([charts.source_bars(result, split, layer) for layer in layers]),
            caption="The lower bars are baselines: the same probe, given only the name's letters, "
            "its tokens before any layer, or an untrained model.",
        ),
        players=[Player("After layer", [str(layer + 1) for layer in layers], best)],
    )
    yield say(readable_sentence(model_label(ctx), result, split))
    yield from offer(ctx, "your own place", needed=bool(own_place(ctx)))
    if ctx.session.mode != "projector":  # which has no room, and shows their scores above
        yield from baseline_maps(ctx, result, split)
    yield from provenance(ctx, "llm-cities")


def baseline_maps(ctx: PageContext, result: CityMap, split: str) -> Blocks:
    rows = {result.row(source, split): charts.SOURCE_LOOKS[source][0] for source in BASELINES}
    scores = SPLITS.index(split)
    notes = "Runs of letters in the name", "Its tokens, before any layer", "Random weights"
    small = charts.city_maps(result, split, rows, legend=False)
    yield figure(
        "baselines",
        *(
            fig.chart(chart, caption=f"{told}: R² {decimal(result.r2[scores, row])}")
            for chart, told, row in zip(small, notes, rows, strict=True)
        ),
    )


def readable_sentence(model: str, result: CityMap, split: str) -> str:
    scores, misses = result.by_source(result.r2, split), result.by_source(result.median_km, split)
    rival = max(BASELINES, key=scores.__getitem__)
    answer = "Yes" if scores["model"] > 0.9 else "Roughly"
    if scores["model"] < scores[rival] + 0.05:
        answer = "No better than from a baseline"
    unseen = (
        "a city that it never saw" if split == "cities" else "a city of a country that it never saw"
    )
    return (
        f"{answer}. From inside {model}, a probe typically places {unseen} {km(misses['model'])} "
        f"from the truth, against {km(misses[rival])} for the best baseline."
    )


def asked_move(ctx: PageContext) -> tuple[str, str, int]:
    """The city, the country and the size of the edit. What is left open is a typical case."""
    edits, settings = city_edits(ctx), ctx.settings
    cases, countries = typical_first(edits, recording(ctx).examples), edits.steering.countries
    name, target = cases[settings.seed % len(cases)]
    if typed := city_name(settings.city):
        name, target = typed, next((t for city, t in cases if city == typed), target)
    to = spelled(settings.to, countries.tolist()) or str(countries[target])
    return name, to, int(settings.size or edits.size)


def recorded_move(ctx: PageContext) -> MovedCity | None:
    name, to, _ = asked_move(ctx)
    countries = city_edits(ctx).steering.countries
    found = (m for m in recording(ctx).examples if m.name == name and to in countries[m.targets])
    return next(found, None)


def used_export(ctx: PageContext) -> CityEdits | OnScreen:
    (name, to, size), edits = asked_move(ctx), city_edits(ctx)
    if recorded_move(ctx):
        return replace(edits, size=size)
    target, moved = edits.steering.number(to), ask(ctx, ask_move, name, to, size)
    chances = {"none": moved.before} | dict(
        zip(DIRECTIONS, moved.answers(target, size), strict=True)
    )
    countries = {"country": edits.steering.countries.tolist()}
    return OnScreen(countries | {edit: each.tolist() for edit, each in chances.items()})


def moved_city(ctx: PageContext) -> MovedCity:
    name, to, size = asked_move(ctx)
    city_edits(ctx).steering.number(to)  # refuses a country that the model cannot name
    return recorded_move(ctx) or ask(ctx, ask_move, name, to, size)


@shows(city_edits, or_reason(moved_city))
def used(ctx: PageContext, edits: CityEdits, moved: MovedCity | Text) -> Blocks:
    examples, (name, to, size) = recording(ctx).examples, asked_move(ctx)
    steering, recorded = edits.steering, recorded_move(ctx)
    rows = slice(None) if ctx.session.notes.get("live") else examples[0].targets
    menus = [
        partial(
            pick,
            ctx,
            "city",
            name,
            {m.name: m.name for m in examples},
            "Choose a city, or type one",
        ),
        partial(
            pick, ctx, "to", to, {country: country for country in steering.countries[rows].tolist()}
        ),
    ]
    yield Box("controls", [*menus, partial(control, ctx, "size")], CONTROL_ROW)

    scores = fig.chart(charts.edit_bars(edits, size), caption="Recorded.")
    projected = ctx.session.mode == "projector"
    if isinstance(moved, Text):
        yield moved
    else:
        target = steering.number(to)
        after = moved.answers(target, size)
        case = [
            fig.chart(
                charts.move_map(steering, moved, after, target),
                caption="Each mark is on the country that the model names after that push.",
            ),
            fig.chart(
                charts.answer_bars(steering, moved, after, target),
                caption=f"{'Recorded' if recorded else 'Asked live'}. “Along the map” adds how "
                "the numbers usually change with that much latitude and longitude. The other "
                "pushes are those of Causal edit.",
            ),
        ]
        yield figure("move", *case, *([scores] if projected else []))
        yield say(f"{edits_sentence(edits, size)} {case_sentence(edits, moved, target, size)}")
    yield from offer(ctx, "your own city", needed=not recorded)
    if not projected:
        yield figure("edits", scores, may_lead=False)
    yield note(
        f"The edit is added at the name's last token, after layer {steering.layer + 1}. That layer "
        f"and size {edits.size} did best on other cities. The answer is the likeliest of "
        f"{len(steering.countries)} countries with one-token names. The model knew the country "
        f"of {percent(edits.known)} of the cities tried, and only such cities are scored."
    )
    yield from provenance(ctx, "llm-edit")


def case_sentence(edits: CityEdits, moved: MovedCity, target: int, size: int) -> str:
    countries = edits.steering.countries
    if moved.home == target:
        return f"The model already puts {moved.name} in {countries[target]}, so nothing is added."
    named = moved.answers(target, size)[DIRECTIONS.index("map_direction")].argmax()
    return (
        f"Here it puts {moved.name} in {countries[moved.home]} with no edit, and in "
        f"{countries[named]} after the push along the map."
    )


def edits_sentence(edits: CityEdits, size: int) -> str:
    mean = {edit: edits.km_to_target(edit, size).mean() for edit in SCORED}
    gain = 1 - mean["map_direction"] / mean["elsewhere"]
    answer = "Yes" if gain > 0.7 else "Only in part" if gain > 0.1 else "No"
    return (
        f"{answer}. Over {len(edits.names)} cities, the country that it names ends "
        f"{km(mean['map_direction'])} from the target, against {km(mean['elsewhere'])} when the "
        "push aims somewhere else."
    )
