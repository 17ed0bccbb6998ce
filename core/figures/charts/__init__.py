"""The kinds of chart. Each is a plain dict in Plotly's format, which is quick enough for a slider.

Numbers may be arrays, with None or NaN where one is missing. Text is shown as it is written.
A `concept` is a name from `palette.CONCEPTS`.
"""

# ruff: noqa: F401 (these are the package's names)
from .axes import Axis, Chart, Trace, share_axis
from .bar_chart import Bar, bars
from .heat_map import heatmap, strips
from .line_chart import Line, lines
from .scatter_plot import dots, links, scatter

axis = Axis
bar = Bar
line = Line
