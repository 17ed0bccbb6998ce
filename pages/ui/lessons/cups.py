"""The shell game on screen: the cups, and the buttons that shuffle them."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints
from core.experiments.networks.cups import N_CUPS, ball_places, shuffles

from .. import figures as fig
from ..blocks import Figure, figure
from ..context import PageContext
from ..figures import Frames, Player

PAIRS = list(combinations(range(N_CUPS), 2))  # by the number of their swap


def swaps_on_show(ctx: PageContext, length: int) -> Ints:
    """(1, T): the visitor's, or else `length` random ones."""
    own = ctx.settings.swaps
    return shuffles(1, length, ctx.settings.seed) if own is None else np.array([own], int)


def table(
    ctx: PageContext,
    swaps: Ints,
    beliefs: dict[tuple[str, str], Floats],
    most: int,
    names: Sequence[str] = "ABC",
    story: Sequence[str] = (),
) -> Figure:
    """The true cups, and those of each of `beliefs` (T + 1, cups) by title and concept."""
    places, made = ball_places(swaps)[0], tuple(swaps[0].tolist())
    pairs = [None, *(PAIRS[swap] for swap in made)]
    told = [
        f"Cups {names[p[0]]} and {names[p[1]]} are swapped." if p else "The start." for p in pairs
    ]
    true = Frames(np.eye(N_CUPS)[places])
    panels = [
        fig.cups("Where the ball is", "truth", names, true, Frames(pairs), Frames(story or told))
    ]
    for look, chances in beliefs.items():
        judged = [
            "It is unsure."
            if each.max() < 0.5
            else "Right."
            if each.argmax() == place
            else "Wrong."
            for each, place in zip(chances, places, strict=True)
        ]
        panels.append(fig.cups(*look, names, Frames(chances), caption=Frames(judged)))

    def adding(swap: int) -> Callable[[list[int]], None]:
        """After the swap that was scrubbed to. The picture may lag behind quick presses."""

        def add(_: list[int]) -> None:
            now = made if ctx.settings.swaps is None else ctx.settings.swaps
            ctx.set(swaps=(*now[: ctx.step("cups")][: most - 1], swap))
            ctx.set_step("cups", None)

        return add

    actions = {f"Swap {names[a]}, {names[b]}": adding(n) for n, (a, b) in enumerate(PAIRS)}
    actions["Start again"] = lambda _: ctx.set(swaps=())
    player = Player("Swaps:", [str(n) for n in range(len(places))], len(made))
    return figure("cups", *panels, players=[player], actions=actions)
