"""What every experiment has in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, Protocol

import numpy as np

from ..settings import Settings

Table = Mapping[str, Sequence[Any]]  # column name: plain Python values


@singledispatch
def draw(result: object) -> Any:
    """`core.figures` registers a function for each type of result, and is not imported here."""
    raise TypeError(f"A {type(result).__name__} has no figure.")


class Drawable:
    def figure(self) -> Any:
        """The result as a `plotly.graph_objects.Figure`, which a notebook shows."""
        return draw(self)


class Columns(Drawable):
    """A result that is one table, and so its own summary. By default its arrays are the columns."""

    def table(self) -> Table:
        return {name: v.tolist() for name, v in vars(self).items() if isinstance(v, np.ndarray)}

    def summary(self) -> dict[str, Any]:
        return dict(self.table())


def by_seed(trials: Sequence[Any]) -> Any:
    """From a nested dict of scores for each seed, one such dict of (K,) arrays."""
    if isinstance(trials[0], dict):
        return {key: by_seed([trial[key] for trial in trials]) for key in trials[0]}
    return np.array(trials)


def means(scores: Any) -> Any:
    """A nested dict of (K,) arrays, with each array's mean in its place."""
    if isinstance(scores, dict):
        return {key: means(each) for key, each in scores.items()}
    return float(scores.mean())


def table_of(heading: str, rows: Mapping[str, Mapping[str, Any]]) -> Table:
    """A table from its rows, whose names go in a first column."""
    first = next(iter(rows.values()))
    return {heading: list(rows)} | {key: [row[key] for row in rows.values()] for key in first}


class Result(Protocol):
    def summary(self) -> dict[str, Any]:
        """Plain numbers, lists and dicts, with no NaN: what `--json` prints."""

    def table(self) -> Table:
        """The result as columns: what a command prints and a page's CSV holds."""


@dataclass(frozen=True)
class Experiment:
    """An experiment function with what a command or a page must know about it."""

    command: str
    help: str
    run: Callable[..., Result]  # run(world, settings, report), or run(settings, report)
    settings: type[Settings]
    world: str | None  # the default preset; None if the experiment takes no world
    page_settings: type[Settings] | None = None  # if its page's links hold more, to be passed over
