"""Ctrl+C ends the lab's own programs without a traceback, also while they are still importing."""

import os
import signal
import sys
from pathlib import Path

if Path(sys.argv[0]).stem == "wmlab" or sys.orig_argv[1:3] == ["-m", "core"]:  # not as a library
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))


def module_command(name: str) -> list[str]:
    """Like `python -m name`."""
    quietly = "import runpy, signal; signal.signal(signal.SIGINT, signal.SIG_DFL)"
    return [sys.executable, "-c", f"{quietly}; runpy.run_module({name!r}, run_name='__main__')"]
