"""Whom the server answers. Visitors from other machines are made up: nothing is sent anywhere."""

import asyncio
from unittest.mock import MagicMock

import pytest

from pages.ui import server
from pages.ui.jobs.profile import PROFILES


def answer(host, kind="http"):
    """What a visitor at that address is sent."""
    sent = []

    async def lab(*_):
        sent.append("the lab")

    async def send(message):
        sent.append(message)

    scope = {"type": kind, "client": (host, 50000), "headers": [(b"host", b"localhost")]}
    asyncio.run(server.private_by_default(lab)(scope, None, send))
    return sent


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_its_own_computer_is_served(host):
    assert answer(host) == answer(host, "websocket") == ["the lab"]


@pytest.mark.parametrize("host", ["192.0.2.7", "::ffff:192.0.2.7", "2001:db8::1"])
def test_another_machine_is_told_why_it_is_not(host):
    head, page = answer(host)
    assert head["status"] == 403 and b"--server.address" in page["body"]
    assert answer(host, "websocket") == [{"type": "websocket.close"}]


def test_an_address_opens_it(monkeypatch):
    monkeypatch.setattr(server.st, "get_option", {"server.address": "0.0.0.0"}.get)
    assert answer("192.0.2.7") == ["the lab"]


def test_the_hosted_profile_opens_it(monkeypatch):
    monkeypatch.setattr(server, "PROFILE", PROFILES["hosted"])
    assert answer("192.0.2.7") == ["the lab"]


def test_a_rooms_browser_opens_at_the_address_that_phones_can_use(monkeypatch):
    options, network = {}, MagicMock()
    route = network.socket().__enter__()
    route.getsockname.return_value = ("192.0.2.20", 50000)
    monkeypatch.setattr(server, "socket", network)
    monkeypatch.setattr(server.st, "get_option", options.get)
    assert server.own_host() == "localhost"
    options["server.address"] = "0.0.0.0"
    assert server.own_host() == "192.0.2.20"
    route.connect.side_effect = OSError("Network is unreachable")
    assert server.own_host() == "localhost"
