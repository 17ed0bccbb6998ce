"""The settings of a memory, in words."""

from typing import Any

from core.wording import count


def memory_in_words(settings: Any, *unsaid: str) -> str:
    """The memory's pages share their settings, so a figure says those that it was made with."""
    steps = settings.budget
    told = {
        "dim": f"D = {settings.dim:,}",
        "beta": f"β = {settings.beta:g}",
        "budget": "every move stored" if steps is None else f"a walk of {count(steps, 'step')}",
        "roles": "unitary keys" if settings.roles == "unitary" else "",
        "writes": "repeats stored once" if settings.writes == "once" else "",
    }
    return ", ".join(words for name, words in told.items() if words and name not in unsaid)
