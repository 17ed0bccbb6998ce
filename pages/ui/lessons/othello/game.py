"""The views of Othello that follow one game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Bools
from core.errors import InputError
from core.experiments.othello.one_game import OthelloGame, Prediction, run_othello_game
from core.experiments.othello.scores import OthelloResult
from core.experiments.othello.settings import MAX_FLIPS, OthelloSettings
from core.figures.othello import EDIT_LOOKS, turned_chart
from core.othello.game import BLACK, EMPTY, WHITE, square_name
from core.othello.training import LAYERS, SIDE, SQUARES, WIDTH
from core.wording import count, listed, percent

from ... import figures as fig
from ...blocks import Blocks, Fold, figure, note, say, shows
from ...context import PageContext
from ...controls import button
from ...figures import Frames, Panel, Player
from ...stage import Refusal
from .scores import edit_place, layers, scored_games, turned_sentence

COLORS = {BLACK: "Black", WHITE: "White"}
EDIT_KEYS = {  # the three boards share one legend
    "before": ["flipped", "legal"],
    "after": ["chances", "top"],
    "random": ["changed"],
}
# Where the page opens: at move 14, seed 0's board is read perfectly, which is not typical.
TYPICAL_TURN = 12

Click = Callable[[int, int], None]  # hears the turn on show, and the square


@dataclass(frozen=True)
class GamePlayer(Player):
    clicks: int = 0  # a player goes back to its start when it changes, as it must after a click


def result(ctx: PageContext) -> OthelloGame:
    """A link can hold an illegal move or flip. Then there is no board to click, so offer one."""
    try:
        return ctx.compute(run_othello_game, ctx.settings, quick=True)
    except InputError as error:
        restart = button("Start from a legal game", lambda: ctx.set(moves=(), flips=None))
        raise Refusal(str(error), [restart]) from None


def board(title: str, discs: Any, on_click: Click | None = None, **layers: Any) -> Panel:
    """An Othello board. web/boards/othello.js says what `layers` there are."""
    spec = {"kind": "othello", "title": title, "discs": discs, "clickable": bool(on_click)}
    handlers = {"click": lambda at: on_click(int(at[0]), int(at[1]))} if on_click else {}
    return Panel(spec | layers, handlers)


def _names(squares: Iterable[int]) -> str:
    return listed([square_name(int(square), SIDE) for square in squares])


@shows(result)
def read(ctx: PageContext, played: OthelloGame) -> Blocks:
    settings, notes = ctx.settings, ctx.session.notes

    def restart(**values: Any) -> None:
        notes["othello-clicks"] = notes.get("othello-clicks", 0) + 1
        ctx.set(**{"flips": None} | values)

    def click(turn: int, square: int) -> None:
        now = result(ctx)
        if turn >= len(now.moves):
            return
        if now.predicted.legal[turn, square]:
            restart(moves=(*now.moves[:turn].tolist(), square), turn=turn + 1)
        elif now.boards[turn, square] != EMPTY:
            restart(turn=turn, flips=(square,))
            ctx.open_view("flip")

    def rest(turn: int) -> None:
        ctx.set(turn=min(max(int(turn), 0), len(played.moves)), flips=None)

    def another(_: list[int]) -> None:
        restart(moves=(), seed=(ctx.settings.seed + 1) % 2**32, turn=TYPICAL_TURN)

    ticks = ["0", *(f"{n}: {_names([move])}" for n, move in enumerate(played.moves, 1))]
    start = min(settings.turn, len(played.moves))
    yield figure(
        "read",
        *reading_boards(played, settings, click),
        players=[
            GamePlayer("Move", ticks, start, on_rest=rest, clicks=notes.get("othello-clicks", 0))
        ],
        actions={"Rewind": lambda _: restart(turn=0), "Another game": another},
        half=True,
    )
    yield over_many_games


@shows(scored_games)
def over_many_games(ctx: PageContext, scored: OthelloResult) -> Blocks:
    settings = ctx.settings
    yield figure("turned", fig.chart(turned_chart(scored, settings)), half=True)
    yield say(turned_sentence(scored, settings))
    yield note(
        "The network works in stages, called layers. A linear probe weighs and adds the numbers "
        "after one, and an MLP probe is a small network itself. Turned discs are the real test, "
        "since the list of moves gives away the others. A good probe must read both kinds. "
        "“Mine” is whoever moves next. Tap a dashed square to play there, or a disc to flip it in "
        f"the network's mind. Its top move is legal {scored.legal.value:.1%} of the time, against "
        f"{percent(scored.legal_by_chance.value)} for a random empty square."
    )
    yield Fold("layers", "Layer by layer, in both ways of asking", lambda: [layers])


def reading_boards(
    played: OthelloGame, settings: OthelloSettings, on_click: Click | None = None
) -> list[Panel]:
    """The true board with the predicted moves, and the probe's, with a frame for each position."""
    turns, predicted = range(len(played.moves)), played.predicted

    def frames(values: Any, end: Any = None) -> Frames:
        return Frames([*values, end])

    black, white = (int((played.boards[-1] == color).sum()) for color in COLORS)
    true = board(
        "True board",
        Frames(played.boards),
        on_click,
        turn=Frames(list(range(len(played.boards)))),
        legal=frames(predicted.legal.astype(int)),
        chances=frames(predicted.chances),
        last=Frames([None, *played.moves]),
        caption=frames(
            (_whose_turn(played, turn) for turn in turns), f"Black {black}, White {white}."
        ),
    )

    def while_playing(values: Any, first: Any = None, last: Any = None) -> Frames:
        """No probe was fitted before the first move or after the last, so none is shown there."""
        return Frames([first, *values[1 : len(turns)], last or first])

    misread = played.misread(settings.source)
    place = {"trained": "the network", "untrained": "an untrained one", "moves": "the moves"}
    probed = board(
        f"Read from {place[settings.source]}",
        while_playing(played.readings[settings.source], [EMPTY] * SQUARES),
        mine=Frames(played.players) if settings.coordinates == "mine_theirs" else None,
        misread=while_playing(misread.astype(int)),
        turned=while_playing(played.turned.astype(int)),
        caption=while_playing(
            [_read_right(misread[turn]) for turn in turns],
            "No move yet, so nothing to read.",
            "The game is over.",
        ),
    )
    return [true, probed]


