"""No answer and no solution reaches a visitor who lacks the password."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pages.teachers import LESSON
from pages.ui.jobs import saved
from pages.ui.jobs.profile import PROFILES
from pages.ui.lessons.teachers import notebooks, password, views


@pytest.fixture(autouse=True)
def no_set_up(monkeypatch, tmp_path):
    monkeypatch.delenv("WMLAB_KEY_PASSWORD")
    monkeypatch.setattr(saved, "FOLDER", tmp_path)
    monkeypatch.setattr(views, "HOMEWORK", [replace(views.HOMEWORK[0], why="Forty-two.")])
    password._own_password.cache_clear()


@pytest.fixture
def solutions(monkeypatch):
    """Whether each notebook that was offered had them."""
    offered = []
    monkeypatch.setattr(notebooks, "notebook", lambda _, solved: offered.append(solved) or "")
    return offered


def typing(page, text):
    page.app.text_input("key-password").set_value(text)
    return page.run()


@pytest.mark.parametrize("mode", [{}, {"mode": "embed"}, {"mode": "projector"}])
def test_no_view_gives_an_answer_away(open_page, solutions, mode):
    for view in LESSON.views:
        assert not re.search(
            "Forty-two|They see", open_page("teachers", view=view.key, **mode).text
        )
    assert solutions == [False] * 3


@pytest.mark.parametrize("blank", ["", "  "])
def test_the_printed_password_opens_it(open_page, solutions, monkeypatch, capsys, blank):
    monkeypatch.setenv("WMLAB_KEY_PASSWORD", blank)
    page = open_page("teachers", view="key")
    printed = capsys.readouterr().out.split()[-1]
    assert "not the password" in typing(page, " ").messages and printed not in page.text
    assert "Forty-two" in typing(page, printed).text and solutions == [True] * 3
    assert printed not in str(page.address)
    assert "Forty-two" not in open_page("teachers", **page.address).text
    page.ctx.open_view("plan")
    assert "They see" in page.run().text


def test_a_public_host_has_no_key_until_its_owner_sets_a_password(open_page, monkeypatch, capsys):
    monkeypatch.setattr(password, "PROFILE", PROFILES["hosted"])
    page = open_page("teachers", view="key")
    assert "key is off" in page.text and "Forty-two" not in page.text
    assert "Password" not in [box.label for box in page.app.text_input]
    monkeypatch.setenv("WMLAB_KEY_PASSWORD", "sésame")
    assert "Forty-two" not in typing(page.run(), "sesame").text
    assert "Forty-two" in typing(page, "sésame").text and not capsys.readouterr().out


def test_replicas_that_start_together_agree_and_other_owners_do_not(monkeypatch, tmp_path):
    start = password._own_password.__wrapped__
    with ThreadPoolExecutor(8) as replicas:
        (shared,) = set(replicas.map(lambda _: start(), range(8)))
    (file,) = tmp_path.iterdir()
    file.write_text("")
    assert len(start()) == len(shared) == 12
    monkeypatch.setattr(saved, "FOLDER", file / "cannot be made")
    assert len({shared, start(), start()}) == 3
