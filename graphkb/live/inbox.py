"""The inbox, at which phones leave their fixes. It writes to the spool alone, and answers nothing but that it has."""

import asyncio
import base64
import logging
import socket
import sqlite3
import ssl
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from aiohttp import ClientError, web
from aiohttp.http import HttpProcessingError

from graphkb.ingest.live.intake import consented
from graphkb.live.apps import APPS
from graphkb.store.home import Home
from graphkb.store.spool import Phone, Spool, opened
from graphkb_loaders.locations.phones import Fix, claimed_id, fixes_of, messages_of

MOST_BYTES = 8_000_000
"""Of one request. Overland's largest batch has 600,000."""
MESSAGES_A_MINUTE, BYTES_A_MINUTE = 100_000, 100_000_000
"""Of one phone."""
IDLE_S = 120
_STRANGERS_BYTES = 64_000
"""So much is read of a request whose secret may be in its body."""
_OUTSIDE = "its fixes lie outside the consent window, and are not kept"


class _Call(NamedTuple):
    phone: Phone
    fixes: list[Fix]
    problem: str | None
    kept: "asyncio.Future[bool]"


class Inbox:
    """Answers requests. Those that come while the disk is busy share the next write."""

    def __init__(self, reading: Spool, writing: Spool) -> None:
        self._reading, self._writing = reading, writing
        self._calls: asyncio.Queue[_Call] = asyncio.Queue()
        self._minute, self._messages, self._bytes = 0, Counter[str](), Counter[str]()
        self.active: set[object] = set()
        """The connections over which a phone has called lately."""

    async def answer(self, request: web.BaseRequest) -> web.Response:
        """Keep a request's fixes, and only then say so. Where a second try may help, the status is 503."""
        try:
            return await self._answer(request)
        except (sqlite3.Error, OSError, ClientError, HttpProcessingError, web.RequestPayloadError):
            return _later()

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        phone = next(filter(None, map(self._reading.phone, _secrets(request))), None)
        if phone and self._is_over_the_rate(phone):
            return _later()
        body = await _body(request, MOST_BYTES if phone else _STRANGERS_BYTES)
        if phone and len(body) > MOST_BYTES:
            self._bytes[phone.load] += len(body)
            return web.Response(status=413, text=f"The limit is {MOST_BYTES:,} bytes.\n")
        messages = messages_of(request.query, body) if phone or len(body) <= _STRANGERS_BYTES else []
        if not (phone := phone or self._reading.phone(claimed_id(messages) or "")):
            # OwnTracks on iOS deletes a fix on any 4xx, so a mistyped secret would lose them all.
            patient = b'"_type"' in body or "X-Limit-U" in request.headers or "/owntracks/" in request.path
            return web.Response(status=503 if patient else 401, text="No device has this secret.\n")
        if self._is_over_the_rate(phone):
            return _later()
        self._messages[phone.load] += len(messages) or 1
        self._bytes[phone.load] += len(body)
        self.active.add(request.protocol)
        fixes, problem = fixes_of(messages, phone.app, phone.load)
        for device in {fix["device"] for fix in fixes if "device" in fix}:
            if self._reading.phone(device):
                fixes = [fix | {"device": phone.load} if fix.get("device") == device else fix for fix in fixes]
        # A message of no use is acknowledged too, or else it would hold up those behind it.
        call = _Call(phone, fixes, problem and f"a message was left out: {problem}", asyncio.Future())
        self._calls.put_nowait(call)
        if not await call.kept:
            return _later()
        reply = APPS["overland" if body.lstrip()[:1] == b"{" and b'"locations"' in body else phone.app].reply
        return web.Response(body=reply, content_type="application/json" if reply else "text/plain")

    def _is_over_the_rate(self, phone: Phone) -> bool:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._messages, self._bytes = minute, Counter(), Counter()
        return self._messages[phone.load] >= MESSAGES_A_MINUTE or self._bytes[phone.load] >= BYTES_A_MINUTE

    async def write(self) -> None:
        """Write the calls to disk as they come, until this is cancelled."""
        while True:
            calls = [await self._calls.get()]
            calls += (self._calls.get_nowait() for _ in range(self._calls.qsize()))
            kept = [False] * len(calls)
            # Whatever has failed, the phones still have their fixes, and the next write may work.
            with suppress(Exception):
                kept = await asyncio.to_thread(self._keep, calls)
            for call, outcome in zip(calls, kept, strict=True):
                if not call.kept.done():
                    call.kept.set_result(outcome)

    def _keep(self, calls: list[_Call]) -> list[bool]:
        inside = consented([(call.phone, call.fixes) for call in calls])
        return self._writing.receive(
            [
                (call.phone, fixes, _OUTSIDE if call.fixes and not fixes else call.problem)
                for call, fixes in zip(calls, inside, strict=True)
            ]
        )


def _later() -> web.Response:
    return web.Response(status=503, text="Try again later.\n", headers={"Retry-After": "30"})


def _secrets(request: web.BaseRequest) -> list[str]:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            given = base64.b64decode(given).decode().partition(":")[2]
    return list(filter(None, [request.path.rstrip("/").rpartition("/")[2], given.strip()]))


async def _body(request: web.BaseRequest, most: int) -> bytes:
    """It stops just past the limit."""
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = bytearray()
    async with asyncio.timeout(IDLE_S):
        while len(body) <= most and (part := await request.content.readany()):
            body += part
    return bytes(body)


async def _hang_up(server: web.Server, inbox: Inbox) -> None:
    """Close the connections that bring no phone's request, so that strangers cannot use them all up."""
    while True:
        earlier = server.connections
        inbox.active.clear()
        await asyncio.sleep(IDLE_S)
        for connection in set(earlier) - inbox.active:
            connection.force_close()


@asynccontextmanager
async def receiving(home: Home, listener: socket.socket, encryption: ssl.SSLContext | None) -> AsyncIterator[None]:
    """Take phones' requests for as long as the block lasts."""
    # A request that cannot be parsed would be logged with its first line, which has the secret.
    silent = logging.Logger("inbox")
    silent.addHandler(logging.NullHandler())
    with opened(home) as reading, opened(home) as writing:
        inbox = Inbox(reading, writing)
        server = web.Server(inbox.answer, access_log=None, logger=silent)
        runner = web.ServerRunner(server, shutdown_timeout=2)
        await runner.setup()
        await web.SockSite(runner, listener, ssl_context=encryption, backlog=2048).start()
        tasks = [asyncio.create_task(each) for each in (inbox.write(), _hang_up(server, inbox))]
        try:
            yield
        finally:
            await runner.cleanup()
            for task in tasks:
                task.cancel()
