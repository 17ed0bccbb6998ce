"""Starting the app's server, or another program of pages/."""

import os
import subprocess
import sys
from pathlib import Path

from ..errors import InputError
from .interrupt import module_command

ROOT = Path(__file__).resolve().parents[2]


def launch(host: str, port: int) -> int:
    if not 0 < port < 2**16:
        raise InputError(f"port must be from 1 to 65535, not {port}.")
    address = "--server.address", host, "--server.port", str(port)
    return hand_over("streamlit", "run", str(ROOT / "app.py"), *address)


def hand_over(module: str, *arguments: str) -> int:
    """To a new process, since pages import `core`, and this one may hold it as `wmlab.core`."""
    command = [*module_command(module, str(ROOT)), *arguments]
    if os.name == "posix" and module == "streamlit":
        os.execv(sys.executable, command)  # the server takes this process's id, and so its signals
    return subprocess.call(command)
