"""Causal edit's guesses: which changes in a prediction count as evidence."""

from core.experiments.networks.walk_on import WalkedOn
from core.wording import percent

from ...context import PageContext
from ...exercises import try_this
from .carrying import reach, tracked
from .views import one_case

FOLLOWS, LOST = "It walks as if it were there", "It does not"
RNN, TRANSFORMER = "The RNN", "The transformer, or both alike"


def _judged(done: WalkedOn, moral: str) -> tuple[str, str]:
    told = f"{percent(done.fits)} of its walks fit the place that it was told."
    return (
        (FOLLOWS, f"{told} With this seed it works.")
        if done.fits > 0.5
        else (LOST, f"{told} {moral}")
    )


@try_this(
    "Push at random",
    "The numbers inside the network get a push in a random direction. Does it then walk as if it "
    "were in the far corner?",
    (FOLLOWS, LOST),
    expected=LOST,
    settings={"edit": "random"},
)
def judge_random(ctx: PageContext) -> tuple[str, str]:
    return _judged(one_case(ctx), "Any push changes something, so only an aimed change counts.")


@try_this(
    "Fool the probe",
    "The numbers are pushed just until a probe reads “the far corner”. Does the network then walk "
    "as if it were there?",
    (FOLLOWS, LOST),
    expected=LOST,
    settings={"edit": "probe"},
)
def judge_probe(ctx: PageContext) -> tuple[str, str]:
    return _judged(one_case(ctx), "What a probe reads need not be what the network steers by.")


@try_this(
    "Play the shell game",
    "A ball is hidden, and the cups are swapped again and again. Which network follows it longer?",
    (RNN, TRANSFORMER),
    expected=RNN,
    view="cups",
)
def judge_cups(ctx: PageContext) -> tuple[str, str]:
    carried, rebuilt = tracked(ctx)
    told = f"The RNN {reach(carried)}, and the transformer {reach(rebuilt)}."
    return RNN if carried.reach > rebuilt.reach else TRANSFORMER, told
