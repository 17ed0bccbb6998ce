"""The kinds of chart: valid for Plotly, true to their numbers, and safe with any text."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plotly.graph_objects import Figure

from core.figures import palette
from core.figures.charts import (
    axis,
    bar,
    bars,
    dots,
    heatmap,
    line,
    lines,
    links,
    scatter,
    share_axis,
    strips,
)
from core.figures.charts.axes import numbers
from core.figures.notebook import to_figure

NAN = float("nan")


def every_kind(word="A name", value=0.5):
    named, values = axis(word, names=[word, "b", "c"]), np.array([0.2, value, 0.9])
    curve = line(word, "raw", [0, 1, 2], values, (values - 0.1, values + 0.1))
    items = [bar(word, "raw", value, (0.1, 0.7), truth=0.4), bar("b", "probe", 0.3, gap=True)]
    items.append(bar("c", "probe", 0.3, mark=bar(word, "ceiling", value)))
    groups = [dots(word, "raw", [[0, 1], [2, value]], [word] * 2, printed=True)]
    groups += [dots("", "raw", [[1, 1]], places=[[0, 1]]), links(word, "truth", np.ones((1, 2, 2)))]
    return [
        lines(word, [curve], named, share_axis(word)),
        lines(word, [curve], axis(word, log=True), axis(word, log=True)),
        bars(word, items, axis(word), [bar(word, "ceiling", value)]),
        heatmap(word, [values, -values], named, axis(word), axis(word), "raw"),
        heatmap(word, [values], axis(word), axis(word), share_axis(word), "raw"),
        strips(word, {word: values}, {word: word}),
        scatter(word, groups),
        scatter(word, groups, axis(word), axis(word), equal=False),
    ]


@pytest.mark.parametrize("value", [0.5, NAN, float("inf"), 0])
def test_every_kind_is_plain_json_that_plotly_accepts(value):
    for chart in every_kind(value=value):
        Figure(json.loads(json.dumps(chart, allow_nan=False)))


def test_a_chart_of_nothing_is_still_a_chart():
    empty = [lines("", [], axis(), axis()), bars("", [], axis()), scatter("", [])]
    empty += [lines("", [line("a", "raw", [], [], ([], []))], axis(), axis(log=True))]
    empty += [bars("", [bar("a", "raw", None, (None, None))], axis(), [bar("b", "ceiling", None)])]
    assert to_figure(empty).layout.annotations[-1].text == "nothing to score"


def test_text_never_becomes_a_tag_a_template_or_math():
    sent = json.dumps(every_kind("<a href='x'>%{y} $x$ &amp;"))
    assert "&lt;a href='x'&gt;%&#123;y} &#36;x&#36; &amp;amp;" in sent
    assert "<a" not in sent and "$" not in sent and "'x'>" not in sent


@given(st.floats(1e-9, 1e9), st.sampled_from([1, -1]))
def test_numbers_keep_five_digits(size, sign):
    assert numbers([sign * size, None]) == [pytest.approx(sign * size, rel=6e-5, abs=0), None]


def test_a_band_goes_out_along_its_low_edge_and_back_along_its_high_one():
    curve = line("a", "raw", [1, 2, 3], [5, 6, 7], ([4, None, 6], [8, None, 9]))
    band, drawn = lines("", [curve], axis(), axis())["data"]
    assert list(zip(band["x"], band["y"], strict=True)) == [(1, 4), (3, 6), (3, 9), (1, 8)]
    assert drawn["y"] == [5, 6, 7]
    assert ["customdata" in hover for hover in drawn["hovertemplate"]] == [True, False, True]


@given(st.lists(st.floats(0, 1), min_size=2, max_size=8))
def test_names_keep_the_order_of_their_lines_and_never_overlap(ends):
    series = [line(str(end), "raw", [0], [end]) for end in ends]
    layout = lines("", series, axis(), share_axis(""))["layout"]
    pixels = layout["height"] - layout["margin"]["t"] - layout["margin"]["b"]
    (low, high), names = layout["yaxis"]["range"], layout["annotations"][1:]
    tops = [pixels * (high - name["y"]) / (high - low) + name["ay"] for name in names]
    assert [name["y"] for name in names] == sorted(numbers(ends), reverse=True)
    assert np.diff(tops).min() > layout["font"]["size"] and -1 < tops[0] < tops[-1] < pixels + 1


def test_bars_reach_below_zero_and_never_round_to_perfect():
    items = [bar("", "raw", value) for value in (-0.25, 0.004, 0.996, 1)]
    chart = bars("", items, axis(percent=True))
    assert chart["layout"]["xaxis"]["range"] == pytest.approx([-0.25, 1], abs=0.01)
    assert [note["text"] for note in notes(chart, "value")] == ["−25%", "0.4%", "99.6%", "100%"]


def notes(chart, name):
    return [note for note in chart["layout"]["annotations"] if note["name"] == name]


def test_a_value_stands_at_its_own_bars_end_and_not_at_its_outlines():
    (value,) = notes(bars("", [bar("a", "raw", 0.23, truth=1)], share_axis("")), "value")
    assert (value["text"], value["x"]) == ("23%", 0.23)


def test_neighbors_share_a_mark_whose_line_crosses_only_them():
    high, low = bar("Pass", "ceiling", 0.9), bar("Pass", "ceiling", 0.3)
    items = [bar("", "raw", 0.5, mark=mark) for mark in (high, high, None, low)]
    chart = bars("", items, share_axis(""), [bar("Best", "ceiling", 1)])
    rows, marks = chart["data"][0]["y"], [trace for trace in chart["data"] if "name" in trace]
    crossed = [[min(mark["y"]) < row < max(mark["y"]) for row in rows] for mark in marks]
    assert crossed == [[1, 1, 1, 1], [1, 1, 0, 0], [0, 0, 0, 1]]
    assert [note["text"] for note in notes(chart, "mark")] == ["Best 100%", "Pass 90%", "Pass 30%"]
    assert all(note["bgcolor"] == palette.PAPER for note in chart["layout"]["annotations"])


def test_stacked_charts_keep_their_own_axes_and_labels():
    charts = every_kind()
    figure = to_figure(charts)
    assert len(figure.data) == sum(len(chart["data"]) for chart in charts)
    edges = [edge for axis in figure.select_yaxes() for edge in axis.domain[::-1]]
    assert len(edges) == 2 * len(charts) and edges == sorted(edges, reverse=True)
    assert [note.yref for note in figure.layout.annotations if note.name == "end"] == ["y", "y2"]


def test_every_color_has_one_dark_partner_and_can_be_read_in_both_themes():
    def luminance(code):
        parts = np.frombuffer(bytes.fromhex(code[1:]), np.uint8) / 255
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    assert len(dict(palette.COLORS.values())) == len(palette.COLORS)
    for name, dash, marker in palette.CONCEPTS.values():
        assert dash in palette.DASHES and marker in palette.SYMBOLS
        for ink, paper in zip(palette.COLORS[name], palette.COLORS["paper"], strict=True):
            assert abs(np.log(luminance(ink) / luminance(paper))) > np.log(3.9), name
