"""Links: a world and a settings record as URL parameters, and back. See docs/library.md."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from ..errors import InputError, quoted
from ..settings import Settings
from ..worlds.grid import Grid
from ..worlds.presets import PRESETS, preset_name
from ..worlds.world import Log
from .world_file import from_text, to_text

VERSION = "1"
PACKED = "z."  # begins a compressed world file; no preset's name does
MAX_CODE = 1_800  # characters, so that the whole link fits in a QR code
MAX_UNPACKED = 100_000  # bytes
MAX_LOG_ROWS = 2_000
ROOMY = 25  # where there is more room than in a link, those two limits are this many times higher
PAGE_PARAMETERS = ("v", "world", "drawing", "view", "mode", "controls", "at")
IGNORED = ("embed", "utm_", "fbclid", "gclid")  # added by Streamlit and by social sites
RETIRED = ("failure=", "trained_on=", "picture=failure")  # which released links may still hold

Source = Grid | Log


@dataclass
class Link:
    """The valid parts of a link, and a sentence about each part that was not."""

    values: dict[str, Any] = field(default_factory=dict)
    world: Source | None = None
    drawing: Source | None = None  # the visitor's own world, while the page shows another
    problems: list[str] = field(default_factory=list)


def encode_world(source: Source, room: int = MAX_CODE) -> str | None:
    """A preset's name, or the compressed world file; None if that does not fit in `room`."""
    scale = ROOMY if room > MAX_CODE else 1
    if name := preset_name(source):
        return name
    if isinstance(source, Log) and len(source.rows) > scale * MAX_LOG_ROWS:
        return None
    text = to_text(source).encode()
    code = PACKED + base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    return code if len(code) <= room and len(text) <= scale * MAX_UNPACKED else None


def decode_world(code: str, room: int = MAX_CODE) -> Source:
    scale = ROOMY if room > MAX_CODE else 1
    if code in PRESETS:
        return PRESETS[code][1]
    if not code.startswith(PACKED):
        raise InputError(f"There is no preset {quoted(code)}.")
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(code[len(PACKED) :] + "==")
        text = unpacker.decompress(packed, scale * MAX_UNPACKED + 1).decode()
    except (ValueError, zlib.error):
        raise InputError("Its text is damaged.") from None
    if not unpacker.eof:  # the checksum comes last
        raise InputError("Its text is cut short, or unpacks to more than a link may hold.")
    return from_text(text)


def decode_link(parameters: Mapping[str, str], record: type[Settings]) -> Link:
    """Keep every valid part, and name every other."""
    link, specs = Link(), record.specs()
    if (version := parameters.get("v", VERSION)) != VERSION:
        link.problems.append(f"The link has version {quoted(version)}; this lab reads {VERSION}.")
    for name, text in parameters.items():
        if f"{name}={text}".startswith(RETIRED):
            continue
        try:
            if name in ("world", "drawing"):
                setattr(link, name, decode_world(text))
            elif name in specs:
                link.values[name] = specs[name].parse(name, text)
            elif name not in PAGE_PARAMETERS and not name.startswith(IGNORED):
                link.problems.append(f"The link's {quoted(name)} is not a setting here.")
        except InputError as error:
            link.problems.append(f"The link's {name} cannot be used: {error}")
    return link


def link_parameters(source: Source | None, settings: Settings) -> dict[str, str]:
    """Every setting is spelled out, so that a later change of defaults changes no link."""
    code = None if source is None else encode_world(source)
    return {"v": VERSION, **({"world": code} if code else {}), **settings.as_text()}


def make_url(base: str, parameters: Mapping[str, str]) -> str:
    return f"{base}?{urlencode(parameters, safe=',')}"


def url_parameters(url: str) -> dict[str, str]:
    try:
        query = urlsplit(url).query
    except ValueError:
        query = ""
    if not query:
        raise InputError(f"The link {quoted(url, 80)} holds no settings. Copy it from Share.")
    return dict(parse_qsl(query, keep_blank_values=True))
