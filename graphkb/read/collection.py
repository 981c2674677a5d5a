"""How each phone and follow is doing."""

from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime, timedelta

import polars as pl

from graphkb.core.types import Row
from graphkb.store.files import FIXES
from graphkb.store.frames import Schema, to_frame
from graphkb.store.loads import Load, read_loads
from graphkb.store.parquet import read_tables
from graphkb.store.spool import Contact, has_spool, opened
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

DAYS = 14
_SILENT_AFTER_S = {"fixes": 86_400, "posts": DAYS * 86_400, "news": DAYS * 86_400}
_NO_SECRET = "it has no secret, since backups hold none; `device renew` makes one"
_SOURCES: Schema = {
    **dict.fromkeys(["load", "user", "kind", "format", "address", "error"], pl.String),
    **{"last_record": TIME, "heard": TIME, "coverage": pl.List(pl.Int64), "waiting": pl.Int64, "silent": pl.Boolean},
}


def first_day() -> date:
    """Return the first day of the last fortnight, in UTC."""
    return datetime.now(UTC).date() - timedelta(DAYS - 1)


def collection(store: Store, users: Collection[str] | None) -> pl.DataFrame:
    """Return a row for each live load of some people, or for all. The silent come first, then those with an error.

    `coverage` has the number of records on each day of the last fortnight, and `days` counts those with any.
    """
    loads = [load for load in read_loads(store.graph) if load.live and (users is None or load.users & set(users))]
    contacts: dict[str, Contact] = {}
    if has_spool(store.home):
        with opened(store.home) as spool:
            contacts = spool.contacts()
    since, now = first_day(), datetime.now(UTC).timestamp()
    rows = {load.id: _row(load, contacts.get(load.id, Contact({}))) for load in loads}
    posts, news, phones = ([load for load in loads if load.kind == kind] for kind in ("posts", "news", "fixes"))
    followed = store.graph.read(
        "read/followed_days", loads=[each.id for each in posts], feeds=[each.id for each in news], since=str(since)
    )
    for found in (*followed, *_days_of_phones(store, phones, since)):
        row = rows[found["load"]]
        row["last_record"] = max(found["last"], row["last_record"] or 0)
        if found["day"] in range(DAYS):
            row["coverage"][found["day"]] = found["records"]
    for row in rows.values():
        row["silent"] = not row["waiting"] and now - (row["last_record"] or 0) / 1000 > _SILENT_AFTER_S[row["kind"]]
    frame = to_frame(rows.values(), _SOURCES)
    frame = frame.with_columns(days=pl.col("coverage").list.filter(pl.element() > 0).list.len().cast(pl.Int64))
    return frame.sort(~pl.col("silent"), pl.col("error").is_null(), "last_record", "user", "load")


def _row(load: Load, contact: Contact) -> Row:
    lost = load.kind == "fixes" and not contact.has_secret
    return {
        **{"load": load.id, "user": min(load.users, default=None), "kind": load.kind, "format": load.format},
        **{"address": load.path, "error": _NO_SECRET if lost else contact.error, "waiting": contact.waiting},
        **{"heard": contact.heard and round(contact.heard) * 1000, "last_record": None, "coverage": [0] * DAYS},
    }


def _days_of_phones(store: Store, phones: Sequence[Load], since: date) -> list[Row]:
    """Earlier months are read only for the phones that have nothing since."""
    found: list[Row] = []
    day = (pl.col("time").dt.date() - since).dt.total_days().clip(-1)
    for recent in (True, False):
        ids = {phone.id for phone in phones} - {row["load"] for row in found}
        users = {user for phone in phones if phone.id in ids for user in phone.users}
        files = [file for user in users for file in store.home.files(FIXES, user)]
        days = read_tables(
            {file: "" for file in files if (file.stem >= f"{since:%Y-%m}") == recent},
            {"time": TIME, "load": pl.String},
            lambda fixes: fixes.group_by("load", day=day).agg(records=pl.len(), last=pl.max("time").dt.epoch("ms")),
        )
        days = days.filter(pl.col("load").is_in(ids))
        found += days.group_by("load", "day").agg(pl.sum("records"), pl.max("last")).to_dicts()
    return found
