"""What a view is handed: the world, the settings, and the means to compute."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, TypeVar

from core.errors import InputError
from core.io.links import Source
from core.io.loading import build_world
from core.worlds.presets import PRESETS, preset_name
from core.worlds.world import World

from .blocks import Blocks, Figure, Html
from .figures import Player
from .jobs.pool import Job
from .jobs.session_jobs import RESULTS, SessionJobs
from .lesson import Lesson, View
from .state.session import MINE, Session, ViewState, WorldState

T = TypeVar("T")


class PageContext:
    """One visitor on one lesson. `world` and `settings` are live, also inside callbacks."""

    def __init__(self, lesson: Lesson, session: Session) -> None:
        self.page, self.session = lesson, session
        self._lead: str | None = None
        self._settings: tuple[Any, Any] | None = None

    @property
    def lesson(self) -> Lesson:
        """The page's lesson, as the view on show has it."""
        return self.page.by_view[self.view.key]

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
    def settings(self) -> Any:
        """The lesson's settings record."""
        lasting = self.session.values[self.lesson.group]
        values = {**self.lesson.opening, **lasting, **self.world_state.values}
        record = self.lesson.settings
        values = {name: values[name] for name in record.specs() if name in values}
        if self._settings is None or self._settings[0] != (record, values):  # checking is slow
            self._settings = (record, values), record(**values)
        return self._settings[1]

    @property
    def view(self) -> View:
        return self.page.view(self.session.views.get(self.page.path))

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
        self.drop_invalid_values()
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

    def paragraph(self, look: str, body: str, place: str) -> Html:
        """A paragraph that `point_to` can name. `body` is HTML."""
        pointed, number = self.session.attention
        mark = f' data-arrive="{number}" tabindex="-1"' if pointed == place else ""
        return Html(f'<p class="{look}" data-place="{place}"{mark}>{body}</p>')

    def request(
        self,
        function: Callable[..., Any],
        *args: Any,
        quick: bool = False,
        keep: str | None = None,
        worker: int | str = 0,
    ) -> Job:
        """Start `function(*args, report)` unless it is known or under way, and do not wait.

        A `quick` job takes a moment, so it never queues behind slow ones and shows no progress.
        Two run side by side if their `worker` numbers differ. A named `worker` is a process of its
        own. A job named by `keep` survives page switches, until another takes that name.
        """
        return self.session.jobs.request(function, args, quick, keep, worker)

    def wait(
        self, jobs: Sequence[Job], label: str, meanwhile: Callable[[], Blocks] | None = None
    ) -> list[Any]:
        """Their results. Until then the view ends here, and shows progress and `meanwhile()`."""
        self.session.jobs.wait(jobs, label, meanwhile)
        return [job.result for job in jobs]

    def compute(
        self,
        function: Callable[..., T],
        *args: Any,
        label: str = "Computing",
        so_far: Callable[[Any], Blocks] | None = None,
        **how: Any,
    ) -> T:
        """`request`, then `wait`. Meanwhile `so_far` shows what the job last reported."""
        job = self.request(function, *args, **how)
        return self.wait(
            [job], label, lambda: so_far(job.partial) if so_far and job.partial else ()
        )[0]

    def known(self, function: Callable[..., T], *args: Any) -> T | None:
        """What `compute` would give, if it is ready. Nothing is started."""
        return self.session.jobs.known(function, args)

    def take_lead(self, key: str) -> bool:
        """The first to ask goes above the controls on a phone: a figure, or the wait for one."""
        self._lead = self._lead or key
        return key == self._lead

    def placed(self, figure: Figure) -> Figure:
        """With the key that styles know it by, and its scrubbers where the visitor left them."""
        key, lead = figure.key, "lead-" if figure.may_lead and self.take_lead(figure.key) else ""
        players = [
            self._in_link(f"{key}-{n}" if n else key, p) for n, p in enumerate(figure.players)
        ]
        key = f"{lead}{'half' if figure.half else 'full'}-{self.lesson.path}-{key}"
        return replace(figure, key=key, players=players)

    def twin(self, jobs: SessionJobs) -> "PageContext":
        """The same page, whose settings can be changed with no effect on this one."""
        session = self.session
        states = {
            group: replace(s, values={**s.values}, notes={**s.notes}, view=deepcopy(s.view))
            for group, s in session.world_states.items()
        }
        values, drafts = deepcopy((session.values, session.drafts))
        copy = replace(session, values=values, drafts=drafts, world_states=states, jobs=jobs)
        copy.notes = {**session.notes}
        return PageContext(self.page, copy)

    def made_with(self) -> dict[str, str]:
        """What a saved figure says of itself."""
        world = {"world": preset_name(self.source) or "own"} if self.lesson.has_world else {}
        view = {"view": self.view.key} if len(self.lesson.views) > 1 else {}
        return view | world | self.settings.as_text()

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
