"""A published page, from a deep folder of a plain static host."""

import json
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, ROOT
from core import read_world
from core.io.links import encode_world
from tests.browser.test_every_page import AXE

LINK = "http://localhost:8501/rollouts?v=1&world=four-rooms&seed=3&dim=256&repeats=2"
HOSTILE = read_world(
    b"s,a,sp\n<img src=x onerror=f()>,</script>,y\ny,go,<img src=x onerror=f()>\ny,</script>,z\n"
).log
NOTES = f"""# Notes <b>

{LINK}&controls=beta,writes

Cleanup ends at {{{{cleanup.31:.0%}}}}.

{(chr(10) * 2).join(["More text."] * 60)}

train?v=1&world={encode_world(HOSTILE)}&steps=5&hidden=4&controls=
"""
RAW = """() => document.querySelector(".wm-plot").data?.find((t) => t.name === "No cleanup").y"""


def command(*arguments):
    line = [sys.executable, "-m", "core", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(line, cwd=ROOT))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    (folder / "notes.md").write_text(NOTES, "utf-8")
    done = command(
        "publish", folder / "notes.md", "--out", folder / "a/b c", "--app", "https://lab.example"
    )
    assert done["figures"] == 2 and not done["notes"]
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a/b%20c/"
        server.shutdown()


@pytest.fixture
def read(browser, site):
    contexts, faults = [], []

    def open_page(width=1366, height=900, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda r: r.url.startswith((site, "blob:", "data:")) or faults.append(r.url)
        )
        page.goto(site)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def test_its_numbers_are_the_commands_at_every_setting_by_mouse_and_keyboard(read):
    def shows(*flags):
        raw = command("rollout", "--link", LINK, *flags)["raw"]
        close = f"(raw) => ({RAW})()?.every((y, i) => Math.abs(y - raw[i]) < 1e-4)"
        page.wait_for_function(close, arg=raw)

    page = read()
    shows()
    expect(page.get_by_text("Cleanup ends at")).to_contain_text(
        f"{command('rollout', '--link', LINK)['cleanup'][31]:.0%}"
    )
    box = page.get_by_role("slider", name="Sharpness β").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=3)
    shows("--beta", 50)  # while it is held
    page.mouse.up()
    page.keyboard.press("Home")
    page.get_by_role("button", name="Write once").press("Enter")
    shows("--beta", 0.5, "--writes", "once")
    assert (
        page.locator(".wm-to-app")
        .first.get_attribute("href")
        .startswith("https://lab.example/rollouts?v=1")
    )


def test_its_text_needs_no_script(read):
    page = read(java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("Notes <b>")
    expect(page.locator(".wm-say").first).to_contain_text("can be trusted")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_loads_as_it_is_read_and_fits_a_phone(read, need, theme):
    page = read(**PHONE, color_scheme=theme)
    expect(page.locator(".js-line").first).to_be_attached()
    sizes = (
        "() => performance.getEntries().reduce((sum, e) => sum + (e.name.startsWith('http') && "
        "e.encodedBodySize || 0), 0)"
    )
    assert 1e6 < page.evaluate(sizes) < 2e6
    last = page.locator("wm-view").last
    assert not last.locator("wm-figure").count()
    before = page.evaluate(RAW)
    page.get_by_role("button", name="Write once").tap()
    page.wait_for_function(f"(before) => String(({RAW})()) !== String(before)", arg=before)

    last.scroll_into_view_if_needed()
    expect(last).to_contain_text("</script>")
    assert not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    need(AXE.exists(), "accessibility tests need axe-core")
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []
