"""What only a real server shows: how it starts and stops, and superseded requests."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from itertools import islice

import psutil
import pytest

from benchmarks.harness import ROOT, Server, free_port, serve, wait_until_healthy
from benchmarks.visitor import Tab, Tally, connect_to

pytestmark = pytest.mark.slow


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_sigterm_ends_the_server_and_a_training_worker():
    port = free_port()
    command = [sys.executable, "-m", "core", "app", "--port", str(port)]
    server = Server(port, subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL))
    app = psutil.Process(server.process.pid)

    async def stop_while_training():
        async with connect_to(server) as connection:
            tab = Tab(connection, "train", "steps=5000", Tally())
            await tab.rerun()
            assert tab.waiting
            everything = [app, *app.children(recursive=True)]
            app.terminate()
            return everything

    try:
        wait_until_healthy(server.url)
        everything = asyncio.run(stop_while_training())
        _, left = psutil.wait_procs(everything, timeout=30)
        assert len(everything) > 1 and all(each.status() == "zombie" for each in left)
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))
    finally:
        server.process.kill()


def test_the_last_of_two_moves_stands_though_the_first_was_still_queued():
    async def move_twice(server):
        async with connect_to(server) as one, connect_to(server) as other:
            blocker, tab = (Tab(each, "rollouts", "repeats=1", Tally()) for each in (one, other))
            await blocker.result(), await tab.result()
            (worker,) = psutil.Process(server.process.pid).children()
            worker.suspend()
            try:
                for mover, stop in ((blocker, 0), (tab, 1), (tab, 2)):
                    mover.move("beta", stop)
                    await mover.send(mover.slider_fragment)
                    await asyncio.sleep(0.3)
            finally:
                worker.resume()
            while f"beta={tab.stops['beta'][2]}&" not in tab.query:
                await tab.finish()  # which times out if no more runs come
            assert not tab.tally.errors

    with serve(WMLAB_PROFILE="hosted") as server:
        asyncio.run(move_twice(server))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has several loopback addresses")
@pytest.mark.parametrize("secrets", ["", 'WMLAB_PROFILE = "hosted"'])
def test_a_start_with_no_address_and_no_password(tmp_path, secrets):
    """Uvicorn binds the port, so that it is on loopback although Streamlit has no address."""
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text(secrets)
    port, env = free_port(), {"WMLAB_KEY_PASSWORD": "", "STREAMLIT_SERVER_HEADLESS": "true"}
    command = [sys.executable, "-m", "uvicorn", "app:app", "--app-dir", ROOT, "--port", str(port)]
    process = subprocess.Popen(command, cwd=tmp_path, env=os.environ | env, stdout=subprocess.PIPE)
    try:
        wait_until_healthy(f"http://127.0.0.1:{port}")
        with closing(HTTPConnection("127.0.0.1", port, source_address=("127.0.0.2", 0))) as other:
            other.request("GET", "/teachers", headers={"X-Forwarded-For": "127.0.0.1"})
            assert other.getresponse().status == (200 if secrets else 403)
    finally:
        process.kill()
    assert (b"Password of the answer key" in process.communicate()[0]) == (not secrets)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal")
@pytest.mark.parametrize(("module", "times"), [("numpy", 1), ("streamlit", 1), ("numpy", 3)])
def test_ctrl_c_in_a_first_start_prints_no_traceback(tmp_path, module, times):
    """It comes as the command, the server or its first worker begins to import."""
    command = [sys.executable, "-m", "core", "app", "--port", str(free_port())]
    env = {"WMLAB_PREPARE": "1", "XDG_CACHE_HOME": str(tmp_path), "PYTHONVERBOSE": "1"}
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | env, stderr=subprocess.PIPE, process_group=0
    ) as process:
        begun = (line for line in process.stderr if f"import '{module}.version'".encode() in line)
        assert len(list(islice(begun, times))) == times
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback (most recent call last)" not in process.stderr.read()
    assert process.returncode in (130, -signal.SIGINT)


def test_a_fault_is_told_to_the_terminal_and_not_to_the_visitor(tmp_path):
    async def open_page(server):
        async with connect_to(server) as connection:
            tab = Tab(connection, "", "", Tally())
            await tab.send()
            while not (element := (await tab.receive()).delta.new_element).HasField("exception"):
                pass
            return element.exception

    (tmp_path / "faulty.py").write_text("raise KeyError('a detail')")
    plain = {"STREAMLIT_LOGGER_ENABLE_RICH": "false"}  # which would print to the other stream
    with (tmp_path / "log").open("w") as log, serve(tmp_path / "faulty.py", log, **plain) as server:
        shown = asyncio.run(open_page(server))
    assert not shown.stack_trace and "a detail" not in shown.message
    assert "a detail" in (tmp_path / "log").read_text()
