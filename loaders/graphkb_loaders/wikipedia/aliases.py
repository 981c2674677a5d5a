"""What articles are called: an `alias`, a `title`, and perhaps a count of links or a probability.

A file with `alias` in its name needs no header. The folder's name is the wiki's.
"""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch, Wiki, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import number, trimmed, whole_number
from graphkb_loaders.tables.delimited import Header, read_rows
from graphkb_loaders.tables.table import Table, open_table
from graphkb_loaders.wikipedia.titles import title

_FIELDS = ["alias", "title", "weight"]
_BATCH_LINES = 200_000
# Among probabilities 1.000 is one, and among counts it is a thousand.
_WEIGHT = pl.coalesce(pl.when(number("weight").max() > 1).then(whole_number("weight")), number("weight"))


def detect(source: Source) -> bool:
    """Say whether this is a table of aliases."""
    if "alias" in source.path.name.lower():
        table = open_table(source, Options())
        # A table of people's posts may have that name too.
        return not (table and table.has("time")) and bool(_headed(source, Options()) or _separator(source))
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
            weight=pl.when(pl.col("weight").is_null()).then(1.0).otherwise(_WEIGHT),
        )
        rules = [
            (pl.col("name").is_null() | pl.col("title").is_null(), "not an alias and a title"),
            ((pl.col("weight") < 0).fill_null(True), "its weight is no probability and no count"),
        ]
        yield checked("aliases", rows, rules, Wiki(source.folders[-1]))


def _headed(source: Source, options: Options) -> Table | None:
    table = open_table(source, options)
    return table if table and table.has("alias", "title") and not table.has("time") else None


def _separator(source: Source) -> str | None:
    lines = [line for line in source.head.split("\n")[:50] if line.strip()]
    if source.head.lstrip().startswith(("{", "[", "<")):
        return None
    return next((each for each in "\t;," if 2 * sum(each in line for line in lines) > len(lines)), None)


def _without_header(source: Source) -> Iterator[pl.DataFrame]:
    if (separator := _separator(source)) and separator != "\t":
        header = Header(0, separator, _FIELDS)
        for frame in read_rows(source, header, dict(zip(_FIELDS, _FIELDS, strict=True))):
            yield frame.filter(pl.any_horizontal(pl.col(_FIELDS).is_not_null()))
        return
    # Aliases hold stray quotes, so between tabs only a whole line of quoted cells is taken to be quoted.
    line = pl.col("text").str.strip_chars_end()
    bare = line.str.replace_all(r'^"|"(\t)"?|"$', "${1}").str.replace_all('""', '"', literal=True)
    cell = pl.when(line.str.contains(r'^"[^\t]*"\t"')).then(bare).otherwise(line).str.splitn("\t", 4).struct
    for lines in in_chunks(source.lines(), _BATCH_LINES):
        frame = pl.DataFrame(lines, schema=["line", "text"], orient="row").filter(pl.col("text").str.contains(r"\S"))
        yield frame.select(
            "line",
            *(trimmed(cell[at]).alias(name) for at, name in enumerate(_FIELDS)),
            problem=pl.when(cell[3].is_not_null()).then(pl.lit("more than three fields")),
        )
