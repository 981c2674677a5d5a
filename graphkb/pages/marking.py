"""The marks that a post's card shows, and what has become of each."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.types import Row
from graphkb.pages.scope import Scope
from graphkb.store.marks import ME, RIGHT, marks_on
from graphkb.store.post_tables import digest_of_post
from graphkb.store.samples import IS_CHECK, SAMPLED
from graphkb.store.training_set import learned_from


def own_marks(scope: Scope, users: list[str]) -> pl.DataFrame:
    """Return the marks that cards give and undo: those that are in no sample, and name no other coder."""
    return marks_on(scope.store.home, users, scope.topic_set).filter(pl.col("sample").is_null(), coder=ME)


def add_marks(scope: Scope, posts: Sequence[Row]) -> None:
    """Give each post its `marks`: for each topic, the verdict, and whether it is `learned`, `waiting` or `held out`."""
    home, topic_set = scope.store.home, scope.topic_set
    marks = own_marks(scope, list({post["user"] for post in posts}))
    for post in posts:
        this = {"user": post["user"], "digest": digest_of_post(post["time"], post["text"])}
        post["marks"] = {}
        if len(own := marks.filter(**this)):
            taught = learned_from(home, topic_set).filter(pl.col("text") == post["text"])
            checks = SAMPLED.of(home, [post["user"]], topic_set.name).drop_nulls("position").filter(IS_CHECK, **this)
            for topic, verdict in own.select("topic", "verdict").iter_rows():
                learned = any(
                    topic in judged and (topic in labels) == (verdict == RIGHT)
                    if topic
                    else not labels and len(judged) > 0
                    for labels, judged in taught.select("labels", "judged").iter_rows()
                )
                post["marks"][topic] = verdict, "learned" if learned else "held out" if len(checks) else "waiting"
