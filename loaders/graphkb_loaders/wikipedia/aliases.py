"""What articles are called: an `alias`, a `title`, and perhaps a count of links or a probability.

A file with `alias` in its name needs no header. The folder's name is the wiki's.
"""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch, Wiki, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import number, trimmed
from graphkb_loaders.tables.table import Table, open_table
from graphkb_loaders.wikipedia.titles import title

_FIELDS = ["alias", "title", "weight"]
_BATCH_LINES = 200_000


def detect(source: Source) -> bool:
    """Say whether this is a table of aliases."""
    if "alias" in source.path.name.lower():
        return _headed(source, Options()) is not None or "\t" in source.head
    return "alias" in source.head[:2000].lower() and _headed(source, Options()) is not None


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the aliases. One without a weight has the weight 1."""
    table = _headed(source, options)
    for frame in table.rows(_FIELDS) if table else _without_header(source):
        rows = frame.select(
            "line",
            "problem",
            title(pl.col("title")),
            name="alias",
            weight=pl.when(pl.col("weight").is_null()).then(1.0).otherwise(number("weight")),
        )
        rules = [
            (pl.col("name").is_null() | pl.col("title").is_null(), "not an alias and a title"),
            ((pl.col("weight") < 0).fill_null(True), "its weight is no probability and no count"),
        ]
        yield checked("aliases", rows, rules, Wiki(source.folders[-1]))


def _headed(source: Source, options: Options) -> Table | None:
    table = open_table(source, options)
    return table if table and table.has("alias", "title") and not table.has("time") else None


def _without_header(source: Source) -> Iterator[pl.DataFrame]:
    cell = pl.col("text").str.strip_chars_end().str.splitn("\t", 4).struct
    for lines in in_chunks(source.lines(), _BATCH_LINES):
        frame = pl.DataFrame(lines, schema=["line", "text"], orient="row").filter(pl.col("text").str.contains(r"\S"))
        yield frame.select(
            "line",
            *(trimmed(cell[at]).alias(name) for at, name in enumerate(_FIELDS)),
            problem=pl.when(cell[3].is_not_null()).then(pl.lit("more than three fields")),
        )
