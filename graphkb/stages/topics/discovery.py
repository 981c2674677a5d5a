"""`discover`: what the posts without a topic are about. Nothing is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import tomlkit

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.topic_sets import MAX_TOPICS
from graphkb.core.types import Row
from graphkb.read.viewer import Viewer
from graphkb.stages.topics.clusters import LEAST_POSTS, assigned, centres, telling
from graphkb.stages.topics.small_talk import SMALL_TALK
from graphkb.store.columns import schema_of
from graphkb.store.frames import to_frame
from graphkb.store.outputs import write_output
from graphkb.store.post_index import PostIndex
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder
from graphkb.text.words import tokens

SAMPLE = 6000
"""So many posts are clustered. All are then given to the nearest cluster."""
_LEAST_WORDS = 2
_SMALL_TALK_COSINE = 0.5
_DESCRIBED_POSTS = 300
_WORDS, _ARTICLES, _EXAMPLES = 8, 3, 3
_WORD_SHARE, _ARTICLE_SHARE = 0.05, 0.25
_ROWS = schema_of("discover")


def discover(store: Store, viewer: Viewer, users: Sequence[str], top: int) -> pl.DataFrame:
    """Return the `top` clusters of these users' posts that have no topic. Their topics must be up to date."""
    encoder = Encoder(store.home.settings().topics, store.reporter)
    keys = {user: _unlabelled(store, viewer, user) for user in users}

    def each_user() -> Iterator[tuple[pl.DataFrame, Vectors]]:
        for user in users:
            posts, vectors = PostIndex(store.home, [user], encoder).embeddings(user, keys[user])
            yield posts.with_columns(user=pl.lit(user)), vectors

    with store.reporter.task("Clustering the posts without a topic"):
        sampled, vectors = _sample(each_user(), encoder.main.dimensions)
        found = centres(vectors)
        found = found[(found @ encoder.main.embed(SMALL_TALK).T).max(axis=1) < _SMALL_TALK_COSINE]
        if not len(found):
            store.reporter.note("No subject comes up in several of the posts that have no topic.")
            return to_frame([], _ROWS)
        members = pl.concat(_members(posts, vectors, found) for posts, vectors in each_user())
        groups = members.partition_by("cluster")
        groups = [group for group in groups if group["text_key"].n_unique() >= LEAST_POSTS]
        groups.sort(key=lambda group: (-group["text_key"].n_unique(), group["cluster"][0]))
        usual = _contents(store, sampled)
        counts = {name: Counter(term for post in usual for term in post[name]) for name in ("words", "articles")}
        rows: dict[str, Row] = {}
        for group in groups:
            if len(rows) < top and (row := _described(store, group, counts, len(usual), set(rows))):
                rows[row["name"]] = row
    return to_frame(rows.values(), _ROWS).sort("posts", descending=True, maintain_order=True)


def _unlabelled(store: Store, viewer: Viewer, user: str) -> pl.Series:
    (row,) = store.graph.read("stages/topics/discovery/unlabelled", user=user, words=_LEAST_WORDS, quoted=viewer.quoted)
    return pl.Series(row["keys"], dtype=pl.String)


def _sample(users: Iterator[tuple[pl.DataFrame, Vectors]], dimensions: int) -> tuple[list[str], Vectors]:
    """The distinct texts with the lowest hashes, which are a random sample and always the same."""
    sample = pl.DataFrame(schema={"key": pl.String, "text_key": pl.UInt64})
    kept: Vectors = np.empty((0, dimensions), np.float32)
    for posts, vectors in users:
        both = pl.concat([sample, posts.select(sample.columns)])
        rows = np.unique(both["text_key"], return_index=True)[1][:SAMPLE]
        sample, kept = both[rows], np.vstack([kept, vectors])[rows]
    return sample["key"].to_list(), kept


def _members(posts: pl.DataFrame, vectors: Vectors, found: Vectors) -> pl.DataFrame:
    clusters, cosines = assigned(vectors, found)
    return posts.with_columns(cluster=clusters, cosine=cosines).filter(pl.col("cluster") >= 0)


def _contents(store: Store, keys: list[str]) -> list[Row]:
    return store.graph.read("stages/topics/discovery/contents", keys=keys)


def _described(
    store: Store, group: pl.DataFrame, usual: dict[str, Counter[str]], total: int, taken: set[str]
) -> Row | None:
    """None for a cluster whose posts have no words in common, or only those of a larger one."""
    distinct = group.sort("cosine", "key", descending=[True, False]).unique(
        "text_key", keep="first", maintain_order=True
    )
    posts = _contents(store, distinct["key"].gather_every(-(-len(distinct) // _DESCRIBED_POSTS)).to_list())
    words = telling([post["words"] for post in posts], usual["words"], total, _WORD_SHARE)[:_WORDS]
    articles = telling([post["articles"] for post in posts], usual["articles"], total, _ARTICLE_SHARE)[:_ARTICLES]
    # Not dog_dogs.
    unlike = [word for rank, word in enumerate(words) if word[:3] not in (earlier[:3] for earlier in words[:rank])]
    choices = [*(tokens(title) for title in articles[:1]), unlike[:2], unlike[:3]]
    if not (names := [name for name in map("_".join, choices) if name and name not in taken]):
        return None
    examples = [post["text"] for post in posts[: len(posts) // 2 + _EXAMPLES : max(1, len(posts) // 6)][:_EXAMPLES]]
    counts = {"posts": len(group), "users": group["user"].n_unique()}
    return {"name": names[0], "words": words, "articles": articles, "examples": examples} | counts


def check_new(path: Path) -> None:
    """Refuse a name that would overwrite a codebook."""
    if path.exists():
        raise GraphkbError(f"{path} exists, and may hold someone's work; give --save another name")


def save_topics(store: Store, clusters: pl.DataFrame, chosen: Sequence[str] | None, path: Path) -> None:
    """Write a topic file of the clusters with these names, or of all."""
    rows = {row["name"]: row for row in clusters.to_dicts()}
    topics = {}
    for name in chosen or rows:
        row = rows[one_of("cluster", name, rows)]
        anchors = row["articles"] or [name.replace("_", " ").capitalize()]
        topics[name] = {"categories": anchors, "description": [" ".join(row["words"])]}
    if not 0 < len(topics) <= MAX_TOPICS:
        raise GraphkbError(f"a topic file takes 1 to {MAX_TOPICS} topics, and there are {len(topics)} to save")
    write_output(store.home, path, tomlkit.dumps({"topics": topics}))
