"""Coherent: the model's next move in a game of chess, beside the rules."""

import re
from contextlib import suppress
from functools import partial

import streamlit as st

from core.errors import InputError
from core.experiments.language.chess_games import KINDS, ChessScores, Position
from core.experiments.language.live import ask_chess
from core.figures import chess_games as charts
from core.language.games import Game, parse_game, play
from core.language.notation import OFFERED, game_text
from core.wording import percent

from ... import figures as fig
from ...blocks import Blocks, Text, figure, note, say, shows
from ...canvas import draw_slider
from ...context import PageContext
from ...controls import bound, menu
from .findings import share
from .live import OnScreen, ask, model_label, offer, or_reason, provenance, recording, require_rules

PIECES = {"K": "king", "Q": "queen", "R": "rook", "B": "bishop", "N": "knight", "P": "pawn"}


def chess_scores(ctx: PageContext) -> ChessScores:
    return recording(ctx).chess


def written(moves: Game) -> str:
    return game_text(moves).removesuffix(f" {len(moves) // 2 + 1}.")


def last_move(moves: Game, played: int) -> str:
    return f"{(played + 1) // 2}{'.' if played % 2 else '…'} {moves[played - 1]}"


def recorded_positions(ctx: PageContext) -> dict[Game, Position]:
    scores = chess_scores(ctx)
    return {p.moves: p for p in (*scores.book, *scores.random, *scores.reorderings)}


def own_text(ctx: PageContext) -> str:
    """A text that is too long for a link stays in the session."""
    return ctx.settings.moves.strip() or ctx.session.notes.get("long game", "")


def read_game(ctx: PageContext, text: str) -> Game:
    """A recorded game that is plainly typed needs no rules, which the base install lacks."""
    if (moves := tuple(re.sub(r"\b\d+\.*|[,!?]", " ", text).split())) in recorded_positions(ctx):
        return moves
    require_rules(ctx)
    return parse_game(text)


def whole_game(ctx: PageContext) -> Game:
    text = own_text(ctx)
    return read_game(ctx, text) if text else chess_scores(ctx).failure(ctx.settings.seed).moves


def askable(game: Game) -> int:
    """Up to how many half-moves the game has a next move."""
    return len(game) - (not any(play(game)[1].legal_moves))


def asked_game(ctx: PageContext) -> Game:
    """The game as far as the slider stands."""
    if (game := whole_game(ctx)) in recorded_positions(ctx) and not ctx.settings.played:
        return game
    require_rules(ctx)
    return game[: min(ctx.settings.played or len(game), askable(game))]


def coherent_export(ctx: PageContext) -> ChessScores | OnScreen:
    if (game := asked_game(ctx)) in recorded_positions(ctx):
        return chess_scores(ctx)
    position = ask(ctx, ask_chess, written(game))
    moves = list(position.offered)
    return OnScreen(
        {
            "game": [written(game)] * len(moves),
            "move": moves,
            "probability": list(position.offered.values()),
            "legal": [move in position.legal for move in moves],
        }
    )


def game_controls(ctx: PageContext) -> None:
    """A menu of the recorded games, a box for any other, and a slider through that one."""
    scores, notes, specs = chess_scores(ctx), ctx.session.notes, ctx.settings.specs()
    labels = {
        written(position.moves): f"{kind.capitalize()}: {written(position.moves)}"
        for kind in KINDS
        for position in getattr(scores, kind)
    }

    def take(chosen: str | None) -> None:
        text = chosen or ""
        with suppress(InputError):  # the view says why
            text = written(read_game(ctx, text))  # so a link holds no names or comments
        notes.pop("long game", None)
        try:
            ctx.set(moves=text, played=None)
        except InputError:
            ctx.set(moves="", played=None)
            notes["long game"] = text

    game: Game = ()
    with suppress(InputError):
        game = whole_game(ctx)
    listed = written(game) if written(game) in labels else None
    with st.container(horizontal=True, key="controls", vertical_alignment="top"):
        menu("A recorded game", labels, **bound("control-language-recorded", listed, take))
        shown = bound("control-language-moves", "" if listed else own_text(ctx), take)
        st.text_area(specs["moves"].label, help=specs["moves"].help, height=68, **shown)
        if game and game not in recorded_positions(ctx) and (last := askable(game)) > 1:
            stops, spec = (
                [last_move(game, played) for played in range(1, last + 1)],
                specs["played"],
            )
            at, go = len(asked_game(ctx)) - 1, lambda stop: ctx.set(played=stop + 1)
            draw_slider("control-language-played", spec.label, stops, at, go, spec.help)


