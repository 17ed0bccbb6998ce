"""One visitor's side of the pool: asking for jobs, waiting for them, and letting them go."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from core.errors import InputError
from core.runtime.cache import MISSING, Cache, fingerprint

from . import saved
from .pool import BACKGROUND, Job, Pool, Watcher
from .profile import PROFILE

PATIENCE_SECONDS = 0.7  # how long a page waits for a slow job before it shows progress
TURN_SECONDS = 2  # from the third on, each job of one wait queues this much further back

RESULTS = Cache(PROFILE.result_bytes)
POOL = Pool(PROFILE.background_workers, RESULTS, PROFILE.stage_bytes // PROFILE.quick_workers)
POOL.pinned = saved.load() if saved.ENABLED else {}
_arrivals = itertools.count()


class Waiting(Exception):
    """Leaves a view whose jobs are not done. The frame shows their progress in its place."""

    def __init__(
        self, jobs: Sequence[Job], label: str, meanwhile: Callable[[], Any] | None
    ) -> None:
        self.jobs, self.label, self.meanwhile = jobs, label, meanwhile or tuple


@dataclass
class SessionJobs:
    """One visitor's jobs. A job that a run of the page does not ask for again is let go."""

    watcher: Watcher = field(default_factory=Watcher)
    watched: dict[bytes, Job] = field(default_factory=dict)
    asked: set[bytes] = field(default_factory=set)  # in this run
    kept: dict[str, bytes] = field(default_factory=dict)  # name: a job that survives page switches
    stopped: set[bytes] = field(default_factory=set)  # by this visitor; others may still watch
    put_off: bool = False  # the view has left work out, and is drawn again if the visitor stays
    stayed: bool = False  # this run is that second drawing
    busy: bool = False  # some part of the page is waiting for a job
    number: int = field(default_factory=_arrivals.__next__)  # picks the visitor's quick worker
    turns: list[float] = field(default_factory=list)  # in the slow queue, since the wait began
    starts_slow_work: bool = True
    online: Event = field(default_factory=Event)

    def connect(self) -> None:
        self.online.set()
        self.watcher.connected = self.online.is_set

    def disconnect(self) -> None:
        """Streamlit keeps a session for minutes, and a small host has no room for its results."""
        self.online.clear()
        if PROFILE.frugal:
            self.watched = {key: job for key, job in list(self.watched.items()) if not job.done}

    def for_frames(self) -> "SessionJobs":
        """For a view that nobody has asked for yet. It has this visitor's results and workers."""
        done = {key: job for key, job in self.watched.items() if job.done}
        watcher = Watcher(self.watcher.connected)
        return SessionJobs(watcher, done, number=self.number, starts_slow_work=False)

    def begin_run(self) -> None:
        self.asked, self.put_off, self.busy = set(), False, False

    def request(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        quick: bool,
        keep: str | None,
        worker: int | str,
    ) -> Job:
        key = fingerprint((function, *args))
        self.asked.add(key)
        if keep:
            self.kept[keep] = key
        job = self.watched.get(key)
        if job is None or (job.state == "stopped" and key not in self.stopped):
            job = Job(key, function, args)
            if quick and isinstance(worker, int):
                job.queue = (self.number + worker) % PROFILE.quick_workers  # it has their stages
            elif not self.starts_slow_work and self.known(function, args) is None:
                raise Waiting([], "", None)
            else:
                job.queue = worker if isinstance(worker, str) else BACKGROUND
                # A probe takes the turn of the training before it, and does not queue again.
                if self.turns:
                    job.turn = self.turns[0] + TURN_SECONDS * (len(self.turns) - 1)
                self.turns.append(job.turn)
            job = self.watched[key] = POOL.submit(job, self.watcher)
        return job

    def known(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        key = fingerprint((function, *args))
        result = POOL.pinned.get(key, RESULTS.get(key))
        return None if result is MISSING else result

    def wait(self, jobs: Sequence[Job], label: str, meanwhile: Callable[[], Any] | None) -> None:
        for job in jobs:
            if job.quick:
                job.ended.wait()
            elif job.key not in self.stopped and POOL.place(job) <= PROFILE.background_workers:
                job.ended.wait(PATIENCE_SECONDS)
            if job.state == "refused":
                raise InputError(job.error)
            if not job.done:
                self.busy = True
                raise Waiting(jobs, label, meanwhile)

    def release_all(self) -> None:
        for key in list(self.watched):
            self._forget(key)

    def release_unasked(self) -> None:
        self.stayed = False
        for key in set(self.watched) - self.asked - set(self.kept.values()):
            self._forget(key)
        if not self.busy or self.stopped:
            self.turns = []

    def stop(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if not job.done:
                self.stopped.add(job.key)
                POOL.release(job, self.watcher)

    def resume(self) -> None:
        """Let all that was stopped, or that failed, run again when it is next asked for."""
        self.restart([job for key, job in self.watched.items() if key in self.stopped or job.error])

    def restart(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if not job.done:
                self._forget(job.key)

    def _forget(self, key: bytes) -> None:
        self.stopped.discard(key)
        if job := self.watched.pop(key, None):
            POOL.release(job, self.watcher)
