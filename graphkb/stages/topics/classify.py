"""`classify`: labels for texts that are not stored."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter, counted
from graphkb.core.reading import reading
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet, load_topic_set
from graphkb.core.types import StrPath
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.post import Post
from graphkb.store.store import Store
from graphkb_loaders.base import Options
from graphkb_loaders.posts.table import read_texts

LABEL = pl.Struct({"topic": pl.String, "score": pl.Float64, "path": pl.List(pl.String), "kind": pl.String})


def chosen_labelling(store: Store, topics: StrPath | None = None, **choices: Any) -> tuple[TopicSettings, TopicSet]:
    """The home's labelling, with whichever choices are not None in its place."""
    settings = store.home.settings().changed("topics", set=str(topics) if topics else None, **choices).topics
    return settings, load_topic_set(settings.set, Path() if topics else store.home.path)


def texts_in(path: StrPath, columns: Mapping[str, str] | None, reporter: Reporter) -> pl.DataFrame:
    with reading(path) as source:
        rows, skipped = read_texts(source, Options(columns=columns or {}))
    if skipped:
        reporter.note(f"{path}: skipped {counted(len(skipped), 'record')}; line {skipped[0][0]}: {skipped[0][1]}")
    return rows


def label_rows(store: Store, labeller: Labeller, rows: pl.DataFrame) -> list[Post]:
    """Label a table with `text`, and perhaps `time` and `language`, as if it were one author's."""
    nothing = pl.repeat(None, len(rows), eager=True)
    times = rows["time"].dt.epoch("ms") if "time" in rows.columns else nothing
    posts = list(map(Post, rows["text"], times, rows.get_column("language", default=nothing)))
    with store.reporter.task("Labelling posts", len(posts), quiet=len(posts) < 100) as advance:
        labeller.label(posts, advance)
    return posts


def classify(
    store: Store, texts: Sequence[str], file: StrPath | None, columns: Mapping[str, str] | None = None, **choices: Any
) -> pl.DataFrame:
    if bool(texts) == (file is not None):
        raise GraphkbError("give either texts or a file to classify")
    if file is None:
        cleaned = [text.encode(errors="replace").decode() for text in texts]
        rows = pl.DataFrame({"id": [str(number + 1) for number in range(len(texts))], "text": cleaned})
    else:
        rows = texts_in(file, columns, store.reporter)
    labeller = Labeller(store, *chosen_labelling(store, **choices))
    posts = label_rows(store, labeller, rows)
    labeller.finish()
    labels = [[dataclasses.asdict(label) | {"path": list(label.path)} for label in post.labels] for post in posts]
    return rows.select("id", "text").with_columns(
        language=pl.Series([post.language for post in posts], dtype=pl.String),
        topics=pl.Series(labels, dtype=pl.List(LABEL)),
        enriched=pl.Series([post.enriched for post in posts], dtype=pl.List(pl.String)),
    )
