"""Marking a post's topics, one by one or all at once. Nothing changes until the next `train`."""

from collections.abc import Iterable, Sequence

import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Row
from graphkb.store.frames import by_user
from graphkb.store.home import Home
from graphkb.store.marks import DROPPED, MARKED, ME, NONE, RIGHT, WRONG, with_defaults
from graphkb.store.post_tables import PostTable, digest_of_post, with_posts
from graphkb.store.samples import SAMPLED
from graphkb.store.store import Store

UNDO = "undo"
MAX_CODER_CHARS = 100


def coder_named(name: str | None) -> str:
    """Return a coder's name as it is stored, so that one person is one coder in any letter case."""
    if len(plain := " ".join((name or "").casefold().split())) > MAX_CODER_CHARS:
        raise GraphkbError(f"a coder's name has {MAX_CODER_CHARS} characters at most")
    return plain or ME


def mark(store: Store, topic_set: TopicSet, post: str, verdict: str, topic: str | None, coder: str) -> None:
    """Store a mark, or take back the one on `topic`, or with no topic all of the post's."""
    one_of("verdict", verdict, [RIGHT, WRONG, NONE, UNDO])
    if verdict != UNDO and (topic is None) != (verdict == NONE):
        raise GraphkbError("`right` and `wrong` take a topic, and `none` takes none")
    if topic is not None:
        topic = topic_set.spelled(topic) or one_of(f"topic of {topic_set.name}:", topic, topic_set.names)
    found = store.graph.read("ingest/marks/find_post", post=post)
    if len(found) != 1:
        raise GraphkbError(
            f"{len(found)} posts have the id {post!r}; give one's key" if found else f"there is no post {post!r}"
        )
    user, time, digest = found[0]["user"], found[0]["time"], digest_of_post(found[0]["time"], found[0]["text"])
    is_whole = verdict == NONE or (verdict == RIGHT and topic_set.exhaustive)
    if verdict == UNDO:
        replaced = pl.lit(True) if topic is None else pl.col("topic").eq_missing(topic)
    else:
        replaced = pl.col("verdict").is_in([NONE] * (verdict == RIGHT) + [RIGHT] * is_whole)
    own = {"set": topic_set.name, "digest": digest, "coder": coder}
    new = own | {"time": time, "topic": topic, "verdict": verdict, "among": topic_set.names if is_whole else None}
    # Not the lock on writing, so that posts can be marked while `analyze` runs.
    with store.home.lock("marks"):
        marks = with_defaults(MARKED.read(store.home, user))
        kept = marks.remove(replaced, pl.col("sample").is_null(), **own)
        if verdict != UNDO:
            kept = kept.vstack(pl.DataFrame([new], kept.schema))
        elif len(kept) == len(marks):
            raise GraphkbError("that post has no such mark")
        MARKED.write(store.home, user, kept)


def code(home: Home, topic_set: TopicSet, posts: pl.DataFrame, coder: str, by_model: bool = False) -> None:
    """Store all the `topics` of some posts, in the place of what that coder gave them in that `sample`.

    `posts` also has `user`, `time` and `digest`. Where `topics` is null, a model's answer was of no use.
    """
    topics = pl.col("topics")
    verdict = pl.when(topics.is_null()).then(pl.lit(DROPPED)).when(topics.list.len() == 0).then(pl.lit(NONE))
    rows = posts.select(
        *("user", "time", "digest", "sample"),
        set=pl.lit(topic_set.name),
        topic=pl.when(topics.list.len() > 0).then(topics).otherwise(pl.lit([None], pl.List(pl.String))),
        verdict=verdict.otherwise(pl.lit(RIGHT)),
        coder=pl.lit(coder),
        by_model=by_model,
        among=pl.lit(topic_set.names, pl.List(pl.String)),
    ).explode("topic")
    # A model's earlier answers were to another wording of the codebook.
    same = ["set", "digest", "coder", "by_model", *["sample"] * (not by_model)]
    with home.lock("marks"):
        for user, own in by_user(rows).items():
            kept = with_defaults(MARKED.read(home, user)).join(own, on=same, how="anti", maintain_order="left")
            MARKED.write(home, user, pl.concat([kept, own], how="diagonal"))


def record_sample(home: Home, rows: pl.DataFrame) -> None:
    """Add the rows of a sample, each of which has its `user`."""
    with home.lock("marks"):
        for user, own in by_user(rows).items():
            SAMPLED.write(home, user, pl.concat([SAMPLED.read(home, user), own], how="diagonal_relaxed"))


def _held(home: Home, user: str) -> list[PostTable]:
    return [table for table in (MARKED, SAMPLED) if home.file(table.file, user=user).exists()]


def move_marks(home: Home, old: str, new: str) -> None:
    """Give one user's marks, and their places in samples, to another."""
    with home.lock("marks"):
        for table in _held(home, old):
            table.write(home, new, pl.concat([table.read(home, old), table.read(home, new)]))


def carry_marks(home: Home, user: str, corrected: Iterable[tuple[Row, Row]]) -> None:
    """Move those to what a corrected reading has made of their posts. Each pair has the old and the new."""
    heirs = {
        digest_of_post(old["time"], old["text"]): {
            "time": new["time"],
            "digest": digest_of_post(new["time"], new["text"]),
        }
        for old, new in corrected
    }
    with home.lock("marks"):
        for table in _held(home, user):
            moved = [row | heirs.get(row["digest"], {}) for row in table.read(home, user).to_dicts()]
            table.write(home, user, pl.DataFrame(moved, table.schema))


def confine(store: Store, users: Sequence[str]) -> None:
    """Delete the marks on posts that these users no longer have."""
    if lost := _confine(store, MARKED, users):
        store.reporter.note(f"Deleted {counted(lost, 'mark')} on posts that are gone.")


def confine_samples(store: Store, users: Sequence[str]) -> None:
    """Take the posts that these users no longer have out of every sample."""
    _confine(store, SAMPLED, users)


def _confine(store: Store, table: PostTable, users: Sequence[str]) -> int:
    home, lost = store.home, 0
    for user in (user for user in users if table in _held(home, user)):
        with home.lock("marks"):
            rows = table.read(home, user)
            table.write(home, user, kept := with_posts(store, rows.with_columns(user=pl.lit(user))))
            lost += len(rows) - len(kept)
    return lost
