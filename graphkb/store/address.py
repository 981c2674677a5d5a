"""Which server a home uses: its own, or the one given to `db connect`."""

import dataclasses
import json
from dataclasses import dataclass, field

from graphkb.core.paths import write_text
from graphkb.server.config import LOOPBACK
from graphkb.server.local import LocalServer
from graphkb.store.files import CONNECTION
from graphkb.store.home import Home


@dataclass(frozen=True)
class Address:
    """Where a Neo4j database is, and how to log in."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None


def local_address(server: LocalServer) -> Address:
    """Start the home's own server if need be."""
    return Address(f"bolt://{LOOPBACK}:{server.start().bolt}", "neo4j", server.password, "neo4j")


def connected_address(home: Home) -> Address | None:
    """Return the server that `db connect` named, or None if the home uses its own."""
    file = home.file(CONNECTION)
    return Address(**json.loads(file.read_text(encoding="utf-8"))) if file.exists() else None


def remember_address(home: Home, address: Address | None) -> None:
    """Use this server from now on, or with None the home's own."""
    if address is None:
        home.remove(CONNECTION)
    else:
        write_text(home.new_file(CONNECTION), json.dumps(dataclasses.asdict(address), indent=2))
