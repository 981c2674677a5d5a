"""Labelling one author's posts with given settings. Nothing here stores a label."""

from collections import Counter
from collections.abc import Sequence

from graphkb.core.progress import Advance, counted
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.topics.enrichment import Enricher, NewsFilter
from graphkb.stages.topics.fitted import fitted_classifier
from graphkb.stages.topics.post import Post
from graphkb.stages.topics.thesis import ThesisMethod
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder
from graphkb.text.language import ENGLISH, detect_languages, readable_rows
from graphkb.text.words import content_words

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Labeller:
    """Gives posts their language, words and topics, by the method of the settings."""

    def __init__(
        self, store: Store, settings: TopicSettings, topic_set: TopicSet, news: NewsFilter | None = None
    ) -> None:
        self._store, self._settings = store, settings
        self._enricher = Enricher(store, settings, news or NewsFilter())
        self._unread: Counter[str] = Counter()
        self._thesis = ThesisMethod(store, topic_set) if settings.method == "thesis" else None
        if self._thesis is None:
            self._classifier = fitted_classifier(store, topic_set, settings.model)

    def label(self, posts: Sequence[Post], advance: Advance = lambda _: None, author: str | None = None) -> None:
        """Fill in each post. Public posts never depend on the others. An `author`'s embeddings are kept in the home."""
        for group in ([post for post in posts if post.public], [post for post in posts if not post.public]):
            languages = detect_languages([post.text for post in group], [post.language for post in group])
            for post, language in zip(group, languages, strict=True):
                post.language = language
                post.words = list(dict.fromkeys(content_words(post.text, language)))
        self._enricher.enrich(posts)
        if self._thesis:
            self._by_search(self._thesis, posts, advance)
        else:
            self._by_embedding(posts, advance, author)

    def _by_search(self, thesis: ThesisMethod, posts: Sequence[Post], advance: Advance) -> None:
        self._unread.update(post.language or "" for post in posts if post.language != thesis.language)
        word_lists = [self._searched_words(post) if post.language == thesis.language else [] for post in posts]
        for post, labels in zip(posts, thesis.label(word_lists, advance), strict=True):
            post.labels = labels

    def _searched_words(self, post: Post) -> list[str]:
        if self._settings.enrichment == "merge":
            return post.terms or post.words
        return [*post.words, *post.terms] if self._settings.enrichment == "append" else post.words

    def _embedded_text(self, post: Post) -> str:
        if self._settings.enrichment == "merge" and post.terms:
            return " ".join(post.terms)
        return " ".join([for_embedding(post.text), *(post.terms if self._settings.enrichment == "append" else ())])

    def _by_embedding(self, posts: Sequence[Post], advance: Advance, author: str | None) -> None:
        embedder = load_embedder(self._settings.model)
        languages = [post.language or ENGLISH for post in posts]
        cleaned = [self._embedded_text(post) for post in posts]
        if not embedder.multilingual:
            self._unread.update(language for language in languages if language != ENGLISH)
        rows = readable_rows(cleaned, languages, embedder.multilingual)
        advance(len(posts) - len(rows))
        texts, readable = [cleaned[row] for row in rows], [posts[row] for row in rows]
        file = None if author is None else embedding_file(self._store.home, POST_EMBEDDINGS, embedder, author)
        vectors = cached_embeddings(file, embedder, texts, self._store.workers, advance)
        public = [row for row, post in enumerate(readable) if post.public]
        if len(public) < len(readable):
            for post, labels in zip(readable, self._classifier.label(texts, vectors), strict=True):
                post.labels = labels
            texts, vectors = [texts[row] for row in public], vectors[public]
        for row, labels in zip(public, self._classifier.label(texts, vectors), strict=True):
            readable[row].labels = labels

    def finish(self) -> None:
        """Say what could not be labelled."""
        if self._unread:
            codes = ", ".join(code for code, _ in self._unread.most_common(3))
            why = (
                "the wiki is not written in"
                if self._thesis
                else f"the model does not know; use --model {MULTILINGUAL_MODEL}"
            )
            self._store.reporter.note(
                f"No topic for {counted(self._unread.total(), 'post')} in languages ({codes}) that {why}"
            )
