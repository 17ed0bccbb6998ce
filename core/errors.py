"""The one error that bad input raises."""


class InputError(ValueError):
    """A world, file, link or setting that cannot be used. The message names the cause."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, shortened and made printable, for use inside a message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[: limit - 1] + "…")
