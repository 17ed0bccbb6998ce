"""A class on one real server, over its websocket on loopback. It stops by itself.

Each visitor has a seed of their own and moves a Rollouts slider every five seconds. Ten of them
also keep a second tab on Train, and start a new network whenever the last one is done.
"""

import argparse
import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from .harness import Server, serve

PERIOD = 5.0
SLIDERS = ("dim", "beta", "budget")


@dataclass
class Tally:
    reruns: list[float] = field(default_factory=list)
    trainings: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    queued: int = 0  # times that a visitor was shown a place in the queue


class Tab:
    """Speaks to the server as a browser tab does."""

    def __init__(self, socket: Any, page: str, query: str, tally: Tally) -> None:
        self.socket, self.page, self.query, self.tally = socket, page, query, tally
        self.sliders: dict[str, Any] = {}
        self.values: dict[str, str] = {}
        self.cached: set[str] = set()
        self.page_hash = self.slider_fragment = ""
        self.offered: Any = None
        self.polling: Any = None  # the progress fragment, while a job is under way

    async def rerun(self, fragment: str = "", polled: bool = False) -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, polled
        state.cached_message_hashes.extend(self.cached)
        for widget, value in self.values.items():
            state.widget_states.widgets.add(id=widget).string_array_value.data.append(value)
        await self.socket.send(message.SerializeToString())
        while self._receive(ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))):
            pass

    def _receive(self, message: Any) -> bool:
        """False once the run is over."""
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if message.metadata.cacheable:
            self.cached.add(message.hash)
        if kind == "new_session":  # a run begins
            self.offered = None
        elif kind == "navigation":
            self.page_hash = message.navigation.page_script_hash
        elif kind == "auto_rerun":
            self.offered = message.auto_rerun
        elif kind == "script_finished" and message.script_finished == message.FINISHED_SUCCESSFULLY:
            self.polling = self.offered
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif element.HasField("slider"):
            self.sliders[element.slider.id.rpartition("-")[2]] = element.slider
            self.slider_fragment = message.delta.fragment_id
        elif element.HasField("exception") or element.HasField("alert"):
            self.tally.errors.append(element.exception.message or element.alert.body)
        self.tally.queued += "in the queue" in element.progress.text
        return (
            kind != "script_finished" or message.script_finished == message.FINISHED_EARLY_FOR_RERUN
        )

    async def result(self) -> float:
        """Seconds until the page shows its result, through any wait in the job pool."""
        began = time.perf_counter()
        await self.rerun(self.slider_fragment)
        while self.polling and time.perf_counter() - began < 300:
            await asyncio.sleep(self.polling.interval)
            await self.rerun(self.polling.fragment_id, polled=True)
        return time.perf_counter() - began


def connect_to(server: Server) -> Any:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(address, max_size=None, proxy=None, compression=None, ping_interval=None)


async def slide(server: Server, seed: int, seconds: float, period: float, tally: Tally) -> None:
    """Drags one of the three sliders to any stop, once a period."""
    rng, end = random.Random(seed), time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, period))
    async with connect_to(server) as socket:
        tab = Tab(socket, "rollouts", f"seed={seed}", tally)
        await tab.result()
        due = time.monotonic()
        while (due := due + period * rng.uniform(0.8, 1.2)) < end:
            await asyncio.sleep(due - time.monotonic())
            slider = tab.sliders[rng.choice(SLIDERS)]
            tab.values[slider.id] = rng.choice(list(slider.options))
            tally.reruns.append(await tab.result())


async def train(server: Server, seed: int, seconds: float, tally: Tally) -> None:
    end = time.monotonic() + seconds
    for network in range(500):
        if time.monotonic() > end:  # `wait_for` can swallow a cancellation
            return
        async with connect_to(server) as socket:
            tab = Tab(socket, "train", f"world=world-b&seed={1000 * seed + network}", tally)
            tally.trainings.append(await tab.result())


def megabytes(server: Server) -> float:
    """The resident memory of the server and its workers. Shared libraries count once for each."""
    parent, total = psutil.Process(server.process.pid), 0
    for process in (parent, *parent.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


async def watch_memory(server: Server, seconds: float, tally: Tally) -> None:
    for _ in range(int(seconds)):
        await asyncio.sleep(1)
        tally.megabytes.append(megabytes(server))


async def run(server: Server, visitors: int, trainers: int, seconds: float) -> tuple[Tally, Tally]:
    lone, crowd = Tally(), Tally()
    for seed in range(10_000, 10_010):  # one at a time, ten moves each
        await slide(server, seed, 5.5, 0.5, lone)
    trainings = [
        asyncio.create_task(train(server, seed, seconds, crowd)) for seed in range(trainers)
    ]
    sliders = (slide(server, seed, seconds, PERIOD, crowd) for seed in range(visitors))
    await asyncio.gather(watch_memory(server, seconds, crowd), *sliders)
    for task in trainings:
        task.cancel()
    for task in trainings:
        with suppress(asyncio.CancelledError):
            await task
    return lone, crowd


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=60)
    parser.add_argument("--trainers", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--profile", default="local")
    flags = parser.parse_args()
    with serve(WMLAB_PROFILE=flags.profile) as server:
        lone, crowd = asyncio.run(run(server, flags.visitors, flags.trainers, flags.seconds))

    for name, tally in (("Alone", lone), ("In class", crowd)):
        half, tail = 1000 * np.percentile(tally.reruns, [50, 95])
        print(
            f"{name:9} {len(tally.reruns):5} reruns, median {half:.0f} ms, 95th percentile "
            f"{tail:.0f} ms"
        )
    print(
        "Ratio of 95th percentiles: "
        f"{np.percentile(crowd.reruns, 95) / np.percentile(lone.reruns, 95):.1f}"
    )
    if crowd.trainings:
        print(
            f"{len(crowd.trainings)} networks, median {np.median(crowd.trainings):.0f} s with the "
            "queue"
        )
    print(f"Places in the queue shown: {crowd.queued}")
    print(
        "Peak MB by tenth of the run:",
        *(f"{part.max():.0f}" for part in np.array_split(crowd.megabytes, 10)),
    )
    errors = lone.errors + crowd.errors
    print(f"Errors: {len(errors)}", *set(errors), sep="\n")
    raise SystemExit(bool(errors))


if __name__ == "__main__":
    main()
