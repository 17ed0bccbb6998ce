"""What a recording says of each test, by the rule of `examine`."""

from ...evidence.estimates import Estimate, exactly, mean_of
from ...evidence.verdicts import coherent_verdict, readable_verdict, used_verdict
from ...wording import km
from ..report.examine import Report
from .recordings import Recording

PUBLISHED_R2 = 0.911  # Gurnee and Tegmark (2023): Llama-2-70B, a linear probe, places of the world
PUBLISHED_LEGAL = 0.998  # Karvonen (2024): 50 million parameters, trained on chess games alone


def verdicts(recording: Recording) -> Report:
    cities, edits, chess = recording.cities, recording.edits, recording.chess

    r2, error = (cities.by_source(values, "countries") for values in (cities.r2, cities.r2_error))
    read = {source: Estimate(r2[source], error[source], len(cities.cities.names)) for source in r2}

    # The map's own direction, since a mean difference carries all else about a country too.
    arms = {"model": "map_direction", "none": "none", "elsewhere": "elsewhere"}
    left = {role: mean_of(edits.km_to_target(edit)) for role, edit in arms.items()}

    legal = {"model": chess.legal("random"), "blind": chess.legal("random", blind=True)}
    played = {"legal_moves": legal, **chess.coherence}
    scores = {measure: row | {"ceiling": exactly(1)} for measure, row in played.items()}
    return Report(
        readable_verdict({"r2": read}, "r2"),
        used_verdict({"distance": left}, show=km),
        coherent_verdict(scores, tuple(scores), baseline=("blind", "Ignoring the board")),
    )
