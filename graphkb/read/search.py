"""`search`: posts by meaning, from the embeddings that the topics stage has stored."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.read.selection import Selection
from graphkb.store.frames import Schema, to_frame
from graphkb.store.post_index import indexed_posts
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder
from graphkb.text.language import ENGLISH, detect_languages
from graphkb_loaders.batches import TIME

_POSTS: Schema = {"key": pl.String, "user": pl.String, "id": pl.String, "time": TIME, "text": pl.String}


def search(
    store: Store, text: str, language: str | None, users: Sequence[str], top: int, selection: Selection
) -> pl.DataFrame:
    """Return the `top` posts of these users that are nearest to a text. Their topics must be up to date."""
    encoder = Encoder(store.home.settings().topics, store.reporter)
    asked = _embedded(encoder, for_embedding(text.encode(errors="replace").decode()), language)
    best = [pl.DataFrame(schema={"key": pl.String, "score": pl.Float64})]
    for user in users:
        posts, vectors = indexed_posts(store.home, user, encoder, selection.shown)
        best.append(_best(posts.select("key", score=pl.Series(vectors @ asked, dtype=pl.Float64).round(3)), top))
    found = _best(pl.concat(best), top)
    return posts_by_key(store, found["key"].to_list()).join(found, on="key", maintain_order="right").drop("key")


def posts_by_key(store: Store, keys: list[str]) -> pl.DataFrame:
    """Return the `key`, `user`, `id`, `time` and `text` of some posts."""
    return to_frame(store.graph.read("read/posts_by_key", keys=keys), _POSTS)


def _best(scored: pl.DataFrame, top: int) -> pl.DataFrame:
    return scored.sort("score", "key", descending=[True, False]).head(top)


def _embedded(encoder: Encoder, text: str, language: str | None) -> Vectors:
    if not any(map(str.isalpha, text)):
        raise GraphkbError("give some words to search for")
    if language is None:
        # The English model's own words need no detection, whose tables take half a second to read.
        language = ENGLISH if text.isascii() and encoder.main.has_words(text) else detect_languages([text])[0]
    if not encoder.reads(language := language.lower()):
        raise GraphkbError(f"the text is in another language ({language}), and graphkb.toml says to skip those")
    vector: Vectors = encoder.embed([text], [language])[0]
    return vector
