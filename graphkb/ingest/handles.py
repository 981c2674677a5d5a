"""Accounts of which a table gives only the handle. Their posts stay the person's own, with the keys that they had."""

from itertools import count

import polars as pl

from graphkb.core.types import Row
from graphkb.store.graph import Graph

BY_HANDLE = "handle "
"""The id of such an account starts with this."""


def handle_accounts(graph: Graph, posts: pl.DataFrame) -> list[Row]:
    """Return an account for each handle of posts that have no account's id, unless it is just the person's name."""
    handle, user = (pl.col(name).str.strip_prefix("@").str.to_lowercase() for name in ("handle", "user"))
    accounts = (
        posts.filter(pl.col("account").is_null() & (handle != ""))
        .with_columns(id=BY_HANDLE + handle)
        .filter((handle != user).any().over("user", "source"))
        .unique(["user", "source", "id"], keep="last", maintain_order=True)
        .select("user", "source", "id", pl.col("handle").str.strip_prefix("@"))
        .to_dicts()
    )
    owners: dict[tuple[str | None, str], str] = {}
    if accounts:
        stored = graph.read("ingest/load/accounts_like", accounts=accounts)
        owners = {(row["source"], row["id"]): row["user"] for row in stored}
    for account in accounts:
        # Several people may have had one handle, and each has an account of their own.
        source, first = account["source"], account["id"]
        ids = (f"{first} {number}" if number else first for number in count())
        account["id"] = next(id for id in ids if owners.setdefault((source, id), account["user"]) == account["user"])
    return accounts
