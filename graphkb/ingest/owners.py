"""Whose each record is."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

import polars as pl

from graphkb.core.progress import Reporter, some_of
from graphkb.store.graph import Graph
from graphkb_loaders.base import InputError

NOBODY = "me"


def note_lookalikes(reporter: Reporter, names: Collection[str], others: Iterable[str] = ()) -> None:
    """Say which names may be another, typed differently. They stay apart, since ids can differ by case alone."""
    spellings = defaultdict(set)
    for name in (*names, *others):
        spellings[" ".join(unicodedata.normalize("NFKC", name).casefold().split()).strip("@.,;")].add(name)
    alike = [sorted(each) for each in spellings.values() if len(each) > 1 and any(name in names for name in each)]
    if alike:
        reporter.note(
            "These names differ only in how they are typed, and count as different people: "
            f"{some_of([' and '.join(map(repr, each)) for each in sorted(alike)])}. `users merge` joins them."
        )


class Owners:
    """Names the user of each record in one load.

    In order: the user given for the file, the record's own `user`, its account's user, and `me`.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._former = {row["name"]: row for row in graph.read("ingest/identity/former_names")}
        self.folded: dict[str, set[str]] = defaultdict(set)
        """For each user, the other names whose records became theirs."""

    def present_name(self, name: str, readers: Collection[str], typed: bool = False) -> str:
        """Return who a name stands for, given the `readers` for whom the same file was loaded before.

        A name that was renamed or merged away follows its person, so that files can be loaded again. It does not once
        it is someone else's, or where it was `typed` for a file that is new.
        """
        if (former := self._former.get(name)) is None or name in readers:
            return name
        if former["user"] not in readers and (typed or former["taken"]):
            return name
        self.folded[former["user"]].update((name, former["user"]))
        return str(former["user"])

    def assign(self, rows: pl.DataFrame, given: str | None, readers: Collection[str]) -> pl.DataFrame:
        """Fill in `user` where anything names one, and `account` for posts."""
        if given is not None:
            named = rows.select(pl.coalesce(*(name for name in ("user", "handle") if name in rows.columns))).to_series()
            self.folded[given].update(named.drop_nulls().unique())
            rows = rows.with_columns(user=pl.lit(given))
        elif self._former:
            names = {
                name: self.present_name(name, readers) for name in self._former.keys() & set(rows["user"].unique())
            }
            rows = rows.with_columns(pl.col("user").replace(names))
        if "account_id" in rows.columns:
            rows = rows.with_columns(account=pl.col("source").fill_null("") + ":" + pl.col("account_id"))
            if rows["account"].is_not_null().any():
                rows = self._by_account(rows)
        return rows

    def _by_account(self, rows: pl.DataFrame) -> pl.DataFrame:
        accounts = (
            rows.drop_nulls("account")
            .sort("time", maintain_order=True)
            .group_by("account", maintain_order=True)
            .agg(pl.col("handle", "user").drop_nulls().last())
            .to_dicts()
        )
        found = {row["account"]: row for row in self._graph.read("ingest/load/known_accounts", rows=accounts)}
        taken: set[str] = set()
        for each in accounts:
            owner = found[each["account"]]["user"]
            if owner and each["user"] not in (None, owner):
                raise InputError(
                    f"the account {each['handle'] or each['account']} belongs to {owner!r}, not {each['user']!r}; "
                    "`users merge` or `users rename` changes that, and `unload` takes a wrong load back"
                )
            if not (owner or each["user"]):
                # A handle is not a person: the same one may be someone else's on another network, or in another year.
                name = each["handle"] or each["account"]
                clash = found[each["account"]]["name_taken"] or name in taken
                owner = f"{name} ({each['account']})" if clash else name
            each["user"] = owner or each["user"]
            taken.add(each["user"])
        users = {each["account"]: each["user"] for each in accounts}
        return rows.with_columns(user=pl.coalesce(pl.col("account").replace_strict(users, default=None), "user"))
