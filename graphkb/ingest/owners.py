"""Whose each record is."""

from collections import defaultdict

import polars as pl

from graphkb.store.graph import Graph
from graphkb_loaders.base import InputError

NOBODY = "me"


class Owners:
    """Names the user of each record in one load.

    In order: the user given for the file, the record's own `user`, its account's user, and `me`.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._renamed: dict[str, str] = dict(graph.read("ingest/identity/former_names")[0]["names"])
        self.folded: dict[str, set[str]] = defaultdict(set)
        """For each user, the other names whose records became theirs."""

    def assign(self, rows: pl.DataFrame, given: str | None) -> pl.DataFrame:
        """Fill in `user` where anything names one, and store the accounts that the rows name."""
        if given is not None:
            named = rows.select(pl.coalesce(*(name for name in ("user", "handle") if name in rows.columns))).to_series()
            self.folded[given].update(named.drop_nulls().unique())
            rows = rows.with_columns(user=pl.lit(given))
        if self._renamed:
            for former in self._renamed.keys() & set(rows["user"].unique()):
                self.folded[self._renamed[former]].update((former, self._renamed[former]))
            rows = rows.with_columns(pl.col("user").replace(self._renamed))
        if "account_id" in rows.columns and rows["account_id"].is_not_null().any():
            rows = self._by_account(rows)
        return rows

    def _by_account(self, rows: pl.DataFrame) -> pl.DataFrame:
        account = pl.col("source").fill_null("") + ":" + pl.col("account_id")
        rows = rows.with_columns(account=account)
        accounts = (
            rows.drop_nulls("account")
            .sort("time", maintain_order=True)
            .group_by("account", maintain_order=True)
            .agg(pl.col("source", "account_id", "handle", "user").drop_nulls().last())
            .to_dicts()
        )
        found = {row["account"]: row for row in self._graph.read("ingest/load/known_accounts", rows=accounts)}
        taken: set[str] = set()
        for each in accounts:
            owner = found[each["account"]]["user"]
            if owner and each["user"] not in (None, owner):
                raise InputError(
                    f"the account {each['handle'] or each['account']} belongs to {owner!r}, not {each['user']!r}; "
                    "`users merge` or `users rename` changes that"
                )
            if not (owner or each["user"]):
                # A handle is not a person: the same one may be someone else's on another network, or in another year.
                name = each["handle"] or each["account"]
                clash = found[each["account"]]["name_taken"] or name in taken
                owner = f"{name} ({each['account']})" if clash else name
            each["user"] = owner or each["user"]
            taken.add(each["user"])
        self._graph.write("ingest/load/accounts", rows=accounts)
        users = {each["account"]: each["user"] for each in accounts}
        return rows.with_columns(user=pl.coalesce(pl.col("account").replace_strict(users, default=None), "user"))
