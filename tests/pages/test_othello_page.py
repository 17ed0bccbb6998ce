import numpy as np
import pytest

from core.experiments.othello.one_game import run_othello_game
from core.experiments.othello.settings import MAX_FLIPS, OthelloSettings
from core.othello import as_inputs, board_labels, random_games, turned_discs
from core.othello.model import ProbeName, shipped_model
from core.othello.probes import read_board
from pages.ui import stage
from pages.ui.lessons.othello import game as othello


@pytest.fixture
def click(monkeypatch):
    """Calls the handler of the first board last drawn, as a click in the browser would."""
    drawn, draw = [], stage.draw_figure

    def recording(figure, *rest):
        drawn.extend(panel for panel in figure.panels[:1] if panel.handlers)
        draw(figure, *rest)

    monkeypatch.setattr(stage, "draw_figure", recording)
    return lambda turn, square: drawn[-1].handlers["click"]([turn, square])


def test_it_opens_on_the_boards_and_the_comparison_that_decides(open_page):
    page, game = open_page("othello", games=30), run_othello_game(OthelloSettings())
    true, probed = page.figures[0]
    assert true["discs"]["$frames"] == game.boards.tolist()
    np.testing.assert_allclose(true["chances"]["$frames"][:-1], game.predicted.chances, atol=1e-4)
    assert probed["discs"]["$frames"][1:-1] == game.readings["trained"][1:].tolist()
    assert not any(probed["discs"]["$frames"][0]) and "No move" in probed["caption"]["$frames"][0]
    bars = page.drawn(1)
    assert bars["Turned: trained"] > bars["Turned: move list"] + 0.1
    assert f"reads {bars['Turned: trained']:.0%} of them" in page.text
    assert page.ctx.settings.turn == othello.TYPICAL_TURN
    assert open_page("othello", v=1, games=30).ctx.settings.turn == 14


def test_the_opening_board_is_typical():
    model, turn = shipped_model(), othello.TYPICAL_TURN
    games = random_games(100, 6, np.random.default_rng(0))
    features = model.features("trained", as_inputs(games.moves))[2]
    read = read_board(model.probes[ProbeName("trained", 2, "mine_theirs", "linear")], features)
    wrong = read != board_labels(games, "mine_theirs")[:, :-1]
    shown = run_othello_game(OthelloSettings(turn=turn))
    misread = shown.misread("trained")[turn]
    low, high = np.percentile(wrong[:, turn].sum(axis=1), [25, 75])
    assert low <= misread.sum() <= high  # for its move; and on turned discs, it is like the bar
    overall = wrong[turned_discs(games)[:, :-1]].mean()
    assert misread[shown.turned[turn]].mean() == pytest.approx(overall, abs=0.05)


def test_a_whole_game_can_be_played_by_clicks_and_lands_in_the_link(open_page, click):
    page, wanted = open_page("othello", turn=0, games=1), run_othello_game(OthelloSettings(seed=3))
    for turn, move in enumerate(wanted.moves.tolist()):
        click(turn, move)
    click(len(wanted.moves), 14)  # the game is over
    settings = page.run().ctx.settings
    assert list(settings.moves) == wanted.moves.tolist() and settings.turn == len(wanted.moves)
    assert settings.as_text()["moves"] in str(page.app.query_params["moves"])


def test_an_illegal_square_does_nothing_and_a_disc_opens_its_flip(open_page, click):
    page = open_page("othello", v=1, games=1)
    click(0, 0)
    assert page.run().ctx.settings == OthelloSettings(games=1)
    click(5, 14)
    assert page.run().ctx.view.key == "flip" and "Flipping c3" in page.text
    assert [board["turn"] for board in page.figures[0]] == [5, 5, 5]


def test_flips_toggle_and_the_oldest_gives_way(open_page, click):
    page = open_page("othello", view="flip", turn=14)
    discs = np.flatnonzero(page.figures[0][0]["discs"]).tolist()
    (suggested,) = page.figures[0][0]["flipped"]
    click(14, suggested)
    assert "no disc is flipped" in page.run().text
    for square in discs[: MAX_FLIPS + 1]:
        click(14, square)
    click(14, discs[2])
    assert page.run().ctx.settings.flips == (discs[1], *discs[3 : MAX_FLIPS + 1])


@pytest.mark.parametrize("link", [{"moves": "0"}, {"view": "flip", "turn": 1, "flips": "0"}])
def test_a_link_with_an_impossible_game_says_why_and_offers_a_way_on(open_page, link):
    page = open_page("othello", games=1, **link)
    assert "square 0" in page.messages.lower() and not page.figures
    next(b for b in page.app.button if b.label == "Start from a legal game").click()
    assert page.run().figures and not page.messages


def test_the_sentence_names_the_changed_moves_or_says_that_none_is_left():
    def verdict(flips):
        return othello.flip_verdict(run_othello_game(OthelloSettings(turn=0, flips=flips)))

    assert "leaves Black with no move" in verdict((14, 21))
    assert "makes d2, e3, b4 and c5 legal and rules out c2, b3, e4 and d5" in verdict(
        (14, 15, 20, 21)
    )


def test_the_published_figures_are_labeled_as_another_model(open_page):
    page = open_page("othello", view="scores", games=30).open_fold("published")
    assert any("Published, 8×8" in block.value for block in page.app.markdown)
    assert "has eight layers" in page.text and "the edits differ too" in page.text
