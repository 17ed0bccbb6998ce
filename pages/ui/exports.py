"""A lesson's numbers as CSV, and the few lines of Python that make them again."""

import csv
import io
import json
from collections.abc import Iterator
from functools import partial
from html import escape
from typing import Any

import streamlit as st

import core
from core.experiments.experiment import Table
from core.io.links import Source, link_parameters
from core.io.world_file import to_text
from core.wording import inert
from core.worlds.grid import Grid
from core.worlds.presets import preset_name

from .context import PageContext
from .lesson import OwnFile, Rival


def show_exports(ctx: PageContext) -> None:
    own = _own_file(ctx)
    if ctx.view.own_file and not own:
        st.caption("There is nothing to export until your file has a report.")
        return
    text = csv_text(ctx, exported_table(ctx))
    source = own.source if own else ctx.source if ctx.lesson.has_world else None
    with st.container(horizontal=True):
        # The browser writes this one, since only it knows where the scrubbers stand.
        settings = escape(json.dumps(_settings(ctx)))
        button = f'<button type="button" class="wm-csv" data-csv="{settings}">Download CSV</button>'
        st.html(button, width="content")
        name = f"{ctx.lesson.path}-result.csv"
        st.download_button("Download the whole result", text, name, "text/csv", on_click="ignore")
        if source:
            world = partial(to_text, source)
            st.download_button(
                "Save the world", world, "world.txt", "text/plain", on_click="ignore"
            )
    st.code(_file_snippet(own) if own else snippet(ctx), language="python")


def exported_table(ctx: PageContext) -> Table:
    """The result's table, and beside it the rival's or else the summary's single numbers."""
    compute = ctx.view.result or ctx.lesson.result
    assert compute is not None
    result = own.result if (own := _own_file(ctx)) else compute(ctx)
    table = dict(result.table())
    if rival := _rival(ctx):
        other = rival.result(ctx).table()
        return table | {f"{rival.name}_{column}": other[column] for column in rival.columns}
    rows = len(next(iter(table.values())))
    return table | {name: [value] * rows for name, value in _numbers(result.summary(), "result")}


def _own_file(ctx: PageContext) -> OwnFile | None:
    return ctx.view.own_file(ctx) if ctx.view.own_file else None


def _rival(ctx: PageContext) -> Rival | None:
    return None if ctx.view.experiment else ctx.lesson.rival


def _numbers(facts: dict[str, Any], prefix: str) -> Iterator[tuple[str, float]]:
    for name, value in facts.items():
        if isinstance(value, dict):
            yield from _numbers(value, f"{prefix}_{name}")
        elif isinstance(value, int | float):
            yield f"{prefix}_{name}", value


def _settings(ctx: PageContext) -> dict[str, str]:
    link = link_parameters(ctx.source if ctx.lesson.has_world else None, ctx.settings)
    settings = own.settings if (own := _own_file(ctx)) else link
    return {f"setting_{name}": value for name, value in settings.items()}


def csv_text(ctx: PageContext, table: Table) -> str:
    """The table, with the world and every setting repeated in `setting_` columns."""
    settings = _settings(ctx)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*map(inert, table), *settings])
    for row in zip(*table.values(), strict=True):
        writer.writerow(map(inert, [*row, *settings.values()]))
    return text.getvalue()


def snippet(ctx: PageContext) -> str:
    if ctx.lesson.snippet:
        return ctx.lesson.snippet(ctx)
    experiment = ctx.view.experiment or ctx.lesson.experiment
    settings = ctx.settings
    assert experiment is not None
    run, record = experiment.run.__name__, experiment.settings.__name__
    names, lines = _world_code(ctx.source if experiment.world else None)
    names |= {run, record}
    values = [f"    {name}={getattr(settings, name)!r}," for name in experiment.settings.specs()]
    lines += [f"settings = {record}(", *values, ")"]
    lines += [
        f"result = {run}({('world, ' if experiment.world else '')}settings)",
        "print(result.summary())",
    ]
    public = ", ".join(sorted(names.intersection(core.__all__)))
    imports = [f"from wmlab.core import {public}"] if public else []
    for thing in (experiment.run, experiment.settings):
        if thing.__name__ not in core.__all__:
            imports.append(f"from wmlab.{thing.__module__} import {thing.__name__}")
    if rival := _rival(ctx):
        imports.insert(0, "from dataclasses import replace")
        changes = ", ".join(f"{name}={value!r}" for name, value in rival.changes.items())
        lines += [f"{rival.name} = {run}(world, replace(settings, {changes}))"]
        lines += [f"print({rival.name}.summary())"]
    return "\n".join([*imports, "", *lines])


def _file_snippet(own: OwnFile) -> str:
    names, lines = _world_code(own.source)
    lines += [
        f"data = Path({own.name!r}).read_bytes()",
        f"result = examine_file(data{', world' if own.source else ''})",
        "print(result.summary())",
    ]
    imported = ", ".join(sorted({*names, "examine_file"}))
    return "\n".join(["from pathlib import Path", f"from wmlab.core import {imported}", "", *lines])


def _world_code(source: Source | None) -> tuple[set[str], list[str]]:
    """The names to import, and the lines that make `world`."""
    if source is None:
        return set(), []
    if not isinstance(source, Grid) or preset_name(source):
        return {"load_world"}, [f"world = load_world({preset_name(source) or 'world.txt'!r})"]
    rules = f"start={source.start}, wrap={source.wrap}, slip={source.slip}"
    rows = ["rows = (", *(f"    {row!r}," for row in source.rows), ")"]
    return {"Grid", "grid_world"}, [*rows, f"world = grid_world(Grid(rows, {rules}))"]
