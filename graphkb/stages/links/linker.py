"""Linking texts to the articles of a home's wiki."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter

import numpy as np
import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.hashing import key_of
from graphkb.core.types import Link, Wiki
from graphkb.stages.links import scoring
from graphkb.stages.links.candidates import candidates
from graphkb.stages.links.lexicon import ARTICLES, NAMES, Lexicon, gists
from graphkb.stages.post import Post
from graphkb.stages.texts.embeddings import by_author
from graphkb.store.embeddings import kept_in
from graphkb.store.files import ARTICLE_EMBEDDINGS, LEXICON
from graphkb.store.frames import in_parts
from graphkb.store.status import wiki_version
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors, load_embedder
from graphkb.text.encoder import EmbedWith
from graphkb.text.language import ENGLISH
from graphkb.text.phrases import MOST_CHARS

CHARS_A_BATCH = 1_200_000
LINK = pl.Struct({"start": pl.Int64, "end": pl.Int64, "title": pl.String, "score": pl.Float64})
_PART_ROWS = 200_000
_LEXICON_VERSION = 4


class Linker:
    """Finds the articles that texts refer to. One text's links do not depend on the others in its batch."""

    def __init__(self, store: Store, wiki: Wiki, model: str, unsaved: EmbedWith | None = None) -> None:
        """If `unsaved` is given, it runs the model, and no trace of the texts is left in the home."""
        self._unsaved = unsaved
        self._store, self._embedder = store, load_embedder(model, store.reporter)
        self.lexicon = lexicon_of(store, wiki)
        self.language: str = wiki_language(store, wiki)
        self._embed_articles = unsaved or kept_in(store, ARTICLE_EMBEDDINGS)
        self._wiki = wiki["name"]

    def note_if_no_aliases(self) -> None:
        """Say how to get more links, if the wiki has titles alone."""
        if not self.lexicon.has_aliases:
            self._store.note_once(
                f"{self._wiki} has no aliases, so posts are linked by titles and redirects alone. For more links, "
                "load its XML dump or an aliases.tsv, or run `fetch simplewiki`."
            )

    def link(self, posts: Sequence[Post]) -> None:
        """Fill in the links of posts that have their language."""
        coefficients = scoring.shipped()
        for batch in in_batches(posts, CHARS_A_BATCH, lambda post: min(len(post.text), MOST_CHARS)):
            found = self.with_cosines(scoring.shortlisted(self.candidates(batch), coefficients["alone"]), batch)
            for row, links in groupby(scoring.chosen(found, coefficients["in_context"]).iter_rows(), itemgetter(0)):
                batch[row].links = tuple(Link(*link[1:]) for link in links)

    def candidates(self, posts: Sequence[Post]) -> pl.DataFrame:
        """Return a row for each phrase of these posts and each article that it may mean."""
        return candidates(self.lexicon, [each.said for each in posts], [each.language for each in posts], self.language)

    def with_cosines(self, found: pl.DataFrame, posts: Sequence[Post]) -> pl.DataFrame:
        """Add the `cosine` of each candidate's text and the start of its article, where the model can read the text."""
        rows = pl.Series([row for row in found["row"].unique().sort() if self._reads(posts[row])], dtype=pl.UInt32)
        read = [posts[row] for row in rows]

        def embed(some: slice, embed_with: EmbedWith) -> Vectors:
            return embed_with(self._embedder, [post.cleaned for post in read[some]])

        pairs = found.filter(pl.col("row").is_in(rows.implode())).unique(["row", "title"])
        articles = pairs.unique("title").sort("title")
        ours = by_author(self._store, read, self._unsaved, embed)[rows.search_sorted(pairs["row"])]
        theirs = self._embed_articles(self._embedder, gists(articles))[articles["title"].search_sorted(pairs["title"])]
        cosines = np.einsum("ij,ij->i", ours, theirs, dtype=np.float64)
        pairs = pairs.select("row", "title", cosine=pl.Series(cosines, dtype=pl.Float64))
        return found.join(pairs, on=["row", "title"], how="left", maintain_order="left")

    def _reads(self, post: Post) -> bool:
        """The coefficients were fitted to cosines within one model, so the second model is not used here."""
        readable = self._embedder.multilingual or post.language == self.language == ENGLISH
        return readable and any(map(str.isalpha, post.cleaned))


def wiki_language(store: Store, wiki: Wiki | None) -> str:
    """Return the language that a wiki states, or else that its articles are in. With no wiki it is English."""
    return str(wiki.get("language") or lexicon_of(store, wiki).language) if wiki else ENGLISH


def lexicon_of(store: Store, wiki: Wiki) -> Lexicon:
    """Return the lexicon of the home's wiki. It is written once for each content of the wiki."""
    name = f"lexicon-{key_of(_LEXICON_VERSION, wiki_version(wiki))[:16]}"
    lexicon = Lexicon(store.home.file(LEXICON, name))
    if not lexicon.is_whole:
        with store.home.lock("fit"), store.reporter.task(f"Reading the names of {wiki['name']}"):
            if not lexicon.is_whole:
                for outdated in store.home.files(LEXICON):
                    shutil.rmtree(outdated)
                store.home.folder(lexicon.folder)
                names = chain(
                    store.graph.stream("stages/links/redirects"), store.graph.stream("stages/links/added_aliases")
                )
                articles = store.graph.stream("stages/links/articles")
                lexicon.write(
                    in_parts(articles, ARTICLES, _PART_ROWS),
                    chain(in_parts(names, NAMES, _PART_ROWS), _loaded_aliases(store)),
                )
    return lexicon


def _loaded_aliases(store: Store) -> Iterator[pl.DataFrame]:
    """They are many and small, so they come as columns. The driver would spend far longer on a record for each."""
    after = ""
    while (part := store.graph.read("stages/links/aliases", after=after, most=_PART_ROWS)[0])["last"] is not None:
        yield pl.DataFrame({name: part[name] for name in NAMES}, NAMES)
        after = part["last"]
