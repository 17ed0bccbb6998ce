"""A lesson's numbers as CSV, and the few lines of Python that make them again."""

import csv
import io
from typing import Any

import streamlit as st

from core.experiments.experiment import Result, Table
from core.experiments.links import link_parameters
from core.worlds.grid import Grid
from core.worlds.presets import preset_name

from .address import has_world
from .share import world_download
from .visit import Visit


def show_exports(visit: Visit) -> None:
    text = csv_text(visit, exported_result(visit).table())
    with st.container(horizontal=True):
        name = f"{visit.lesson.path}.csv"
        st.download_button("Download CSV", text, name, "text/csv", on_click="ignore")
        if has_world(visit):
            world_download(visit, "export-world")
    st.code(snippet(visit), language="python")


def exported_result(visit: Visit) -> Result:
    result = visit.view.result or visit.lesson.result
    assert result is not None
    return result(visit)


def csv_text(visit: Visit, table: Table) -> str:
    """The table, with the world and every setting repeated in `setting_` columns."""
    settings = link_parameters(visit.source if has_world(visit) else None, visit.settings)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*map(inert, table), *(f"setting_{name}" for name in settings)])
    for row in zip(*table.values(), strict=True):
        writer.writerow([*map(inert, row), *settings.values()])
    return text.getvalue()


def inert(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + value if risky else value


def snippet(visit: Visit) -> str:
    experiment = visit.view.experiment or visit.lesson.experiment
    source, settings = visit.source, visit.settings
    assert experiment is not None
    run, record = experiment.run.__name__, experiment.settings.__name__
    names, lines = {run, record}, []
    if experiment.world:
        if isinstance(source, Grid) and not preset_name(source):
            names |= {"Grid", "grid_world"}
            lines += ["rows = (", *(f"    {row!r}," for row in source.rows), ")"]
            rules = f"start={source.start}, wrap={source.wrap}, slip={source.slip}"
            lines.append(f"world = grid_world(Grid(rows, {rules}))")
        else:
            names.add("load_world")
            lines.append(f"world = load_world({preset_name(source) or 'world.txt'!r})")
    values = [f"    {name}={getattr(settings, name)!r}," for name in experiment.settings.specs()]
    lines += [f"settings = {record}(", *values, ")"]
    lines += [
        f"result = {run}({'world, ' * bool(experiment.world)}settings)",
        "print(result.summary())",
    ]
    return "\n".join([f"from wmlab.core import {', '.join(sorted(names))}", "", *lines])
