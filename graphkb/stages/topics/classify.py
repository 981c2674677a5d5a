"""`classify`: labels for texts that are not stored."""

from collections.abc import Mapping, Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath
from graphkb.ingest.training import given_texts
from graphkb.stages.choosing import Labelling
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.news import NewsFilter
from graphkb.stages.topics.web_search import WebSearch
from graphkb.store.store import Store

_TEXTS = pl.List(pl.String)
LABEL = pl.Struct({"topic": pl.String, "score": pl.Float64, "path": _TEXTS, "kind": pl.String, "words": _TEXTS})


def label_rows(
    store: Store, labeller: Labeller, rows: pl.DataFrame, source: NewsFilter | WebSearch | None = None
) -> Sequence[Post]:
    """Label a table with `text`, and perhaps `time` and `language`, as if it were one author's.

    `source` is what enriches them: by default, all loaded news.
    """
    nothing = pl.repeat(None, len(rows), eager=True)
    times = rows["time"].dt.epoch("ms") if "time" in rows.columns else nothing
    posts = prepared(map(Post, rows["text"], times, rows.get_column("language", default=nothing)))
    with store.reporter.task("Labelling posts", len(posts), quiet=len(posts) < 100) as advance:
        labeller.label_texts(posts, source or NewsFilter(), advance)
    return posts


def classify(
    store: Store,
    texts: Sequence[str],
    file: StrPath | None,
    columns: Mapping[str, str] | None,
    labelling: Labelling,
    enrich_from: str | None,
) -> pl.DataFrame:
    """Label texts, or the rows of a table. `KnowledgeBase.classify` names the columns."""
    rows = given_texts(texts, file, columns, store.reporter)
    settings, topic_set = labelling.resolved(store)
    if enrich_from is not None and settings.enrichment == "none":
        raise GraphkbError("--enrich-from needs an --enrichment other than none")
    labeller = Labeller(store, settings, topic_set)
    posts = label_rows(store, labeller, rows, None if enrich_from is None else WebSearch(enrich_from, store.reporter))
    labeller.finish()
    labels = [
        [vars(label) | {"path": list(label.path), "words": list(label.words)} for label in post.labels]
        for post in posts
    ]
    return rows.select("id", "text").with_columns(
        language=pl.Series([post.language for post in posts], dtype=pl.String),
        topics=pl.Series(labels, dtype=pl.List(LABEL)),
        enriched=pl.Series([post.enriched for post in posts], dtype=pl.List(pl.String)),
    )
