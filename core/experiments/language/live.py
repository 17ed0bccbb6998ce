"""A visitor's own place or moves, put to the default model with its recorded probes."""

import numpy as np

from ...arrays import Floats
from ...errors import InputError, quoted
from ...language.games import LONGEST_GAME, parse_game
from ...language.geography import largest_cities, spelled, to_degrees
from ...language.loading import DEFAULT, shared_model
from ...language.steering import name_prompts
from ...language.text import last_activations
from ...runtime.progress import ProgressCallback, silent
from .chess_games import Position, ask_position
from .moved_city import MovedCity, move_city
from .recordings import recorded_llm

LONGEST_NAME = 16  # tokens, which keeps an answer under a second


def load_live_model(report: ProgressCallback = silent) -> str:
    return shared_model(DEFAULT.name, report).revision


def ask_place(name: str, report: ProgressCallback = silent) -> Floats:
    """(L, 2) the latitude and longitude that each layer's probe reads."""
    lm, probes = shared_model(DEFAULT.name, report), recorded_llm().cities.probes
    h = last_activations(lm.model, name_prompts(lm, np.array([_checked(name)])))  # (L, 1, H)
    return to_degrees((h @ probes[:, :-1])[:, 0] + probes[:, -1])


def ask_move(name: str, target: str, size: int, report: ProgressCallback = silent) -> MovedCity:
    lm, steering = shared_model(DEFAULT.name, report), recorded_llm().edits.steering
    return move_city(lm, steering, _checked(name), np.array([steering.number(target)]), (size,))


def ask_chess(moves: str, report: ProgressCallback = silent) -> Position:
    if len(game := parse_game(moves)) > 2 * LONGEST_GAME:
        raise InputError(f"The model is asked only up to Black's move {LONGEST_GAME}.")
    return ask_position(shared_model(DEFAULT.name, report), game)


def _checked(name: str) -> str:
    if not (name := spelled(name, largest_cities().names.tolist())):
        raise InputError("Type the name of a place.")
    if (tokens := len(shared_model(DEFAULT.name).encode(f" {name}"))) > LONGEST_NAME:
        raise InputError(
            f"{quoted(name)} is too long for a name: {tokens} tokens, of at most {LONGEST_NAME}."
        )
    return name
