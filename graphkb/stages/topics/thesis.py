"""The `thesis` method (5.2.2): search the wiki with each pair of a post's words. The ranking is in Cypher."""

from collections.abc import Sequence

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Advance
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Row
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.labels import MAX_LABELS, Label
from graphkb.stages.topics.search import ensure_index, quoted
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.words import spelled_words

HITS = 10
MOST_WORDS = 30
"""The searches grow with the square of the words: 435 for this many."""
_POSTS_A_QUERY = 50


class ThesisMethod:
    """Labels posts by full-text search of the wiki, as in section 5.2 of the thesis."""

    def __init__(self, store: Store, topic_set: TopicSet) -> None:
        wiki = current_wiki(store)
        if wiki is None:
            raise GraphkbError("the thesis method searches a wiki, and none is loaded; run `fetch simplewiki` first")
        self.language: str = wiki.get("language", "en")
        self._graph, self._key = store.graph, topic_set.key
        place_topics(store, topic_set)
        ensure_index(store, "articles")

    def label(self, texts: Sequence[str], word_lists: Sequence[Sequence[str]], advance: Advance) -> list[list[Label]]:
        """A post's score for a topic is that topic's share of all its article weight."""
        rows = []
        for start in range(0, len(word_lists), _POSTS_A_QUERY):
            posts = [quoted(words[:MOST_WORDS]) for words in word_lists[start : start + _POSTS_A_QUERY]]
            rows += self._graph.read("stages/topics/thesis", posts=posts, key=self._key, hits=HITS, most=MAX_LABELS)
            advance(len(posts))
        return [[self._label(text, each) for each in row["labels"]] for text, row in zip(texts, rows, strict=True)]

    def _label(self, text: str, found: Row) -> Label:
        """Its words are the text's own among those whose searches found the evidence."""
        spellings = (
            spelling
            for word, spelling in spelled_words(text, self.language)
            if not set(quoted([word, spelling.lower()])).isdisjoint(found["words"])
        )
        words = tuple(dict.fromkeys(spellings))
        return Label(found["topic"], found["score"], tuple(found["path"]), "article", found["match"], words)
