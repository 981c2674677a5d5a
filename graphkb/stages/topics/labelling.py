"""Labelling posts with given settings. Nothing here stores a label."""

from collections import Counter
from collections.abc import Callable, Sequence

from graphkb.core.progress import Advance, counted
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.post import Post
from graphkb.stages.texts.embeddings import by_author
from graphkb.stages.topics.enrichment import Enricher
from graphkb.stages.topics.fitted import fitted_classifier
from graphkb.stages.topics.labels import Label
from graphkb.stages.topics.neighbours import Context
from graphkb.stages.topics.news import NewsFilter, NewsSearch
from graphkb.stages.topics.readings import Readings, read, readable
from graphkb.stages.topics.references import References
from graphkb.stages.topics.thesis import ThesisMethod
from graphkb.stages.topics.web_search import WebSearch
from graphkb.store.embeddings import kept_in, kept_in_memory
from graphkb.store.files import WORD_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import EmbedWith, Encoder


class Labeller:
    """Gives posts their topics, by the method of the settings. Unless they are `stored`, they leave no trace."""

    def __init__(self, store: Store, settings: TopicSettings, topic_set: TopicSet, stored: bool = False) -> None:
        self._store, self._settings = store, settings
        self._unsaved = None if stored else kept_in_memory(store)
        self._unread: Counter[str] = Counter()
        self._thesis = ThesisMethod(store, topic_set) if settings.method == "thesis" else None
        if self._thesis is None:
            self.classifier = fitted_classifier(store, topic_set, settings)
            self.encoder = Encoder(settings, store.reporter)
            self.references = References(store, settings, topic_set, self._unsaved)

    def label_texts(self, posts: Sequence[Post], source: NewsFilter | WebSearch, advance: Advance) -> None:
        """Enrich, link and label `prepared` texts that are not stored, as if they were one author's."""
        store, settings = self._store, self._settings
        Enricher(
            store, settings, NewsSearch(store, settings, source) if isinstance(source, NewsFilter) else source
        ).enrich(posts)
        if self._thesis is None:
            self.references.link(posts)
        for post, labels in zip(posts, self.label(posts, advance), strict=True):
            post.labels = labels

    def label(
        self, posts: Sequence[Post], advance: Advance, contexts: Callable[[Readings], Sequence[Context]] | None = None
    ) -> list[tuple[Label, ...]]:
        """Return the labels of posts that have their words and links. By default, they are each other's context."""
        if thesis := self._thesis:
            self._unread.update(post.language for post in posts if post.language != thesis.language)
            words = [self._searched_words(post) if post.language == thesis.language else () for post in posts]
            return list(map(tuple, thesis.label([post.said for post in posts], words, advance)))
        readings = self.read(posts)
        labels = self.classifier.label(readings, contexts(readings) if contexts else None)
        found = dict(zip(map(id, readings.posts), labels, strict=True))
        return [tuple(found.get(id(post), ())) for post in posts]

    def read(self, posts: Sequence[Post]) -> Readings:
        """Return the readings of those of some posts that the `semantic` method can read."""
        self._unread.update(post.language for post in posts if not self.encoder.reads(post.language))
        texts = [self.embedded_text(post.cleaned, post.terms) for post in posts]
        rows = readable(self.encoder, posts, texts)
        posts, texts = [posts[row] for row in rows], [texts[row] for row in rows]

        def embed(some: slice, embed_with: EmbedWith) -> Vectors:
            return self.encoder.embed(texts[some], [post.language for post in posts[some]], embed_with)

        vectors = by_author(self._store, posts, self._unsaved, embed)
        embed_words = self._unsaved or kept_in(self._store, WORD_EMBEDDINGS)
        return read(self.encoder, posts, self.references.of(posts), embed_words, (texts, vectors))

    def embedded_text(self, cleaned: str, terms: Sequence[str]) -> str:
        """Return the text that stands for a post, as the strategy of enrichment has it."""
        if self._settings.enrichment == "merge" and terms:
            return " ".join(terms)
        return " ".join([cleaned, *terms]) if self._settings.enrichment == "append" else cleaned

    def _searched_words(self, post: Post) -> Sequence[str]:
        if self._settings.enrichment == "merge":
            return post.terms or post.words
        return (*post.words, *post.terms) if self._settings.enrichment == "append" else post.words

    def finish(self) -> None:
        """Say what could not be labelled."""
        if self._unread:
            codes = ", ".join(code for code, _ in self._unread.most_common(3))
            why = "the wiki is not written in" if self._thesis else "are skipped, as graphkb.toml says"
            self._store.reporter.note(
                f"No topic for {counted(self._unread.total(), 'post')} in languages ({codes}) that {why}."
            )
