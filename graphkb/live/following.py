"""Running the followers, once or for good. Each goes at its own pace, so that none holds up another."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from graphkb.core.errors import GraphkbError
from graphkb.live.bluesky import Bluesky
from graphkb.live.feeds import Feed
from graphkb.live.follower import Follower, Found
from graphkb.live.hosts import Hosts, Later, asking
from graphkb.live.mastodon import Mastodon
from graphkb.store.loads import Load
from graphkb.store.spool import Contact, opened
from graphkb.store.store import Store
from graphkb_loaders.base import InputError

FOLLOWERS: dict[str, type[Follower]] = {"mastodon": Mastodon, "bluesky": Bluesky, "feed": Feed}
_REQUEST_EVERY_S = 2
"""All follows of one server together ask no more often, while nothing changes. Mastodon allows twice that."""
_LONGEST_PAUSE_S = 900
_NOTED_EVERY_S = 60


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise GraphkbError(str(error)) from error
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise GraphkbError("the address, or the server's answer, is not of the expected form") from error


async def find(address: str, personal: bool) -> tuple[str, Found]:
    """Return the format and the identity of a person's account, or else of a feed."""
    async with asking() as hosts:
        for format, follower in FOLLOWERS.items():
            with _explained():
                if personal == (follower.kind == "posts") and (found := await follower.find(hosts, address)):
                    return format, found
    raise GraphkbError(
        "give a person and an account, such as @name@mastodon.social or name.bsky.social; "
        "or give a feed's address alone, since news belongs to nobody"
    )


class Following:
    """The follows of one home."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.loads: dict[str, Load] = {}
        """Those to follow. Another thread may replace them."""

    def choose(self, loads: list[Load]) -> None:
        """Follow those of these loads that are follows. Hold the write lock."""
        chosen = {load.id: load for load in loads if load.live and load.format in FOLLOWERS}
        if new := chosen.keys() - self.loads.keys():
            with opened(self._store.home) as spool:
                for id in new:
                    spool.begin(id)
        self.loads = chosen

    async def once(self) -> None:
        """Bring each up to date, as far as its server lets it."""
        with ThreadPoolExecutor(1) as storing:
            async with asking() as hosts:
                starts = map(self._starter(hosts, storing), self.loads.values())
                await asyncio.gather(*(self._round(*start, thorough=True) for start in starts))

    async def for_good(self) -> None:
        """Keep each up to date, until this is cancelled."""
        tasks: dict[str, asyncio.Task[None]] = {}
        with ThreadPoolExecutor(1) as storing:
            async with asking() as hosts:
                try:
                    while True:
                        loads = self.loads
                        for id in tasks.keys() - loads.keys():
                            tasks.pop(id).cancel()
                        if new := loads.keys() - tasks.keys():
                            with suppress(GraphkbError):
                                start = self._starter(hosts, storing)
                                tasks |= {id: asyncio.create_task(self._rounds(*start(loads[id]))) for id in new}
                        await asyncio.sleep(0.5)
                finally:
                    for task in tasks.values():
                        task.cancel()

    def _starter(self, hosts: Hosts, storing: Executor) -> Callable[[Load], tuple[Follower, Contact]]:
        with opened(self._store.home) as spool:
            contacts = spool.contacts()

        def start(load: Load) -> tuple[Follower, Contact]:
            contact = contacts.get(load.id, Contact({}))
            return FOLLOWERS[load.format](self._store, load, dict(contact.state), hosts, storing), contact

        return start

    async def _rounds(self, follower: Follower, contact: Contact) -> None:
        failures = 0
        while True:
            began = time.monotonic()
            contact = await self._round(follower, contact, thorough=False)
            failures = min(failures + 1, 10) if contact.error else 0
            sharing = Counter(load.options["server"] for load in self.loads.values())[follower.load.options["server"]]
            pause = max(follower.every_s, _REQUEST_EVERY_S * sharing) - (time.monotonic() - began)
            await asyncio.sleep(max(pause, 1, min(2 ** (failures + 1), _LONGEST_PAUSE_S) * bool(failures)))

    async def _round(self, follower: Follower, before: Contact, thorough: bool) -> Contact:
        """Returns what the spool now has."""
        state, heard, error = follower.state, before.heard, None
        try:
            if (until := state.pop("not_before", 0)) > time.time():
                raise Later(until)
            with _explained():
                await follower.catch_up(thorough)
            heard = time.time()
        except (GraphkbError, OSError) as failure:
            error = str(failure)
            state |= {"not_before": failure.until} if isinstance(failure, Later) else {}
        recent = not thorough and (heard or 0) < (before.heard or 0) + _NOTED_EVERY_S
        if recent and (state, error) == (before.state, before.error):
            return before
        after = Contact(dict(state), heard, error)
        with suppress(GraphkbError), opened(self._store.home) as spool:
            spool.note(follower.load.id, after)
        return after
