"""Numbers in words, so that a sentence, a verdict and a chart all round alike."""

# By verdict: what stands before a test's name, as in "not clearly used".
QUALIFIERS = {
    "yes": "",
    "no": "not ",
    "unclear": "not clearly ",
    "untested": "not tested for being ",
}


def percent(share: float | None) -> str:
    """A whole percentage, but not 0% or 100% unless it is within a twentieth of a point."""
    if share is None:
        return "no score"
    whole = f"{share:z.0%}"
    near_an_end = whole in ("0%", "100%") and 0.0005 <= share <= 0.9995
    return f"{share:.1%}" if near_an_end else whole.replace("-", "−")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str], word: str = "and") -> str:
    """a, b and c."""
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def change(before: float, after: float) -> str:
    """What became of a share, with its verb."""
    old, new = percent(before), percent(after)
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"


def decimal(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def km(distance: float) -> str:
    return f"{round(float(distance), -1):,.0f} km"


def inert(value: object) -> object:
    """For a CSV. A spreadsheet would run text that begins like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
