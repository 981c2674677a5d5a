"""Which of people's records may be stored: none of the forgotten, and none outside a person's consent."""

import polars as pl

from graphkb.core.progress import counted, some_of
from graphkb.ingest.consent import within
from graphkb.ingest.names import Spellings, account_trace, name_trace, reposted_traces
from graphkb.store.attributes import consent_windows, read_awaited
from graphkb.store.forgotten import Forgotten
from graphkb.store.store import Store
from graphkb_loaders.base import InputError

READMIT = "if they have consented anew, or this is someone else, add --readmit"


class Admission:
    """Sifts the rows of one command. With `readmit`, people who were forgotten may come back."""

    def __init__(self, store: Store, readmit: bool) -> None:
        self._store, self._readmit = store, readmit
        self._users, self._forgotten = set(store.users()), Forgotten(store.home)
        self._awaited = Spellings(read_awaited(store.graph)["user"])
        self._windows = consent_windows(store.graph)
        self._barred: set[str] = set()
        self._outside = self._reposts = 0

    def admitted(self, rows: pl.DataFrame, typed: bool) -> pl.DataFrame:
        """Return those of a loader's rows that may be stored. `typed` says that their user was named for them."""
        newcomers = sorted(set(rows["user"].unique()) - self._users)
        for name in newcomers:
            if (like := self._awaited.like(name)) not in ([], [name]):
                raise InputError(
                    f"{name!r} differs from the awaited {like[0]!r} only in zeros or letter case, and would not get "
                    "their consent window; spell it alike in both, and run `users attributes` or `load` again"
                )
        if self._forgotten:
            if barred := self._among_forgotten(rows, newcomers):
                if typed:
                    raise InputError(f"{barred[0]!r}, or their account, was forgotten; {READMIT}")
                self._barred.update(barred)
            rows = self._without_their_reposts(rows.remove(pl.col("user").is_in(barred)))
        kept = within(rows, self._windows)
        self._outside += len(rows) - len(kept)
        return kept

    def finish(self) -> None:
        """Give those who were awaited their attributes, and say what was left out."""
        self._store.graph.write("ingest/attributes/arrive")
        note = self._store.reporter.note
        if self._outside:
            note(f"Stored none of {counted(self._outside, 'record')} outside their person's consent.")
        if self._barred:
            note(f"Stored nothing of {some_of(sorted(self._barred))}, who had been forgotten; {READMIT}.")
        if self._reposts:
            note(f"Stored none of {counted(self._reposts, 'repost')} of what forgotten people wrote.")

    def _among_forgotten(self, rows: pl.DataFrame, names: list[str]) -> list[str]:
        traces = {name: {name_trace(name)} for name in names}
        if "account_id" in rows.columns:
            for user, source, *ids in rows.select("user", "source", "account_id", "handle").unique().iter_rows():
                if user in traces:
                    traces[user].update(account_trace(source, id) for id in filter(None, ids))
        found = {name: own for name, own in traces.items() if any(each in self._forgotten for each in own)}
        if found and self._readmit:
            self._forgotten.change(removed=set().union(*found.values()))
            return []
        return list(found)

    def _without_their_reposts(self, rows: pl.DataFrame) -> pl.DataFrame:
        if "repost" not in rows.columns or not rows["repost"].any():
            return rows
        posts = rows.select("repost", "source", "text", "author_reposted").iter_rows(named=True)
        theirs = pl.Series([any(each in self._forgotten for each in reposted_traces(post)) for post in posts])
        self._reposts += int(theirs.sum())
        return rows.filter(~theirs)
