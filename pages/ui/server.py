"""What the server does as it starts, and whom it answers."""

import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from .jobs.defaults import prepare_once
from .jobs.profile import PROFILE
from .lessons.teachers.password import key_password

THIS_COMPUTER = ("127.0.0.1", "::1", "::ffff:127.0.0.1")
PRIVATE = """This World Model Lab serves only the computer that it runs on, at localhost.

To serve a room, its owner starts it with an address:

    streamlit run app.py --server.address 0.0.0.0

To host it for everyone, its owner sets WMLAB_PROFILE to hosted.
"""


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    key_password()  # prints it, if the server had to choose one
    prepare_once()
    if not st.get_option("server.headless"):  # Streamlit opens a browser only for a plain script
        url = f"http://{own_host()}:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    yield
    st.cache_resource.clear()  # which removes Plotly's temporary folder


def own_host() -> str:
    """In a room it is the network's address, since Share makes its links from the one in use."""
    address = st.get_option("server.address")
    if address not in ("0.0.0.0", "::"):
        return address or "localhost"
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as route:
        route.connect(("192.0.2.1", 9))  # sends nothing, and only chooses an interface
        return route.getsockname()[0]
    return "localhost"


def private_by_default(app: ASGIApp) -> ASGIApp:
    """Streamlit listens on every interface unless it has an address, and a host may need that."""
    opened = PROFILE.public or st.get_option("server.address")

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        client = scope.get("client")
        if opened or client is None or client[0] in THIS_COMPUTER:
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(PRIVATE, 403)(scope, receive, send)

    return answer


MIDDLEWARE = [Middleware(private_by_default)]
