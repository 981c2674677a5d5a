"""Two tab-separated titles a line: `categories.tsv` (child, parent) or `article_categories.tsv`.

The two look alike inside, so the name tells them apart. The folder's name is the wiki's.
"""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch, Wiki, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Source
from graphkb_loaders.wikipedia.titles import category_title, title

_BATCH_LINES = 200_000
_HEADER = r"(?i)^(child|category|subcategory|article|title)\t(parent|category)\s*$"


def detect(source: Source) -> bool:
    """Say whether this is named for categories, and has two titles on most lines."""
    lines = [line for line in source.head.split("\n")[:50] if line.strip()]
    pairs = sum(line.strip().count("\t") == 1 for line in lines)
    return "categor" in source.path.name.lower() and pairs > 0 and 2 * pairs >= len(lines)


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the links from categories, or from articles, to their categories."""
    wiki = Wiki(source.folders[-1])
    of_articles = "article" in source.path.name.lower()
    table, upper = ("memberships", "category") if of_articles else ("subcategories", "parent")
    cell = pl.col("text").str.strip_chars_end().str.splitn("\t", 3).struct
    for lines in in_chunks(source.lines(), _BATCH_LINES):
        frame = (
            pl.DataFrame(lines, schema=["line", "text"], orient="row")
            .filter((pl.col("line") > 1) | ~pl.col("text").str.contains(_HEADER))
            .select(
                "line",
                (title if of_articles else category_title)(cell[0]).alias("title"),
                category_title(cell[1]).alias(upper),
                surplus=cell[2],
            )
        )
        bad = pl.col("title").is_null() | pl.col(upper).is_null() | pl.col("surplus").is_not_null()
        yield checked(table, frame, [(bad, "not two titles with a tab between them")], wiki)
