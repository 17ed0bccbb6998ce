"""The password of the answer key."""

import os
import secrets
from contextlib import suppress
from functools import cache

from ...jobs import saved
from ...jobs.profile import PROFILE

VARIABLE = "WMLAB_KEY_PASSWORD"  # of the environment, or a Streamlit secret


def key_password() -> str | None:
    """The owner's, or else the server's own. A public host has none, and so no key."""
    return os.environ.get(VARIABLE, "").strip() or (None if PROFILE.public else _own_password())


@cache
def _own_password() -> str:
    """Kept in a file, so that replicas and later starts have the same one."""
    password, file = secrets.token_hex(6), saved.FOLDER / "key-password.txt"
    with suppress(OSError), saved.draft(password.encode()) as draft:
        file.hardlink_to(draft)  # fails if there is one, so the first of several replicas decides
    with suppress(OSError, UnicodeError):
        password = file.read_text("utf-8").strip() or password
    print(f"  Password of the answer key: {password}\n", flush=True)
    return password
