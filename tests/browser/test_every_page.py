import os
from importlib import import_module
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, serve, settle
from pages.ui.navigation import MAIN_PATH, TITLES

AXE = Path(os.environ.get("WMLAB_AXE", ROOT / ".venv/node_modules/axe-core/axe.min.js"))
OURS = "wm-figure, [data-testid=stHtml], [data-testid=stPageLink]"
SMALL = {"steps": 8, "hidden": 16, "examples": 5, "games": 30}
# Anything of ours that sticks out of the window, any clipped label, and any sideways scroll.
OVERFLOW = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  const wide = [...document.querySelectorAll("wm-figure svg, wm-figure svg text, wm-figure button")]
    .filter((e) => {
      const box = e.getBoundingClientRect();
      return box.left < -1 || box.right > innerWidth + 1;
    })
    .map((e) => e.outerHTML.slice(0, 160));
  for (const e of main.querySelectorAll(":is(a, button) :is(span, div, p), [role=radiogroup]")) {
    if (e.clientWidth && e.scrollWidth > e.clientWidth + 1) wide.push(`clipped: ${e.innerText}`);
  }
  return main.scrollWidth > main.clientWidth ? [...wide, "scrolls"] : wide;
}"""


def lesson_of(path):
    return import_module(f"pages.{path}").LESSON


@pytest.mark.parametrize("path", ["home", "sweeps"])
def test_a_cold_deep_link_opens_with_the_menu_and_takes_the_first_click(visit, path):
    with serve() as fresh:
        page = visit("" if path == "home" else path, base=fresh.url)
        expect(page.locator("h1")).to_have_text(lesson_of(path).question)
        shown = MAIN_PATH if path in MAIN_PATH else TITLES
        expect(page.get_by_test_id("stSidebarNavLink")).to_have_count(len(shown))
        expect(page.get_by_test_id("stException")).to_have_count(0)
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_alt_text("QR code of the link")).to_be_visible()


@pytest.mark.parametrize("path", TITLES)
def test_every_view_fits_and_is_accessible(visit, unlock, need, path):
    """Each view at both widths. The pages take turns to be light and dark."""
    need(AXE.exists(), "accessibility tests need axe-core: npm install --prefix .venv axe-core")
    lesson = lesson_of(path)
    specs = lesson.settings.specs()
    small = "".join(f"&{name}={value}" for name, value in SMALL.items() if name in specs)
    theme, widths = ("light", "dark")[list(TITLES).index(path) % 2], [360, 1366]
    page = visit(f"{'' if path == 'home' else path}?seed=0{small}", widths[0], color_scheme=theme)
    page.evaluate(AXE.read_text("utf-8"))
    for number, view in enumerate(lesson.views):
        if number:
            page.locator("[class*=st-key-view-] button", has_text=view.label).first.click()
            settle(page)
        if (path, view.key) == ("teachers", "key"):
            unlock(page)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        assert page.evaluate(OVERFLOW) == [], (view.key, widths[0])
        assert "NaN" not in page.locator(".st-key-stage").inner_html(), view.key
        found = page.evaluate("(ours) => axe.run(ours)", OURS)["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == [], view.key
        widths.reverse()
        page.set_viewport_size({"width": widths[0], "height": 900})
        settle(page)
        page.wait_for_function(f"!({OVERFLOW})().length")
