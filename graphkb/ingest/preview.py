"""`load --dry-run`: how each file would be read. It touches neither the home folder nor the database."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import polars as pl

from graphkb.core.progress import Reporter
from graphkb.core.results import LoadReport, Preview
from graphkb.ingest.options import LoadOptions
from graphkb.ingest.owners import NOBODY, note_lookalikes
from graphkb.ingest.recognition import explained, is_personal, recognise
from graphkb.ingest.zoneless import Zoneless
from graphkb_loaders.base import InputError
from graphkb_loaders.registry import Reader
from graphkb_loaders.sources import Source

_RECORDS, _BATCHES, _PROBLEMS = 3, 4, 5


def preview(inputs: Sequence[Path | Source], options: LoadOptions, reporter: Reporter) -> LoadReport:
    """Read the start of each file."""
    report, zoneless = LoadReport(), Zoneless()
    with ExitStack() as stack:
        for reader, user in recognise(inputs, options, options.reading, report, reporter, stack):
            try:
                report.previews.append(_preview(reader, user, options, reporter, zoneless))
            except InputError as error:
                report.failures.append((str(reader.source.path), explained(error)))
            reader.source.forget_head()
    zoneless.say(reporter)
    note_lookalikes(reporter, {user for each in report.previews for user in each.users})
    return report


def _preview(
    reader: Reader, given: str | None, options: LoadOptions, reporter: Reporter, zoneless: Zoneless
) -> Preview:
    path, table = str(reader.source.path), reader.table
    batch = None
    # A map is read whole before it gives anything.
    for each in islice(reader.batches(), 0 if reader.kind == "map" else _BATCHES):
        zoneless.add(path, each)
        for note in each.notes:
            reporter.note(f"{path}: {note}")
        if each.counted and each.table not in ("messages", "deletions"):
            batch = each
            break
    rows = batch.rows if batch else pl.DataFrame()
    users: list[str] = []
    if is_personal(reader.kind) and len(rows):
        names = [name for name in ("user", "handle", "account_id") if name in rows.columns]
        users = (
            [given]
            if given
            else rows.select(pl.coalesce(*names, pl.lit(NOBODY))).to_series().unique(maintain_order=True).to_list()
        )
    first = [
        {name: value for name, value in row.items() if value is not None and name != "user"}
        for row in rows.head(_RECORDS).to_dicts()
    ]
    zone = _zone(reader, options) if "time" in rows.columns else None
    return Preview(
        path,
        reader.format,
        reader.kind,
        users,
        table.columns if table else {},
        zone,
        first,
        list(batch.skipped[:_PROBLEMS]) if batch else [],
    )


def _zone(reader: Reader, options: LoadOptions) -> str:
    table = reader.table
    if table and table.zone is not None:
        return f"that of the heading {table.columns['time']!r}"
    if table and table.has("timezone"):
        return f"each row's, from the column {table.columns['timezone']!r}"
    return f"each time's own; {options.timezone or 'UTC'} where it names none"
