"""`search`: posts by meaning, from the embeddings that the topics stage has stored."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.read.viewer import Viewer
from graphkb.store.frames import Schema, to_frame
from graphkb.store.post_index import indexed_posts, is_indexed
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import MULTILINGUAL_MODEL, is_at_hand
from graphkb.text.encoder import Encoder
from graphkb.text.language import ENGLISH, detect_languages
from graphkb_loaders.batches import TIME

_BRIDGED_SHARE = 0.8
"""The second model's embeddings keep only the gist, so they lie nearer to a short question than English posts do."""
_POSTS: Schema = {"key": pl.String, "user": pl.String, "id": pl.String, "time": TIME, "text": pl.String}


class Search:
    """Finds the posts that may be quoted to a viewer. Without `download`, only the models at hand serve."""

    def __init__(self, store: Store, viewer: Viewer, download: bool = True) -> None:
        settings = store.home.settings().topics
        if not (download or is_at_hand(settings.model)):
            raise GraphkbError(f"the model {settings.model} is not on this machine yet; `graphkb search` fetches it")
        self._store, self._viewer, self._encoder = store, viewer, Encoder(settings, store.reporter)
        self._only_english = not (download or (is_at_hand(MULTILINGUAL_MODEL) and settings.other_languages != "skip"))

    def covers(self, user: str) -> bool:
        """Say whether a user's posts can be searched, which takes an analysis."""
        return is_indexed(self._store.home, user, self._encoder)

    def nearest(
        self, text: str, language: str | None, users: Sequence[str], top: int, only: Sequence[str] | None = None
    ) -> pl.DataFrame:
        """Return the `top` posts of users whom it `covers`, or of those with `only` some keys, each with its `key`."""
        scores, found, size = self._scores(text, language, users, only), to_frame([], _POSTS), 2 * top
        waiting = scores.sort("score", "key", descending=[True, False])["key"]
        # The graph knows which may be shown. Mostly, the nearest few settle it.
        while len(found) < top and len(waiting):
            keys, waiting, size = waiting[:size].to_list(), waiting[size:], 4 * size
            rows = self._store.graph.read("read/posts_by_key", keys=keys, quoted=self._viewer.quoted)
            found = pl.concat([found, to_frame(rows, _POSTS)])
        return found.join(scores, on="key").sort("score", "key", descending=[True, False]).head(top)

    def _scores(
        self, text: str, language: str | None, users: Sequence[str], only: Sequence[str] | None
    ) -> pl.DataFrame:
        encoder = self._encoder
        if not any(map(str.isalpha, text := for_embedding(text.encode(errors="replace").decode()))):
            raise GraphkbError("give some words to search for")
        language = ENGLISH if self._only_english else (language or _language_of(text, encoder)).lower()
        if not encoder.reads(language):
            raise GraphkbError(f"the text is in another language ({language}), and graphkb.toml says to skip those")
        (asked,) = encoder.embed([text], [language])
        share = pl.when(pl.col("bridged") & (not encoder.is_bridged(language))).then(_BRIDGED_SHARE).otherwise(1)
        scores = [pl.DataFrame(schema={"key": pl.String, "score": pl.Float64})]
        for user in users:
            posts, vectors = indexed_posts(self._store.home, user, encoder)
            scores.append(posts.select("key", score=(share * pl.Series(vectors @ asked, dtype=pl.Float64)).round(3)))
        everything = pl.concat(scores)
        return (
            everything
            if only is None
            else everything.filter(pl.col("key").is_in(pl.Series(only, dtype=pl.String).implode()))
        )


def _language_of(text: str, encoder: Encoder) -> str:
    """Plain English needs no detection, whose tables take a second to read."""
    known = [encoder.main.has_words(word) for word in text.split() if len(word) > 3]
    plain = text.isascii() and (len(text.split()) == 1 or 2 * sum(known) >= len(known))
    return ENGLISH if plain else detect_languages([text])[0]
