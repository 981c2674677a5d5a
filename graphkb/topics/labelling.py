"""Labelling one author's posts with given settings. Nothing here stores a label."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from graphkb.progress import counted
from graphkb.settings import TopicSettings
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import Embedder, Vectors, load_embedder
from graphkb.text.language import ENGLISH, detect_languages
from graphkb.text.words import content_words
from graphkb.topics.classifier import readable_rows
from graphkb.topics.fitted import fitted_classifier
from graphkb.topics.labels import Label
from graphkb.topics.topic_sets import TopicSet

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EmbedPosts = Callable[[Embedder, Sequence[str]], Vectors]


@dataclass
class Post:
    """A post going in, and what is found out about it."""

    text: str
    time: int | None = None
    """Milliseconds since 1970."""
    language: str | None = None
    """As stated going in; as detected afterwards."""
    public: bool = True
    words: list[str] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


class Labeller:
    def __init__(self, store: Store, settings: TopicSettings, topic_set: TopicSet) -> None:
        self._store = store
        self._embedder = load_embedder(settings.model, store.reporter)
        self._classifier = fitted_classifier(store, topic_set, settings.model)
        self._unread: Counter[str] = Counter()

    def label(self, posts: Sequence[Post], embed: EmbedPosts = Embedder.embed) -> None:
        """Fill in each post's language, words and labels. Public posts never depend on the others."""
        for group in ([post for post in posts if post.public], [post for post in posts if not post.public]):
            languages = detect_languages([post.text for post in group], [post.language for post in group])
            for post, language in zip(group, languages, strict=True):
                post.language = language
                post.words = list(dict.fromkeys(content_words(post.text, language)))
        self._by_embedding(posts, embed)

    def _by_embedding(self, posts: Sequence[Post], embed: EmbedPosts) -> None:
        languages = [post.language or ENGLISH for post in posts]
        cleaned = [for_embedding(post.text) for post in posts]
        if not self._embedder.multilingual:
            self._unread.update(language for language in languages if language != ENGLISH)
        rows = readable_rows(cleaned, languages, self._embedder.multilingual)
        texts, readable = [cleaned[row] for row in rows], [posts[row] for row in rows]
        vectors = embed(self._embedder, texts)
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
            self._store.reporter.note(
                f"No topic for {counted(self._unread.total(), 'post')} in other languages than English ({codes}), "
                f"which the model does not know; use --model {MULTILINGUAL_MODEL}"
            )
