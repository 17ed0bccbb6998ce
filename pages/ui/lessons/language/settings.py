"""What a link to the page holds."""

from dataclasses import dataclass

from core.experiments.language.in_words import LONGEST, SENTENCES
from core.language.loading import KNOWN
from core.settings import Settings, choice, integers, number, text


@dataclass(frozen=True, kw_only=True)
class LanguagePageSettings(Settings):
    """What the page shows of a recording. The seed picks the case where none is named."""

    model: str = choice(
        "smollm2",
        {key: known.label for key, known in KNOWN.items()},
        "Model",
        "SmolLM2 (2024) has 135 million parameters, and GPT-2 (2019) has 124 million.",
    )
    unseen: str = choice(
        "cities",
        {"cities": "That city", "countries": "Its country"},
        "The probe never saw",
        "Each city is placed by a probe that was fitted without it, or without any city of its "
        "country. The second is harder: knowing only which country a city is in no longer helps.",
    )
    place: str = text("", 100, "Find a place", "A place outside the list needs the live model.")
    city: str = text("", 100, "Move this city", "A city outside the list needs the live model.")
    to: str = text("", 100, "To this country", "The live model offers more countries.")
    size: str | None = choice(
        None,
        {"1": "1", "2": "2", "4": "4"},
        "Size of the edit",
        "Every edit is this many times as long as the difference between the two countries' mean "
        "activations. Auto is the size that did best on other cities.",
        word="auto",
    )
    moves: str = text(
        "", 6_000, "Or paste your own", "As a chess site exports it (PGN), or like 1. e4 e5 2. Nf3."
    )
    played: int | None = number(
        None, 1, 99_999, "Ask after", "The model reads the game up to this move.", word="all"
    )
    sentence: str = text(
        SENTENCES[3], 300, "Choose a sentence, or type your own", "The model says what comes next."
    )
    game: str = choice(
        "cups", {"cups": "Shell game", "chess": "Chess"}, "Game", "What it has to keep track of."
    )
    swaps: tuple[int, ...] | None = integers(
        None,
        LONGEST,
        2,
        "Swaps",
        "0 swaps the first two cups, 1 the outer two, 2 the last two.",
        "auto",
    )
