"""The guesses that Othello asks for."""

from core.evidence.verdicts import CLEAR
from core.experiments.othello.settings import OthelloSettings
from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .game import TYPICAL_TURN
from .scores import result, scored_games

AS_WELL, WORSE = "Just as well", "Much worse"
ABSENT, FOUND = "No: the colors are not there", "Yes: it reads them well"
FEWER, MORE = "Fewer still", "More again"


@try_this(
    "Ask for colors",
    "The first study asked a linear probe for black and white, not for mine and theirs. "
    "It is the same board. How well does that probe read the turned discs?",
    (AS_WELL, WORSE),
    expected=WORSE,
    settings={"coordinates": "black_white", "turn": TYPICAL_TURN},
)
def ask_for_colors(ctx: PageContext) -> tuple[str, str]:
    colors, owners = (
        scored_games(ctx)
        .on_discs("turned", asked, "linear", OthelloSettings.layer)["trained"]
        .value
        for asked in ("black_white", "mine_theirs")
    )
    found = f"It reads {percent(colors)} of them, against {percent(owners)} for mine and theirs."
    if owners - colors <= CLEAR:
        return AS_WELL, found
    return WORSE, f"{found} The board was there: the first probe asked in the wrong coordinates."


@try_this(
    "Use a stronger probe",
    "An MLP probe is asked for black and white. Does it find what the linear one missed?",
    (ABSENT, FOUND),
    expected=FOUND,
    settings={"probe": "mlp"},
)
def stronger_probe(ctx: PageContext) -> tuple[str, str]:
    scored = result(ctx)
    linear, mlp = (scored.best("trained", "black_white", kind) for kind in ("linear", "mlp"))
    found = f"Black/white goes from {percent(linear)} to {percent(mlp)}."
    if mlp <= (linear + scored.best("trained", "mine_theirs")) / 2:
        return ABSENT, found
    return FOUND, (
        f"{found} That is why the board was first reported as nonlinear. The MLP only has to work "
        "out whose turn it is."
    )


@try_this(
    "Push four times as hard",
    "The edit that flips a disc is made four times as strong. What happens to the wrong "
    "predictions?",
    (FEWER, MORE),
    expected=MORE,
    settings={"strength": 4.0},
    view="scores",
)
def push_harder(ctx: PageContext) -> tuple[str, str]:
    hard = result(ctx).edits["after"].value
    usual = scored_games(ctx).edits["after"].value
    found = f"There are {hard:.2f} per flip, against {usual:.2f} at strength 1."
    if hard <= usual:
        return FEWER, found
    return MORE, f"{found} A push that large drowns out the rest of the board."
