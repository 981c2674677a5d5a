"""From the spool into the store: the fixes that phones have sent, and the legs that those state."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import datetime

import polars as pl

from graphkb.core.results import Loaded
from graphkb.core.types import Row
from graphkb.ingest.consent import within
from graphkb.ingest.log_buffer import LogBuffer
from graphkb.ingest.register import Register
from graphkb.ingest.writers import Writer
from graphkb.store.attributes import Window, consent_windows
from graphkb.store.fingerprints import settle
from graphkb.store.frames import by_user
from graphkb.store.loads import Load
from graphkb.store.records import FIXES, LEGS
from graphkb.store.spool import Phone, has_spool, opened
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME
from graphkb_loaders.locations.fixes import fix_batch
from graphkb_loaders.locations.legs import legs_of_fixes
from graphkb_loaders.locations.phones import Fix, timed

_AT_ONCE = 100_000
_CLOCKS_DIFFER_S = 86_400
_MICROSECONDS = pl.col("time").dt.epoch("us")


def consent_text(load: Load, windows: Mapping[str, Window]) -> str | None:
    """Return the window of a load's person as the spool keeps it."""
    window = next((windows[user] for user in sorted(load.users) if user in windows), None)
    return window and json.dumps([end and end.isoformat() for end in window])


def consented(calls: Sequence[tuple[Phone, list[Fix]]]) -> list[list[Fix]]:
    """Return each call's fixes, without those outside its phone's window."""
    bound = [(phone, fix) for phone, fixes in calls if phone.consent for fix in fixes]
    if not bound:
        return [fixes for _, fixes in calls]
    windows = {
        phone.load: Window(*(end and datetime.fromisoformat(end) for end in json.loads(phone.consent)))
        for phone, _ in calls
        if phone.consent
    }
    frame = timed([(phone.load, fix) for phone, fix in bound])
    frame = frame.with_columns(pl.col("lat", "lon").cast(pl.Float64, strict=False))
    placed = (pl.col("lat").abs() <= 90) & (pl.col("lon").abs() <= 180)
    inside = {id(bound[line][1]) for line in within(frame.filter(placed), windows)["line"]}
    return [[fix for fix in fixes if not phone.consent or id(fix) in inside] for phone, fixes in calls]


def take_in(store: Store) -> None:
    """Tell the inbox of the present consent windows, and store the fixes that wait.

    The caller holds the write lock. If this breaks off, the fixes still wait, and storing one again adds nothing.
    """
    if not has_spool(store.home):
        return
    register, windows = Register(store), consent_windows(store.graph)
    phones = {id: load for id, load in register.stored.items() if load.live and load.kind == FIXES.name and load.users}
    with opened(store.home) as spool:
        spool.set_consent({id: consent_text(load, windows) for id, load in phones.items()})
        of_loads = {id: windows[user] for id, load in phones.items() for user in load.users if user in windows}
        after, until = 0, spool.latest() or 0
        while some := spool.waiting(after, until, _AT_ONCE):
            after = some[-1][0]
            # The others belong to another database than the one that the home is connected to.
            if not (some := [each for each in some if each[1] in phones]):
                continue
            frame = timed([(load, fix) for _, load, fix in some])
            batch = fix_batch(frame)
            states = {load: contact.state for load, contact in spool.contacts().items()}
            legs, states = _legs(frame, states)
            _store(store, register, within(batch.rows, of_loads), within(legs, of_loads))
            problems = {some[line][1]: f"a message was left out: {why}" for line, why in batch.skipped}
            spool.release((number for number, _, _ in some), states, problems)


def _store(store: Store, register: Register, fixes: pl.DataFrame, legs: pl.DataFrame) -> None:
    """The tables have each load's id in the place of its user."""

    def owned(rows: pl.DataFrame) -> list[tuple[pl.DataFrame, Load]]:
        loads = ((own, register.stored[id]) for id, own in by_user(rows).items())
        return [(own.with_columns(user=pl.lit(min(load.users))), load) for own, load in loads]

    with closing(LogBuffer(store, register, FIXES)) as buffer:
        for rows, load in owned(fixes):
            buffer.add(rows, load, Loaded(load.id, load.format, load.kind))
        buffer.flush()
    writer = Writer(store.graph, register)
    for rows, load in owned(legs):
        writer.write(LEGS, rows, load)
    settle(store)


def _legs(fixes: pl.DataFrame, states: Mapping[str, Row]) -> tuple[pl.DataFrame, dict[str, Row]]:
    """Return the legs as a file of all the fixes would give them, and each load's next state.

    A state has the last fix that was looked at, and the last leg, which the next fixes may prolong.
    """
    schema = {"user": pl.String(), "time": TIME, "mode": pl.String()}
    carried = [(load, *states[load]["fix"]) for load in fixes["user"].unique() if "fix" in states.get(load, {})]
    last = pl.DataFrame(carried, schema | {"time": pl.Int64()}, orient="row").cast({"time": TIME})
    fixes = fixes.select(list(schema)).join(last.select("user", seen="time"), on="user", how="left")
    fresh = (pl.col("time") > pl.col("seen")).fill_null(True) & (time.time() + _CLOCKS_DIFFER_S > _MICROSECONDS / 1e6)
    fixes = pl.concat([last, fixes.filter(fresh).drop("seen")]).sort("user", "time", maintain_order=True)
    latest = fixes.group_by("user").agg(_MICROSECONDS.last(), pl.last("mode"))
    states = {load: states.get(load, {}) | {"fix": fix} for load, *fix in latest.iter_rows()}
    legs, starts = legs_of_fixes(fixes.with_columns(line=0)).rows, []
    for load, mode, start, end in legs.select("user", "mode", _MICROSECONDS, pl.col("end").dt.epoch("us")).iter_rows():
        before = states[load].get("leg")
        starts.append(before[1] if before and (before[0], before[2]) == (mode, start) else start)
        states[load]["leg"] = [mode, starts[-1], end]
    return legs.with_columns(time=pl.Series(starts, dtype=pl.Int64).cast(TIME)), states