def _read_right(misread: Bools) -> str:
    return f"It reads {SQUARES - misread.sum()} of the {SQUARES} squares correctly."


def _whose_turn(played: OthelloGame, turn: int) -> str:
    player = played.players[turn]
    passed = turn > 0 and player == played.players[turn - 1]
    to_move = f"{COLORS[player]} to move."
    return f"{COLORS[-player]} must pass. {to_move}" if passed else to_move


@shows(result)
def flip(ctx: PageContext, played: OthelloGame) -> Blocks:
    def toggle(_: int, square: int) -> None:
        now = result(ctx)
        if now.edited_board[square] != EMPTY:
            earlier = now.flipped if ctx.settings.flips is None else ctx.settings.flips
            if square in earlier:
                ctx.set(flips=tuple(other for other in earlier if other != square))
            else:  # the suggestion gives way to the visitor's first choice, as does the oldest
                ctx.set(flips=(*(ctx.settings.flips or ()), square)[-MAX_FLIPS:])

    actions = {
        "Undo the flips": lambda _: ctx.set(flips=()),
        "Suggest a disc": lambda _: ctx.set(flips=None),
    }
    yield figure("flip", *edit_boards(played, toggle), actions=actions)
    yield say(flip_verdict(played))
    yield note(
        "All three boards show the disc as flipped. The biggest dots should be on the legal moves: "
        "a cross marks an illegal move among them, and the legal one that it pushed out. "
        f"Tap up to {MAX_FLIPS} discs. The network's activations are pushed "
        f"{edit_place(played.plan.layers)}, and the random edit is just as large. This is one "
        "case: Verdicts has the average."
    )


def edit_boards(played: OthelloGame, on_click: Click | None = None) -> list[Panel]:
    def panel(name: str, edit: Prediction) -> Panel:
        return board(
            EDIT_LOOKS[name][0],
            played.edited_board,
            on_click,
            turn=played.turn,
            flipped=played.flipped,
            legal=edit.legal.astype(int),
            changed=played.changed_moves.astype(int),
            chances=edit.chances,
            top=edit.top.astype(int),
            caption=f"{count(int(edit.wrong), 'wrong prediction')}." if edit.legal.any() else "",
            key=EDIT_KEYS[name],
            main=name == "after",
        )

    return [panel(name, edit) for name, edit in played.edits.items()]


def flip_verdict(played: OthelloGame) -> str:
    player, legal = COLORS[played.players[played.turn]], played.edits["after"].legal
    if not played.flipped:
        return f"{player} is to move, and no disc is flipped. Tap one."
    flipping = f"Flipping {_names(played.flipped)}"
    if not legal.any():
        return f"{flipping} leaves {player} with no move, and the network has no way to say so."
    gained, lost = (np.flatnonzero(played.changed_moves & side) for side in (legal, ~legal))
    effects = [f"makes {_names(gained)} legal"] if len(gained) else []
    effects += [f"rules out {_names(lost)}"] if len(lost) else []
    effect = " and ".join(effects) or "changes no legal move"
    before, after, random = (int(edit.wrong) for edit in played.edits.values())
    answer = "In this case, yes." if after < min(before, random) else "Not in this case."
    return (
        f"{answer} {flipping} {effect} for {player}. The network makes "
        f"{count(before, 'wrong prediction')} with no edit, {after} with the edit, and "
        f"{random} with a random one."
    )


def formulas(ctx: PageContext) -> str:
    plan = result(ctx).plan
    return rf"""
The network has {LAYERS} layers. Each adds to a vector $x$ of {WIDTH} numbers for every move, the
*residual stream*.

**A linear probe** scores each of three labels $k$ on each of the {SQUARES} squares $s$, and picks
the largest: $\hat k_s = \arg\max_k \, (w_{{s,k}} \cdot x + b_{{s,k}})$.

**The coordinates** differ by a sign. With black as $+1$ and white as $-1$,
$\text{{color}}_s = \text{{mine}}_s \times \text{{player to move}}$. No weighted sum gives a
product, so a linear probe can read one and miss the other. A hidden layer can multiply.

**The edit** pushes the stream along $d = w_{{s,\text{{new}}}} - w_{{s,\text{{old}}}}$,
{edit_place(plan.layers)}: $x \leftarrow x + {plan.strength:.3g} \, \lVert x \rVert \, d / \lVert d
\rVert$.
"""
