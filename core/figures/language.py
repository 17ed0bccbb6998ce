"""A language model's world map, and what moving a city on it does."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..experiments.language.cities import BASELINES, SPLITS, CityMap
from ..experiments.language.city_edits import CityEdits
from ..experiments.language.moved_city import MovedCity
from ..experiments.language.next_token import NextTokens
from ..language.geography import coasts, to_degrees
from ..language.steering import DIRECTIONS, Steering
from .charts import Chart, Trace, axis, bar, bars, dots, line, lines, links, share_axis
from .charts.axes import chart, numbers, text
from .notebook import figure_of
from .palette import PAPER, RULE

SOUTH, NORTH, STRETCH = -60, 84, 1.25  # a degree north is drawn this much longer than one east
CONTINENTS = ("Africa", "Asia", "Europe", "North America", "South America", "Oceania")
SOURCE_LOOKS = {
    "model": ("The model", "network"),
    "spelling": ("Spelling", "counts"),
    "embeddings": ("Tokens alone", "baseline"),
    "untrained": ("Untrained model", "untrained"),
}
EDIT_LOOKS = {
    "none": ("No edit", "baseline"),
    "random": ("Random", "random"),
    "probe": ("Probe's direction", "probe"),
    "map_direction": ("Along the map", "network"),
    "mean_difference": ("Mean difference", "mean_difference"),
}
R2_AXIS = axis("R²: 0 is no map, 1 a perfect one", 0, 1)


def world(title: str, traces: Sequence[Trace], legend: bool = True) -> Chart:
    """Traces of longitude and latitude, over the land."""
    north, east = coasts().T
    land = {"type": "scatter", "x": numbers(east), "y": numbers(north), "mode": "none"}
    land |= {"fill": "toself", "fillcolor": RULE, "hoverinfo": "skip", "showlegend": False}
    return chart(
        "map",
        title,
        [land, *(trace if legend else trace | {"showlegend": False} for trace in traces)],
        {"x": "Longitude", "y": "Latitude"},
        xaxis={"range": [-180, 182], "visible": False},
        yaxis={
            "range": [SOUTH, NORTH],
            "visible": False,
            "scaleanchor": "x",
            "scaleratio": STRETCH,
        },
        margin=dict.fromkeys("lrtb", 0),
        showlegend=legend,
        hovermode="closest",
        height=330,
    )


def on_map(degrees: Floats) -> Floats:
    """(..., 2) across and up. What is read nearer a pole than the map goes stays at its edge."""
    return np.stack([degrees[..., 1], degrees[..., 0].clip(SOUTH + 1, NORTH - 1)], -1).astype(float)


def city_maps(
    result: CityMap, split: str, titles: dict[int, str], legend: bool = True
) -> list[Chart]:
    """One for each row in `titles`: every city where it is read, in its true continent's color."""
    cities, groups = result.cities, []
    for continent in CONTINENTS:
        rows = cities.continents == continent
        names = np.char.add(np.char.add(cities.names[rows], ", "), cities.countries[rows])
        trace = dots(continent, continent, [], names.tolist(), size=4.5)
        trace["marker"]["opacity"] = 0.8
        groups.append((rows, trace | {"hovertemplate": "%{text}<extra></extra>"}))
    base, charts = world("", [trace for _, trace in groups], legend), []
    for row, title in titles.items():
        # Whole degrees, which halves what a phone must fetch. The errors are many times that.
        x, y = on_map(result.degrees[SPLITS.index(split), row]).round().astype(int).T
        placed = zip(groups, base["data"][1:], strict=True)
        data = [
            trace | {"x": x[rows].tolist(), "y": y[rows].tolist()} for (rows, _), trace in placed
        ]
        layout = base["layout"] | {"title": {"text": text(title)}}
        charts.append({"data": [base["data"][0], *data], "layout": layout})
    return charts


def pin(name: str, degrees: Floats, side: str = "top center") -> Trace:
    """One place, named on the map."""
    trace = dots("", "place", on_map(degrees), [name], size=11, printed=True)
    trace["marker"]["line"] = {"color": PAPER, "width": 2}
    return trace | {"textposition": side, "cliponaxis": False}


def with_place(base: Chart, name: str, read: Floats, true: Floats | None = None) -> Chart:
    """A map of cities with one picked out, and joined to where it really is if that is known."""
    traces = [pin(name, read)]
    if true is not None:
        truth = dots("Where it really is", "truth", on_map(true), size=12)
        traces = [links("", "truth", on_map(np.array([true, read]))), truth, *traces]
    faded = [t | {"opacity": 0.45} if "marker" in t else t for t in base["data"]]
    return base | {"data": [*faded, *traces]}


