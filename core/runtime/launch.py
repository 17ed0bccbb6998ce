"""Starting the app's server."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from ..errors import InputError
from .interrupt import module_command

PREPARE_SECONDS = 20  # the most that a first start waits for the lessons' default results


def launch(host: str, port: int) -> int:
    if not 0 < port < 2**16:
        raise InputError(f"port must be from 1 to 65535, not {port}.")
    # New processes, since pages import `core`, and this one may hold it as `wmlab.core`.
    root = Path(__file__).resolve().parents[2]
    prepare = [*module_command("pages.ui.jobs.defaults"), str(PREPARE_SECONDS)]
    serve = [*module_command("streamlit"), "run", str(root / "app.py")]
    serve += ["--server.address", host, "--server.port", str(port)]
    for stop in (signal.SIGINT, signal.SIGTERM):  # `call` then kills its child
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    subprocess.call(prepare, cwd=root)
    if os.name == "posix":
        os.execv(sys.executable, serve)  # the server takes this process's id, and so its signals
    return subprocess.call(serve)
