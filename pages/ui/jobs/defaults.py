"""Every page opens on a finished result: each lesson's first view is computed as a server starts.

Whatever jobs it asks for are pinned in the pool, so a lesson has nothing to declare. They are
computed on this machine, since another would round differently, and saved for the next start.
`python -m pages.ui.jobs.defaults` does that ahead of a server.
"""

import logging
import math
import threading
from contextlib import suppress

from core.errors import InputError

from ..context import PageContext
from ..navigation import TITLES, lesson_at
from ..screen import finished, screen
from ..state.session import Session
from . import saved
from .session_jobs import POOL, SessionJobs

_begun = threading.Lock()


def prepare() -> None:
    """One lesson at a time, which leaves a worker free for the first visitor."""
    slow = {}
    for path in TITLES:
        jobs = SessionJobs(number=0, turns=[math.inf])  # last in the queue
        try:
            with suppress(InputError):  # the page will say so itself
                finished(screen, PageContext(lesson_at(path), Session(jobs=jobs)))
        except Exception:  # one lesson must not leave the others unprepared
            logging.getLogger(__name__).exception("%s could not be prepared.", path)
        for job in jobs.watched.values():
            if job.ended.wait() and job.done:
                POOL.pinned[job.key] = job.result
                if not job.quick:  # quick jobs are run at each start, which starts their workers
                    slow[job.key] = job.result
    if slow.keys() - saved.load().keys():
        saved.save(saved.load() | slow)


def prepare_once() -> None:
    """As the server starts, or at the first visit if a host runs app.py as a plain script."""
    if saved.ENABLED and _begun.acquire(blocking=False):
        threading.Thread(target=prepare, daemon=True).start()


if __name__ == "__main__":
    prepare()
