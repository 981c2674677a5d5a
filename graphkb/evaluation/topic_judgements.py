"""Posts with people's judgements of their topics: labels, or a grading sheet that was filled in."""

import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import StrPath
from graphkb.evaluation.ranking import Grades
from graphkb.evaluation.sheets import grade_of, write_sheet
from graphkb.ingest.training import labelled_rows, texts_in
from graphkb.read.viewer import Viewer
from graphkb.stages.topics.labels import MAX_LABELS
from graphkb.store.frames import Schema, to_frame
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

ANOTHER = "(another topic)"
"""The last row of a post, where the set has too many topics to list them all."""
MOST_LISTED = 8
_ID_PREFIX = "post-"
"""Keeps a spreadsheet from taking a key for a number."""


@dataclass(frozen=True)
class Judged:
    """Posts, with the grades that people gave to topics for each."""

    rows: pl.DataFrame
    """`id`, `text`, `time` and `language`."""
    grades: list[Grades]
    from_sheet: bool

    @property
    def keys(self) -> list[str]:
        """The posts' keys, as the sheet's ids spell them."""
        return [each.removeprefix(_ID_PREFIX) for each in self.rows["id"]]

    def labelled(self, names: Sequence[str]) -> pl.DataFrame:
        """Return the rows with their `labels` among the topics `judged`, unless nobody has named their topic."""
        labels = [[topic for topic, grade in each.items() if grade] for each in self.grades]
        rows = self.rows.with_columns(
            labels=pl.Series(labels, dtype=pl.List(pl.String)), judged=pl.lit(list(names), pl.List(pl.String))
        )
        return rows.filter(~pl.col("labels").list.contains(ANOTHER))

    def sample(self, size: int) -> "Judged":
        """Return a seeded sample of at most this many posts."""
        chosen = sorted(random.Random(0).sample(range(len(self.grades)), min(size, len(self.grades))))
        return Judged(self.rows[chosen], [self.grades[row] for row in chosen], self.from_sheet)


def read_judged(store: Store, path: StrPath, topic_set: TopicSet, columns: Mapping[str, str] | None) -> Judged:
    """Read a table of labelled posts, or a graded sheet."""
    rows = texts_in(path, columns, store.reporter)
    if "sample" in rows.columns:
        raise GraphkbError(
            f"{path} has a column `sample`, so it is a coding sheet, in which a blank is not judged; "
            f"give it to `mark --file {path} --topics {topic_set.name}`"
        )
    if rows["topic"].is_null().all() or (rows["labels"].list.len() > 0).any():
        rows = labelled_rows(rows, topic_set, path, store.reporter)
        return Judged(rows, [dict.fromkeys(labels, 2) for labels in rows["labels"].to_list()], False)
    grades: dict[str, dict[str, int]] = {}
    unfinished = set()
    named = rows.drop_nulls("topic")
    for post, spelled, written in named.select("id", "topic", "grade").iter_rows():
        topic = ANOTHER if spelled.casefold() == ANOTHER else spelled
        with suppress(GraphkbError):
            topic = topic_set.spelled(spelled)
        if (grade := grade_of(written, 2, f"{path}, {post}")) is None:
            unfinished.add(post)
        else:
            grades.setdefault(post, {}).update({} if topic is None else {topic: grade})
    rows = rows.filter(pl.col("id").is_in(list(grades.keys() - unfinished))).unique(
        "id", keep="first", maintain_order=True
    )
    if rows.is_empty():
        raise GraphkbError(f"{path}: no post has all its topics graded; write 0, 1 or 2 in the `grade` column")
    if unfinished:
        store.reporter.note(f"Left out {counted(len(unfinished), 'post')} with an empty grade.")
    if unnamed := sum(bool(grades[post].get(ANOTHER)) for post in rows["id"]):
        store.reporter.note(
            f"{ANOTHER} is relevant for {counted(unnamed, 'post')}. Write the topic's name in its place, or that "
            "topic's recall is too high."
        )
    return Judged(rows, [grades[post] for post in rows["id"]], True)


def sample_posts(store: Store, viewer: Viewer, size: int) -> pl.DataFrame:
    """Posts that may be quoted, at random but always the same, with their stored topics."""
    schema: Schema = {
        "id": pl.String,
        "time": TIME,
        "text": pl.String,
        "language": pl.String,
        "topics": pl.List(pl.String),
    }
    viewer.note_withheld(store, store.users(), "the sheet")
    return to_frame(store.graph.read("evaluation/sample_posts", size=size, quoted=viewer.quoted), schema)


def write_topic_sheet(posts: pl.DataFrame, proposed: Sequence[Iterable[str]], names: Sequence[str], path: Path) -> None:
    """A row for each post and topic, in which a grader can mark any topic that was missed. It shows no score or method.

    A small set is listed whole. Of a larger one, each post has the proposed topics among decoys, and then `ANOTHER`.
    """
    chance = random.Random(0)
    topics = []
    for some in proposed:
        listed = sorted(set(some))
        others = [name for name in names if name not in listed]
        decoys = len(others) if len(names) <= MOST_LISTED else min(len(others), max(1, MAX_LABELS - len(listed)))
        listed += chance.sample(others, decoys)
        topics.append(chance.sample(listed, len(listed)) + [ANOTHER] * (decoys < len(others)))
    sheet = posts.select(
        id=_ID_PREFIX + pl.col("id"), time="time", text="text", topic=pl.Series(topics, dtype=pl.List(pl.String))
    )
    write_sheet(sheet.explode("topic").with_columns(grade=None), path)
