"""The language model's page: finished without a model, and live with one."""

import re
import sys

import pytest

import core
from core.experiments.language.chess_games import Position
from core.language import loading
from core.wording import km
from pages.ui import exports
from pages.ui.jobs.profile import PROFILES
from pages.ui.lessons.language import live
from pages.ui.lessons.language.chess_games import fault


@pytest.fixture
def base_install(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda _: None)
    for package in loading.EXTRA:
        monkeypatch.setitem(sys.modules, package, None)


def dots(chart):
    return [xy for t in chart["data"][1:7] for xy in zip(t["x"], t["y"], strict=True)]


@pytest.mark.parametrize("model", loading.KNOWN)
@pytest.mark.parametrize("view", ["readable", "used", "coherent", "verdict"])
def test_it_opens_finished_and_labeled_on_the_base_install(open_page, base_install, model, view):
    page, known = open_page("language", model=model, view=view), loading.KNOWN[model]
    assert page.figures and not page.messages and not page.ctx.session.jobs.watched
    assert f"Recorded from {known.name}" in page.text and known.revision[:7] in page.text


def test_the_map_the_bars_and_the_sentence_follow_the_layer_and_the_split(open_page):
    result = core.recorded_llm().cities
    for split, r2 in zip(("cities", "countries"), result.r2, strict=True):
        page = open_page("language", unseen=split)
        assert len(dots(page.chart())) == 2_000 and dots(page.chart()) != dots(page.chart(at=[0]))
        assert page.drawn(0, 1, at=[4])["The model"] == round(r2[4], 2)
        assert f"{km(result.by_source(result.median_km, split)['model'])} from the" in page.text
    north, east = result.degrees[1, 4, result.cities.names.tolist().index("Lima")]
    lima = open_page("language", unseen="countries", place="Lima").chart(at=[4])["data"][-1]
    assert [*lima["x"], *lima["y"]] == pytest.approx([east, north], abs=0.1)


def test_every_recorded_city_can_be_moved_and_its_own_country_changes_nothing(open_page):
    recording = core.recorded_llm()
    countries, page = recording.edits.steering.countries, open_page("language", view="used")
    for moved in recording.examples:
        page.app.selectbox("control-language-city").set_value(moved.name)
        assert "No edit" in page.run().drawn(0, 1) and not page.messages
        assert f"puts {moved.name} in {countries[moved.home]}" in page.text
    moved = next(moved for moved in recording.examples if moved.home in moved.targets)
    page = open_page("language", view="used", city=moved.name, to=countries[moved.home])
    chances = list(page.drawn(0, 1).values())
    assert "nothing is added" in page.text and max(chances) - min(chances) < 0.002


def test_chess_opens_on_a_failure_and_takes_a_recorded_game_as_typed(open_page):
    assert ", illegal" in next(iter(open_page("language", view="coherent").drawn(0, 1)))
    page = open_page("language", view="coherent", moves="1.e4  e5")
    assert next(iter(page.drawn(0, 1))) == core.recorded_llm().chess.book[0].top
    assert not page.messages


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("Nf3", "White's own knight is already on f3"),
        ("Bxc4", "there is nothing to take on c4"),
        ("Nd2", "that must be written Nbd2 or Nfd2"),
        ("Qh5", "no queen of White's may move to h5"),
        ("e5", "no pawn of White's may move to e5"),
        ("O-O", "White cannot castle on that side"),
    ],
)
def test_an_illegal_move_gets_its_reason(move, reason):
    fen = "rnbqkbnr/ppp2ppp/3p4/4p3/3P4/5N2/PPP1PPPP/RNBQKB1R w KQkq - 0 3"
    game, legal = ("d4", "e5", "Nf3", "d6"), ("Nbd2", "Nfd2", "dxe5")
    assert fault(Position(game, fen, legal, {move: 0.1})) == reason


@pytest.mark.parametrize(
    "asked",
    [{"place": "<b>x"}, {"view": "used", "city": "<b>x"}, {"view": "coherent", "moves": "a3"}],
)
def test_what_is_not_recorded_says_what_it_needs(open_page, base_install, monkeypatch, asked):
    page = open_page("language", **asked)
    assert page.figures and 'pip install ".[llm]"' in page.messages and "<b>x" not in page.text
    monkeypatch.setattr(live, "PROFILE", PROFILES["hosted"])
    assert "too small" in page.run().messages and page.figures


@pytest.mark.parametrize(
    "asked",
    [
        {"view": "used", "city": "Heidelberg"},
        {"view": "used", "to": "Atlantis"},
        {"view": "coherent", "moves": "1. a3"},
        {"view": "coherent", "moves": "1. e4 e4"},
    ],
)
def test_no_recorded_case_stands_in_for_the_visitors(open_page, llm_extra, asked):
    page = open_page("language", **asked).open_fold("exports")
    assert page.messages and "wm-say" not in page.text and not page.app.get("download_button")
    assert not re.search("Probability|Chance that", str(page.figures))


