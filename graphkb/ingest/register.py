"""The home's loads during one command: which one a file is, and which earlier ones it corrects."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping

from graphkb.core.hashing import key_of
from graphkb.core.types import Row
from graphkb.store.loads import MIGRATED, Load, read_loads
from graphkb.store.store import Store
from graphkb_loaders.base import InputError
from graphkb_loaders.registry import Reader


class Register:
    """A load is stored with its first record, so that a file which gives nothing leaves nothing, not even its name."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.stored = {load.id: load for load in ([] if store.is_blank else read_loads(store.graph))}
        self.dates = {load.id: load.modified for load in self.stored.values()}
        """For each load, when its file was saved."""
        self._latest = max((load.time for load in self.stored.values()), default=0)
        self._of_file: dict[str, list[Load]] = defaultdict(list)
        for load in self.stored.values():
            for sha256 in {file["sha256"] for file in load.files()}:
                self._of_file[sha256].append(load)

    def of_file(self, sha256: str) -> list[Load]:
        """Return the stored loads of a file with this content."""
        return [load for load in self._of_file[sha256] if load.id in self.stored]

    def begin(self, reader: Reader, sha256: str, path: str, user: str | None, options: Row) -> Load:
        """Return the load of this file for this user with these options: the one that there is, or a new one."""
        seed = key_of(sha256, user, reader.kind, json.dumps(options, sort_keys=True))
        for load in self._of_file[sha256]:
            if load.format == MIGRATED:
                continue
            if reader.kind == "news" and load.kind == "posts" and load.users:
                raise InputError(f"it was loaded as the posts of {min(load.users)!r}, and is no news; give --user")
            # A load that has brought no person's record yet is known by its id, which covers the user who was given.
            theirs = user in load.users if load.users else load.id == _id(seed)
            same_user = load.named and theirs if user else not load.named
            if same_user and (load.options, load.kind) == (options, reader.kind):
                return load
        while (id := _id(seed)) in self.dates:
            seed = key_of(seed)
        self._latest = max(self._latest + 1, time.time_ns() // 1_000_000)
        source = reader.source
        load = Load(
            id,
            self._latest,
            reader.format,
            reader.kind,
            round(source.modified * 1000),
            options,
            path,
            sha256,
            source.size,
        )
        load.named = user is not None
        self._of_file[sha256].append(load)
        self.dates[id] = load.modified
        return load

    def claim(self, users: Mapping[Load, Iterable[str]]) -> None:
        """Store loads that are about to bring records, with the people whose those are."""
        changed = []
        for load, names in users.items():
            if load.id not in self.stored or load.records is not None or not load.users.issuperset(names):
                load.users.update(names)
                changed.append(load)
        if changed:
            self._store.graph.write("ingest/load/claim", loads=[load.parameters() for load in changed])
            self.stored |= {load.id: load for load in changed}

    def corrected_by(self, load: Load) -> dict[Load, set[str]]:
        """Return each earlier reading of the same file that this one replaces, with the people for whom it does."""
        earlier = {}
        for other in self.of_file(str(load.sha256)) if load.id in self.stored else ():
            if other.format != MIGRATED and (other.reading, other.kind) != (load.reading, load.kind):
                # If the column of names was wrong, so are the people that it gave.
                names = [each.reading.get("columns", {}).get("user") for each in (load, other)]
                users = (
                    other.users
                    if names[0] != names[1] and not (load.named or other.named)
                    else other.users & load.users
                )
                if users or not other.users:
                    earlier[other] = set(users)
        return earlier


def _id(seed: str) -> str:
    return f"l{seed[:9]}"
