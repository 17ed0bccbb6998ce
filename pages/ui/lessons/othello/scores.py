"""The views of Othello that score many fresh games."""

from functools import partial

import streamlit as st

from core.evidence.verdicts import CLEAR
from core.experiments.othello.scores import OthelloResult, run_othello
from core.experiments.othello.settings import OthelloSettings
from core.experiments.published.comparison import Comparison
from core.experiments.published.othello import beside_published
from core.experiments.report.examine import Report
from core.experiments.report.training import recorded_othello
from core.figures.othello import edit_chart, layer_chart
from core.othello.model import COORDINATES
from core.wording import count, percent

from ... import figures as fig
from ...blocks import Blocks, Fold, figure, note, say, shows
from ...context import PageContext
from ...strip import verdict_cards
from ..report.views import conclusion, evidence

PROBES = {"linear": "linear", "mlp": "MLP"}


def scored_games(ctx: PageContext, strength: float = 1, seed: int | None = None) -> OthelloResult:
    """Asks with only the settings that matter, so that the others do not start it again."""
    fresh = OthelloSettings(seed=seed) if seed is not None else ctx.settings
    settings = OthelloSettings(seed=fresh.seed, games=fresh.games, strength=float(strength))
    return ctx.compute(run_othello, settings, label="Playing fresh games")


def result(ctx: PageContext) -> OthelloResult:
    return scored_games(ctx, ctx.settings.strength)


def turned_sentence(scored: OthelloResult, settings: OthelloSettings) -> str:
    probe = settings.coordinates, settings.probe, settings.layer
    turned = {name: one.value for name, one in scored.on_discs("turned", *probe).items()}
    lead = turned["trained"] - max(turned["moves"], turned["untrained"])
    answer = "Yes, mostly." if lead > 0.1 and turned["trained"] > 0.75 else "Not by this probe."
    return (
        f"{answer} The hard discs are those that have turned over since they were played. The "
        f"probe reads {percent(turned['trained'])} of them correctly from the trained network, "
        f"against {percent(turned['moves'])} from the bare list of moves and "
        f"{percent(turned['untrained'])} before training."
    )


@shows(scored_games)
def layers(ctx: PageContext, scored: OthelloResult) -> Blocks:
    kind = ctx.settings.probe
    yield figure("layers", *(fig.chart(layer_chart(scored, asked, kind)) for asked in COORDINATES))
    yield say(layers_sentence(scored, kind))
    error = max(score.error or 0 for score in scored.probes.values())
    spread = f" No standard error is above {100 * error:.1f} points." if error else ""
    yield note(
        f"Every square after every move of {count(scored.games, 'fresh game')}.{spread} The axis "
        "does not start at 0, since empty squares are easy. The move list has no layers: its probe "
        "is told which squares were played, and on odd or even moves."
    )


def layers_sentence(scored: OthelloResult, kind: str) -> str:
    colors, owners = (scored.best("trained", coordinates, kind) for coordinates in COORDINATES)
    untrained, moves = (scored.best(name, "mine_theirs", kind) for name in ("untrained", "moves"))
    moral = "So asking for colors costs this probe little or nothing."
    if owners - colors > CLEAR:
        moral = "Asked only for colors, it would miss much of what is there."
    return (
        f"At its best layer, the {PROBES[kind]} probe reads mine/theirs at {percent(owners)} and "
        f"black/white at {percent(colors)}. {moral} Mine/theirs is {percent(untrained)} from the "
        f"untrained network, and {percent(moves)} from the move list."
    )


@shows(result, lambda ctx: recorded_othello())
def scores(ctx: PageContext, scored: OthelloResult, tested: Report) -> Blocks:
    yield say(conclusion(tested, "The network"))
    yield verdict_cards(tested, plain_reasons(tested))
    recorded = "The three verdicts are recorded from “wmlab examine --world othello”."
    yield figure("scores", fig.chart(edit_chart(scored)))
    yield say(edit_sentence(scored))
    yield note(f"{recorded} Whiskers are 95% intervals over games.")
    yield Fold("tests", "The evidence for each verdict", lambda: [evidence(tested)])
    yield Fold("published", "Beside the published, larger model", partial(published, scored))


def plain_reasons(tested: Report) -> dict[str, str]:
    read, missed = tested.readable.scores["accuracy"], tested.used.scores["missed"]
    alike = tested.coherent.scores["compression"]["model"]
    return {
        "readable": f"A probe gets {percent(1 - read['model'].value)} of the squares wrong. Given "
        f"only the list of moves, it gets {percent(1 - read['moves'].value)} wrong.",
        "used": f"After a disc is flipped inside it, it misses {percent(missed['model'].value)} of "
        f"the new board's legal moves. With no edit, it misses {percent(missed['none'].value)}.",
        "coherent": "Two games that reach the same board should get the same answers. Only "
        f"{percent(alike.value)} of such pairs do, where a pass takes "
        f"{percent(tested.coherent.marks['compression'])}.",
    }


def published(scored: OthelloResult) -> Blocks:
    yield partial(st.markdown, _published_table(beside_published(scored)))
    yield note(
        "An MLP probe is a small network, where a linear one is a weighted sum. The published "
        "model has eight layers and saw 20 million games, and the edits differ too. Li et al. "
        "(2023), whose figures these are, descend an MLP probe's gradient, and score moves 5 to "
        "30. Nanda et al. (2023) add only the new owner's direction, at a fixed length, in six "
        "layers. Ours adds the new owner's minus the old one's, scaled to the activations, "
        f"{edit_place(scored.plan.layers)}, and scores every move."
    )


def edit_sentence(scored: OthelloResult) -> str:
    before, after, random = (score.value for score in scored.edits.values())
    return (
        f"After a disc is flipped, the unedited network gets {before:.2f} moves wrong. The edit "
        f"leaves {after:.2f}, and a random edit of the same size {random:.2f}."
    )


def edit_place(layers: tuple[int, ...]) -> str:
    first, last = layers[0] + 1, layers[-1] + 1
    through = "and" if last == first + 1 else "to"
    which = f"layer {first}" if first == last else f"layers {first} {through} {last}"
    return f"at the latest position, after {which}"


def _published_table(rows: list[Comparison]) -> str:
    lines = ["| | Ours, 6×6 | Published, 8×8 |", "|:--|--:|--:|"]
    for row in rows:
        name = row.quantity.removeprefix("Othello: ")
        ours, theirs = f"{row.measured:.2f}", f"{row.published:.2f}"
        if row.share:
            ours, theirs = f"{row.measured:.1%}", f"{100 * row.published:g}%"
        lines.append(f"| {name[0].upper()}{name[1:]} | {ours} | {theirs} |")
    return "\n".join(lines)
