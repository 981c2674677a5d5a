"""Storing a map, a part at a time, so that a country's takes no more memory than a town's."""

from collections.abc import Iterable
from pathlib import Path

from graphkb.core.results import Loaded
from graphkb.ingest.register import Register
from graphkb.store.loads import Load
from graphkb.store.maps import map_credit, write_map, write_part
from graphkb.store.store import Store
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import Batch


def load_map(
    store: Store, register: Register, load: Load, batches: Iterable[Batch], report: Loaded, spool: Path
) -> None:
    """Store all of a map or, if its file breaks off, nothing. `spool` is a working folder."""
    parts: list[Path] = []
    for batch in batches:
        parts.append(spool / f"{load.id}-{len(parts)}.parquet")
        write_part(batch.rows, parts[-1])
        report.read += len(batch.rows)
    if not report.read:
        raise InputError("the map holds no street, railway, building or venue")
    is_new, load.records = load.id not in register.stored, report.read
    # The load comes first. A map without one could not be taken back, and a load without its map can be run again.
    register.claim({load: ()})
    write_map(store.home, load, parts)
    report.added = report.read * is_new
    if credit := map_credit(store.home):
        store.reporter.note(f"The map's data is {credit}")
