"""“Try this”: a guess that a lesson asks for. Each is written above the code that judges it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

# Given the page's context: the option that the result bears out, and why.
Judge = Callable[[Any], tuple[str, str]]


@dataclass(frozen=True)
class TryThis:
    """A guess, and then a set-up that answers it. Settings not named, but the seed, are reset."""

    label: str
    question: str
    options: tuple[str, ...]
    judge: Judge
    expected: str  # the option that `judge` is promised to pick; only tests read it
    settings: Mapping[str, Any] = field(default_factory=dict)
    world: str | None = None  # a preset; by default the lesson's own, or the open 9×9
    view: str | None = None


def try_this(
    label: str, question: str, options: tuple[str, ...], **set_up: Any
) -> Callable[[Judge], TryThis]:
    """Decorates the judge of a question. `set_up` holds the other fields of `TryThis`."""
    return partial(TryThis, label, question, options, **set_up)
