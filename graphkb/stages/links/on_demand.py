"""`link`: the articles that texts refer to. Nothing of the texts is stored."""

from collections.abc import Mapping, Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath
from graphkb.ingest.training import given_texts
from graphkb.stages.links.linker import LINK, Linker
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.store.embeddings import kept_in
from graphkb.store.status import current_wiki
from graphkb.store.store import Store


def link(store: Store, texts: Sequence[str], file: StrPath | None, columns: Mapping[str, str] | None) -> pl.DataFrame:
    """Link texts, or the rows of a table. `KnowledgeBase.link` names the columns."""
    rows = given_texts(texts, file, columns, store.reporter)
    if (wiki := current_wiki(store)) is None:
        raise GraphkbError("there is no wiki to link to; run `fetch simplewiki`, or `load` a wiki")
    linker = Linker(store, wiki, store.home.settings().topics.model, kept_in(store, None))
    linker.note_if_no_aliases()
    with store.reporter.task("Linking texts", quiet=len(rows) < 100):
        linker.link(posts := prepared(map(Post, rows["text"])))
    links = [[link._asdict() for link in post.links] for post in posts]
    return rows.select("id", "text", links=pl.Series(links, dtype=pl.List(LINK)))
