"""Every page opens on a finished result: each lesson's first view is run once, for nobody.

Whatever jobs it asks for are pinned in the pool, so a lesson has nothing to declare. They are
computed on this machine, since another would round differently, and saved for the next start.
`python -m pages.ui.jobs.defaults SECONDS` does that ahead of a server.
"""

import logging
import math
import sys
import threading
import time
from importlib import import_module
from typing import Any

from core.errors import InputError

from ..context import PageContext
from ..navigation import TITLES
from ..offstage import THREAD, Offstage
from ..state.session import Session
from . import saved
from .pool import Job
from .session_jobs import POOL, Waiting

_begun = threading.Lock()


class _Preparing(Offstage):
    def wait(self, jobs: Any, label: str, draw: Any = None) -> None:
        """Slow jobs are not waited for here, so that the next lesson can ask for its own."""
        if any(not job.quick and not job.ended.is_set() for job in jobs):
            raise Waiting(jobs, label, None)
        super().wait(jobs, label)


def prepare(seconds: float = math.inf) -> bool:
    """Whether all was done in time. A view is run again until it asks for nothing new."""
    threading.current_thread().name = THREAD
    deadline, slow = time.monotonic() + seconds, dict[bytes, Any]()
    lessons = [import_module(f"pages.{path}").LESSON for path in TITLES]
    pending = {_Preparing(lesson, Session()): list[Job]() for lesson in lessons}  # with its jobs
    while pending and time.monotonic() < deadline:
        for ctx, jobs in list(pending.items()):
            if not all(job.ended.is_set() for job in jobs):
                continue
            pending[ctx] = _run_view(ctx)
            for job in (job for job in ctx.session.jobs.watched.values() if job.done):
                POOL.pinned[job.key] = job.result
                if not job.quick:  # quick jobs are run at each start, which starts their workers
                    slow[job.key] = job.result
            if not pending[ctx]:
                del pending[ctx]
        time.sleep(0.1)
    if slow.keys() - saved.load().keys():
        saved.save(saved.load() | slow)
    return not pending


def _run_view(ctx: PageContext) -> list[Job]:
    """The jobs that it asked for and that have not ended."""
    own, awaited = ctx.session.jobs, list[Job]()
    own.number, own.waiting_since = 0, math.inf  # all count as one visitor, who goes last
    try:
        ctx.view.draw(ctx)
    except Waiting as waiting:
        awaited = [] if any(job.error for job in waiting.jobs) else list(waiting.jobs)
    except InputError:  # the page will say so itself
        pass
    except Exception:  # one lesson must not leave the others unprepared
        logging.getLogger(__name__).exception("%s could not be prepared.", ctx.lesson.path)
    return awaited + [job for job in own.watched.values() if not job.ended.is_set()]


def prepare_once() -> None:
    """As the server starts, or at the first visit if a host runs app.py as a plain script."""
    if saved.ENABLED and _begun.acquire(blocking=False):
        threading.Thread(target=prepare, daemon=True).start()


if __name__ == "__main__" and saved.ENABLED and not POOL.pinned and saved.save({}):
    print("Computing each lesson's first result. Later starts will skip this.", flush=True)
    prepare(float(sys.argv[1]))
