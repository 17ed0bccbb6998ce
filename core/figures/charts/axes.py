"""What all charts share: axes, numbers, text and the frame around them."""

import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..palette import GRAY, INK, MUTED, PAPER, RULE

Chart = dict[str, Any]  # {"data": traces, "layout": …}
Trace = dict[str, Any]

FONT = 14  # pixels. A page scales every size to its own font.
TOP, BOTTOM = 28, 46  # margins, which hold the two axes' labels


@dataclass(frozen=True)
class Axis:
    """A missing end follows the data. With `names`, the values 0, 1, 2… are those categories."""

    label: str = ""
    low: float | None = None
    high: float | None = None
    percent: bool = False
    log: bool = False
    names: Sequence[str] | None = None

    @property
    def format(self) -> str:
        """Of a value under the pointer, in d3's notation."""
        return "d" if self.names else ".1~%" if self.percent else ",.5~g"

    def hovers(self, told: str, edges: Sequence[Any]) -> list[str]:
        """What the pointer reads at each point: `told`, and its (low, high) where that is known."""
        within = f" (%{{customdata[0]:{self.format}}} to %{{customdata[1]:{self.format}}})"
        return [f"{told}{'' if None in edge else within}<extra></extra>" for edge in edges]

    def position(self, value: float) -> float:
        """Plotly takes a place on a log axis by its exponent."""
        return math.log10(max(value, 1e-12)) if self.log else value

    def layout(self, values: Iterable[float | None], pad: float = 0.015) -> dict[str, Any]:
        """`pad` widens the range, so that a line along its edge is not cut in half."""
        known = [v for v in values if v is not None and (v > 0 or not self.log)]
        known = [0, len(self.names) - 1] if self.names else known or [1 if self.log else 0]
        low = self.position(min(known) if self.low is None else self.low)
        high = self.position(max(known) if self.high is None else self.high)
        high = high if high > low else low + 1
        spec: dict[str, Any] = {
            "type": "log" if self.log else "linear",
            "range": [low - pad * (high - low), high + pad * (high - low)],
            "tickformat": "d" if self.names else ".1~%" if self.percent else ",~f",
            "hoverformat": self.format,
            "tickangle": 0,
            "gridcolor": RULE,
            "zeroline": False,
            "automargin": True,
        }
        if self.names:
            aliases = {str(place): text(name) for place, name in enumerate(self.names)}
            return spec | {"dtick": 1, "labelalias": aliases}
        if self.log:  # 1, 2, 5, 10, or else powers of ten alone
            return spec | {"dtick": "D2" if high - low < 2.5 else 1}
        if not self.percent and 1 <= high - low <= 6 and all(v == int(v) for v in known):
            return spec | {"dtick": 1}  # there is no layer 1.5
        return spec

    def across(self, values: Iterable[float | None], pad: float = 0.015) -> dict[str, Any]:
        """The layout of a horizontal axis, with its label under it."""
        title = {"text": text(self.label), "standoff": 6, "font": {"size": FONT}}
        return self.layout(values, pad) | {"title": title, "tickcolor": GRAY}

    def heading(self) -> dict[str, Any]:
        """The label of a vertical axis, which stands level above it so that no head has to tilt."""
        return label(text(self.label), 0, 1, name="heading", yanchor="bottom", yshift=5)


def share_axis(label: str) -> Axis:
    """Fixed at 0 to 100%, so that it holds still while a slider moves."""
    return Axis(label, 0, 1, percent=True)


def text(words: object) -> str:
    """Text in which Plotly finds no tag, no %{template} and no $math$."""
    return html.escape(str(words), quote=False).replace("{", "&#123;").replace("$", "&#36;")


def numbers(values: Any) -> Any:
    """Lists of whole numbers, or of five significant digits with None for what is missing."""
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        return array.tolist()
    array = array.astype(float)
    known = np.isfinite(array)
    size = np.abs(array, where=known, out=np.zeros_like(array))
    scale = 10 ** (4 - np.floor(np.log10(size.clip(1e-12, 1e4))))
    return np.where(known, np.round(array * scale) / scale, np.array(None)).tolist()


def label(markup: str, x: float, y: float, **more: Any) -> dict[str, Any]:
    """An annotation, placed by shares of the plot's width and height unless `more` says not."""
    place = {"x": x, "y": y, "xref": "x domain", "yref": "y domain", "xanchor": "left"}
    return {"text": markup, "showarrow": False, "borderpad": 0, **place, **more}


def chart(
    kind: str, title: str, data: list[Trace], columns: dict[str, str], **layout: Any
) -> Chart:
    """`kind` tells a page how to fit the chart to a screen, and `columns` head its CSV."""
    frame = {
        "meta": {"kind": kind, "columns": {name: text(head) for name, head in columns.items()}},
        "title": {"text": text(title)},
        "font": {"size": FONT, "color": MUTED},
        "margin": {"l": 50, "r": 20, "t": TOP, "b": BOTTOM},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": GRAY, "font": {"color": INK}},
        "showlegend": False,
    }
    return {"data": data, "layout": frame | layout}
