"""The tokens with which programs read over HTTP. Only their hashes are kept, and no backup has those."""

import json
import secrets
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from graphkb.core.grants import Grant
from graphkb.core.hashing import secret_hash
from graphkb.core.paths import write_text
from graphkb.core.types import Row
from graphkb.store.files import TOKENS
from graphkb.store.home import Home
from graphkb.store.store import Store


def read_tokens(home: Home) -> dict[str, Row]:
    """Return each token's `id`, `users`, what is `allowed` and when it was `made`, by its hash."""
    file = home.file(TOKENS)
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def grant_of(home: Home, token: str) -> Grant | None:
    """Return what a token allows, or None if it is unknown or withdrawn."""
    found = read_tokens(home).get(secret_hash(token))
    return Grant(found["users"] and tuple(found["users"]), frozenset(found["allowed"])) if found else None


def add_token(home: Home, grant: Grant) -> Row:
    """Store a new token, and return it with its `token`. Hold the write lock."""
    token, made = secrets.token_urlsafe(32), datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    row = {
        "id": f"t{secrets.token_hex(4)}",
        "users": grant.people and list(grant.people),
        "allowed": sorted(grant.allowed),
        "made": made,
    }
    with home.lock("tokens"):
        write_text(home.new_file(TOKENS), json.dumps(read_tokens(home) | {secret_hash(token): row}))
    return row | {"token": token}


def withdraw(home: Home, unwanted: Callable[[Row], bool]) -> None:
    """Delete some tokens. That does not wait for the write lock."""
    with home.lock("tokens"):
        if (kept := {hash: row for hash, row in read_tokens(home).items() if not unwanted(row)}) != read_tokens(home):
            write_text(home.new_file(TOKENS), json.dumps(kept))


def remove_people(store: Store, users: Sequence[str]) -> None:
    """Withdraw the tokens that name these people, since someone else may get their names."""
    withdraw(store.home, lambda row: not set(users).isdisjoint(row["users"] or ()))
