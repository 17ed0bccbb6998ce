"""What every experiment has in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .settings import Settings

Table = Mapping[str, Sequence[Any]]  # column name: plain Python values


class Report(Protocol):
    """Called by slow work at least every half second or so. It may raise to stop the work."""

    def __call__(self, done: float, partial: Any = None, /) -> None:
        """`done` runs from 0 to 1; `partial` is whatever can be drawn so far."""


def silent(done: float, partial: Any = None, /) -> None:
    """The `Report` of a caller who only wants the result."""


def stage(report: Report, first: float, total: float, size: float = 1, shown: Any = None) -> Report:
    """The `Report` of one part of some work: `size` units of `total`, after `first` of them.

    `shown` is what the whole work can draw so far.
    """
    return lambda done, _=None, /: report((first + size * done) / total, shown)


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


@dataclass(frozen=True)
class Comparison:
    """One published value beside the lab's own measurement of it."""

    source: str
    quantity: str
    published: float
    measured: float
    tolerance: float | None  # None: the set-ups differ too much for the digits to be held
    note: str = ""  # why the two may differ
    share: bool = True  # a fraction, shown as a percentage

    @property
    def holds(self) -> bool:
        return self.tolerance is None or abs(self.measured - self.published) <= self.tolerance
