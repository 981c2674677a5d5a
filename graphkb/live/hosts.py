"""Asking other servers: only those that were named or are public, within their rate limits, and never for long."""

import asyncio
import errno
import ipaddress
import json
import os
import socket
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import aiohttp
from yarl import URL

from graphkb.core.downloads import user_agent
from graphkb.core.errors import GraphkbError
from graphkb.core.times import local_moment

SILENCE_S, ANSWER_S = 20, 40
"""How long a server may say nothing, and how long an answer may take, with a second more for each 100 kB."""
PATIENCE_S = 60
"""A rate limit that ends later ends the round."""
MOST_BYTES = 20_000_000
_REDIRECTS = _TRIES = 5
_LONGEST_WAIT_S = 86_400


class Later(GraphkbError):
    """A server's rate limit is used up for some time."""

    def __init__(self, until: float) -> None:
        super().__init__(f"the server's rate limit is used up until {local_moment(until)}; it goes on from here then")
        self.until = until


class Refused(GraphkbError):
    """A server has answered with an error."""

    def __init__(self, url: URL, status: int) -> None:
        meaning = {401: "; it shows posts only to those who log in", 404: "; it knows no such thing"}.get(status, "")
        super().__init__(f"{url.host} answered {status}{meaning}")
        self.status = status


class Answer(NamedTuple):
    """What a server has sent."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Hosts:
    """The connections and the rate limits that all follows share. Each host is asked one thing at a time."""

    def __init__(self, named: aiohttp.ClientSession, found: aiohttp.ClientSession) -> None:
        self._named, self._found = named, found
        self._turns: dict[URL, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._not_before: dict[URL, float] = defaultdict(float)

    async def json(self, url: URL, named: Collection[str]) -> Any:
        """As `get`, and return the JSON."""
        try:
            return json.loads((await self.get(url, named, {"Accept": "application/json"})).body)
        except (ValueError, RecursionError):
            raise GraphkbError(f"{url.host} did not answer with JSON") from None

    async def get(
        self, url: URL, named: Collection[str], headers: Mapping[str, str] | None = None, most: int = MOST_BYTES
    ) -> Answer:
        """Return an answer that is no error. Any server but those of the `named` addresses must be public and HTTPS."""
        trusted = {URL(each).origin() for each in named}
        for _ in range(_REDIRECTS):
            if url.scheme != "https" and not (url.scheme == "http" and url.origin() in trusted):
                raise GraphkbError(f"it leads to {url.host or 'an address'}, which is not HTTPS")
            session = self._named if url.origin() in trusted else self._found
            answer = await self._within_limits(session, url, headers, most)
            if answer.status not in (301, 302, 303, 307, 308):
                if answer.status not in (200, 304):
                    raise Refused(url, answer.status)
                return answer
            url = url.join(URL(answer.headers.get("Location", "")))
        raise GraphkbError(f"{url.host} redirects without end")

    async def _within_limits(
        self, session: aiohttp.ClientSession, url: URL, headers: Mapping[str, str] | None, most: int
    ) -> Answer:
        host = url.origin()
        async with self._turns[host]:
            for _ in range(_TRIES):
                if (wait := self._not_before[host] - time.time()) > PATIENCE_S:
                    break
                await asyncio.sleep(wait)
                answer = await _ask(session, url, headers, most)
                self._not_before[host] = _not_before(answer)
                if answer.status != 429:
                    return answer
            raise Later(self._not_before[host])


async def _ask(session: aiohttp.ClientSession, url: URL, headers: Mapping[str, str] | None, most: int) -> Answer:
    body, began = bytearray(), asyncio.get_running_loop().time()
    try:
        async with (
            asyncio.timeout(ANSWER_S) as limit,
            session.get(url, headers=headers, allow_redirects=False) as reply,
        ):
            async for part in reply.content.iter_any():
                body += part
                if len(body) > most:
                    raise GraphkbError(f"the answer of {url.host} is over the limit of {most:,} bytes")
                limit.reschedule(began + ANSWER_S + len(body) / 100_000)
            return Answer(reply.status, reply.headers, bytes(body))
    except TimeoutError:
        raise GraphkbError(f"{url.host} does not answer in time") from None
    except aiohttp.ClientError as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise GraphkbError(f"cannot ask {url.host}: {cause}") from error


def _not_before(answer: Answer) -> float:
    """Mastodon's and Bluesky's headers differ in their names, and in how they write a time."""
    headers, now = answer.headers, time.time()
    if answer.status != 429 and "0" not in (headers.get("X-RateLimit-Remaining"), headers.get("RateLimit-Remaining")):
        return 0
    said = next(filter(None, map(headers.get, ("Retry-After", "X-RateLimit-Reset", "RateLimit-Reset"))), "")
    wait_s, theirs = 300.0, now
    with suppress(ValueError):
        theirs = _seconds(headers.get("Date", ""))
    with suppress(ValueError):
        # Their clock may differ from ours, and its header has whole seconds.
        wait_s = moment if (moment := _seconds(said)) < 10**9 else moment - theirs
    return now + min(max(1, wait_s), _LONGEST_WAIT_S)


def _seconds(text: str) -> float:
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    return (datetime.fromisoformat(text) if text[:1].isdigit() else parsedate_to_datetime(text)).timestamp()


def _public_socket(found: aiohttp.AddrInfoType) -> socket.socket:
    """The address is checked as it is connected to, so a name cannot change its meaning in between."""
    family, kind, protocol, _, (host, *_) = found
    address = ipaddress.ip_address(host)
    address = getattr(address, "ipv4_mapped", None) or address
    if not address.is_global or address.is_multicast:
        raise OSError(errno.EACCES, "it was not named, and is not a public host")
    return socket.socket(family, kind, protocol)


@asynccontextmanager
async def asking() -> AsyncIterator[Hosts]:
    """Yield connections, and close them afterwards."""

    def session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=connector,
            headers={"User-Agent": user_agent(os.environ.get("GRAPHKB_CONTACT"))},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=SILENCE_S, sock_read=SILENCE_S),
        )

    async with (
        session(aiohttp.TCPConnector(limit=0)) as named,
        session(aiohttp.TCPConnector(limit=0, socket_factory=_public_socket)) as found,
    ):
        yield Hosts(named, found)
