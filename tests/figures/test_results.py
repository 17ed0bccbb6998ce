"""Every result has a figure, which Plotly accepts and which shows something."""

import importlib
import pkgutil

import pytest
from plotly.graph_objects import Figure

import core.experiments
from core.experiments.catalog import EXPERIMENTS
from core.experiments.experiment import Drawable, draw
from tests.released.surface import quick_result


def result_types():
    for found in pkgutil.walk_packages(core.experiments.__path__, "core.experiments."):
        for thing in vars(importlib.import_module(found.name)).values():
            own = isinstance(thing, type) and thing.__module__ == found.name
            if (
                own
                and hasattr(thing, "table")
                and thing.__name__ not in ("Result", "Columns", "Reproduction")
            ):
                yield thing


def test_every_type_of_result_has_a_figure():
    types, undrawn = list(result_types()), draw.dispatch(object)
    assert len(types) > 15
    assert [t for t in types if not issubclass(t, Drawable) or draw.dispatch(t) is undrawn] == []


@pytest.mark.slow
@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda experiment: experiment.command)
def test_every_experiment_gives_a_figure_with_numbers_in_it(experiment):
    figure = quick_result(experiment).figure()
    assert isinstance(figure, Figure)
    drawn = [trace.z[0] if trace.type == "heatmap" else trace.x for trace in figure.data]
    assert any(value is not None for values in drawn for value in values)
