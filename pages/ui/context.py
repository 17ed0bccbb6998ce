"""What a view is handed: the world, the settings, and the means to compute and to draw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Any, TypeVar

import streamlit as st

from core.errors import InputError
from core.io.links import Source
from core.io.loading import build_world
from core.worlds.presets import PRESETS, preset_name
from core.worlds.world import World

from .canvas import Player, draw_figure
from .figures import Panel
from .jobs.pool import Job
from .jobs.session_jobs import RESULTS
from .lesson import Lesson, View
from .state.session import MINE, Session, ViewState, WorldState

T = TypeVar("T")


class PageContext:
    """One visitor on one lesson. `world` and `settings` are live, also inside callbacks."""

    def __init__(self, lesson: Lesson, session: Session) -> None:
        self.lesson, self.session = lesson, session
        self.shown_instead: dict[str, str] = {}  # set by a view whose figures ignore the settings
        self._lead: str | None = None
        self._settings: tuple[dict[str, Any], Any] | None = None

    @property
    def world_choice(self) -> str:
        """A preset, or MINE. A new drawing takes the place of a preset on the pages it suits."""
        lesson, session = self.lesson, self.session
        suited = not lesson.own_world or lesson.suits(session.drawing)
        if lesson.worlds is None or (suited and lesson.group not in session.chose):
            return MINE
        return session.worlds.get(lesson.group) or lesson.worlds[0]

    @property
    def source(self) -> Source:
        choice = self.world_choice
        return self.session.drawing if choice == MINE else PRESETS[choice][1]

    @property
    def world_state(self) -> WorldState:
        """What belongs to the world on show. It is empty again whenever that world changes."""
        states, group = self.session.world_states, self.lesson.group
        source = self.source if self.lesson.has_world else None
        if group not in states or states[group].source != source:
            states[group] = WorldState(source)
        return states[group]

    @property
    def view_state(self) -> ViewState:
        """What belongs to the view on show, in this world."""
        state, place = self.world_state, (self.lesson.path, self.view.key)
        if state.view.place != place:
            state.view = ViewState(place)
        return state.view

    @property
    def world(self) -> World:
        """Raises `InputError` for a drawing with no floor."""
        source, built = self.source, self.session.notes.get("world")
        if built is None or built[0] is not source:
            built = self.session.notes["world"] = source, RESULTS(build_world, source)
        return built[1]

    @property
    def world_name(self) -> str:
        name = preset_name(self.source)
        return PRESETS[name][0] if name else "your world"

    @property
    def settings(self) -> Any:
        """The lesson's settings record."""
        lasting = self.session.values[self.lesson.group]
        values = {**self.lesson.opening, **lasting, **self.world_state.values}
        specs = self.lesson.settings.specs()
        values = {name: values[name] for name in specs if name in values}
        if self._settings is None or self._settings[0] != values:  # checking them takes a while
            self._settings = values, self.lesson.settings(**values)
        return self._settings[1]

    @property
    def view(self) -> View:
        return self.lesson.view(self.session.views.get(self.lesson.path))

    @property
    def controls(self) -> tuple[str, ...]:
        """The main controls of the view on show."""
        view = self.view
        names = self.lesson.controls if view.controls is None else view.controls
        return tuple(name for name in names if view.shows(self, name))

    def set(self, **values: Any) -> None:
        """Change settings, from a click's callback."""
        lesson, specs = self.lesson, self.lesson.settings.specs()
        for name, value in values.items():
            specs[name].check(name, value)
            lasting = self.session.values[lesson.group]
            (self.world_state.values if lesson.is_of_world(name) else lasting)[name] = value
            self.session.drafts[lesson.group].pop(name, None)

    def drop_invalid_values(self) -> None:
        """Those that came from another page of the group, or from an older version's backup."""
        for values in (self.session.values[self.lesson.group], self.world_state.values):
            for name, spec in self.lesson.settings.specs().items():
                try:
                    if name in values:
                        spec.check(name, values[name])
                except InputError:
                    del values[name]

    def step(self, key: str) -> int | None:
        """Where the visitor left the scrubber of that figure. None: at its start."""
        return self.view_state.steps.get(key)

    def set_step(self, key: str, step: int | None) -> None:
        state = self.view_state
        state.starts.pop(key, None)
        state.steps.pop(key, None)
        if step is not None:
            state.steps[key] = step

    def setter(self, name: str, values: Sequence[Any]) -> Callable[[int], None]:
        """The `on_rest` of a scrubber over `values`, which keeps its place as a setting."""
        return lambda position: self.set(**{name: values[int(position) % len(values)]})

    def open_view(self, key: str) -> None:
        """From a click's callback. What the visitor stopped elsewhere may run again there."""
        self.session.views[self.lesson.path] = key
        self.session.jobs.resume()

    def set_world(self, choice: str) -> None:
        self.session.worlds[self.lesson.group] = choice
        self.session.chose.add(self.lesson.group)

    def go(self, path: str) -> None:
        """Open another page, from a click's callback."""
        self.session.destination = path

    def point_to(self, place: str) -> None:
        """From a click's callback: scroll to the paragraph of that name, and give it the focus."""
        self.session.attention = place, self.session.attention[1] + 1

    def paragraph(self, look: str, body: str, place: str) -> None:
        """A paragraph that `point_to` can name. `body` is HTML."""
        pointed, number = self.session.attention
        mark = f' data-arrive="{number}" tabindex="-1"' if pointed == place else ""
        st.html(f'<p class="{look}" data-place="{place}"{mark}>{body}</p>')

    def request(
        self,
        function: Callable[..., Any],
        *args: Any,
        seconds: float,
        keep: str | None = None,
        worker: int | str = 0,
    ) -> Job:
        """Start `function(*args, report)` unless it is known or under way, and do not wait.

        A job named by `keep` survives page switches, until another takes that name. Quick jobs
        run side by side if their `worker` numbers differ. A named `worker` is a process of its own.
        """
        return self.session.jobs.request(function, args, seconds, keep, worker)

    def after(self, function: Callable[..., T], ask: Callable[[T], Job]) -> None:
        """Ask for the job that needs this function's result, the moment that there is one.

        The page would ask half a second later, when the worker has begun a later visitor's job.
        """
        self.session.jobs.watcher.sequels[function] = ask

    def wait(self, jobs: Sequence[Job], label: str, draw: Callable[[], None] | None = None) -> None:
        """Return once all are done. Until then the view ends here, with progress and `draw()`."""
        self.session.jobs.wait(jobs, label, draw)

    def compute(
        self,
        function: Callable[..., T],
        *args: Any,
        seconds: float,
        label: str = "Computing",
        keep: str | None = None,
        worker: int | str = 0,
        partial: Callable[[Any], None] | None = None,
    ) -> T:
        """`request`, then `wait`. Meanwhile `partial` draws what the job last reported."""
        job = self.request(function, *args, seconds=seconds, keep=keep, worker=worker)

        def draw() -> None:
            if partial and job.partial is not None:
                partial(job.partial)

        self.wait([job], label, draw)
        return job.result

    def known(self, function: Callable[..., T], *args: Any) -> T | None:
        """What `compute` would give, if it is ready. Nothing is started."""
        return self.session.jobs.known(function, args)

    def take_lead(self, key: str) -> bool:
        """The first to ask goes above the controls on a phone: a figure, or the wait for one."""
        self._lead = self._lead or key
        return key == self._lead

    def figure(
        self,
        key: str,
        *panels: Panel,
        players: Sequence[Player] = (),
        actions: Mapping[str, Callable[[list[int]], None]] | None = None,
        half: bool = False,
        may_lead: bool = True,
    ) -> None:
        """Draw panels side by side, as far as they fit. Two `half` figures share a row.

        Each of `actions` is a button, whose callback is told where the players stand.
        """
        place = ("lead-" if may_lead and self.take_lead(key) else "") + ("half" if half else "full")
        players = [self._in_link(f"{key}-{n}" if n else key, p) for n, p in enumerate(players)]
        self.send_figure(f"{place}-{self.lesson.path}-{key}", panels, players, actions or {})

    def send_figure(
        self,
        key: str,
        panels: Sequence[Panel],
        players: Sequence[Player],
        actions: Mapping[str, Any],
    ) -> None:
        draw_figure(key, panels, players, actions, self.session.notes, self.made_with())

    def made_with(self) -> dict[str, str]:
        """What a saved figure says of itself."""
        world = {"world": preset_name(self.source) or "own"} if self.lesson.has_world else {}
        view = {"view": self.view.key} if len(self.lesson.views) > 1 else {}
        return view | (self.shown_instead or world | self.settings.as_text())

    def _in_link(self, key: str, player: Player) -> Player:
        """A scrubber whose place is no setting keeps it in the view's state, and so in the link."""
        if player.on_rest:
            return player
        state = self.view_state
        if state.starts.get(key, player.start) != player.start:  # the view has moved it
            state.steps.pop(key, None)
        state.starts[key] = player.start
        start = min(state.steps.get(key, player.start), len(player.ticks) - 1)
        return replace(player, start=start, on_rest=lambda at: state.steps.update({key: int(at)}))

    def say(self, sentence: str) -> None:
        """What happened, computed from the result. Plain text."""
        st.html(f'<p class="wm-say" role="status">{escape(sentence)}</p>')

    def note(self, text: str) -> None:
        """Small print, which projector mode leaves out. Plain text."""
        st.html(f'<p class="wm-note">{escape(text)}</p>')
