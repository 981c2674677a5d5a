"""What the followers of Mastodon, Bluesky and feeds share."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import ClassVar, NamedTuple

from graphkb.core.types import Row
from graphkb.ingest.live.followed import brought, keep
from graphkb.live.hosts import Hosts
from graphkb.store.loads import Load
from graphkb.store.store import Store
from graphkb_loaders.batches import Batch


class Found(NamedTuple):
    """An account or a feed, as it is known from now on, even if its name changes."""

    options: Row
    """They have the `server` that was named, if any, and the `account` that tells it from all others."""
    account: Row | None = None
    """The `account_id` and the `handle` that its posts will have, if those are known."""


class Follower(ABC):
    """Keeps one load current. Its `state` is stored after each round, so change it only once what it says holds."""

    kind: ClassVar[str] = "posts"
    every_s: ClassVar[float] = 4
    """How often `serve` asks, where a server has few follows."""

    def __init__(self, store: Store, load: Load, state: Row, hosts: Hosts, storing: Executor) -> None:
        self._store, self._storing = store, storing
        self.load, self.state, self.hosts = load, state, hosts
        self.named: list[str] = list(filter(None, [load.options.get("server")]))

    @staticmethod
    @abstractmethod
    async def find(hosts: Hosts, address: str) -> Found | None:
        """Look an address up, or return None if it is not of this kind."""

    @abstractmethod
    async def catch_up(self, thorough: bool) -> None:
        """Store what has changed. If it is `thorough`, also look for what is only looked for now and then."""

    async def brought(self) -> dict[str, str]:
        """Return the id of each post that it has brought, by the id that its server knows it by."""
        return await asyncio.wrap_future(self._storing.submit(brought, self._store, self.load.id))

    async def keep(self, batches: Iterable[Batch], withdrawn: Sequence[str] = ()) -> None:
        """Delete the posts that have these ids, and store these records."""
        await asyncio.wrap_future(self._storing.submit(keep, self._store, self.load.id, batches, withdrawn))
