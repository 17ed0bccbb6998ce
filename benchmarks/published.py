"""A published page in Chromium: its first figure's size, and its redraws under a held slider."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT, chromium
from benchmarks.slider import drag

LEAST_REDRAWS, MOST_BYTES = 30, 2e6
DRAG_SECONDS = 0.7  # so fast that the handle reaches a new stop for nearly every frame
FETCHED = """() => performance.getEntries().filter((entry) => entry.name.startsWith("http"))
  .reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"""


def measure(folder: str) -> bool:
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        page.goto(f"http://127.0.0.1:{server.server_port}")
        page.wait_for_selector(".js-line")
        size = page.evaluate(FETCHED)
        rates = [
            median(drag(page, label, DRAG_SECONDS) for _ in range(3))
            for label in ("Dimensions", "Sharpness")
        ]
        server.shutdown()
    print(f"To the first figure: {size / 1e6:.2f} MB")
    print("Redraws a second:", *(f"{rate:.0f}" for rate in rates))
    return size < MOST_BYTES and min(rates) >= LEAST_REDRAWS


if __name__ == "__main__":
    with TemporaryDirectory() as site:
        subprocess.run(
            [sys.executable, "-m", "core", "publish", "--out", site], cwd=ROOT, check=True
        )
        sys.exit(not measure(site))
