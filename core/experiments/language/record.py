"""Rebuild the recorded results of both language models. It needs the extra `llm`.

python -m core.experiments.language.record
"""

from ...language.loading import KNOWN, shared_model
from .chess_games import run_llm_chess
from .cities import run_llm_cities
from .city_edits import SIZES, run_llm_edit
from .in_words import record_words
from .moved_city import example_cases, move_city
from .recordings import FOLDER, Recording, save_recording
from .settings import ChessSettings, CityEditSettings, CitySettings


def record(model: str) -> Recording:
    cities = run_llm_cities(CitySettings(model=model))
    edits = run_llm_edit(CityEditSettings(model=model))
    names, targets = example_cases(edits)
    examples = tuple(
        move_city(shared_model(model), edits.steering, name, targets, SIZES)
        for name in names.tolist()
    )
    return Recording(cities, edits, examples, run_llm_chess(ChessSettings(model=model)))


if __name__ == "__main__":
    for key, known in KNOWN.items():
        print(f"Recording {known.name}, which takes several minutes", flush=True)
        record_words(key)
        save_recording(record(known.name), FOLDER / f"{key}.npz")
