"""A worker process, and the server's handle on one.

It is started as a module, since multiprocessing would run the current page again in it.
The pickles on its pipes come only from this program; no user's bytes are ever unpickled.
"""

import inspect
import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from core.errors import InputError
from core.runtime.cache import Cache, fingerprint
from core.runtime.interrupt import end_with_parent, module_command
from core.worlds.world import World

from .profile import PROFILE, TOO_SLOW

REPORT_SECONDS = 0.15
TRIAL_SECONDS = 3  # after which a job's progress says how long it will take
ONE_THREAD = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# glibc would hand each freed temporary back to the system, and fault it in again for the next.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**25)}
RETURN_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**20), "MALLOC_TRIM_THRESHOLD_": str(2**22)}
ALLOCATOR = RETURN_FREED_MEMORY if PROFILE.frugal else KEEP_FREED_MEMORY


class Stopped(BaseException):
    """Unwinds a job that nobody wants any more."""


class WithoutPandas:
    """An import hook. scikit-learn loads pandas wherever it can, though no job makes a table."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("A worker does without pandas, to save memory.", name=name)


class Worker:
    """Runs `function(*args, report)`, one at a time. One that takes a `cache` gets the worker's."""

    def __init__(self, background: bool, cache_bytes: int) -> None:
        self._process = subprocess.Popen(
            [*module_command(__name__), str(background), str(cache_bytes)],
            cwd=Path(__file__).resolve().parents[3],
            env=os.environ | dict.fromkeys(ONE_THREAD, "1") | ALLOCATOR,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # so that Ctrl+C cannot catch it starting up; it ends with its parent
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) * background,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def run(
        self, function: Callable[..., Any], args: tuple[Any, ...], go_on: Callable[..., bool]
    ) -> tuple[str, Any]:
        """("done", result), ("refused" or "failed", message) or ("stopped", None).

        `go_on(done, partial)` hears of progress, and stops the work by returning False.
        """
        orders: Any = self._process.stdin
        answers: Any = self._process.stdout
        try:
            _send(orders, (function, args))
            while (message := pickle.load(answers))[0] == "progress":
                _send(orders, go_on(*message[1]))
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            return "failed", "The worker process ended early, perhaps for lack of memory."
        return message


def _send(pipe: BinaryIO, message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _check_time(spent: float, done: float) -> None:
    """In processor time, so that a busy computer ends no job. A hopeless one ends early."""
    doubt = 1 + 2 * TRIAL_SECONDS / max(spent, TRIAL_SECONDS)  # the forecast improves with time
    hopeless = spent > TRIAL_SECONDS and 0 < done < spent / (doubt * PROFILE.job_seconds)
    if spent > PROFILE.job_seconds or hopeless:
        raise InputError(TOO_SLOW)


def _serve(orders: BinaryIO, answers: BinaryIO, cache: Cache) -> None:
    began = last_report = 0.0

    def report(done: float, partial: Any = None, /) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > REPORT_SECONDS:
            _check_time(time.process_time() - began, done)
            _send(answers, ("progress", (done, partial)))
            if not pickle.load(orders):
                raise Stopped
            last_report = time.monotonic()

    def familiar(world: World) -> World:
        """An equal world that came before has already worked out its tables."""
        return cache.recall(fingerprint(world), lambda: world)

    while True:
        function, args = pickle.load(orders)
        args = [familiar(arg) if type(arg) is World else arg for arg in args]
        began, last_report = time.process_time(), time.monotonic()
        extra = {"cache": cache} if "cache" in inspect.signature(function).parameters else {}
        try:
            _send(answers, ("done", function(*args, report, **extra)))
        except Stopped:
            _send(answers, ("stopped", None))
        except InputError as error:
            _send(answers, ("refused", str(error)))
        except (EOFError, BrokenPipeError):
            raise
        except Exception as error:
            traceback.print_exc()
            _send(answers, ("failed", f"The run failed with {type(error).__name__}: {error}"))


if __name__ == "__main__":
    if hasattr(os, "nice"):  # the server goes first; any nicer, and other programs would starve it
        os.nice(6 if sys.argv[1] == "True" else 4)
    if PROFILE.frugal:
        sys.meta_path.insert(0, WithoutPandas)
    end_with_parent()
    _answers, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not reach the pipe
    try:
        _serve(sys.stdin.buffer, _answers, Cache(int(sys.argv[2])))
    except (EOFError, BrokenPipeError, KeyboardInterrupt):  # the server has gone
        os._exit(0)
