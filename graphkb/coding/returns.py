"""Taking coders' work back: a whole sheet, or one post from the explorer."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import StrPath
from graphkb.ingest.marks import code
from graphkb.ingest.names import loosely
from graphkb.ingest.training import meant_labels, texts_in
from graphkb.store.post_tables import POST, with_posts
from graphkb.store.samples import drawn
from graphkb.store.store import Store

_COMPARED_CHARS = 5000
"""A spreadsheet cuts a long cell short."""


def mark_sheet(store: Store, topic_set: TopicSet, path: StrPath, coder: str) -> None:
    """Store every row that has labels, or none if any row is in doubt."""
    rows, note = texts_in(path, None, store.reporter, whole=True), store.reporter.note
    posts = with_posts(store, drawn(store, topic_set.name))
    if posts.is_empty():
        raise GraphkbError(
            f"{topic_set.name} has no sample; `sample` draws one, and `train` takes other labelled posts"
        )
    coded = rows.filter(pl.col("labels").list.len() > 0)
    if coded.is_empty():
        raise GraphkbError(f"{path}: no row has labels; write topics with ; between them, or none, under `labels`")
    named = set(coded["sample"].drop_nulls().str.to_lowercase()) if "sample" in coded.columns else set()
    if strange := named - set(posts["sample"]):
        raise GraphkbError(f"{path}: {topic_set.name} has no sample {min(strange)!r}; name its codebook with --topics")
    topics = meant_labels(coded, topic_set, path, exclusive=True)
    coded = coded.select("line", topics=topics, row=_rows_of(coded, posts, path))
    if (found := coded.drop_nulls("row")).is_empty():
        raise GraphkbError(f"{path}: no row is a post that a sample of {topic_set.name} has drawn")
    if len(differing := found.filter(pl.col("topics").list.sort().n_unique().over("row") > 1)):
        raise GraphkbError(
            f"{path}:{differing['line'][0]}: this post is there twice, with other labels; give each coder's sheet apart"
        )
    found = found.unique("row", maintain_order=True)
    code(store.home, topic_set, posts[found["row"]].with_columns(found["topics"]), coder)
    blank = f" {counted(len(rows) - len(coded), 'blank row')} stay unjudged." * (len(coded) < len(rows))
    note(f"Marked {counted(len(found), 'post')} as {coder}.{blank}")
    if len(lost := coded.filter(pl.col("row").is_null())):
        note(
            f"Left out {counted(len(lost), 'row')}, from line {lost['line'][0]}, whose post is in no sample. "
            "It may have been edited or deleted."
        )


def _rows_of(sheet: pl.DataFrame, posts: pl.DataFrame, path: StrPath) -> pl.Series:
    """Each row's position among the posts. Spreadsheets spoil ids, names and texts, so the best match counts."""

    def marks_of(id: str, text: str) -> tuple[str, str]:
        return f"id {loosely(id)}", f"text {''.join(text.lstrip(chr(39)).split())[:_COMPARED_CHARS]}"

    known = defaultdict(set)
    for row, (id, text) in enumerate(posts.select("id", "text").iter_rows()):
        for each in marks_of(id, text):
            known[each].add(row)
    users, rows = list(map(loosely, posts["user"])), list[int | None]()
    for line, user, id, text in sheet.select("line", "user", "id", "text").iter_rows():
        by_id, by_text = (known[each] for each in marks_of(id.lstrip("'"), text))
        by_id_and_user = {row for row in by_id if user and users[row] == loosely(user.lstrip("'"))}
        fitting = by_id_and_user & by_text or by_id & by_text or by_id_and_user or by_text
        # Posts with the very same text get the same labels, so it only matters that each is found once.
        if len(fitting) > 1 and not fitting <= by_text:
            raise GraphkbError(f"{path}:{line}: this row fits several posts; keep its id and text as they were")
        rows.append(
            min(fitting - set(rows) or fitting, default=None) if len(fitting) > 1 else min(fitting, default=None)
        )
    return pl.Series(rows, dtype=pl.UInt32)


def code_post(store: Store, topic_set: TopicSet, sample: str, position: int, labels: Sequence[str], coder: str) -> None:
    """Store all the topics of the post in one row of a sample."""
    post = drawn(store, topic_set.name).filter(sample=sample, position=position)
    if post.is_empty():
        raise GraphkbError(f"{topic_set.name} has no such post in a sample")
    if not labels:
        raise GraphkbError("choose a topic, or say that the post has none")
    topics = pl.lit(topic_set.meant(labels), pl.List(pl.String))
    code(store.home, topic_set, post.select(*POST, "time", "sample", topics=topics), coder)
