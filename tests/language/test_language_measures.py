"""The measures, against slow and obvious versions and against players whose answer is known."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from core import ChessSettings, cli, run_llm_chess
from core.evidence.probes import fit_ridge
from core.experiments.language import chess_games
from core.experiments.language.cities import read_places
from core.language import games, held_out
from core.language.geography import kilometers, largest_cities, to_degrees, to_points
from core.language.steering import fit_steering


@pytest.mark.parametrize("width", [6, 50])
def test_held_out_predictions_are_those_of_a_probe_fitted_without_the_group(width):
    rng = np.random.default_rng(0)
    features, targets = rng.normal(3, size=(30, width)), rng.normal(1, size=(30, 3))
    groupings = [np.arange(30), rng.integers(5, size=30)]
    found = held_out.held_out_predictions(features, targets, groupings)
    for groups, by_penalty in zip(groupings, found, strict=True):
        for penalty, predictions in zip(held_out.PENALTIES, by_penalty, strict=True):
            for out in groups == np.unique(groups)[:, None]:
                alpha = penalty * held_out.penalty_unit(features)
                weights, bias = fit_ridge(features[~out], targets[~out], alpha)
                assert np.allclose(predictions[out], features[out] @ weights + bias)


def test_knowing_only_the_country_passes_on_unseen_cities_and_fails_on_unseen_countries():
    cities = largest_cities()[:400]
    features = np.eye(cities.country_numbers.max() + 1)[cities.country_numbers]
    scores = [held_out.r_squared(p, cities.points) for p in read_places(features, cities)[0]]
    assert scores[0] > 0.8 and scores[1] < 0.01


def test_the_globe_has_no_seam():
    degrees = np.array([[0, 179.5], [0, -179.5], [-33.9, 18.4]])
    assert np.allclose(to_degrees(0.2 * to_points(degrees)), degrees)
    assert kilometers(*to_points(degrees[:2])) == pytest.approx(111.2, abs=0.1)


def test_every_direction_has_one_length_and_the_aimed_ones_move_a_planted_map():
    rng, cities = np.random.default_rng(0), largest_cities()[:300]
    planted = rng.normal(size=(3, 40))
    h = cities.points @ planted + rng.normal(0, 0.05, (300, 40))
    steering = fit_steering(0, h, cities, np.array(["Brazil", "China"]))
    start, home, target = steering.means[:1], np.array([0]), np.array([1])
    shifts = steering.shifts(start, home, target, rng)
    assert np.allclose(
        np.linalg.norm(shifts, axis=-1), np.linalg.norm(np.diff(steering.means, axis=0))
    )
    missed = kilometers((start + shifts)[:, 0] @ np.linalg.pinv(planted), steering.places[1])
    assert missed[0] > 10_000 and missed[1:].max() < 1_000


@pytest.mark.parametrize("player", ["rules", "one answer"])
def test_chess_scores_of_known_players(llm_extra, monkeypatch, player):
    def answer(_, moves):
        legal = games.legal_spellings(games.play(moves)[1])
        return dict.fromkeys(legal[::7] if player == "rules" else ("Nf3", "e5", "Qd2"), 0.1)

    monkeypatch.setattr(
        chess_games, "shared_model", lambda _: SimpleNamespace(name="", revision="")
    )
    monkeypatch.setattr(chess_games, "likeliest_moves", answer)
    result = run_llm_chess(ChessSettings(games=8))
    found = result.summary()
    if player == "rules":
        assert [*found["legal"].values(), found["compression"], found["distinction"]] == [1] * 4
        assert max(found["blind"]["compression"], found["blind"]["distinction"]) < 0.7
    else:
        assert (found["compression"], found["distinction"]) == (1, 0)
        assert found["legal"] == found["blind"]["legal"]
    assert replace(result, reorderings=()).compression().mean is None


def test_the_book_is_legal_and_a_reordered_game_reaches_the_same_position(llm_extra):
    rng = np.random.default_rng(0)
    for game in games.BOOK:
        assert games.play(game)[0] == game
        if other := games.reordered(game[:8], rng):
            assert other != game[:8] and games.play(other)[1].epd() == games.play(game[:8])[1].epd()
    assert games.reordered(("e4", "e5", "Ke2"), rng) is None


def test_what_counts_as_a_legal_move(llm_extra):
    legal = games.legal_spellings(games.play(("d4", "e5", "Nf3", "d6"))[1])
    assert {"Nxe5", "dxe5", "Nbd2", "Nfd2", "N1d2", "Nbc3"} <= set(legal)
    assert not {"Ne5", "e5", "Nd2", "Nxc3", "O-O"} & set(legal)


def test_a_random_model_from_a_folder_passes_nothing(tiny, capsys):
    def summary(*arguments):
        assert cli.main([*arguments, "--model", folder, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    folder = str(tiny()[0])
    assert summary("llm-cities", "--cities", "20")["r2_unseen_countries"]["model"] < 0.3
    edits = summary("llm-edit", "--cities", "1")
    assert edits["known"] < 0.1 and edits["km_to_target"]["none"] > 5_000
    assert summary("llm-chess", "--games", "4")["legal"]["book"] < 0.7
