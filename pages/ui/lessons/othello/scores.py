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
from ...blocks import Blocks, Box, Fold, figure, note, say, shows
from ...context import PageContext
from ...strip import verdict_cards
from ..report.views import draw_report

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
    turned, unturned = (
        {source: percent(one.value) for source, one in scored.on_discs(discs, *probe).items()}
        for discs in ("turned", "unturned")
    )
    return (
        f"Of the discs that have turned over, the {PROBES[settings.probe]} "
        f"{COORDINATES[settings.coordinates].lower()} probe reads {turned['trained']} right from "
        f"layer {settings.layer}, against {turned['moves']} from the list of moves and "
        f"{turned['untrained']} before training. Of the other discs it reads "
        f"{unturned['trained']}, against {unturned['moves']} and {unturned['untrained']}."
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
    yield verdict_cards(tested)
    yield figure("scores", fig.chart(edit_chart(scored)), half=True)
    yield Box("half-published", [partial(st.markdown, _published_table(beside_published(scored)))])
    yield say(edit_sentence(scored))
    yield note(
        "The published model is a different and much larger one, with eight layers and 20 million "
        "games, and the edits differ too. Li et al. (2023), whose figures these are, descend an "
        "MLP probe's gradient, and score moves 5 to 30. Nanda et al. (2023) add only the new "
        "owner's direction, at a fixed length, in six layers. Ours adds the new owner's minus the "
        f"old one's, scaled to the activations, {edit_place(scored.plan.layers)}, and scores every "
        "move. Whiskers are 95% intervals over games. The three verdicts are recorded from "
        "“wmlab examine --world othello”."
    )
    label = "The evidence for each verdict"
    yield Fold("tests", label, lambda: draw_report(tested, "The Othello network"))


def edit_sentence(scored: OthelloResult) -> str:
    before, after, random = (score.value for score in scored.edits.values())
    return (
        f"With no edit there are {before:.2f} wrong predictions per flip. The probe edit leaves "
        f"{after:.2f}, and a random edit of the same size {random:.2f}."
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