def test_names_are_found_as_they_are_typed(open_page):
    page = open_page("language", place="sao paulo")
    assert page.chart()["data"][-1]["text"] == ["São Paulo"] and not page.messages
    page = open_page("language", view="used", city="MONTREAL", to="egypt")
    assert "it puts Montréal in" in page.text and not page.messages
    assert "Egypt" in page.chart(0, 1)["layout"]["title"]["text"]


def test_a_pasted_game_is_stepped_through_and_a_refused_one_stays_in_its_box(open_page, llm_extra):
    def paste(text):
        page.app.text_area("control-language-moves").set_value(text)
        return page.run()

    page = open_page("language", view="coherent")
    paste('[White "Someone"]\n\n1. e4 e5 {' + "so " * 3_000 + "} 2. Qh5 Ke7 3. Qxe5# 1-0")
    assert page.address["moves"] == "1. e4 e5 2. Qh5 Ke7 3. Qxe5#"
    assert page.slider("control-language-played")["value"] == "2… Ke7"
    page.slide("control-language-played", "1… e5")
    assert next(iter(page.run().drawn(0, 1))) == core.recorded_llm().chess.book[0].top
    assert page.address["played"] == "2" and not page.messages
    refused = "1. e4 e4 {" + "so " * 3_000 + "}"
    assert "Black's move 1" in paste(refused).messages and "wm-say" not in page.text
    assert page.app.text_area("control-language-moves").value == refused


def test_a_game_too_long_for_a_qr_code_is_still_shared(open_page, llm_extra):
    page = open_page("language", view="coherent", moves="Nf3 Nf6 Ng1 Ng8 " * 200)
    page.app.session_state["share"] = True
    assert page.run().app.code[0].value.count("Nf3") == 200


def test_the_exported_edits_have_the_size_on_the_screen(open_page):
    page = open_page("language", view="used", size=4)
    exported = exports.exported_table(page.ctx)["result_km_to_target_probe"][0]
    assert round(exported, -1) == page.drawn(1, 0)["Probe's direction"]


@pytest.mark.parametrize("view", ["readable", "used", "coherent"])
def test_the_snippet_gives_the_csv(open_page, monkeypatch, view):
    monkeypatch.setitem(sys.modules, "wmlab.core", core)
    page, scope = open_page("language", view=view, model="gpt2", size=4).open_fold("exports"), {}
    exec(page.app.code[-1].value, scope)
    assert scope["result"].table().items() <= exports.exported_table(page.ctx).items()


@pytest.mark.parametrize("real_model", ["smollm2"], indirect=True)
def test_one_click_goes_live(open_page, real_model):
    page = open_page("language", place="<b>Heidelberg")
    assert "with the button" in page.messages and not page.ctx.session.jobs.watched
    assert "271 MB" in page.app.button("go-live").label
    page.click("go-live")
    assert all(job.ended.wait(200) for job in page.ctx.session.jobs.watched.values())
    assert page.run().chart()["data"][-1]["text"] == ["&lt;b&gt;Heidelberg"] and not page.messages
    assert set(exports.exported_table(page.ctx)["place"]) == {"<b>Heidelberg"}
    for setting, cause in [
        ({"place": "\N{GRINNING FACE}" * 20}, "too long"),
        ({"view": "used", "to": "Atlantis"}, "'Atlantis' is not one of"),
        ({"view": "track", "game": "chess", "moves": "e5"}, "White's move 1"),
    ]:
        page.ctx.open_view(setting.pop("view", "readable"))
        page.ctx.set(**setting)
        assert cause in page.run().messages and page.figures
    page.ctx.set(moves="1. e4")
    assert "Black to move" in str(page.run().figures) and not page.messages
    assert exports.exported_table(page.ctx)["move"][0] in next(iter(page.drawn(0, 1)))
    assert "ask_chess('1. e4')" in exports.snippet(page.ctx)
    page.ctx.open_view("verdict")
    page.ctx.set(sentence="One, two, ")
    assert next(iter(page.run().drawn())) == "three" and "Asked live" in str(page.figures)


def test_a_typed_sentence_never_gets_a_recorded_answer(open_page, base_install):
    page = open_page("language", sentence="<b>My own")
    assert "not in the recording" in page.messages and not page.figures and "<b>My" not in page.text


@pytest.mark.slow
def test_the_cups_show_the_story_and_the_answer_that_was_recorded_for_it(open_page, base_install):
    from core.experiments.language.in_words import recorded_words

    true, thought = open_page("language", swaps="2.2.1").figures[0]
    assert true["chances"]["$frames"] == [[1, 0, 0]] * 3 + [[0, 0, 1]]
    assert "green cups. Swap the red and green cups. The ball" in true["caption"]["$frames"][-1]
    assert thought["chances"]["$frames"][-1] == recorded_words().chances[0, 2, 2, 1].tolist()
