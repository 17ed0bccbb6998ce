"""A lesson as data, so that links, projector and embed modes and tests can address its parts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from core.experiments.experiment import Experiment, Result
from core.io.links import Source
from core.settings import Integers, Settings

from .blocks import Part
from .exercises import TryThis

Context = Any  # a `PageContext`, which holds its lesson and so cannot be imported here


@dataclass(frozen=True)
class OwnFile:
    """A visitor's file with its result, which are exported in place of the lesson's."""

    name: str
    source: Source | None  # a world that was chosen for it
    settings: Mapping[str, str]
    result: Result


@dataclass(frozen=True)
class View:
    """One figure, or one pair. Only the chosen view is computed."""

    key: str  # in links, so it never changes
    label: str
    draw: Part
    controls: tuple[str, ...] | None = None  # in place of the lesson's main controls
    experiment: Experiment | None = None  # with `result`, in place of the lesson's
    result: Callable[[Context], Result] | None = None
    shows: Callable[[Context, str], bool] = lambda *_: True  # which of its controls apply just now
    offered: Callable[[Context], bool] = lambda _: True  # if not, only a link opens it
    # For a view of the visitor's file, to which the lesson's world and settings do not apply.
    own_file: Callable[[Context], OwnFile | None] | None = None
    question: str = ""  # with `intro`, in place of the lesson's
    intro: str = ""
    # Other fields of the lesson that differ here, as they do for an experiment of its own.
    own: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Rival:
    """A second run of a lesson's experiment, which its page, CSV and snippet show as well."""

    name: str  # of its CSV columns and its variable
    changes: Mapping[str, Any]  # to the settings
    result: Callable[[Context], Result]
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Lesson:
    path: str  # the page file's stem
    question: str
    intro: str
    views: tuple[View, ...]
    settings: type[Settings] = Settings
    group: str = "memory"  # pages of a group share their world and their like-named settings
    worlds: tuple[str, ...] | None = ()  # presets on offer; None if the page has no world menu
    own_world: bool = False  # opens on worlds[0], and not on the visitor's drawing
    suits: Callable[[Source], bool] = lambda _: False  # drawings that it opens on all the same
    of_world: tuple[str, ...] = ()  # settings that go with the world, as cells and moves all do
    controls: tuple[str, ...] = ()  # at most three settings, beside the figure
    more: tuple[str, ...] = ()  # settings that are folded away
    resets: Mapping[str, str] = field(default_factory=dict)  # setting: one that its widget clears
    # Given a setting's name and the settings: its options, where they depend on the others.
    options: Callable[[str, Any], Mapping[str, str] | None] = lambda *_: None
    # A released `view=` value that was merged: the link parameters that now open its content.
    former_views: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    view_of: Mapping[str, str] = field(default_factory=dict)  # setting: for a link with no view
    opening: Mapping[str, Any] = field(default_factory=dict)  # settings, if no link gives them
    live: tuple[str, ...] = ()  # numbers that take effect as they are typed
    staged: tuple[str, ...] = ()  # settings that take effect only when `apply_label` is pressed
    apply_label: str = "Run"
    tries: tuple[TryThis, ...] = ()
    formulas: Callable[[Context], str] | None = None  # Markdown, with the current numbers
    limits: str = ""  # Markdown: what this does not show
    experiment: Experiment | None = None  # with `result`, gives the CSV and the Python snippet
    result: Callable[[Context], Result] | None = None
    snippet: Callable[[Context], str] | None = None  # in place of the experiment's own
    # The world and settings that Share carries, where those on the screen are not yet the page's.
    shared: Callable[[Context], tuple[Source | None, Settings]] | None = None
    rival: Rival | None = None
    quick: bool = False  # its main controls redraw only the view, which a browser does faster
    # For the readable, used, coherent strip: the report on the network on show, if it is known.
    report: Callable[[Context], Any] | None = None

    @property
    def has_world(self) -> bool:
        """Whether it shows one: from its menu, or the visitor's own on the pages that change it."""
        return self.worlds is not None or self.path in ("draw", "data")

    def is_of_world(self, name: str) -> bool:
        return name in self.of_world or isinstance(self.settings.specs()[name], Integers)

    @cached_property
    def by_view(self) -> dict[str, "Lesson"]:
        """The lesson as each view has it."""
        return {
            view.key: replace(
                self,
                question=view.question or self.question,
                intro=view.intro or self.intro,
                **view.own,
            )
            for view in self.views
        }

    def view(self, key: str | None) -> View:
        return next((view for view in self.views if view.key == key), self.views[0])
