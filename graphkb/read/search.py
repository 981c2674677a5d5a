"""`search`: posts by meaning, from the embeddings that the topics stage has stored."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.read.selection import Selection
from graphkb.store.frames import Schema, to_frame
from graphkb.store.post_index import indexed_posts
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import MULTILINGUAL_MODEL, is_at_hand
from graphkb.text.encoder import Encoder
from graphkb.text.language import ENGLISH, detect_languages
from graphkb_loaders.batches import TIME

_BRIDGED_SHARE = 0.8
"""The second model's embeddings keep only the gist, so they lie nearer to a short question than English posts do."""
_POSTS: Schema = {"key": pl.String, "user": pl.String, "id": pl.String, "time": TIME, "text": pl.String}


def search(
    store: Store, text: str, language: str | None, users: Sequence[str], top: int, selection: Selection
) -> pl.DataFrame:
    """Return the `top` posts of these users that are nearest to a text. Their topics must be up to date."""
    found = nearest_posts(store, text, language, users, top, selection.shown)
    return posts_by_key(store, found["key"].to_list()).join(found, on="key", maintain_order="right").drop("key")


def nearest_posts(
    store: Store,
    text: str,
    language: str | None,
    users: Sequence[str],
    top: int,
    chosen: pl.Expr,
    download: bool = True,
) -> pl.DataFrame:
    """Return the `key` and `score` of the nearest `chosen` posts. Without `download`, only models at hand serve."""
    settings = store.home.settings().topics
    if not (download or is_at_hand(settings.model)):
        raise GraphkbError(f"the model {settings.model} is not on this machine yet; `graphkb search` fetches it")
    if not (download or (is_at_hand(MULTILINGUAL_MODEL) and settings.other_languages != "skip")):
        language = ENGLISH
    encoder = Encoder(settings, store.reporter)
    if not any(map(str.isalpha, text := for_embedding(text.encode(errors="replace").decode()))):
        raise GraphkbError("give some words to search for")
    if not encoder.reads(language := (language or _language_of(text, encoder)).lower()):
        raise GraphkbError(f"the text is in another language ({language}), and graphkb.toml says to skip those")
    (asked,) = encoder.embed([text], [language])
    share = pl.when(pl.col("bridged") & (not encoder.is_bridged(language))).then(_BRIDGED_SHARE).otherwise(1)
    best = [pl.DataFrame(schema={"key": pl.String, "score": pl.Float64})]
    for user in users:
        posts, vectors = indexed_posts(store.home, user, encoder, chosen)
        best.append(
            _best(posts.select("key", score=(share * pl.Series(vectors @ asked, dtype=pl.Float64)).round(3)), top)
        )
    return _best(pl.concat(best), top)


def posts_by_key(store: Store, keys: list[str]) -> pl.DataFrame:
    """Return the `key`, `user`, `id`, `time` and `text` of some posts."""
    return to_frame(store.graph.read("read/posts_by_key", keys=keys), _POSTS)


def _best(scored: pl.DataFrame, top: int) -> pl.DataFrame:
    return scored.sort("score", "key", descending=[True, False]).head(top)


def _language_of(text: str, encoder: Encoder) -> str:
    """Plain English needs no detection, whose tables take a second to read."""
    known = [encoder.main.has_words(word) for word in text.split() if len(word) > 3]
    plain = text.isascii() and (len(text.split()) == 1 or 2 * sum(known) >= len(known))
    return ENGLISH if plain else detect_languages([text])[0]
