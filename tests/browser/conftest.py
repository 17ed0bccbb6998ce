import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import chromium, find_chromium, serve, settle

PATIENCE_MS = 60_000  # only a failing test waits this long
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")  # Playwright holds the event loop, which later tests need
def browser(need):
    need(find_chromium(), "browser tests need Chromium on PATH, or its path in WMLAB_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def unlock():
    """Types the password into the view of the answer key."""

    def type_password(page):
        box = page.locator(".st-key-key-password input")
        box.fill(os.environ["WMLAB_KEY_PASSWORD"])
        box.press("Enter")
        expect(box).to_have_count(0)
        settle(page)

    return type_password


@pytest.fixture
def visit(browser, server):
    """Opens a link in a new browser profile. A script error or a call to another host fails."""
    contexts, faults = [], []

    def check_host(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            faults.append(request.url)

    def open_link(link, width=1366, height=900, base=server.url, **options):
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_host)
        page.goto(f"{base}/{link}")
        settle(page)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert faults == []
