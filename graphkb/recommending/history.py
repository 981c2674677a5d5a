"""What a person has written, watched and listened to, as embeddings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from graphkb.core.types import Row
from graphkb.read.context import having
from graphkb.read.selection import Selection
from graphkb.read.sources import ACTIVITY, ALL, POSTS, note_activity_counts, source_for, without_posts
from graphkb.recommending.relevance import relevance
from graphkb.stages.post import Post
from graphkb.stages.profiles.kinds import profiled
from graphkb.stages.texts.reading import look_at, settle_language
from graphkb.store.columns import Sensitivity
from graphkb.store.embeddings import kept_in
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.items import ITEM
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import EmbedWith, Encoder

_EXAMPLES = 2


def embedded(encoder: Encoder, cleaned: Sequence[str], languages: Sequence[str], embed_with: EmbedWith) -> Vectors:
    """Return a row for each text. One that has no words, or is in a language that is skipped, gets zeros."""
    vectors, rows = np.zeros((len(cleaned), encoder.main.dimensions), np.float32), encoder.readable(cleaned, languages)
    vectors[rows] = encoder.embed([cleaned[row] for row in rows], [languages[row] for row in rows], embed_with)
    return vectors


def embed_texts(encoder: Encoder, texts: Iterable[str], embed_with: EmbedWith) -> Vectors:
    """As `embedded`, for texts as they were written, each by itself."""
    for post in (posts := list(map(Post, texts))):
        look_at(post)
        settle_language(post, None)
    return embedded(encoder, [post.cleaned for post in posts], [post.language for post in posts], embed_with)


def selections(store: Store, user: str | None, selection: Selection, source: str | None) -> dict[str, Selection]:
    """Bring up to date what histories need, and return whose records count. By default, activity does without posts."""
    shown = selection.viewer.reads([ITEM])
    silent = set(without_posts(store, user)[0] if source is None and shown else ())
    if silent:
        note_activity_counts(store, sorted(silent))
    selection = replace(selection, source=source_for(store, source or POSTS, user))
    profiled(store, user, replace(selection, source=ALL if shown else POSTS), routine=False)
    selection.check_place(store, users := store.users(user))
    return {name: replace(selection, source=ACTIVITY) if name in silent else selection for name in users}


class History:
    """A person's posts or items in a selection. `rows` has each once with its `weight`, as `vectors` does."""

    def __init__(self, store: Store, encoder: Encoder, user: str, selection: Selection) -> None:
        self.user, self.selection = user, selection
        rows = selection.posts(store, user).drop_nulls(["key", "cleaned", "language"])
        rows = rows.with_columns(pl.sum("weight").over("key")).unique("key", keep="first", maintain_order=True)
        theirs = kept_in(store, POST_EMBEDDINGS, user)
        vectors = embedded(encoder, rows["cleaned"].to_list(), rows["language"].to_list(), theirs)
        usable = vectors.any(axis=1) & (rows["weight"].to_numpy() > 1e-12)
        self.rows, self.vectors = rows.filter(usable), vectors[usable]
        self.weights = self.rows["weight"].to_numpy()

    def __len__(self) -> int:
        return len(self.rows)

    def relevance(self, texts: Vectors) -> Vectors:
        """Return how well each text suits the person. With no record, that is 0."""
        return relevance(self.vectors, self.weights, texts) if len(self) else np.zeros(len(texts), np.float32)

    @cached_property
    def _quotable(self) -> list[str | None]:
        viewer = self.selection.viewer
        shown = having(viewer.quoted) & viewer.sees(Sensitivity.TEXT)
        return self.rows.select(pl.when(shown).then("text")).to_series().to_list()

    def examples(self, text: Vectors, among: Sequence[int]) -> list[str]:
        """Return those of some rows that are nearest to a text, and that may be quoted."""
        rows = [row for row in among if self._quotable[row]]
        nearest = np.argsort(-(self.vectors[rows] @ text), kind="stable")[: 5 * _EXAMPLES]
        return list(dict.fromkeys(str(self._quotable[rows[at]]) for at in nearest))[:_EXAMPLES]


def reason(interest: str | None, posts: Sequence[str], path: Sequence[str]) -> Row:
    """Return the columns that say why a text is recommended."""
    quoted = [" ".join(post.split()) for post in posts[:1]]
    said = [
        f"{' > '.join(path)}" if len(path) > 1 else interest,
        *(f"“{each[:119] + '…' if len(each) > 120 else each}”" for each in quoted),
    ]
    because = ", as in ".join(filter(None, said)) or "it is near their records as a whole"
    return {"because": because, "interest": interest, "posts": list(posts), "path": list(path)}
