"""Whole pages, as the XML and CirrusSearch dumps have them, to a wiki's tables."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import polars as pl

from graphkb_loaders.batches import SCHEMAS, WIKI_TABLES, Batch, Wiki, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.wikipedia.titles import title

ARTICLE, CATEGORY = 0, 14
LEAD_CHARS = 2000
"""So much of each article is kept. It says what the article is about, at a twentieth of the size."""
_BATCH_PAGES = 10_000
_TYPES = {name: dtype for table in WIKI_TABLES for name, dtype in SCHEMAS[table].items()} | {"line": pl.Int64()}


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
    redirects: list[str] = field(default_factory=list)
    """The pages that redirect to this one."""
    anchors: list[tuple[str | None, str]] = field(default_factory=list)
    """The text and the target of each of its links."""
    listed: list[str] = field(default_factory=list)
    disambiguation: bool = False
    popularity: int | None = None
    wikidata: str | None = None
    problem: str | None = None


def page_batches(pages: Iterable[Page], wiki: Wiki) -> Iterator[Batch]:
    """Pages of other namespaces than articles and categories are passed over."""

    def batch(table: str, columns: str, rows: Iterable[tuple[object, ...]], counted: bool = True) -> Batch:
        schema = {name: _TYPES.get(name, pl.String()) for name in columns.split()}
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
        redirects = ((page.number, name, page.title) for page in articles for name in page.redirects)
        yield batch("redirects", "line title target", redirects, False)
        details = (
            (page.number, page.title, page.popularity, page.wikidata, page.disambiguation or None)
            for page in articles
            if page.disambiguation or page.wikidata or page.popularity is not None
        )
        yield batch("details", "line title popularity wikidata disambiguation", details, False)
        anchors = Counter(anchor for page in articles for anchor in page.anchors if anchor[1].strip("_ "))
        yield batch("anchors", "line name title weight", ((0, *each, count) for each, count in anchors.items()), False)
        listed = ((page.number, page.title, target) for page in articles for target in page.listed if target)
        yield batch("listed", "line title target", listed, False)
        for table, upper, members in (("memberships", "category", articles), ("subcategories", "parent", categories)):
            links = ((page.number, page.title, name) for page in members for name in page.categories)
            yield batch(table, f"line title {upper}", links, False)
