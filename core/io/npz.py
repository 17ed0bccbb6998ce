"""Named arrays as the bytes of an .npz file, and back. Nothing is pickled or unpickled."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

Arrays = dict[str, NDArray[Any]]
MAX_BYTES = 50_000_000  # unpacked
# What numpy and zipfile raise on damaged bytes, and a network on arrays that do not fit it.
DAMAGE = (
    ValueError, LookupError, TypeError, ArithmeticError, MemoryError, EOFError, RuntimeError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def encode(arrays: Mapping[str, Any]) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def decode(data: bytes, name: str, most: int = MAX_BYTES) -> Arrays:
    """`name` is what a message calls the file, and `most` the bytes that it may unpack to."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as file:
            assert file.zip is not None
            if sum(entry.file_size for entry in file.zip.infolist()) <= most:
                return {key: np.asarray(file[key]) for key in file}
    except DAMAGE as error:
        raise InputError(f"{name} is damaged, or is not an .npz of plain arrays: {error}") from None
    raise InputError(f"{name} unpacks to over the limit of {most:,} bytes.")


def write_archive(path: Path, format: str, groups: Mapping[str, Mapping[str, Any]]) -> None:
    """Write beside `path` and then rename, so that an interruption leaves the old file whole."""
    arrays = {f"{group}.{name}": a for group, named in groups.items() for name, a in named.items()}
    draft = path.with_name(path.name + ".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(encode({"format": format, **arrays}))
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    return data


def read_archive(path: Path, format: str) -> dict[str, Arrays]:
    arrays = decode(read_bytes(path), str(path))
    if str(arrays.pop("format", "")) != format:
        raise InputError(f"{path} is not in the format '{format}'.")
    groups: dict[str, Arrays] = {}
    for key, array in arrays.items():
        group, _, name = key.partition(".")
        groups.setdefault(group, {})[name] = array
    return groups
