"""The settings of the language model's experiments. The defaults are those of the recordings."""

from dataclasses import dataclass

from ...language.games import BOOK
from ...language.geography import CITY_COUNT
from ...language.loading import DEFAULT
from ...settings import Settings, number, text


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    model: str = text(
        DEFAULT.name,
        1_000,
        "Model",
        "A GPT-2 or Llama-shaped model: its name on the Hugging Face hub, or a folder.",
    )


@dataclass(frozen=True, kw_only=True)
class NextTokenSettings(ModelSettings):
    prompt: str = text(
        "The city of Lyon is in the country of", 10_000, "Prompt", "The text to go on from."
    )


@dataclass(frozen=True, kw_only=True)
class CitySettings(ModelSettings):
    cities: int = number(
        CITY_COUNT, 20, CITY_COUNT, "Cities", "How many of the largest cities are placed."
    )


@dataclass(frozen=True, kw_only=True)
class CityEditSettings(ModelSettings):
    cities: int = number(
        60,
        1,
        CITY_COUNT,
        "Cities",
        "How many cities are moved, at most. Only held-out cities whose country the model knows "
        "can be.",
    )


@dataclass(frozen=True, kw_only=True)
class ChessSettings(ModelSettings):
    games: int = number(
        len(BOOK), 4, len(BOOK), "Games", "How many book lines are read, and as many random games."
    )
