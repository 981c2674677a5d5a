"""The `embeddings` stage: each post's vector, into its author's file."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from graphkb.core.progress import Advance
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.embeddings import embedding_file, embedding_name, fill, kept_in, text_keys
from graphkb.store.files import HOME_FILES, POST_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.bundle import PINNED, version_of
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import EmbedWith, Encoder


class Embeddings(RecordMethod):
    """Embeds many people's posts at once, which keeps every core or worker busy."""

    fills = ("text_key",)
    cost = 12
    _began_a_file = False

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """The language decides which model reads a post."""
        return timelines.table.select("cleaned", "language")

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Embed the texts that each author's file lacks."""
        store, posts = self.store, timelines.posts(rows)
        encoder = Encoder(self.settings.topics, store.reporter)
        texts: dict[bool, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        rows = encoder.readable([post.cleaned for post in posts], [post.language for post in posts])
        keys = dict(zip(rows, text_keys([posts[row].cleaned for row in rows]).tolist(), strict=True))
        for row, post in enumerate(posts):
            post.text_key = keys.get(row)
            if row in keys:
                texts[encoder.is_bridged(post.language)][post.user].append(post.cleaned)
        for bridged, by_user in texts.items():
            model = encoder.second if bridged else encoder.main
            files = [
                (embedding_file(store.home, POST_EMBEDDINGS, model.version, user), own) for user, own in by_user.items()
            ]
            self._began_a_file |= not all(file.exists() for file, _ in files)
            fill(files, model, store.workers, advance)

    def finish(self) -> None:
        """Delete the embeddings of every model and version but the present one and graphkb's own."""
        if self._began_a_file:
            used = {embedding_name(str(version_of(name))) for name in (self.settings.topics.model, *PINNED)}
            for kind in (kind for kind in HOME_FILES if kind.name == POST_EMBEDDINGS.name):
                for file in (file for file in self.store.home.files(kind) if file.name not in used):
                    file.unlink()


def by_author(
    store: Store, posts: Sequence[Post], unsaved: EmbedWith | None, embed: Callable[[slice, EmbedWith], Vectors]
) -> Vectors:
    """Stack what `embed` gives for each run of one author's posts. A stored post's embedding is in their file."""
    parts, start = [embed(slice(0), kept_in(store, None))], 0
    for user, own in groupby(posts, lambda post: post.user):
        end = start + sum(1 for _ in own)
        embed_with = kept_in(store, POST_EMBEDDINGS, user) if user else unsaved or kept_in(store, None)
        parts.append(embed(slice(start, end), embed_with))
        start = end
    return np.vstack(parts)
