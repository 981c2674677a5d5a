"""Labelling one author's posts with given settings. Nothing here stores a label."""

from collections import Counter
from collections.abc import Sequence

from graphkb.core.progress import Advance, counted
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.topics.enrichment import Enricher
from graphkb.stages.topics.fitted import fitted_classifier
from graphkb.stages.topics.news import NewsFilter
from graphkb.stages.topics.post import Post
from graphkb.stages.topics.readings import Readings, Text, read
from graphkb.stages.topics.references import References
from graphkb.stages.topics.thesis import ThesisMethod
from graphkb.stages.topics.web_search import WebSearch
from graphkb.store.embeddings import kept_in, kept_in_memory
from graphkb.store.files import POST_EMBEDDINGS, WORD_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.encoder import Encoder
from graphkb.text.language import ENGLISH, detect_languages
from graphkb.text.words import content_words


class Labeller:
    """Gives posts their language, words and topics, by the method of the settings."""

    def __init__(
        self,
        store: Store,
        settings: TopicSettings,
        topic_set: TopicSet,
        source: NewsFilter | WebSearch | None = None,
        keep: bool = False,
    ) -> None:
        """`source` is what enriches the posts: by default, all loaded news. With `keep`, each call needs an author."""
        self._store, self._settings = store, settings
        self._unsaved = None if keep else kept_in_memory(store)
        self._enricher = Enricher(store, settings, source or NewsFilter())
        self._unread: Counter[str] = Counter()
        self._thesis = ThesisMethod(store, topic_set) if settings.method == "thesis" else None
        if self._thesis is None:
            self.classifier = fitted_classifier(store, topic_set, settings)
            self._references = References(store, settings, topic_set, self._unsaved)

    def label(self, posts: Sequence[Post], advance: Advance = lambda _: None, author: str | None = None) -> None:
        """Fill in each post. Public posts never depend on the others. An `author`'s embeddings go into their folder."""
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
        for post, labels in zip(posts, thesis.label([post.text for post in posts], word_lists, advance), strict=True):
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
        readable, readings = self.read(posts, advance, author)
        public = [row for row, post in enumerate(readable) if post.public]
        if len(public) < len(readable):
            for post, labels in zip(readable, self.classifier.label(readings), strict=True):
                post.labels = labels
        for row, labels in zip(public, self.classifier.label(readings.take(public)), strict=True):
            readable[row].labels = labels

    def read(
        self, posts: Sequence[Post], advance: Advance = lambda _: None, author: str | None = None
    ) -> tuple[list[Post], Readings]:
        """Return those of some posts with a language that the `semantic` method can read, and its readings of them."""
        store, encoder = self._store, Encoder(self._settings, self._store.reporter)
        languages, cleaned = [post.language or ENGLISH for post in posts], list(map(self._embedded_text, posts))
        self._unread.update(language for language in languages if not encoder.reads(language))
        rows = encoder.readable(cleaned, languages)
        advance(len(posts) - len(rows))
        links = [post.links for post in posts if post.links is not None]
        references = self._references.of([post.text for post in posts], links if len(links) == len(posts) else None)
        readings = read(
            encoder,
            [Text(posts[row].text, cleaned[row], languages[row], references[row]) for row in rows],
            self._unsaved or kept_in(store, POST_EMBEDDINGS, author, advance),
            self._unsaved or kept_in(store, WORD_EMBEDDINGS),
        )
        advance(len(rows) if self._unsaved else 0)
        return [posts[row] for row in rows], readings

    def finish(self) -> None:
        """Say what could not be labelled."""
        if self._unread:
            codes = ", ".join(code for code, _ in self._unread.most_common(3))
            why = "the wiki is not written in" if self._thesis else "are skipped, as graphkb.toml says"
            self._store.reporter.note(
                f"No topic for {counted(self._unread.total(), 'post')} in languages ({codes}) that {why}."
            )
