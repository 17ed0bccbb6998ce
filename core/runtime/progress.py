"""How slow work says how far it has come, and how it is stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol


class ProgressCallback(Protocol):
    """Called by slow work at least every half second or so. It may raise to stop the work."""

    def __call__(self, done: float, partial: Any = None, /) -> None:
        """`done` runs from 0 to 1; `partial` is whatever can be drawn so far."""


def silent(done: float, partial: Any = None, /) -> None:
    """The `ProgressCallback` of a caller who only wants the result."""


def stage(
    report: ProgressCallback, first: float, total: float, size: float = 1, shown: Any = None
) -> ProgressCallback:
    """The callback for one part of some work: `size` units of `total`, after `first` of them.

    `shown` is what the whole work can draw so far.
    """
    return lambda done, _=None, /: report((first + size * done) / total, shown)


@contextmanager
def on_a_terminal(report: ProgressCallback, doing: str) -> Iterator[ProgressCallback]:
    """`report`, or if nobody listens, a bar. It is drawn only where stderr is a terminal."""
    if report is not silent:
        yield report
        return
    from tqdm import tqdm

    look = "{l_bar}{bar}| {elapsed}"
    with tqdm(
        desc=doing, total=1, bar_format=look, disable=None, leave=False, miniters=0, delay=1
    ) as bar:
        yield lambda done, _=None, /: bar.update(done - bar.n)
