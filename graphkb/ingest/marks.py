"""Marking a post's topic as right or wrong, or the post as having none. Nothing changes until the next `train`."""

from collections.abc import Iterable, Sequence

import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Row
from graphkb.store.files import MARKS
from graphkb.store.home import Home
from graphkb.store.marks import NONE, RIGHT, WRONG, digest_of_post, read_marks, write_marks
from graphkb.store.store import Store

UNDO = "undo"


def mark(store: Store, topic_set: TopicSet, post: str, verdict: str, topic: str | None) -> None:
    """Store a mark, or take back the one on `topic`, or with no topic all of the post's."""
    one_of("verdict", verdict, [RIGHT, WRONG, NONE, UNDO])
    if verdict != UNDO and (topic is None) != (verdict == NONE):
        raise GraphkbError("`right` and `wrong` take a topic, and `none` takes none")
    if topic is not None:
        one_of(f"topic of {topic_set.name}:", topic, topic_set.names)
    found = store.graph.read("ingest/marks/find_post", post=post)
    if len(found) != 1:
        raise GraphkbError(
            f"{len(found)} posts have the id {post!r}; give one's key" if found else f"there is no post {post!r}"
        )
    user, time, digest = found[0]["user"], found[0]["time"], digest_of_post(found[0]["time"], found[0]["text"])
    if verdict == UNDO:
        replaced = pl.lit(True) if topic is None else pl.col("topic").eq_missing(topic)
    else:
        replaced = pl.col("verdict") == {RIGHT: NONE, NONE: RIGHT, WRONG: ""}[verdict]
    # Not the lock on writing, so that posts can be marked while `analyze` runs.
    with store.home.lock("marks"):
        marks = read_marks(store.home, user)
        kept = marks.remove(replaced, set=topic_set.name, digest=digest)
        if verdict != UNDO:
            kept = kept.vstack(
                pl.DataFrame([(topic_set.name, time, digest, topic, verdict)], kept.schema, orient="row")
            )
        elif len(kept) == len(marks):
            raise GraphkbError("that post has no such mark")
        write_marks(store.home, user, kept)


def move_marks(home: Home, old: str, new: str) -> None:
    """Give one user's marks to another."""
    with home.lock("marks"):
        if home.file(MARKS, user=old).exists():
            write_marks(home, new, pl.concat([read_marks(home, old), read_marks(home, new)]))


def carry_marks(home: Home, user: str, corrected: Iterable[tuple[Row, Row]]) -> None:
    """Move marks to what a corrected reading has made of their posts. Each pair has the old and the new."""
    heirs = {
        digest_of_post(old["time"], old["text"]): {
            "time": new["time"],
            "digest": digest_of_post(new["time"], new["text"]),
        }
        for old, new in corrected
    }
    with home.lock("marks"):
        marks = read_marks(home, user)
        moved = [mark | heirs.get(mark["digest"], {}) for mark in marks.to_dicts()]
        write_marks(home, user, pl.DataFrame(moved, marks.schema))


def confine(store: Store, users: Sequence[str]) -> None:
    """Delete the marks on posts that these users no longer have."""
    home, lost = store.home, 0
    for user in (user for user in users if home.file(MARKS, user=user).exists()):
        with home.lock("marks"):
            marks = read_marks(home, user)
            posts = store.graph.read("store/marked_posts", user=user, times=marks["time"].to_list())
            kept = marks.filter(pl.col("digest").is_in([digest_of_post(each["time"], each["text"]) for each in posts]))
            write_marks(home, user, kept)
            lost += len(marks) - len(kept)
    if lost:
        store.reporter.note(f"Deleted {counted(lost, 'mark')} on posts that are gone.")
