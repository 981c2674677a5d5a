"""How each app is set up, and what it takes for an answer that a fix has arrived."""

import base64
import json
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, urlencode

from graphkb.core.errors import GraphkbError


class Setup(NamedTuple):
    """What to tell a phone's owner."""

    link: str
    """What a QR code holds."""
    steps: list[str]


class App(NamedTuple):
    """One logger."""

    reply: bytes
    setup: Callable[[str, str], Setup]
    """Takes the phone's secret address and its id."""


def _owntracks(url: str, device: str) -> Setup:
    settings = {"_type": "configuration", "mode": 3, "url": url, "auth": False, "monitoring": 2}
    settings |= {"username": "graphkb", "deviceId": device, "tid": device[-2:]}
    inline = quote(base64.b64encode(json.dumps(settings, separators=(",", ":")).encode()), safe="")
    steps = [
        "In the app's settings, allow external configuration. Then scan the code, or open the link.",
        "Or by hand: set the mode to HTTP, give the address as its URL, and set monitoring to Move.",
    ]
    return Setup(f"owntracks:///config?inline={inline}", steps)


def _overland(url: str, device: str) -> Setup:
    steps = ["Scan the code, or open the link.", "Or by hand: give the address as the receiver endpoint."]
    return Setup(f"overland://setup?{urlencode({'url': url, 'device_id': device})}", steps)


def _gpslogger(url: str, device: str) -> Setup:
    steps = [
        "Switch on `Log to custom URL`, and give the link as its URL, with the method GET. The code holds that text.",
        "The app drops a fix after three failures, so keep its GPX files too.",
    ]
    return Setup(f"{url}?lat=%LAT&lon=%LON&timeoffset=%TIMEOFFSET&timestamp=%TIMESTAMP&acc=%ACC&spd=%SPD", steps)


def _traccar(url: str, device: str) -> Setup:
    steps = ["In the app's settings, scan the code.", "Or by hand: give the address as the server URL. Any id will do."]
    return Setup(f"{url}?{urlencode({'id': device, 'accuracy': 'high', 'buffer': 'true'})}", steps)


APPS = {
    "owntracks": App(b"[]", _owntracks),
    "overland": App(b'{"result":"ok"}', _overland),
    "gpslogger": App(b"", _gpslogger),
    "traccar": App(b"", _traccar),
}


def inbox_url(given: str) -> str:
    """Return the address that phones' paths are added to."""
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", given):
        raise GraphkbError(f"{given!r} is not an address like https://inbox.example.org")
    return given.rstrip("/")
