"""Starting the app's server."""

import os
import subprocess
import sys
from pathlib import Path

from ..errors import InputError
from .interrupt import module_command


def launch(host: str, port: int) -> int:
    if not 0 < port < 2**16:
        raise InputError(f"port must be from 1 to 65535, not {port}.")
    # A new process, since pages import `core`, and this one may hold it as `wmlab.core`.
    root = Path(__file__).resolve().parents[2]
    serve = [*module_command("streamlit"), "run", str(root / "app.py")]
    serve += ["--server.address", host, "--server.port", str(port)]
    if os.name == "posix":
        os.execv(sys.executable, serve)  # the server takes this process's id, and so its signals
    return subprocess.call(serve)
