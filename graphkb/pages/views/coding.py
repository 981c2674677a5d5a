"""The codebooks with their samples, and the page on which someone codes one post after another."""

import polars as pl

from graphkb.core.errors import NotFound
from graphkb.core.types import Row
from graphkb.ingest.marks import coder_named
from graphkb.pages.scope import Scope
from graphkb.store.marks import NONE, RIGHT, marks_on
from graphkb.store.post_tables import POST, with_posts
from graphkb.store.samples import drawn

KEYS = "123456789abcdefghijklmnopqrstuvwxyz"
"""The key of each topic. 0 is for none."""


def codebooks(scope: Scope) -> Row:
    """Each stored set, with its samples and how far each coder has come."""
    home, sets = scope.store.home, []
    for topic_set in (*home.codebooks().values(), home.topic_set()):
        marks = marks_on(home, scope.everyone, topic_set).unique([*POST, "sample", "coder"])
        done = marks.group_by("sample", "coder").len().sort("coder")
        samples = drawn(scope.store, topic_set.name).group_by("sample", "by", maintain_order=True).len().to_dicts()
        for sample in samples:
            sample["coders"] = done.filter(sample=sample["sample"]).select("coder", "len").rows()
        sets.append({"set": topic_set, "codebook": home.codebook_name(topic_set), "samples": samples})
    return {"title": "Codebooks", "sets": sets}


def code(scope: Scope) -> Row:
    """One post of a sample, by default the first that the coder has not coded. Nothing shows anyone else's answer."""
    store, topic_set, name = scope.store, scope.topic_set, scope.given("sample")
    coder, posts = coder_named(scope.arguments.get("coder")), drawn(store, topic_set.name).filter(sample=name)
    if posts.is_empty():
        raise NotFound(f"{topic_set.name} has no sample {name!r}")
    marks = marks_on(store.home, posts["user"].unique().to_list(), topic_set).filter(sample=name, coder=coder)
    left, position = posts.join(marks, on=POST, how="anti").sort("position"), pl.col("position")
    asked, after = (scope.number(each, 0, 10**9) for each in ("post", "after"))
    chosen = posts.filter(position == asked) if asked else left.filter(position > (after or 0))
    post = next(with_posts(store, chosen.head(1)).iter_rows(named=True), None)
    own = marks.filter(digest=post["digest"], user=post["user"]) if post else marks.clear()
    readable = post is not None and scope.viewer.reads(post["labels"])
    before = posts.filter(position < post["position"]) if post else posts.filter(position <= (after or 10**9))
    return {
        "title": f"Coding {topic_set.name}",
        "named": {"sample": name, "coder": coder},
        "coded": len(posts) - len(left),
        "size": len(posts),
        "position": post and post["position"],
        "previous": before["position"].max(),
        "text": post["text"] if post and readable else None,
        "given_topics": own.filter(verdict=RIGHT)["topic"].to_list(),
        "given_none": NONE in own["verdict"],
        "keys": KEYS,
    }
