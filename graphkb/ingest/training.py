"""`train`: adding labelled posts to those that a topic set is fitted to."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import StrPath
from graphkb.stages.topics.classify import chosen_labelling, texts_in
from graphkb.stages.topics.fitted import fitted_classifier
from graphkb.store.home import replacing
from graphkb.store.store import Store
from graphkb.store.training_set import training_set_file

NO_TOPIC = "none"


def labelled_rows(rows: pl.DataFrame, topic_set: TopicSet, path: StrPath) -> pl.DataFrame:
    """The rows that have labels, spelled as the topic set spells them. The label `none` gives an empty list."""
    rows = rows.filter(pl.col("labels").list.len() > 0)
    if rows.is_empty():
        raise GraphkbError(f"{path}: no row has a label; head that column `label` or `labels`")
    spellings: dict[str, str | None] = {NO_TOPIC: None} | {_plain(name): name for name in topic_set.names}
    given = rows["labels"].explode().unique(maintain_order=True).to_list()
    if strange := [label for label in given if _plain(label) not in spellings]:
        raise GraphkbError(f"{path}: {unknown(f'topic of {topic_set.name}:', strange[0], topic_set.names)}")
    proper = pl.element().replace_strict({label: spellings[_plain(label)] for label in given}, return_dtype=pl.String)
    return rows.with_columns(pl.col("labels").list.eval(proper.drop_nulls().unique(maintain_order=True)))


def _plain(label: str) -> str:
    return "_".join(label.casefold().split())


def train(
    store: Store, path: StrPath, reset: bool = False, columns: Mapping[str, str] | None = None, **choices: Any
) -> pl.DataFrame:
    """Returns how many examples each topic now has. A later label for a text replaces an earlier one."""
    settings, topic_set = chosen_labelling(store, **choices)
    rows = labelled_rows(texts_in(path, columns, store.reporter), topic_set, path).select("user", "text", "labels")
    file = training_set_file(store.home, topic_set)
    store.home.create()
    with store.home.writing():
        if file.exists() and not reset:
            rows = pl.concat([pl.read_parquet(file, glob=False), rows])
        rows = rows.unique("text", keep="last", maintain_order=True)
        with replacing(store.home.folder(file.parent.name) / file.name) as partial:
            rows.write_parquet(partial)
        fitted_classifier(store, topic_set, settings.model)
    counts = dict(rows["labels"].explode().value_counts().iter_rows())
    return pl.DataFrame({"topic": topic_set.names, "examples": [counts.get(name, 0) for name in topic_set.names]})
