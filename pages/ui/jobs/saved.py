"""The lessons' default results, kept from one start of the server to the next.

The file is in the user's cache folder. It is written and read only by this program,
valid only for the source that made it, and safe to delete.
"""

import gzip
import hashlib
import os
import pickle
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

ENABLED = os.environ.get("WMLAB_PREPARE") != "0"
FOLDER = user_cache_path("wmlab", appauthor=False)
NAME = "defaults.pickle.gz"
_ROOT = Path(__file__).resolve().parents[3]


@cache
def _origin() -> bytes:
    """A digest of all that a result depends on, apart from its job."""
    libraries = [version(name) for name in ("numpy", "scipy", "scikit-learn")]
    digest = hashlib.blake2b(
        repr((platform.uname()[:2], platform.python_version(), libraries)).encode()
    )
    for path in sorted([*_ROOT.glob("core/**/*"), *_ROOT.glob("pages/**/*.py")]):
        if path.is_file() and path.parent.name != "__pycache__":
            digest.update(path.read_bytes())
    return digest.digest()


def load() -> dict[bytes, Any]:
    """Results by the keys of their jobs."""
    with suppress(Exception):  # missing, or damaged in any way
        whole = gzip.decompress((FOLDER / NAME).read_bytes())  # which tests its checksum
        if whole.startswith(_origin()):
            return pickle.loads(whole.removeprefix(_origin()))
    return {}


def save(results: dict[bytes, Any]) -> bool:
    """False if the folder cannot be written. The server then computes them at each start."""
    with suppress(OSError), draft(gzip.compress(_origin() + pickle.dumps(results), 1)) as file:
        file.replace(FOLDER / NAME)
        return True
    return False


@contextmanager
def draft(content: bytes) -> Iterator[Path]:
    """A private file, to be put in its place whole, since replicas may start together."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=FOLDER) as folder:
        file = Path(folder, "draft")
        file.touch(0o600)
        file.write_bytes(content)
        yield file
