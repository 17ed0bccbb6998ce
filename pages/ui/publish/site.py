"""The folder that is published. Nothing in it is deleted, and nothing is replaced but its page.

Every other file is named for its content. The page ends with a digest of itself, so one that the
lab did not write, or that was edited since, is known and left alone.
"""

import hashlib
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import InputError, quoted

ASSETS = "wmlab"
_SEAL = re.compile(rb"(.*)<!-- wmlab page 1 (\w+) -->\s*", re.DOTALL)


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=10).hexdigest()


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder, self.files = folder, dict[str, bytes]()
        for each in (folder, folder / ASSETS):
            if each.exists() and not each.is_dir():
                raise InputError(f"{quoted(str(each), 80)} is a file. Choose another --out.")
        self._check_page()

    def _check_page(self) -> None:
        page = self.folder / "index.html"
        if page.is_symlink() or page.exists():
            whole = page.read_bytes().replace(b"\r\n", b"\n") if page.is_file() else b""
            sealed = _SEAL.fullmatch(whole)
            if page.is_symlink() or not sealed or sealed[2].decode() != _digest(sealed[1]):
                raise InputError(
                    f"{quoted(str(page), 80)} was not written by wmlab publish, or was changed "
                    "since, so it was left alone. Move it, or choose another --out."
                )

    def store(self, content: bytes, suffix: str) -> str:
        """Its address, from the page."""
        self.files[address := f"{ASSETS}/{_digest(content)}{suffix}"] = content
        return address

    def write(self, page: str) -> int:
        """The size of the whole site. The page comes last, so that it never lacks a file."""
        self._check_page()
        body = page.encode()
        self.files["index.html"] = body + f"<!-- wmlab page 1 {_digest(body)} -->\n".encode()
        (self.folder / ASSETS).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.folder) as drafts:
            for address, content in self.files.items():
                file, draft = self.folder / address, Path(drafts, "draft")
                if address == "index.html" or not file.exists():
                    draft.write_bytes(content)
                    draft.replace(file)
                elif file.read_bytes() != content:
                    raise InputError(f"{quoted(str(file), 80)} was changed since. Move it away.")
        return sum(map(len, self.files.values()))
