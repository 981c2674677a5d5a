"""Whose each account is. A handle means something only on its own network."""

from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import urlsplit

from graphkb.core.types import Row


def network_of(source: str | None) -> str:
    """Return one spelling of a post's source."""
    name = (source or "").strip().casefold()
    return "twitter" if name == "x" else name


class Directory:
    """Each person has their `user`, `accounts`, `former` names, and the sources of their posts with `no_account`."""

    def __init__(self, people: Iterable[Row]) -> None:
        self._ids: dict[tuple[str, str], str] = {}
        self._handles: dict[tuple[str, str], set[str]] = defaultdict(set)
        for person in people:
            user = person["user"]
            for account in person["accounts"]:
                network = network_of(account["source"])
                self._ids[network, account["id"]] = user
                if account["handle"]:
                    self._handles[network, _whole(account["handle"], account["id"])].add(user)
            # A plain table knows no accounts, so there a person's name is their handle.
            for source in person["no_account"]:
                for name in (user, *person["former"]):
                    self._handles[network_of(source), name.casefold().removeprefix("@")].add(user)

    def by_id(self, network: str, id: str) -> str | None:
        """Return the person who has this account."""
        return self._ids.get((network, id))

    def by_handle(self, network: str, handle: str) -> str | None:
        """Return the person who has this handle, unless several have had it."""
        users = self._handles.get((network, handle.casefold().removeprefix("@")), set())
        return next(iter(users)) if len(users) == 1 else None

    def author(self, network: str, given: str | None) -> str | None:
        """Return the person whom an account's id, or else a handle, stands for."""
        return given and (self.by_id(network, given) or self.by_handle(network, given))


def _whole(handle: str, id: str) -> str:
    """Where an account is an address, as on Mastodon, a handle is unique only with its server."""
    handle = handle.casefold().removeprefix("@")
    server = urlsplit(id).hostname if id.startswith("https://") and "[" not in id else None
    return f"{handle}@{server}" if server and "@" not in handle else handle
