"""Following a Mastodon account on its own server.

Its API tells of no edit and no deletion. So pages are read again: the newest at each round, and the rest in a sweep.
"""

import re
import time
from collections.abc import Iterator
from typing import Any

from yarl import URL

from graphkb.core.hashing import key_of
from graphkb.live.follower import Follower, Found
from graphkb.live.hosts import Hosts, Later, Refused
from graphkb_loaders.base import Options
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.posts.mastodon_api import actor, convert

PAGE, SWEEP_PAGES, SWEEP_EVERY_S = 40, 25, 3600
_ADDRESS = re.compile(
    r"(?:https?://[^/]+/@|@|acct:)?(?P<name>\w[\w.-]*)@(?P<host>[\w.:-]+)/?"
    r"|(?P<server>(?:https?://)?[^/@]+)/(?:@|users/)(?P<user>\w[\w.-]*)(?<!\.rss)/?"
)
_GONE = (404, 410)


def _rank(id: str) -> tuple[int, str]:
    """Ids are texts, and a longer one is later."""
    return len(id), id


class Mastodon(Follower):
    """Its state has a digest of the `top` page, the `newest` id up to which all is stored, and where the sweep is."""

    @staticmethod
    async def find(hosts: Hosts, address: str) -> Found | None:
        """A handle's domain may only point to the server, by WebFinger."""
        if not (given := _ADDRESS.fullmatch(address)):
            return None
        name, written = given["name"] or given["user"], given["host"] or given["server"]
        named = server = URL(written if "://" in written else f"https://{written}")
        try:
            account = await hosts.json(server / "api/v1/accounts/lookup" % {"acct": name}, [str(named)])
        except Refused as refusal:
            try:
                asked = named / ".well-known/webfinger" % {"resource": f"acct:{name}@{named.authority}"}
                links = (await hosts.json(asked, [str(named)]))["links"]
            except Refused:
                raise refusal from None
            server = URL([link["href"] for link in links if link.get("rel") == "self"][0]).origin()  # noqa: RUF015
            account = await hosts.json(server / "api/v1/accounts/lookup" % {"acct": name}, [str(named)])
        statuses = server / "api/v1/accounts" / re.findall(r"^\w+$", str(account["id"]))[0] / "statuses"
        own = {"account_id": actor(account), "handle": account.get("username")} if account.get("url") else None
        return Found({"server": str(named), "account": str(statuses)}, own)

    async def catch_up(self, thorough: bool) -> None:
        """The first sweep reads all that the account has."""
        state, top = self.state, await self._page({})
        digest = key_of(*((each["id"], each.get("edited_at"), each.get("content")) for each in top))
        if digest != state.get("top"):
            while top and _rank(state.get("newest") or top[0]["id"]) < _rank(top[-1]["id"]):
                page = await self._page({"min_id": state["newest"]})
                await self._keep(page)
                state["newest"] = (page or top)[0]["id"]
            # The post before a page's last may be the one that has gone.
            await self._read_back(None, top, 1)
            state |= {"top": digest, "newest": top[0]["id"] if top else "0"}
        if thorough or time.time() > state.get("swept", 0) + SWEEP_EVERY_S:
            while True:
                below = state.get("below")
                state["below"] = await self._read_back(below, [] if below else top, SWEEP_PAGES)
                if "swept" in state or state["below"] is None:
                    break
            state["swept"] = time.time()

    async def _page(self, bounds: dict[str, str]) -> list[Any]:
        """The newest come first. A server that ignores a bound gives nothing twice."""
        page = await self.hosts.json(URL(self.load.options["account"]) % {"limit": PAGE, **bounds}, self.named)
        least, most = _rank(bounds.get("min_id", "")), _rank(bounds.get("max_id", "z" * 999))
        within = (each for each in page if least < _rank(each["id"]) < most)
        return sorted(within, key=lambda each: _rank(each["id"]), reverse=True)

    async def _read_back(self, below: str | None, read: list[Any], pages: int) -> str | None:
        """Read on from an id or from statuses at hand. Returns the last id, or None at the account's beginning."""
        read, last = list(read), read[-1]["id"] if read else below
        try:
            for _ in range(pages):
                page = await self._page({"max_id": last}) if last else []
                read, last = read + page, page[-1]["id"] if page else None
        except Later:
            if not read:
                raise
        await self._keep(read)
        present, gone = {each["id"] for each in read}, []
        try:
            for address, post in (await self.brought()).items():
                id = address.rpartition("/")[2]
                inside = _rank(last or "") < _rank(id) and (below is None or _rank(id) < _rank(below))
                if inside and id not in present and await self._is_gone(id):
                    gone.append(post)
        finally:
            if gone:
                await self.keep([], gone)
        return last

    def _address(self, id: str) -> URL:
        return URL(self.load.options["account"]).with_path("/api/v1/statuses") / id

    async def _is_gone(self, id: str) -> bool:
        """A page may leave a post out for other reasons, and a deletion is for good."""
        try:
            await self.hosts.get(self._address(id), self.named)
        except Refused as refusal:
            if refusal.status >= 500:
                raise
            return refusal.status in _GONE
        return False

    async def _keep(self, statuses: list[Any]) -> None:
        def with_address(status: Any) -> Iterator[Record]:
            return ((table, row | {"other_id": str(self._address(status["id"]))}) for table, row in convert(status))

        await self.keep(batches_from("posts", enumerate(statuses), with_address, Options()))
