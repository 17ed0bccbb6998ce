"""A result in, a Plotly figure out. The pages draw the very same charts.

`charts/` has the few kinds of chart, and each other module the figures of one topic. Importing a
topic gives its results their `figure()`.
"""

from importlib import import_module
from pkgutil import iter_modules

for _topic in iter_modules(__path__):
    import_module(f".{_topic.name}", __name__)
