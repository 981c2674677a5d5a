"""Staying current: device, follow, sync, and what `serve` runs."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import one_of
from graphkb.core.results import Rows
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl

    from graphkb.live.collector import Collector
    from graphkb.store.loads import Load

INBOX = "127.0.0.1:8470"
_KEPT = "It brings no more. Its {result:,} records stay until you `unload` it."
_FOLLOWED = ("posts", "news")


class Live(Methods):
    """The methods for phones and for followed accounts. Each of those is one load."""

    @operation("device add USER", writes=True)
    def add_device(self, user: str, *, app: str, url: str | None = None, readmit: bool = False) -> Rows:
        """Give a person's phone a secret address to send its positions to. The person may be new.

        Args:
            user: Whose phone.
            app: owntracks, overland, gpslogger or traccar.
            url: Where phones reach the inbox of `serve`, such as https://inbox.example.org.
            readmit: Take someone who was forgotten, and who has consented anew.

        Returns:
            One row, with the columns device, user, app, path, url, link and steps. The path has the secret, which is
            not stored, and so is shown only now. The link sets the app up.
        """
        from graphkb.ingest.live.sources import begin, new_load
        from graphkb.ingest.options import checked_name
        from graphkb.live.apps import APPS, inbox_url

        user, app, url = checked_name(user), one_of("app", app.lower(), APPS), inbox_url(url or f"http://{INBOX}")
        self._store.home.create()
        with self._settled("device add"):
            return self._with_secret(begin(self._store, user, new_load(app, "fixes"), readmit), url)

    @operation("device renew DEVICE", writes=True)
    def renew_device(self, device: str, *, url: str | None = None) -> Rows:
        """Give a phone a new secret, after the old one was lost, seen by others, or left out of a backup.

        Args:
            device: An id from `device list`, or a person who has one phone.
            url: Where phones reach the inbox of `serve`, such as https://inbox.example.org.

        Returns:
            What `add_device` does.
        """
        from graphkb.ingest.live.sources import named
        from graphkb.live.apps import inbox_url

        url = inbox_url(url or f"http://{INBOX}")
        with self._settled("device renew"):
            return self._with_secret(named(self._store, device, ["fixes"], "device"), url)

    def _with_secret(self, load: Load, inbox: str) -> Rows:
        from graphkb.ingest.live.sources import new_secret
        from graphkb.live.apps import APPS

        path = f"/{load.format}/{new_secret(self._store, load)}"
        row = {"device": load.id, "user": min(load.users), "app": load.format, "path": path, "url": inbox + path}
        row |= APPS[load.format].setup(inbox + path, load.id)._asdict()
        return Rows(list(row), [row])

    @operation("device list USER", table="devices", shown="device user app last_record heard days waiting silent error")
    def devices(self, user: str | None = None, *, pseudonymise: StrPath | None = None) -> pl.DataFrame:
        """List the phones, the silent ones first.

        Args:
            user: One person. The default is everyone.
            pseudonymise: A key file, made if it is missing. Names and ids become keyed hashes; errors go.

        Returns:
            The columns device, user, app, path, which is empty, last_record, heard, days, waiting, silent and error.
        """
        return self._collection("devices", user, pseudonymise)

    @operation("device remove DEVICE", writes=True, said=_KEPT)
    def remove_device(self, device: str) -> int:
        """Take a phone's secret away. Its fixes stay.

        Args:
            device: An id from `device list`, or a person who has one phone.

        Returns:
            How many records it has brought.
        """
        from graphkb.ingest.live.sources import end, named

        with self._settled("device remove"):
            return end(self._store, named(self._store, device, ["fixes"], "device"))

    @operation("follow add USER ADDRESS", writes=True, table="follows", said="`sync` or `serve` fetches it.")
    def add_follow(self, user: str, address: str | None = None, *, readmit: bool = False) -> pl.DataFrame:
        """Follow a person's Mastodon or Bluesky account, or a news feed. The person may be new.

        It asks the account's server who that is. Only public posts are fetched.

        Args:
            user: Whose account. For a feed, give its address here, and nothing else.
            address: A handle such as @ada@mastodon.social or ada.bsky.social, or the address of the profile.
            readmit: Take someone who was forgotten, and who has consented anew.

        Returns:
            Its row of `follows`.
        """
        from anyio.from_thread import start_blocking_portal

        from graphkb.ingest.live.sources import begin, new_load
        from graphkb.ingest.options import checked_name
        from graphkb.live.following import FOLLOWERS, find

        person, address = (None, user.strip()) if address is None else (checked_name(user), address.strip())
        with start_blocking_portal() as portal:
            format, found = portal.call(find, address, person is not None)
        self._store.home.create()
        with self._settled("follow add"):
            wanted = new_load(format, FOLLOWERS[format].kind, address, found.options)
            load = begin(self._store, person, wanted, readmit, found.account)
        return self._collection("follows", person, None, load.id)

    @operation("follow list USER", table="follows")
    def follows(self, user: str | None = None, *, pseudonymise: StrPath | None = None) -> pl.DataFrame:
        """List the accounts and feeds that are followed, the silent ones first.

        Args:
            user: One person. The default is everyone, with the feeds.
            pseudonymise: A key file, made if it is missing. Names and ids become keyed hashes; addresses and errors go.

        Returns:
            The columns follow, user, address, synced, last_record, days, silent and error.
        """
        return self._collection("follows", user, pseudonymise)

    @operation("follow remove FOLLOW ADDRESS", writes=True, said=_KEPT)
    def remove_follow(self, follow: str, address: str | None = None) -> int:
        """Stop following an account or a feed. Its posts stay.

        Args:
            follow: An id or an address from `follow list`, or a person.
            address: After a person who has several accounts, which one.

        Returns:
            How many records it has brought.
        """
        from graphkb.ingest.live.sources import end, named

        with self._settled("follow remove"):
            return end(self._store, named(self._store, follow, _FOLLOWED, "follow", address))

    @operation("sync", writes=True, table="follows")
    def sync(self) -> pl.DataFrame:
        """Fetch what is new, edited or deleted in the followed accounts and feeds, once.

        Returns:
            What `follows` does. One that fails has an `error` there, and the others are still fetched.
        """
        from anyio.from_thread import start_blocking_portal

        from graphkb.live.following import Following
        from graphkb.store.loads import read_loads

        following = Following(store := self._store)
        with self._settled("sync"):
            following.choose(read_loads(store.graph))
        with store.reporter.task("Fetching", quiet=not following.loads), start_blocking_portal() as portal:
            portal.call(following.once)
        return self.follows()

    def collecting(
        self, inbox: str = INBOX, *, cert: StrPath | None = None, key: StrPath | None = None, behind: str | None = None
    ) -> AbstractContextManager[Collector]:
        """Open the inbox and start the followers. `graphkb.Server` runs what this gives, and explains the options.

        Returns:
            What stores and analyses their records, for a `with` statement.
        """
        from graphkb.live.collector import collecting

        return collecting(self._store, inbox, cert, key, behind)

    def _collection(
        self, table: str, user: str | None, key_file: StrPath | None, only: str | None = None
    ) -> pl.DataFrame:
        import polars as pl

        from graphkb.read.collection import collection
        from graphkb.store.columns import schema_of

        users = self._store.users(user)
        rows = collection(self._store, None if user is None else users)
        rows = rows.filter(
            (pl.col("kind") == "fixes") == (table == "devices"), pl.lit(only is None) | (pl.col("load") == (only or ""))
        )
        named = {"device": "load", "follow": "load", "app": "format", "synced": "heard", "path": "address"}
        rows = rows.select(pl.col(named.get(name, name)).alias(name) for name in schema_of(table))
        return self._owner(key_file).table(table, rows)
