"""Accounts that are only a handle: a table gives no more, or an account has given it up. No post names them."""

from itertools import count

import polars as pl

from graphkb.core.types import Row
from graphkb.store.graph import Graph

BY_HANDLE = "handle "
"""The id of such an account starts with this."""


def handle_accounts(graph: Graph, posts: pl.DataFrame, latest: dict[str, str]) -> list[Row]:
    """Return an account for each handle that no account with an id keeps, unless it is just the person's name.

    `latest` has each account's handle in the earlier parts of the same load, and is brought up to date.
    """
    handle, user = (pl.col(name).str.strip_prefix("@").str.to_lowercase() for name in ("handle", "user"))
    posts = posts.select("user", "source", "account", "handle", "time").filter(handle != "")
    bare = posts.filter(pl.col("account").is_null()).filter((handle != user).any().over("user", "source"))
    known = posts.drop_nulls("account").sort("time", maintain_order=True)
    last = known.unique("account", keep="last", maintain_order=True)
    before = last.with_columns(handle=pl.Series(map(latest.get, last["account"]), dtype=pl.String))
    latest.update(last.select("account", "handle").iter_rows())
    accounts = (
        pl.concat([bare, pl.concat([before, known]).filter(handle != handle.last().over("account"))])
        .with_columns(id=BY_HANDLE + handle)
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
