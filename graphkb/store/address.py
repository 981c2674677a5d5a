"""Which server a home uses: its own, or the one given to `db connect`."""

import dataclasses
import json
from dataclasses import dataclass, field

from graphkb.server.config import LOOPBACK
from graphkb.server.local import LocalServer
from graphkb.store.home import Home, write_text

_FILE = "connection.json"


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None


def local_address(server: LocalServer) -> Address:
    """Start the home's own server if need be."""
    return Address(f"bolt://{LOOPBACK}:{server.start().bolt}", "neo4j", server.password, "neo4j")


def connected_address(home: Home) -> Address | None:
    file = home.path / _FILE
    return Address(**json.loads(file.read_text(encoding="utf-8"))) if file.exists() else None


def remember_address(home: Home, address: Address | None) -> None:
    if address is None:
        (home.path / _FILE).unlink(missing_ok=True)
    else:
        write_text(home.folder() / _FILE, json.dumps(dataclasses.asdict(address), indent=2))