def source_bars(result: CityMap, split: str, layer: int) -> Chart:
    """The model at `layer`, counted from 0, beside the baselines."""
    rows = {"model": layer} | {source: result.row(source, split) for source in BASELINES}
    items = []
    for source, row in rows.items():
        r2, error = (float(v[SPLITS.index(split), row]) for v in (result.r2, result.r2_error))
        interval = r2 - 1.96 * error, r2 + 1.96 * error
        items.append(bar(*SOURCE_LOOKS[source], round(r2, 2), interval))
    return bars(f"On unseen {split}", items, R2_AXIS)


def layer_lines(result: CityMap, split: str) -> Chart:
    layers, r2 = np.arange(result.layers) + 1, result.r2[SPLITS.index(split)]
    curves = {s: np.full(result.layers, r2[result.row(s, split)]) for s in BASELINES}
    curves |= {"model": r2[: result.layers], "untrained": result.untrained_r2[SPLITS.index(split)]}
    series = [line(*look, layers, curves[source]) for source, look in SOURCE_LOOKS.items()]
    return lines(f"On unseen {split}", series, axis("Layer"), axis("R²", None, 1))


@figure_of(CityMap)
def city_charts(result: CityMap) -> list[Chart]:
    best = result.row("model", "cities")
    title = f"Where a probe reads each unseen city, after layer {best + 1}"
    return [*city_maps(result, "cities", {best: title}), *(layer_lines(result, s) for s in SPLITS)]


def move_map(steering: Steering, moved: MovedCity, after: Floats, target: int) -> Chart:
    """The country named after each edit, from probabilities `after` (directions, C)."""
    degrees, names = to_degrees(steering.places), steering.countries.tolist()
    named, start = after.argmax(axis=-1).tolist(), on_map(degrees[moved.home])
    along, paths, marks = np.linspace(0, 1, 24)[:, None], [], []
    for nth, (edit, country) in enumerate(zip(DIRECTIONS, named, strict=True)):
        # Each edit has its own bend, and those that agree end side by side.
        name, concept = EDIT_LOOKS[edit]
        beside = named[:nth].count(country) - (named.count(country) - 1) / 2
        end = on_map(degrees[country]) + np.array([7 * beside, 0])
        bend = np.array([0, (nth - 1.5) * 0.2 * np.linalg.norm(end - start)])
        arc = start + along * (end - start) + along * (1 - along) * bend
        paths.append(links("", concept, np.stack([arc[:-1], arc[1:]], axis=1)))
        paths[-1]["line"] |= {"width": 2, "dash": "solid"}
        marks.append(dots(name, concept, end, [names[country]], size=13))
    ring = dots("The target", "truth", on_map(degrees[target]), [names[target]], size=26)
    labels = {country: names[country] for country in (*named, target)}
    labels[moved.home] = moved.name
    ends = moved.home, target
    words = [
        pin(label, degrees[country], "bottom center" if country in ends else "top center")
        | {"marker": {"size": 20, "opacity": 0}}
        for country, label in labels.items()
    ]
    return world("", [*paths, pin("", degrees[moved.home]), *marks, ring, *words])


def answer_bars(steering: Steering, moved: MovedCity, after: Floats, target: int) -> Chart:
    """How likely the model finds the target, after each edit of one city."""
    answers = dict(zip(EDIT_LOOKS, (moved.before, *after), strict=True))
    items = [bar(*look, answers[edit][target]) for edit, look in EDIT_LOOKS.items()]
    title = f"Does it now put {moved.name} in {steering.countries[target]}?"
    return bars(title, items, share_axis("Chance that it says so"))


@figure_of(CityEdits)
def edit_bars(result: CityEdits, size: int | None = None) -> Chart:
    items = []
    looks = {"none": EDIT_LOOKS["none"], "probe_step": ("Probe's shortest step", "probe")}
    looks |= EDIT_LOOKS | {"elsewhere": ("Toward another target", "random")}
    for edit, look in looks.items():
        km, margin = result.km_to_target(edit, size).mean(), 1.96 * result.km_error(edit, size)
        items.append(bar(*look, round(km, -1), (km - margin, km + margin), edit == "random"))
    title = f"{len(result.names)} cities; the last five edits have size {size or result.size}"
    return bars(title, items, axis("km from the named country to the target", 0))


@figure_of(NextTokens)
def token_bars(result: NextTokens, most: int | None = None) -> Chart:
    items = [
        bar(token.strip() or repr(token), "network", chance) for token, chance in result.top[:most]
    ]
    return bars("What it expects next", items, share_axis("Probability"))
