"""Beginning and ending the load of a phone or a follow. The caller holds the write lock."""

import secrets
import time
from collections.abc import Collection

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.types import Row
from graphkb.ingest.admission import Admission
from graphkb.ingest.live.intake import consent_text, take_in
from graphkb.ingest.owners import Owners, note_lookalikes
from graphkb.ingest.register import Register
from graphkb.ingest.unloading import take_back
from graphkb.ingest.versions import Records
from graphkb.store.attributes import consent_windows
from graphkb.store.fingerprints import settle
from graphkb.store.loads import Load, count_records, read_loads
from graphkb.store.records import ACCOUNTS
from graphkb.store.spool import Phone, opened
from graphkb.store.store import Store
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import typed


def begin(store: Store, user: str | None, wanted: Load, readmit: bool, account: Row | None = None) -> Load:
    """Store a load, and its person if they are new. An account or a feed that was followed before goes on as its load.

    The `account`, with its `account_id` and `handle`, is the person's at once, and so are its archives.
    """
    register, graph = Register(store), store.graph
    known = (each for each in register.stored.values() if wanted.options and each.format == wanted.format)
    load = next((each for each in known if each.options.get("account") == wanted.options["account"]), wanted)
    if user is not None:
        if load.users - {user}:
            raise GraphkbError(f"that account is followed for {min(load.users)!r}; `unload {load.id}` takes it back")
        rows = typed("posts", pl.DataFrame([{"source": load.format, **(account or {}), "user": user}]))
        try:
            Admission(store, readmit).admitted(Owners(graph).assign(rows, user, ()), typed=True)
        except InputError as error:
            raise GraphkbError(str(error)) from error
        note_lookalikes(store.reporter, [user], store.users())
    register.claim({load: [user] if user else []})
    graph.write("ingest/live/set", load=load.id, live=True)
    graph.write("ingest/attributes/arrive")
    if user and account:
        accounts = rows.select("user", "source", "handle", id="account_id").to_dicts()
        Records(graph, ACCOUNTS, register.dates).add(accounts, load.id)
        settle(store)
    return load


def new_load(format: str, kind: str, address: str | None = None, options: Row | None = None) -> Load:
    """Return a load that is not stored yet."""
    now, id = time.time_ns() // 1_000_000, f"l{secrets.token_hex(5)[:9]}"
    return Load(id, now, format, kind, now, options or {}, address, named=kind != "news", live=True)


def new_secret(store: Store, load: Load) -> str:
    """Return a phone's secret, which is not stored. Any earlier one stops working."""
    secret = secrets.token_hex(16)
    with opened(store.home) as spool:
        spool.admit(Phone(load.id, load.format, consent_text(load, consent_windows(store.graph))), secret)
    return secret


def named(store: Store, name: str, kinds: Collection[str], command: str, address: str | None = None) -> Load:
    """Return the live load that has this id or address, or is this person's only one, or theirs at an `address`."""
    loads = [load for load in read_loads(store.graph) if load.live and load.kind in kinds]
    loads = [load for load in loads if address in (None, load.path)]
    found = [load for load in loads if name in (load.id, load.path)] or [load for load in loads if name in load.users]
    if len(found) != 1:
        what = f"several {command}s" if found else f"no {command}"
        raise GraphkbError(f"{name!r} names {what}; take an id from `{command} list`")
    return found[0]


def end(store: Store, load: Load) -> int:
    """Let a load bring no more, and return how many records it keeps. A phone that has sent none goes."""
    with opened(store.home) as spool:
        spool.admit(Phone(load.id, load.format, None), None)
        take_in(store)
        store.graph.write("ingest/live/set", load=load.id, live=None)
        spool.drop([load.id])
    if not (records := count_records(store, sorted(load.users))[load.id]) and load.kind == "fixes":
        take_back(store, {load: set(load.users)}, Register(store).dates)
    return records
