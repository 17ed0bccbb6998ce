"""Ctrl+C ends the lab's own programs without a traceback, also while they are still importing."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

if Path(sys.argv[0]).stem == "wmlab" or sys.orig_argv[1:3] == ["-m", "core"]:  # not as a library
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))


def module_command(name: str, folder: str = "") -> list[str]:
    """Like `python -m name`, as if run in `folder`."""
    setup = f"import runpy, signal, sys; sys.path[0] = {folder!r}"
    quietly = "signal.signal(signal.SIGINT, signal.SIG_DFL)"
    return [
        sys.executable,
        "-c",
        f"{setup}; {quietly}; runpy.run_module({name!r}, run_name='__main__')",
    ]


def end_with_parent() -> None:
    """For a worker, which would otherwise notice only when it next uses its pipes."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
