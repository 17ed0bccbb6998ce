"""What `wmlab publish` reads, refuses and writes. tests/browser has the page itself."""

import pytest

from core.errors import InputError
from pages.ui.publish import views
from pages.ui.publish.command import ARTICLE, publish
from pages.ui.publish.document import Document, LabLink

LINK = "http://localhost:8501/rollouts?v=1&world=maze&dim=64&repeats=1&rollouts=20"


def published(tmp_path, text, **options):
    (file := tmp_path / "notes.md").write_text(text, "utf-8")
    return publish(file, tmp_path / "site", **{"app": None, "budget": 1} | options)


def test_only_lab_links_on_lines_of_their_own_become_figures(tmp_path):
    lines = [LINK, f"<{LINK}>", f"[see]({LINK})", f"See {LINK}", "https://example.org/train"]
    lines += [
        "https://example.org/watch?v=abc",
        "",
        "```",
        LINK,
        "```",
        "",
        f"    {LINK}",
        "",
        "train",
    ]
    assert [link.line for link in Document("\n".join(lines), tmp_path).links] == [1, 2, 3]


def test_every_bad_link_is_named_with_its_line_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(views, "frame", lambda *_: pytest.fail("work was begun"))
    lines = [LINK, LINK + "&beta=hot", "rolouts?v=1", LINK + "&view=nope", LINK + "&controls=x"]
    with pytest.raises(InputError) as refusal:
        published(tmp_path, "\n\n".join([*lines, "![](https://example.org/a.png)"]))
    assert sorted(int(line.split()[1][:-1]) for line in str(refusal.value).split("\n")) == [
        3,
        5,
        7,
        9,
        11,
    ]
    assert not (tmp_path / "site").exists()


def test_the_articles_links_are_sound(tmp_path):
    links = Document(ARTICLE.read_text("utf-8"), tmp_path).links
    assert 6 <= len(links) <= 8 and all(views.opened(link).view for link in links)


@pytest.mark.parametrize("budget", [1, 7, 60, 99_999])
def test_the_stops_fit_the_budget_and_keep_the_links_own(budget):
    controls = views.controls_of(views.opened(LabLink(1, LINK + "&beta=7.7")))
    views.fit_budget(controls, budget, slow=False)
    every = views.combinations(controls)
    assert {"dim": "64", "beta": "7.7", "budget": "4000"} in every and len(every) <= budget
    assert (budget == 99_999) == all(len(c.stops) == c.offered for c in controls)


def test_nothing_that_it_did_not_write_is_replaced_or_deleted(tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "mine.txt").write_text("mine")
    done = published(tmp_path, f"# One\n\n{LINK}")
    assert done["figures"] == 1 and "fewer stops" in done["notes"][0]
    assert done["bytes"] + 4 == sum(f.stat().st_size for f in site.rglob("*") if f.is_file())
    published(tmp_path, "# Two")
    page = site / "index.html"
    for text in (page.read_text("utf-8").replace("Two", "Edited"), "<p>My own page"):
        page.write_text(text, "utf-8")
        with pytest.raises(InputError, match="left alone"):
            published(tmp_path, "# Three")
        assert page.read_text("utf-8") == text and (site / "mine.txt").read_text() == "mine"


def test_a_number_that_the_result_lacks_is_named(tmp_path):
    with pytest.raises(
        InputError, match=r"Line 3: the figure above has no 'nope'. It has .*cleanup"
    ):
        published(tmp_path, f"{LINK}\n\n{{{{nope}}}}")
