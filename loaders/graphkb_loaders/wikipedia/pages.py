"""Whole pages, as the XML and CirrusSearch dumps have them, to a wiki's tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import polars as pl

from graphkb_loaders.batches import Batch, Wiki, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.wikipedia.titles import title

ARTICLE, CATEGORY = 0, 14
LEAD_CHARS = 2000
"""So much of each article is kept. It says what the article is about, at a twentieth of the size."""
_BATCH_PAGES = 10_000


@dataclass
class Page:
    """One page of a dump."""

    number: int
    namespace: int = -1
    title: str = ""
    """Without the namespace's name."""
    text: str = ""
    categories: list[str] = field(default_factory=list)
    hidden: bool = False
    redirect: str | None = None
    """The target, if this page is only another name for it."""
    aliases: list[str] = field(default_factory=list)
    problem: str | None = None


def page_batches(pages: Iterable[Page], wiki: Wiki) -> Iterator[Batch]:
    """Pages of other namespaces than articles and categories are passed over."""

    def batch(table: str, columns: str, rows: Iterable[tuple[object, ...]], counted: bool = True) -> Batch:
        schema = {name: {"line": pl.Int64, "hidden": pl.Boolean}.get(name, pl.String) for name in columns.split()}
        frame = pl.DataFrame(list(rows), schema=schema, orient="row")
        names = [name for name in schema if name in ("title", "category", "parent", "target")]
        frame = frame.with_columns(title(pl.col(names)))
        return replace(
            checked(table, frame, [(pl.any_horizontal(pl.col(names).is_null()), "an empty title")], wiki),
            counted=counted,
        )

    for some in in_chunks(pages, _BATCH_PAGES):
        real = [page for page in some if page.redirect is None]
        articles = [page for page in real if page.namespace == ARTICLE or page.problem]
        categories = [page for page in real if page.namespace == CATEGORY]
        moved = [
            (page, "Category:" * (page.namespace == CATEGORY)) for page in some if page.namespace in (ARTICLE, CATEGORY)
        ]
        rows = ((page.number, page.title, page.text[:LEAD_CHARS] or None, page.problem) for page in articles)
        yield batch("articles", "line title text problem", rows)
        yield batch("categories", "line title hidden", ((page.number, page.title, page.hidden) for page in categories))
        redirects = (
            (page.number, prefix + page.title, prefix + page.redirect) for page, prefix in moved if page.redirect
        )
        yield batch("redirects", "line title target", redirects)
        aliases = ((page.number, alias, page.title) for page in articles for alias in page.aliases)
        yield batch("redirects", "line title target", aliases, False)
        for table, upper, members in (("memberships", "category", articles), ("subcategories", "parent", categories)):
            links = ((page.number, page.title, name) for page in members for name in page.categories)
            yield batch(table, f"line title {upper}", links, False)
