"""The one pool of worker processes. Visitors who ask for the same thing share a job.

A job waits in one of three kinds of queue:
    a number      quick work, such as a slider's. One worker each, which caches a run's stages
    BACKGROUND    slow work. Several workers
    another name  work that needs one process to itself, such as a large model's
"""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from core.runtime.cache import MISSING, Cache

from .worker import Worker

BACKGROUND = "background"
MOST_WAITING = 2  # quick jobs, before the pool counts as busy
MOST_VISITORS, RECENT_SECONDS = 30, 5  # whom one quick worker keeps up with, if each moves so often
YIELD_SECONDS = 0.35  # slow work pauses so long at each report, to leave a crowd the processor
GRACE_SECONDS = 3  # how long a job outlives a lost connection, so that a reload keeps it
STOP_SECONDS = 0.4  # a stopped job that has not noticed by then loses its process
NAMED_STOP_SECONDS = 5  # longer for a named worker, whose process holds a model for everyone


@dataclass(eq=False)
class Watcher:
    """A visitor, as the pool knows one."""

    connected: Callable[[], bool] = lambda: True
    seen: float = field(default_factory=time.monotonic)

    def present(self) -> bool:
        if self.connected():
            self.seen = time.monotonic()
        return time.monotonic() - self.seen < GRACE_SECONDS


@dataclass(eq=False)
class Job:
    key: bytes
    function: Callable[..., Any]
    args: tuple[Any, ...]
    queue: int | str = BACKGROUND
    turn: float = field(default_factory=time.monotonic)  # the lowest in a queue goes first
    state: str = "waiting"  # then running, and at last done, refused, failed or stopped
    progress: float = 0.0
    partial: Any = None
    result: Any = None
    error: str = ""
    watchers: set[Watcher] = field(default_factory=set)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def done(self) -> bool:
        return self.state == "done"

    @property
    def quick(self) -> bool:
        return isinstance(self.queue, int)


