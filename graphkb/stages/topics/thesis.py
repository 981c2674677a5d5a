"""The `thesis` method (5.2.2): search the wiki with each pair of a post's words. The ranking is in Cypher."""

from collections.abc import Sequence

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Advance
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.labels import MAX_LABELS, Label
from graphkb.stages.topics.search import ensure_index, quoted
from graphkb.store.status import current_wiki
from graphkb.store.store import Store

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

    def label(self, word_lists: Sequence[Sequence[str]], advance: Advance) -> list[list[Label]]:
        """A post's score for a topic is that topic's share of all its article weight."""
        labels = []
        for start in range(0, len(word_lists), _POSTS_A_QUERY):
            posts = [quoted(words[:MOST_WORDS]) for words in word_lists[start : start + _POSTS_A_QUERY]]
            for row in self._graph.read("stages/topics/thesis", posts=posts, key=self._key, hits=HITS, most=MAX_LABELS):
                labels.append(
                    [
                        Label(each["topic"], each["score"], tuple(each["path"]), "article", each["match"])
                        for each in row["labels"]
                    ]
                )
            advance(len(posts))
        return labels
