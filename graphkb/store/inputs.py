"""The record of which files were loaded, for the manifest."""

import json
from collections.abc import Iterable
from typing import Any

from graphkb.store.home import Home, write_text
from graphkb_loaders.sources import Source

FILE = "inputs.json"


class Inputs:
    def __init__(self, home: Home) -> None:
        self._home, self._file = home, home.path / FILE
        self._stored = self._file.read_text(encoding="utf-8") if self._file.exists() else "{}"
        self.entries: dict[str, dict[str, Any]] = json.loads(self._stored)

    def add(self, source: Source, format: str, options: dict[str, Any], users: Iterable[str]) -> None:
        digest = source.sha256()
        entry = {"sha256": digest, "name": source.path.name, "bytes": source.size, "format": format, "options": options}
        self.entries.setdefault(f"{digest} {json.dumps(options, sort_keys=True)}", entry | {"users": sorted(users)})

    def rename(self, old: str, new: str) -> None:
        for entry in self.entries.values():
            entry["users"] = sorted({new if user == old else user for user in entry["users"]})
            if entry["options"].get("user") == old:
                entry["options"]["user"] = new
        self.entries = {
            f"{each['sha256']} {json.dumps(each['options'], sort_keys=True)}": each for each in self.entries.values()
        }

    def forget(self, users: set[str]) -> None:
        """A file that was theirs alone goes; one that they shared with others loses its name, which may be theirs."""
        for key, entry in list(self.entries.items()):
            if users & set(entry["users"]):
                entry.update(name=None, users=sorted(set(entry["users"]) - users))
                if not entry["users"]:
                    del self.entries[key]

    def save(self) -> None:
        if (text := json.dumps(self.entries, indent=1)) != self._stored:
            write_text(self._file, text)