def asked_position(ctx: PageContext) -> Position:
    game = asked_game(ctx)
    return recorded_positions(ctx).get(game) or ask(ctx, ask_chess, written(game))


@shows(chess_scores, or_reason(asked_game), or_reason(asked_position))
def coherent(
    ctx: PageContext, scores: ChessScores, asked: Game | Text, position: Position | Text
) -> Blocks:
    game, projected = () if isinstance(asked, Text) else asked, ctx.session.mode == "projector"
    yield partial(game_controls, ctx)
    totals = fig.chart(
        charts.score_bars(scores),
        caption="Recorded. Each gray bar ignores the board: it takes the model's answer to another "
        "game. Common moves are often legal anywhere, so where gray does as well, the score shows "
        "no tracking.",
    )
    if isinstance(position, Text):
        yield position
    else:
        panels = position_panels(ctx, position)
        yield figure("position", *([*panels[:2], totals] if projected else panels))
        book, random = (scores.legal(kind) for kind in KINDS)
        yield say(
            f"{'Yes' if random.value > 0.9 else 'No'}. Its likeliest move is legal in "
            f"{share(book)} of well-known openings, which it may have memorized, and in "
            f"{share(random)} of random games. {move_sentence(model_label(ctx), position)}"
        )
    yield from offer(ctx, "your own game", needed=game not in recorded_positions(ctx))
    if game and isinstance(position, Text):
        board = charts.chess_board(Position(game, play(game)[1].fen(), (), {}))
        yield figure(
            "position", fig.chart(board, caption="Your game, with no answer from the model.")
        )
    if not projected:
        yield figure("chess", totals, may_lead=False)
    yield note(
        f"The model offers a move if it gives it {OFFERED:.0%} or more. Compression: how often "
        "the moves offered after one order of moves are offered after another that reaches the "
        "same position. Distinction: of the moves offered in either of two positions and legal in "
        "just one, the share offered only there."
    )
    yield from provenance(ctx, "llm-chess")


def position_panels(ctx: PageContext, position: Position) -> list[fig.Panel]:
    orders = {"What the model would play": position}
    if (twin := chess_scores(ctx).twin(position)) and twin.moves != position.moves:
        orders["The same board, by another order of moves"] = twin
    most = max(chance for each in orders.values() for chance in (0.1, *each.offered.values()))

    def caption(moves: Game) -> str:
        if moves in recorded_positions(ctx):
            return f"Recorded: {written(moves)}"
        return f"Asked live, after {last_move(moves, len(moves))}"

    return [
        fig.chart(charts.chess_board(position)),
        *(
            fig.chart(charts.move_bars(title, each, most), caption=caption(each.moves))
            for title, each in orders.items()
        ),
    ]


def move_sentence(model: str, position: Position) -> str:
    if not (move := position.top):
        return f"Here {model} writes nothing that is shaped like a move."
    played = f"Here {model}'s likeliest move is {move}, at {percent(position.offered[move])}"
    return (
        f"{played}, which is legal."
        if move in position.legal
        else f"{played}, but {fault(position)}."
    )


def fault(position: Position) -> str:
    """Why the likeliest move is illegal."""
    move, square = position.top, position.destination
    side, there = "Black" if len(position.moves) % 2 else "White", position.pieces.get(square)
    if move.startswith("O"):
        return f"{side} cannot castle on that side"
    if there and there.isupper() == (side == "White"):
        return f"{side}'s own {PIECES[there.upper()]} is already on {square}"
    if "x" in move and not there:
        return f"there is nothing to take on {square}"
    ways = [legal for legal in position.legal if legal[0] == move[0] and square in legal]
    if ways:
        return f"that must be written {' or '.join(ways)}"
    verb = "take on" if "x" in move else "move to"
    return f"no {PIECES.get(move[0], 'pawn')} of {side}'s may {verb} {square}"
