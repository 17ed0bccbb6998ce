"""A Markdown file: its lab links, its pictures, and the numbers that its text asks for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from core.errors import InputError, quoted
from core.io.links import PAGE_PARAMETERS, VERSION

from ..navigation import TITLES

MOST_LINKS = 60
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
LOOPBACK = ("localhost", "127.0.0.1")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_ALONE = re.compile(r"\s*(?:<(\S+)>|\[[^\]]*\]\((\S+)\)|(\S*[?/]\S*))\s*")
_NUMBER = re.compile(r"\{\{ *([\w.-]+)(?::(,?(?:\.[0-9][f%])?))? *\}\}")
_PLACE = "wmlab-figure-{}"  # stands in for a link while the text is parsed


@dataclass(frozen=True)
class LabLink:
    line: int
    url: str

    @property
    def page(self) -> str:
        name = urlsplit(self.url).path.rstrip("/").rpartition("/")[2]
        return "home" if name in ("", "start") else name


def is_lab_link(url: str) -> bool:
    """Any other link stays a link."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    query, known = parse_qs(parts.query), LabLink(0, url).page in TITLES
    if query.get("v") == [VERSION] or (parts.hostname in LOOPBACK and (known or query)):
        return True
    if parts.netloc:
        return known and not query.keys().isdisjoint(PAGE_PARAMETERS)
    return bool(query) or (known and parts.path.strip("/") != "")


class Document:
    def __init__(self, text: str, folder: Path) -> None:
        lines, self.folder = text.splitlines(), folder
        self.links: list[LabLink] = []
        for block in _MARKDOWN.parse("\n".join(lines)):
            for n in range(*block.map) if block.type == "paragraph_open" and block.map else ():
                alone = _ALONE.fullmatch(lines[n])
                if alone and is_lab_link(url := alone[alone.lastindex or 0].replace("&amp;", "&")):
                    lines[n] = f"# {_PLACE.format(len(self.links))}"  # which ends a paragraph too
                    self.links.append(LabLink(n + 1, url))
        if len(self.links) > MOST_LINKS:
            raise InputError(
                f"There are {len(self.links)} lab links, and the limit is {MOST_LINKS}."
            )
        self.blocks = _MARKDOWN.parse("\n".join(lines))
        headings = (b.content for a, b in pairwise(self.blocks) if a.type == "heading_open")
        self.title = next(
            (text for text in headings if "wmlab-figure" not in text), "World Model Lab"
        )

    def _pieces(self, kind: str) -> list[tuple[int, Token]]:
        """With the line on which each one's paragraph begins."""
        line, found = 1, []
        for block in self.blocks:
            line = block.map[0] + 1 if block.map else line
            found += [(line, piece) for piece in block.children or () if piece.type == kind]
        return found

    def problems(self) -> list[str]:
        found = []
        for line, picture in self._pieces("image"):
            source = str(picture.attrs["src"])
            if not source.startswith("data:") and not self._picture(source):
                found.append(
                    f"Line {line}: {quoted(source, 80)} is not a picture in this file's folder. "
                    "The page asks nothing of other hosts, so save it there."
                )
        if not self.links:
            asking = (line for line, piece in self._pieces("text") if _NUMBER.search(piece.content))
            found += [f"Line {line}: a number needs a figure to come from." for line in asking]
        return found

    def _picture(self, source: str) -> Path | None:
        file = (self.folder / unquote(source)).resolve()
        usable = file.suffix.lower() in PICTURES and file.is_relative_to(self.folder.resolve())
        return file if usable and file.is_file() else None

    def html(
        self,
        figures: list[str],
        summary: Callable[[int], dict[str, Any]],
        store: Callable[[bytes, str], str],
    ) -> str:
        """`summary` gives a figure's result, and `store` the address of some content."""
        for _, picture in self._pieces("image"):
            if file := self._picture(str(picture.attrs["src"])):
                picture.attrs["src"] = store(file.read_bytes(), file.suffix.lower())
        for line, piece in self._pieces("text"):
            above = max(sum(link.line < line for link in self.links) - 1, 0)
            for asked in _NUMBER.finditer(piece.content):
                piece.content = piece.content.replace(
                    asked[0], _number(asked, summary(above), line)
                )
        page = _MARKDOWN.renderer.render(self.blocks, _MARKDOWN.options, {})
        return re.sub(f"<h1>{_PLACE.format('([0-9]+)')}</h1>", lambda m: figures[int(m[1])], page)


def _number(asked: re.Match[str], found: Any, line: int) -> str:
    for key in asked[1].split("."):
        try:
            found = found[int(key) if isinstance(found, list) else key]
        except (KeyError, IndexError, ValueError, TypeError):
            known = f" It has {', '.join(found)}." if isinstance(found, dict) else ""
            raise InputError(
                f"Line {line}: the figure above has no {quoted(key)}.{known}"
            ) from None
    if isinstance(found, dict | list | None) or (asked[2] and isinstance(found, str)):
        raise InputError(f"Line {line}: {quoted(asked[1])} is not one number.")
    return format(found, asked[2] or (".3g" if isinstance(found, float) else ""))
