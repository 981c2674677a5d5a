"""Following an RSS or Atom feed. An item that leaves the feed is not deleted."""

import re

from yarl import URL

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.live.follower import Follower, Found
from graphkb.live.hosts import Answer, Hosts
from graphkb_loaders.base import Options
from graphkb_loaders.frames import bytes_source
from graphkb_loaders.news import feed
from graphkb_loaders.sources import Source

_VALIDATORS = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}


def _source(answer: Answer) -> Source:
    if not feed.detect(source := bytes_source("feed", answer.body)):
        raise GraphkbError("what is at that address is no RSS or Atom feed")
    return source


class Feed(Follower):
    """Its state has the `headers` with which to ask whether it has changed, and a `digest` of it."""

    kind = "news"
    every_s = 900

    @staticmethod
    async def find(hosts: Hosts, address: str) -> Found | None:
        """Any address may be one."""
        if not re.match(r"https?://", address):
            return None
        _source(await hosts.get(URL(address), [address]))
        return Found({"server": str(URL(address).origin()), "account": address})

    async def catch_up(self, thorough: bool) -> None:
        """Read the feed, if it has changed."""
        answer = await self.hosts.get(URL(self.load.options["account"]), self.named, self.state.get("headers"))
        if answer.status == 200:
            if (digest := key_of(answer.body)) != self.state.get("digest"):
                await self.keep(feed.read(_source(answer), Options()))
            headers = {ours: answer.headers[theirs] for ours, theirs in _VALIDATORS.items() if theirs in answer.headers}
            self.state |= {"digest": digest, "headers": headers}
