"""All that the app remembers about one visitor."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

import streamlit as st

from core.io.links import Source, encode_world
from core.worlds.presets import PRESETS
from core.worlds.world import Log

from ..jobs.session_jobs import SessionJobs

DEFAULT_WORLD = "open-9x9"
BLANK = PRESETS[DEFAULT_WORLD][1]
MINE = "mine"
UNDO_STEPS = 100
LARGE_LOG = 20_000  # rows
BACKUP_ROOM = 300_000  # characters of packed worlds that a browser tab keeps


@dataclass
class Version:
    source: Source

    @cached_property
    def code(self) -> str | None:
        """As the browser tab keeps it; None if it is too large."""
        return encode_world(self.source, BACKUP_ROOM)


@dataclass
class History:
    """The versions of a visitor's own world, oldest first, and the place of the one in use."""

    versions: list[Version] = field(default_factory=lambda: [Version(BLANK)])
    place: int = 0

    @property
    def current(self) -> Source:
        return self.versions[self.place].source

    @property
    def can_undo(self) -> bool:
        return self.place > 0

    @property
    def can_redo(self) -> bool:
        return self.place < len(self.versions) - 1

    @property
    def untouched(self) -> bool:
        return self.versions == [Version(BLANK)]

    @property
    def survives(self) -> bool:
        """Whether a reload brings the current world back."""
        return self.versions[self.place].code is not None

    def __contains__(self, source: object) -> bool:
        return any(version.source == source for version in self.versions)

    def add(self, source: Source) -> None:
        if source == self.current:
            return
        past = self.versions[: self.place + 1][-UNDO_STEPS:]
        large = [v for v in past if isinstance(v.source, Log) and len(v.source.rows) > LARGE_LOG]
        past = [v for v in past if not any(v is old for old in large[:-1])]  # to bound the memory
        self.versions, self.place = [*past, Version(source)], len(past)


@dataclass
class Offer:
    """The last world that was made in this browser, in a tab that may since have been closed."""

    code: str
    source: Source
    page: str  # where the visitor arrived
    discarded: bool = False


@dataclass
class ViewState:
    """Where the scrubbers of one view rest, if they were moved."""

    place: tuple[str, str] = ("", "")  # the page and the view
    steps: dict[str, int] = field(default_factory=dict)
    starts: dict[str, int] = field(default_factory=dict)  # where each would rest by itself


@dataclass
class WorldState:
    """All that makes sense in one world only. A group of pages gets a new one with each world."""

    source: Source | None = None
    values: dict[str, Any] = field(default_factory=dict)  # settings that name cells or moves
    notes: dict[str, Any] = field(default_factory=dict)
    view: ViewState = field(default_factory=ViewState)


@dataclass
class Session:
    history: History = field(default_factory=History)
    linked: Source | None = None  # a world that the first link asked to be the visitor's own
    offer: Offer | None = None
    worlds: dict[str, str] = field(default_factory=dict)  # group: a preset, or MINE
    chose: set[str] = field(default_factory=set)  # groups, since the visitor last drew or imported
    world_states: dict[str, WorldState] = field(default_factory=dict)  # by group
    values: dict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))  # by group
    drafts: dict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    views: dict[str, str] = field(default_factory=dict)  # page: view
    page: str | None = None  # the page of the last run
    destination: str | None = None  # a page that a click has asked for
    mode: str | None = None  # "projector" or "embed"
    shown_controls: tuple[str, ...] | None = None  # chosen by an embed link
    problems: list[str] = field(default_factory=list)  # with the link that opened this page
    attention: tuple[str, int] = ("", 0)  # where the last click's outcome is, and a count of them
    notes: dict[str, Any] = field(default_factory=dict)  # a page's own state, outside the link
    jobs: SessionJobs = field(default_factory=SessionJobs)
    token: str = field(default_factory=lambda: uuid4().hex)  # names the tab's backup

    @property
    def drawing(self) -> Source:
        """The visitor's own world, drawn or imported."""
        return self.history.current

    def set_drawing(self, source: Source) -> None:
        """Replace the visitor's own world, undoably."""
        self.history.add(source)
        self.use_drawing()

    def undo(self) -> None:
        self.history.place -= self.history.can_undo

    def redo(self) -> None:
        self.history.place += self.history.can_redo

    def use_drawing(self) -> None:
        """Have the pages that it suits show the visitor's own world, and not a preset."""
        self.chose.clear()


def current_session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    session: Session = st.session_state["session"]
    _connection(session.jobs)
    return session


@st.cache_resource(show_spinner=False, scope="session", on_release=SessionJobs.disconnect)
def _connection(_jobs: SessionJobs) -> SessionJobs:
    """Streamlit releases it when the browser disconnects, and makes it anew if that comes back."""
    _jobs.connect()
    return _jobs
