"""`search`: the posts that hold some words, and then those that are nearest to them in meaning."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.read.viewer import Viewer
from graphkb.store.facts import keys_having
from graphkb.store.frames import Schema, to_frame
from graphkb.store.post_index import PostIndex
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import MULTILINGUAL_MODEL, is_at_hand
from graphkb.text.encoder import Encoder
from graphkb.text.language import ENGLISH, detect_languages
from graphkb.text.words import tokens
from graphkb_loaders.batches import TIME

_BRIDGED_SHARE = 0.8
"""The second model's embeddings keep only the gist, so they lie nearer to a short question than English posts do."""
_MOST_WORDS = 30
_FILLERS = frozenset({"a", "an", "the", "of", "in", "on", "at", "to", "for", "and", "or", "about", "with"})
_POSTS: Schema = {"key": pl.String, "user": pl.String, "id": pl.String, "time": TIME, "text": pl.String}


class Search:
    """Finds the posts that may be quoted to a viewer. Without `download`, only the models at hand serve."""

    def __init__(self, store: Store, viewer: Viewer, download: bool = True) -> None:
        settings = store.home.settings().topics
        if not (download or is_at_hand(settings.model)):
            raise GraphkbError(f"the model {settings.model} is not on this machine yet; `graphkb search` fetches it")
        self._store, self._viewer, self._encoder = store, viewer, Encoder(settings, store.reporter)
        self._only_english = not (download or (is_at_hand(MULTILINGUAL_MODEL) and settings.other_languages != "skip"))

    def nearest(
        self, text: str, language: str | None, users: Sequence[str], top: int, only: Sequence[str] | None = None
    ) -> tuple[pl.DataFrame, list[str]]:
        """Return the `top` posts, or those with `only` some keys, each with its `key`; and whose were searched.

        Those that hold all the words come first, and a repeated text comes once.
        A user's posts can be searched once they have been analysed.
        """
        scores, searched = self._scores(text, language, users)
        if only is not None:
            scores = scores.filter(pl.col("key").is_in(pl.Series(only, dtype=pl.String).implode()))
        holding = keys_having(self._store.home, searched, holds(searched_words(text)))
        scores = scores.with_columns(has_words=pl.col("key").is_in(holding.implode()))
        scores = scores.with_columns(order=pl.col("score") + 10 * pl.col("has_words"))
        # The graph knows which may be shown. Mostly, the first few settle it.
        found, asked, size = to_frame([], _POSTS).join(scores.clear(), on="key"), 0, 2 * top
        while len(found) < top and asked < len(scores):
            least = scores["order"].top_k(asked + size).min()
            some = _in_order(scores.filter(pl.col("order") >= least))[asked : asked + size]
            rows = self._store.graph.read("read/posts_by_key", keys=some["key"].to_list(), quoted=self._viewer.quoted)
            found = _in_order(pl.concat([found, to_frame(rows, _POSTS).join(some, on="key")]))
            found = found.unique("text_key", keep="first", maintain_order=True)
            asked, size = asked + size, 4 * size
        return found.head(top).drop("text_key", "order"), searched

    def _scores(self, text: str, language: str | None, users: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
        encoder = self._encoder
        if not any(map(str.isalpha, text := for_embedding(text.encode(errors="replace").decode()))):
            raise GraphkbError("give some words to search for")
        language = ENGLISH if self._only_english else (language or _language_of(text, encoder)).lower()
        if not encoder.reads(language):
            raise GraphkbError(f"the text is in another language ({language}), and graphkb.toml says to skip those")
        (asked,) = encoder.embed([text], [language])
        share = pl.when(pl.col("bridged") & (not encoder.is_bridged(language))).then(_BRIDGED_SHARE).otherwise(1)
        posts, searched = PostIndex(self._store.home, users, encoder).cosines(asked)
        return posts.select("key", "text_key", score=(share * pl.col("cosine").cast(pl.Float64)).round(3)), searched


def searched_words(text: str) -> list[str]:
    """Return the words of a search that a post has to hold: all but its stop words, if it has others."""
    words = tokens(for_embedding(text))[:_MOST_WORDS]
    return [word for word in words if word not in _FILLERS] or words


def holds(words: Sequence[str]) -> pl.Expr:
    """Whether a post has these words in any case. In a script with no spaces, they may be anywhere."""

    def edge(char: str) -> str:
        return r"\b" if char.isalnum() and char < "\u0e00" else ""

    patterns = (f"(?i){edge(word[0])}{pl.escape_regex(word)}{edge(word[-1])}".replace("'", "['’]") for word in words)
    return pl.all_horizontal(pl.lit(bool(words)), *map(pl.col("cleaned").str.contains, patterns))


def _in_order(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.sort("order", "key", descending=[True, False])


def _language_of(text: str, encoder: Encoder) -> str:
    """Plain English needs no detection, whose tables take a second to read."""
    known = [encoder.main.has_words(word) for word in text.split() if len(word) > 3]
    plain = text.isascii() and (len(text.split()) == 1 or 2 * sum(known) >= len(known))
    return ENGLISH if plain else detect_languages([text])[0]
