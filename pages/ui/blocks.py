"""What a view is made of: plain data, which the app, a test or a published page can each show.

A view is a `Part`. Its `needs` fetch results, and its `draw` is a pure function of those, which
yields blocks and neither computes nor calls Streamlit:

    @shows(result)
    def decay(ctx, scored):
        yield figure("decay", fig.chart(decay_chart(scored)))
        yield say(f"Cleanup is right {percent(scored.final('cleanup'))} of the time.")
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .figures import Panel, Player


@dataclass(frozen=True)
class Figure:
    key: str
    panels: Sequence[Panel]
    players: Sequence[Player]
    actions: Mapping[str, Callable[[list[int]], None]]
    half: bool
    may_lead: bool


@dataclass(frozen=True)
class Text:
    look: str  # say, note, info, warning or error
    text: str  # plain, and never markup


@dataclass(frozen=True)
class Html:
    body: str


@dataclass(frozen=True)
class Box:
    """Blocks that styles can find by `key`. One that must wait does not hold up those after it."""

    key: str
    blocks: "Blocks"
    layout: Mapping[str, Any] = field(default_factory=lambda: {"gap": "xsmall"})


@dataclass(frozen=True)
class Fold:
    """A section that costs nothing until it is opened."""

    key: str
    label: str
    blocks: Callable[[], "Blocks"]


@dataclass(frozen=True)
class Part:
    """A view, or a later part of one that needs results of its own."""

    draw: Callable[..., "Blocks"]
    needs: tuple[Callable[[Any], Any], ...]

    def blocks(self, ctx: Any) -> "Blocks":
        return self.draw(ctx, *(need(ctx) for need in self.needs))


Widgets = Callable[[], object]  # draws Streamlit's inputs. Only the app calls it
Block = Figure | Text | Html | Box | Fold | Part | Widgets
Blocks = Iterable[Block]


def shows(*needs: Callable[[Any], Any]) -> Callable[[Callable[..., Blocks]], Part]:
    """Decorates a function of the page's context, and of what each of `needs` gives for it."""
    return lambda draw: Part(draw, needs)


def figure(
    key: str,
    *panels: Panel,
    players: Sequence[Player] = (),
    actions: Mapping[str, Callable[[list[int]], None]] | None = None,
    half: bool = False,
    may_lead: bool = True,
) -> Figure:
    """Panels side by side, as far as they fit. Two `half` figures share a row.

    Each of `actions` is a button, whose callback is told where the players stand. On a phone, the
    first figure that `may_lead` goes above the controls.
    """
    return Figure(key, panels, players, actions or {}, half, may_lead)


def say(sentence: str) -> Text:
    """What happened, computed from the result."""
    return Text("say", sentence)


def note(text: str) -> Text:
    """Small print, which projector mode leaves out."""
    return Text("note", text)


def flattened(ctx: Any, blocks: Blocks) -> Iterator[Figure | Text | Html]:
    """All that is shown with no input from a visitor."""
    for block in blocks:
        if isinstance(block, Part | Box):
            yield from flattened(
                ctx, block.blocks(ctx) if isinstance(block, Part) else block.blocks
            )
        elif isinstance(block, Figure | Text | Html):
            yield block
