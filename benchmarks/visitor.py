"""A visitor with no browser, who speaks to a real server over its websocket on loopback."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.harness import Server


@dataclass
class Tally:
    reruns: list[float] = field(default_factory=list)
    trainings: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    previews: int = 0  # pictures that were drawn before all their seeds were in
    wholes: list[float] = field(default_factory=list)  # from a move until they all were
    queued: int = 0  # times that a visitor was shown a place in the queue


class Tab:
    """Speaks to the server as a browser tab does."""

    def __init__(self, socket: Any, page: str, query: str, tally: Tally) -> None:
        self.socket, self.page, self.query, self.tally = socket, page, query, tally
        self.stops: dict[str, list[str]] = {}  # of each slider, by its setting
        self.widgets: dict[str, str] = {}  # their ids
        self.values: dict[str, str] = {}  # by id
        self.cached: set[str] = set()
        self.page_hash = self.slider_fragment = self.progress_fragment = ""
        self.timers: dict[str, float] = {}  # fragment: seconds between the reruns that it asks for

    @property
    def waiting(self) -> bool:
        return self.progress_fragment in self.timers

    def move(self, setting: str, stop: int) -> None:
        moved = {"stop": self.stops[setting][stop], "id": time.time()}
        self.values[self.widgets[setting]] = json.dumps({"moved": moved})

    async def rerun(self, fragment: str = "", polled: bool = False) -> None:
        await self.send(fragment, polled)
        await self.finish()

    async def send(self, fragment: str = "", polled: bool = False) -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, polled
        state.cached_message_hashes.extend(self.cached)
        for widget, value in self.values.items():
            state.widget_states.widgets.add(id=widget).json_value = value
        await self.socket.send(message.SerializeToString())

    async def finish(self) -> None:
        while True:
            message = await self.receive()
            early = message.script_finished == message.FINISHED_EARLY_FOR_RERUN
            if message.HasField("script_finished") and not early:
                return

    async def receive(self) -> Any:
        message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if message.metadata.cacheable:
            self.cached.add(message.hash)
        if kind == "new_session" and not message.metadata.run.fragment_ids:
            self.timers = {}
        elif kind == "navigation":
            self.page_hash = message.navigation.page_script_hash
        elif kind == "auto_rerun":
            self.timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
        elif kind == "stop_auto_rerun":
            for fragment in message.stop_auto_rerun.fragment_ids:
                self.timers.pop(fragment, None)
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif (component := element.bidi_component).component_name == "wmlab_slider":
            setting = component.id.rpartition("-")[2]
            self.widgets[setting] = component.id
            self.stops[setting] = json.loads(component.json)["stops"]
            self.slider_fragment = message.delta.fragment_id
        elif element.HasField("exception") or element.HasField("alert"):
            self.tally.errors.append(element.exception.message or element.alert.body)
        elif element.HasField("progress"):
            self.progress_fragment = message.delta.fragment_id
            self.tally.queued += "in the queue" in element.progress.text
        return message

    async def result(self) -> float:
        """Seconds until the page shows a picture, through any wait in the job pool."""
        began = time.monotonic()
        await self.rerun(self.slider_fragment)
        while self.waiting:
            if not await self.poll(until=began + 300):
                self.tally.errors.append("No result in five minutes.")
                break
        return time.monotonic() - began

    async def poll(self, until: float) -> bool:
        """Make the next rerun that the page has asked for, if there is one before `until`."""
        for fragment, interval in self.timers.items():
            if time.monotonic() + interval < until:
                await asyncio.sleep(interval)
                await self.rerun(fragment, polled=True)
                return True
        return False


def connect_to(server: Server) -> Any:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(address, max_size=None, proxy=None, compression=None, ping_interval=None)
