"""Following a Bluesky account. When its repository has changed, all of it is read, and what it lacks is deleted."""

import asyncio
import os
import re

import polars as pl
from yarl import URL

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.live.follower import Follower, Found
from graphkb.live.hosts import Hosts, Later, Refused
from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch, typed
from graphkb_loaders.frames import bytes_source
from graphkb_loaders.posts import bluesky_car

MOST_BYTES = 500_000_000
_DID = r"did:plc:[a-z0-9]+|did:web:[\w.%-]+"
_ADDRESS = re.compile(
    rf"(?:(?:https://)?bsky\.app/profile/|(?P<server>https?://[^/]+)/profile/|at://|@)?"
    rf"(?:(?P<did>{_DID})|(?P<handle>[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+))/?"
)


def _directories() -> list[str]:
    """Who knows each handle's DID, and who knows each DID's server."""
    return [
        os.environ.get("GRAPHKB_BLUESKY_URL") or "https://public.api.bsky.app",
        os.environ.get("GRAPHKB_PLC_URL") or "https://plc.directory",
    ]


class Bluesky(Follower):
    """Its state has the account's `server`, the `rev` that was read last, and a digest of its `posts`."""

    @staticmethod
    async def find(hosts: Hosts, address: str) -> Found | None:
        """A profile on another host than bsky.app names the account's server, and then no other is asked."""
        if not (given := _ADDRESS.fullmatch(address)):
            return None
        did, handle, server = given["did"], given["handle"] and given["handle"].lower(), given["server"]
        if did is None:
            asked = server or _directories()[0]
            found = await hosts.json(
                URL(asked) / "xrpc/com.atproto.identity.resolveHandle" % {"handle": handle}, [asked]
            )
            did = re.findall(rf"^(?:{_DID})$", found["did"])[0]
        return Found({"server": server, "account": did, "handle": handle}, {"account_id": did, "handle": handle})

    async def catch_up(self, thorough: bool) -> None:
        """After an error the server is looked up again, since an account can move."""
        try:
            await self._catch_up(self.load.options["account"], [*self.named, *_directories()])
        except GraphkbError as error:
            if not isinstance(error, Later):
                self.state.pop("server", None)
            if isinstance(error, Refused) and error.status == 400:
                raise GraphkbError(f"{error}; the account may be deleted, suspended or switched off") from error
            raise

    async def _catch_up(self, did: str, named: list[str]) -> None:
        state = self.state
        state["server"] = state.get("server") or self.load.options["server"] or await self._server_of(did)
        xrpc = URL(state["server"]) / "xrpc"
        rev = (await self.hosts.json(xrpc / "com.atproto.sync.getLatestCommit" % {"did": did}, named))["rev"]
        if rev == state.get("rev"):
            return
        answer = await self.hosts.get(xrpc / "com.atproto.sync.getRepo" % {"did": did}, named, most=MOST_BYTES)
        # A repository that is cut short is an error, so nothing is taken for deleted that only failed to arrive.
        batches = await asyncio.to_thread(list, bluesky_car.read(bytes_source("repository", answer.body), Options()))
        posts = pl.concat([typed("posts", {"id": []}), *(batch.rows for batch in batches)])
        if (posts["account_id"] != did).any():
            raise GraphkbError(f"{xrpc.host} sent another account's repository")
        if (digest := key_of(posts.hash_rows().sum())) != state.get("posts"):
            present = set(posts.select(pl.coalesce("other_id", "id")).to_series())
            gone = [id for id in await self.brought() if id not in present]
            handle = pl.lit(self.load.options["handle"], pl.String)
            await self.keep([Batch("posts", posts.with_columns(handle=handle))], gone)
        state |= {"rev": rev, "posts": digest}

    async def _server_of(self, did: str) -> str:
        directory = _directories()[1]
        host = did.removeprefix("did:web:").replace("%3A", ":")
        url = URL(directory) / did if host == did else URL(f"https://{host}/.well-known/did.json")
        services = (await self.hosts.json(url, [directory]))["service"]
        return str({each["id"].partition("#")[2]: each["serviceEndpoint"] for each in services}["atproto_pds"])
