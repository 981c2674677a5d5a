"""Whose each account is. A handle means something only on its own network."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import urlsplit

from graphkb.ingest.handles import BY_HANDLE
from graphkb.stages.ties.rows import Person

_PROFILE = re.compile(r"(https?://)?(?P<server>[\w.-]+)/(\w+/)?(?P<at>@)?(?P<name>[\w.-]+)/?(\?.*)?")
"""The address of a profile, which people give when they are asked for their handle."""
_GUESSED = re.compile(r"https://(?P<server>[\w.-]+)(:\d+)?/users/(?P<name>[\w.-]+)")
"""Mastodon's API gives no id of a mentioned account, so its loader writes this one. Newer accounts have another."""


def network_of(source: str | None) -> str:
    """Return one spelling of a post's source."""
    name = (source or "").strip().casefold()
    return "twitter" if name == "x" else name


class Directory:
    """Finds people by their ids and handles."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._ids: dict[tuple[str, str], str] = {}
        self._handles: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._addresses: dict[str, str] = {}
        self._identified: set[tuple[str, str]] = set()
        for person in people:
            user, stated = person["user"], set()
            for account in person["accounts"]:
                network = network_of(account["source"])
                if account["id"].startswith(BY_HANDLE):
                    stated.add(network)
                else:
                    self._ids[network, account["id"]] = user
                    self._identified.add((network, user))
                for version in (account, *json.loads(account["versions"] or "{}").values()):
                    if handle := version.get("handle"):
                        self._handles[network, whole := _whole(handle, account["id"], network)].add(user)
                        self._addresses |= {whole: account["id"]} if account["id"].startswith("https://") else {}
            # Where a plain table gives no handle, a person's name is theirs.
            for network in set(map(network_of, person["no_account"])) - stated:
                for name in (user, *person["former"]):
                    self._handles[network, _bare(name)].add(user)

    def by_id(self, network: str, id: str) -> str | None:
        """Return the person who has this account."""
        guessed = _GUESSED.fullmatch(id)
        return self._ids.get((network, id)) or (
            guessed and self.by_handle(network, "{name}@{server}".format_map(guessed.groupdict()))
        )

    def post_id(self, network: str, id: str | None) -> str | None:
        """Return the id under which a post is stored, where the one that names it has only guessed its author's."""
        author, infix, number = (id or "").partition("/statuses/")
        guessed = _GUESSED.fullmatch(author) if (network, author) not in self._ids else None
        real = guessed and self._addresses.get(f"{guessed['name']}@{guessed['server']}".casefold())
        return f"{real}{infix}{number}" if real else id

    def by_handle(self, network: str, handle: str) -> str | None:
        """Return the person who has this handle, unless several have had it."""
        users = self._handles.get((network, _bare(handle)), set())
        return next(iter(users)) if len(users) == 1 else None

    def without_id(self, network: str, handle: str) -> str | None:
        """As `by_handle`, for a post that gives the id too: only where the person's id is unknown can it be theirs."""
        user = self.by_handle(network, handle)
        return None if (network, user) in self._identified else user

    def author(self, network: str, given: str | None) -> str | None:
        """Return the person whom an account's id, or else a handle, stands for."""
        return given and (self.by_id(network, given) or self.by_handle(network, given))


def _bare(handle: str) -> str:
    return re.sub(r"^(@|/?u/)", "", handle.casefold())


def _whole(handle: str, id: str, network: str) -> str:
    """Where an account is an address, as on Mastodon, a handle is unique only with its server."""
    handle = _bare(handle)
    if profile := _PROFILE.fullmatch(handle):
        handle = (
            f"{profile['name']}@{profile['server']}" if profile["at"] and network == "mastodon" else profile["name"]
        )
    server = urlsplit(id).hostname if id.startswith("https://") and "[" not in id else None
    return f"{handle}@{server}" if server and "@" not in handle else handle