class Pool:
    def __init__(self, background_workers: int, results: Cache, stage_bytes: int = 0) -> None:
        self.pinned: dict[bytes, Any] = {}  # results that are never evicted
        self._background_workers, self._results = background_workers, results
        self._stage_bytes = stage_bytes  # for each quick worker
        self._jobs: dict[bytes, Job] = {}  # waiting, or running and wanted
        self._queues: dict[int | str, list[Job]] = defaultdict(list)  # the same jobs
        self._asked: dict[object, float] = {}  # when each visitor last wanted quick work
        self._lock = threading.RLock()
        self._changed: dict[int | str, threading.Condition] = {}  # by queue
        self._started = Counter[int | str]()  # workers of each queue

    def submit(self, job: Job, watcher: Watcher) -> Job:
        """The job to watch: this one, one like it that is under way, or a finished one."""
        with self._lock:
            if (result := self.pinned.get(job.key, self._results.get(job.key))) is not MISSING:
                job.result, job.progress, job.state, job.args = result, 1.0, "done", ()
                job.ended.set()
                return job
            if job.quick:
                self._asked[watcher.connected] = job.turn  # which a visitor's frames share
            if job.key not in self._jobs:
                self._queues[job.queue].append(job)
            turn, job = job.turn, self._jobs.setdefault(job.key, job)
            job.turn = min(job.turn, turn)
            job.watchers.add(watcher)
            self._wake(job.queue)
            return job

    def release(self, job: Job, watcher: Watcher) -> None:
        """Stop watching. The job stops when nobody else does."""
        with self._lock:
            job.watchers.discard(watcher)
            if job.state == "waiting" and not job.watchers:
                self._end(job, "stopped", None)

    def place(self, job: Job) -> int:
        """1 for the next job to start; 0 for one that is not waiting."""
        with self._lock:
            waiting = self._in(job.queue, "waiting")
            return waiting.index(job) + 1 if job in waiting else 0

    def crowd(self) -> float:
        """The visitors who lately asked for quick work, as a share of those it can keep up with."""
        with self._lock:
            lately = time.monotonic() - RECENT_SECONDS
            self._asked = {visitor: when for visitor, when in self._asked.items() if when > lately}
            workers = sum(isinstance(queue, int) for queue in self._started)
            return len(self._asked) / MOST_VISITORS / max(workers, 1)

    def busy(self) -> bool:
        """The crowd counts too, since a queue vanishes as soon as work is put off."""
        return self._quick_waiting() > MOST_WAITING or self.crowd() > 1

    def _quick_waiting(self) -> int:
        with self._lock:
            queues = [jobs for queue, jobs in self._queues.items() if isinstance(queue, int)]
            return sum(job.state == "waiting" for jobs in queues for job in jobs)

    def _in(self, queue: int | str, state: str) -> list[Job]:
        jobs = (job for job in self._queues[queue] if job.state == state)
        return sorted(jobs, key=lambda job: job.turn)

    def _wake(self, queue: int | str) -> None:
        """A worker is started only when there is a job for it."""
        self._changed.setdefault(queue, threading.Condition(self._lock)).notify_all()
        most = self._background_workers if queue == BACKGROUND else 1
        if self._started[queue] < min(most, len(self._queues[queue])):
            self._started[queue] += 1
            threading.Thread(target=self._work, args=(queue,), daemon=True).start()

    def _next(self, queue: int | str) -> Job | None:
        for job in self._in(queue, "waiting"):
            if not self._wanted(job):
                self._end(job, "stopped", None)
            else:
                job.state = "running"
                return job
        return None

    def _work(self, queue: int | str) -> None:
        worker = None
        while True:
            with self._lock:
                while (job := self._next(queue)) is None:
                    self._changed[queue].wait()
            try:
                if worker is None or not worker.alive:
                    worker = Worker(not job.quick, self._stage_bytes if job.quick else 0)
                outcome = self._run(job, worker)
            except Exception as error:  # this thread must outlive a lack of processes
                outcome = "failed", f"The job could not be started: {error}"
            with self._lock:
                self._end(job, *outcome)
            del job, outcome  # an idle thread should not hold a result

    def _run(self, job: Job, worker: Worker) -> tuple[str, Any]:
        returned = threading.Event()

        def go_on(done: float, partial: Any) -> bool:
            job.progress = min(max(done, 0.0), 1.0)
            job.partial = job.partial if partial is None else partial
            if not job.quick and self.crowd() > 1 and self._quick_waiting():
                time.sleep(YIELD_SECONDS)
            return self._wanted(job)

        def enforce_stop() -> None:
            named = isinstance(job.queue, str) and job.queue != BACKGROUND
            while not returned.wait(0.1):
                patience = NAMED_STOP_SECONDS if named else STOP_SECONDS
                if not self._wanted(job) and not returned.wait(patience):
                    worker.kill()

        guard = threading.Thread(target=enforce_stop, daemon=True)
        if not job.quick:
            guard.start()
        try:
            state, value = worker.run(job.function, job.args, go_on)
        finally:
            returned.set()
            if guard.is_alive():
                guard.join()  # or it might kill the next job
        return (state, value) if state == "done" or self._wanted(job) else ("stopped", None)

    def _wanted(self, job: Job) -> bool:
        """Once it is not, whoever asks for the same gets a new job."""
        with self._lock:
            if not any(watcher.present() for watcher in job.watchers):
                self._withdraw(job)
            return bool(job.watchers)

    def _withdraw(self, job: Job) -> None:
        job.watchers.clear()
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]
            self._queues[job.queue].remove(job)

    def _end(self, job: Job, state: str, value: Any) -> None:
        if state == "done":
            job.result, job.progress = value, 1.0
            self._results.put(job.key, value)
        elif state != "stopped":
            job.error = value
        job.state, job.args = state, ()
        self._withdraw(job)
        job.ended.set()
