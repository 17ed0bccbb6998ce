"""Each sentence of Othello, read back and held against the numbers in its chart."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from core.evidence.estimates import Estimate
from core.experiments.othello.one_game import run_othello_game
from core.experiments.othello.scores import run_othello
from core.experiments.othello.settings import OthelloSettings
from core.figures.othello import edit_chart, layer_chart, turned_chart
from core.othello import legal_moves, square_name
from core.othello.model import COORDINATES, KINDS
from pages.ui.lessons.othello.game import flip_verdict, reading_boards
from pages.ui.lessons.othello.scores import edit_sentence, layers_sentence, turned_sentence


@pytest.fixture(scope="module")
def results():
    """Real ones at the sliders' ends, and made-up ones for the branches that those miss."""
    cases = enumerate([(1, 1), (2, 0.25), (6, 0), (6, 1), (6, 4)])
    real = [run_othello(OthelloSettings(seed=n, games=g, strength=s)) for n, (g, s) in cases]
    rng, made_up = np.random.default_rng(0), []
    for _ in range(12):
        changed = {
            part: {name: Estimate(rng.uniform(0.1, 1), 0.02, 30) for name in getattr(real[0], part)}
            for part in ("probes", "on_turned", "edits")
        }
        made_up.append(replace(real[-1], **changed))
    return real + made_up


def shares(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", text)]


def test_the_first_sentence_gives_the_turned_discs_as_they_are_drawn(results):
    for scored, asked, kind, layer in product(results, COORDINATES, KINDS, (1, 3, 5)):
        settings = OthelloSettings(coordinates=asked, probe=kind, layer=layer)
        said, bars = turned_sentence(scored, settings), turned_chart(scored, settings)["data"][0]
        assert len(bars["x"]) == 6 and shares(said) == pytest.approx(bars["x"][:3], abs=0.0051)


def test_the_layers_sentence_is_true_of_the_lines(results):
    claims = set()
    for scored, kind in product(results, KINDS):
        charts = (layer_chart(scored, asked, kind) for asked in COORDINATES)
        colors, owners = ({t["name"]: max(t["y"]) for t in chart["data"]} for chart in charts)
        drawn = [owners["Trained"], colors["Trained"], owners["Untrained"], owners["Move list"]]
        said, gap = layers_sentence(scored, kind), drawn[0] - drawn[1] > 0.05
        assert shares(said) == pytest.approx(drawn, abs=0.0051) and ("would miss" in said) == gap
        claims.add(gap)
    assert claims == {True, False}


def test_the_edit_sentence_gives_the_errors_that_are_drawn(results):
    for scored in results:
        said, drawn = edit_sentence(scored), edit_chart(scored)["data"][0]["x"]
        assert [float(number) for number in re.findall(r"\d\.\d\d", said)] == drawn


@pytest.mark.parametrize(("seed", "turn"), list(product(range(4), (0, 9, 32))))
def test_one_game_is_told_as_its_boards_show_it(seed, turn):
    settings = OthelloSettings(seed=seed, turn=turn, source="moves" if seed % 2 else "trained")
    played = run_othello_game(settings)
    player, said = played.players[[played.turn]], flip_verdict(played)
    before, after = (
        legal_moves([b], player)[0] for b in (played.boards[played.turn], played.edited_board)
    )
    for pattern, squares in (
        (r"makes ([a-f]\d.*?) legal", after & ~before),
        (r"rules out (.*?) for", before & ~after),
    ):
        named = re.findall(r"[a-f]\d", "".join(re.findall(pattern, said)))
        assert named == [square_name(s, 6) for s in np.flatnonzero(squares)] or not after.any()

    true, probed = (panel.spec for panel in reading_boards(played, settings))
    for at in range(1, len(played.moves)):
        right = probed["discs"].values[at] * probed["mine"].values[at] == true["discs"].values[at]
        counts = [right.sum(), 36]
        assert list(map(int, re.findall(r"\d+", probed["caption"].values[at]))) == counts
