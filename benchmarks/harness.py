"""A real server on loopback and a real Chromium, for benchmarks and browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

import psutil

ROOT = Path(__file__).resolve().parents[1]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE = {"width": 360, "height": 700, "has_touch": True, "is_mobile": True}
SETTLED = """() => document.querySelector(".stApp")?.dataset.testScriptState === "notRunning"
  && !document.querySelector("[class*=st-key-progress-], [data-stale=true]")
  && !document.querySelector("[data-testid=stSkeleton], wm-figure:empty, .wm-loading")"""


@dataclass(frozen=True)
class Server:
    port: int
    process: "subprocess.Popen[bytes]"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def megabytes(self) -> float:
        """The resident memory of it and its workers. Shared libraries count once for each."""
        parent, total = psutil.Process(self.process.pid), 0
        for process in (parent, *parent.children()):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_healthy(url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(300):
        try:
            direct.open(f"{url}/_stcore/health", timeout=2).close()
            return
        except OSError:
            time.sleep(0.2)
    raise TimeoutError(f"No server answered at {url}.")


@contextmanager
def serve(
    script: Path = ROOT / "app.py", log: IO[Any] | None = None, port: int = 0, **env: str
) -> Iterator[Server]:
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true"]
    command += ["--server.address=127.0.0.1", f"--server.port={port}"]
    process = subprocess.Popen(
        command,
        cwd=ROOT,
        env=os.environ | {"WMLAB_PREPARE": "0"} | env,
        stdout=subprocess.DEVNULL,
        stderr=log,
    )
    try:
        server = Server(port, process)
        wait_until_healthy(server.url)
        yield server
    finally:
        process.kill()
        process.wait()


@cache
def save_defaults() -> None:
    subprocess.run([sys.executable, "-m", "pages.ui.jobs.defaults"], cwd=ROOT, check=True)


@contextmanager
def fresh_server() -> Iterator[Server]:
    """What `wmlab app` starts."""
    save_defaults()
    with serve(WMLAB_PREPARE="1") as server:
        yield server


def find_chromium() -> str | None:
    """WMLAB_CHROMIUM, or else one on PATH. The headless shell takes 40% less processor time."""
    names = [os.environ.get("WMLAB_CHROMIUM", ""), "chromium-headless-shell", "chromium"]
    names += ["chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


def settle(page: Any, seconds: float = 180) -> None:
    """Wait until the page has run, its jobs are done and its figures drawn, and stays that way."""
    page.wait_for_selector(".st-key-stage", state="attached", timeout=1000 * seconds)
    for _ in range(2):
        page.wait_for_function(SETTLED, timeout=1000 * seconds)
        page.wait_for_timeout(250)
