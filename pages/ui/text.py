"""Wording helpers, and the escaping that keeps a user's text as text."""

import re


def plain(text: str) -> str:
    """Text that Markdown will show as it is, with no links, images, math or emoji made of it."""
    unlinked = re.sub(
        r"(://|www\.|@|:(?=[A-Za-z_+]))", lambda m: "\u2060".join(m[0]) + "\u2060", text
    )
    return re.sub(r"([\\`*_{}\[\]<>#|~$&!])", r"\\\1", unlinked)


def percent(share: float) -> str:
    """A whole percentage that never rounds to 0% or 100% unless it is one."""
    whole = f"{share:.0%}"
    if whole in ("0%", "100%") and 0.0005 <= share <= 0.9995:
        return f"{share:.1%}"
    return whole


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def change(before: float, after: float) -> str:
    """What became of a share, with its verb."""
    old, new = percent(before), percent(after)
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"


def cosine(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
