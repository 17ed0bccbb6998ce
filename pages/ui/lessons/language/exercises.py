"""The language model's three guesses."""

from core.experiments.language.cities import BASELINES
from core.wording import decimal, km

from ...context import PageContext
from ...exercises import try_this
from .chess_games import chess_scores
from .cities import city_edits, city_map
from .findings import share

FALLS, HOLDS = "It falls to the baselines", "Most of it stays"
FOLLOWS, STAYS = "Mostly the target", "Mostly the true country"
SAME, OTHER = "Nearly the same moves", "Many different ones"


@try_this(
    "Hide whole countries",
    "A probe could place a city just by recognizing its country. So now it is fitted with no city "
    "of that country. What becomes of the map?",
    (FALLS, HOLDS),
    expected=HOLDS,
    settings={"unseen": "countries"},
    view="readable",
)
def judge_countries(ctx: PageContext) -> tuple[str, str]:
    result = city_map(ctx)
    easy, hard = (result.by_source(result.r2, split) for split in ("cities", "countries"))
    rival = max(hard[source] for source in BASELINES)
    return HOLDS if hard["model"] > (easy["model"] + rival) / 2 else FALLS, (
        f"R² goes from {decimal(easy['model'])} to {decimal(hard['model'])}, and the best "
        f"baseline has {decimal(rival)}. The probe can place a country that it was never shown."
    )


@try_this(
    "Convince the probe",
    "A city's activations are moved just far enough that the probe reads it in a distant country. "
    "Which country does the model then name?",
    (FOLLOWS, STAYS),
    expected=STAYS,
    view="used",
)
def judge_probe_push(ctx: PageContext) -> tuple[str, str]:
    found = city_edits(ctx).summary()
    home, target = (found[key]["probe_step"] for key in ("names_home", "names_target"))
    return STAYS if home > target else FOLLOWS, (
        f"It still names the true one for {home:.0%} of the cities. Changing what a probe reads is "
        f"not changing what the model does. A push {found['size'] / found['probe_step_size']:.1f} "
        f"times as long, the same way, takes its answer from {km(found['km_to_target']['none'])} "
        f"to {km(found['km_to_target']['probe'])} from the target."
    )


@try_this(
    "Swap two moves",
    "Two orders of moves reach the very same chess position. What does the model offer next?",
    (SAME, OTHER),
    expected=OTHER,
    settings={"game": "chess"},
    view="track",
)
def judge_move_order(ctx: PageContext) -> tuple[str, str]:
    alike = chess_scores(ctx).coherence["compression"]["model"]
    return SAME if (alike.mean or 0) >= 0.9 else OTHER, (
        f"What it offers after one order, it offers after the other too in {share(alike)} of "
        "positions. A player who went by the board would do so in all of them."
    )
