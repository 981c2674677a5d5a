"""Linking texts to the articles of a home's wiki."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.progress import Advance
from graphkb.core.types import Row
from graphkb.stages.links import scoring
from graphkb.stages.links.candidates import candidates
from graphkb.stages.links.lexicon import ARTICLES, NAMES, Lexicon, gists
from graphkb.store.embeddings import kept_in
from graphkb.store.files import ARTICLE_EMBEDDINGS, LEXICON, POST_EMBEDDINGS
from graphkb.store.frames import in_parts
from graphkb.store.stages import LINKS
from graphkb.store.status import wiki_version
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import Vectors, load_embedder
from graphkb.text.encoder import EmbedWith
from graphkb.text.language import ENGLISH, quick_languages
from graphkb.text.phrases import MOST_CHARS

CHARS_A_BATCH = 1_200_000
LINK = pl.Struct({"start": pl.Int64, "end": pl.Int64, "title": pl.String, "score": pl.Float64})
_PART_ROWS = 200_000


@dataclass(frozen=True)
class Text:
    """A text with what the linker needs to know of it."""

    text: str
    language: str
    embedding: Vectors | None
    """None where the model cannot read it."""


class Linker:
    """Finds the articles that texts refer to. One text's links do not depend on the others in its batch."""

    def __init__(self, store: Store, wiki: Row, model: str, unsaved: EmbedWith | None = None) -> None:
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
            self._store.reporter.note(
                f"{self._wiki} has no aliases, so posts are linked by titles and redirects alone. For more links, "
                "load its XML dump (again, if graphkb 0.2 read it) or an aliases.tsv, or run `fetch simplewiki`."
            )

    def read(self, texts: Sequence[str], author: str | None = None, advance: Advance = lambda _: None) -> list[Text]:
        """Prepare one author's texts. An `author`'s embeddings are kept in the home, where other stages find them."""
        languages, cleaned = quick_languages(texts), [for_embedding(text) for text in texts]
        rows = [row for row, text in enumerate(cleaned) if self._reads(languages[row]) and any(map(str.isalpha, text))]
        advance(len(texts) - len(rows))
        embed_with = kept_in(self._store, None if author is None else POST_EMBEDDINGS, author, advance)
        vectors = (self._unsaved or embed_with)(self._embedder, [cleaned[row] for row in rows])
        embeddings = dict(zip(rows, vectors, strict=True))
        return [Text(text, languages[row], embeddings.get(row)) for row, text in enumerate(texts)]

    def _reads(self, language: str) -> bool:
        """The coefficients were fitted to cosines within one model, so the second model is not used here."""
        return self._embedder.multilingual or language == self.language == ENGLISH

    def link(self, texts: Sequence[Text]) -> list[list[Row]]:
        """Return each text's links in order, with the fields of `LINK`."""
        links: list[list[Row]] = [[] for _ in texts]
        coefficients = scoring.shipped()
        batches = np.cumsum([min(len(each.text), MOST_CHARS) for each in texts]) // CHARS_A_BATCH
        for _, some in groupby(range(len(texts)), key=batches.__getitem__):
            rows = list(some)
            batch = [texts[row] for row in rows]
            found = self.with_cosines(scoring.shortlisted(self.candidates(batch), coefficients["alone"]), batch)
            for link in scoring.chosen(found, coefficients["in_context"]).to_dicts():
                links[rows[link.pop("row")]].append(link)
        return links

    def candidates(self, texts: Sequence[Text]) -> pl.DataFrame:
        """Return a row for each phrase of these texts and each article that it may mean."""
        return candidates(self.lexicon, [each.text for each in texts], [each.language for each in texts], self.language)

    def with_cosines(self, found: pl.DataFrame, texts: Sequence[Text]) -> pl.DataFrame:
        """Add the `cosine` of each candidate's text and the start of its article."""
        embedded = pl.Series([each.embedding is not None for each in texts], dtype=pl.Boolean)
        pairs = found.filter(embedded.gather(found["row"])).unique(["row", "title"])
        articles = pairs.unique("title").sort("title")
        vectors = self._embed_articles(self._embedder, gists(articles))
        cosines = [
            float(np.dot(texts[row].embedding, vectors[article]))
            for row, article in zip(pairs["row"], articles["title"].search_sorted(pairs["title"]), strict=True)
        ]
        pairs = pairs.select("row", "title", cosine=pl.Series(cosines, dtype=pl.Float64))
        return found.join(pairs, on=["row", "title"], how="left", maintain_order="left")


def wiki_language(store: Store, wiki: Row | None) -> str:
    """Return the language that a wiki states, or else that its articles are in. With no wiki it is English."""
    return str(wiki.get("language") or lexicon_of(store, wiki).language) if wiki else ENGLISH


def lexicon_of(store: Store, wiki: Row) -> Lexicon:
    """Return the lexicon of the home's wiki. It is written once for each content of the wiki."""
    name = f"lexicon-{key_of(LINKS.version, wiki_version(wiki))[:16]}"
    lexicon = Lexicon(store.home.file(LEXICON, name))
    if not lexicon.is_whole:
        with store.home.lock("fit"), store.reporter.task(f"Reading the names of {wiki['name']}"):
            if not lexicon.is_whole:
                for outdated in store.home.files(LEXICON):
                    shutil.rmtree(outdated)
                store.home.folder(lexicon.folder)
                names = chain(store.graph.stream("stages/links/redirects"), store.graph.stream("stages/links/aliases"))
                articles = store.graph.stream("stages/links/articles")
                lexicon.write(in_parts(articles, ARTICLES, _PART_ROWS), in_parts(names, NAMES, _PART_ROWS))
    return lexicon
