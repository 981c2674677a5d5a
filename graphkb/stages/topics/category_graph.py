"""A topic set in the graph: its anchors, each category's nearest topics, and what lies below each topic."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphkb.core.topic_sets import TopicSet
from graphkb.stages.topics.labels import EvidenceKind
from graphkb.store.status import current_wiki, wiki_version
from graphkb.store.store import Store

if TYPE_CHECKING:
    from graphkb.store.graph import Graph

_BATCH = 5000
MEMBER_STEPS = 3
"""Further down, categories drift off their topic."""
MEMBERS_OF_EACH_KIND = 100
"""Three times as many label no better, and take as much longer to embed and to compare."""


@dataclass(frozen=True)
class Member:
    """An article or category that helps to define a topic."""

    topic: str
    kind: EvidenceKind
    path: tuple[str, ...]
    text: str


def place_topics(store: Store, topic_set: TopicSet) -> None:
    """Store the set's topics and every category's nearest ones, unless they are stored for today's wiki."""
    key = topic_set.key

    def is_placed() -> bool:
        (placed,) = store.graph.read("stages/topics/placed", key=key, wiki=wiki_version(current_wiki(store)))
        return bool(placed["topics"] == len(topic_set.topics))

    if is_placed():
        return
    with store.writing("classify"), store.reporter.task("Finding nearest topics"):
        if is_placed():
            return
        graph, wiki = store.graph, current_wiki(store)
        graph.write_in_batches("stages/topics/unplace", key=key)
        topics = [{"name": topic.name, "anchors": list(topic.anchors(wiki))} for topic in topic_set.topics]
        level = graph.write("stages/topics/anchor", key=key, set=topic_set.name, topics=topics)[0]["anchors"]
        steps = 0
        while level:
            steps += 1
            level = _descend(graph, key, level, steps)
        graph.write("stages/topics/mark_placed", key=key, wiki=wiki_version(wiki))


def _descend(graph: "Graph", key: str, parents: list[str], steps: int) -> list[str]:
    """Reach the categories one step further down, and return them."""

    def batches(ids: list[str]) -> list[list[str]]:
        return [ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH)]

    with ThreadPoolExecutor(2) as pool:
        try:
            found = pool.map(
                lambda some: graph.read("stages/topics/next_level", key=key, parents=some), batches(parents)
            )
            # In the order of storage, which is the quickest to write.
            children = sorted({child for (row,) in found for child in row["children"]}, key=lambda id: (len(id), id))
            list(
                pool.map(
                    lambda some: graph.write("stages/topics/nearest_level", key=key, children=some, steps=steps),
                    batches(children),
                )
            )
        finally:
            pool.shutdown(cancel_futures=True)
    return children


def members(store: Store, topic_set: TopicSet) -> list[Member]:
    """The categories nearest to each topic, and their articles. Only these are ever embedded."""
    place_topics(store, topic_set)
    rows = store.graph.read("stages/topics/members", key=topic_set.key, steps=MEMBER_STEPS, most=MEMBERS_OF_EACH_KIND)
    return [Member(row["topic"], row["kind"], tuple(row["path"]), _gist(row["path"][0], row["lead"])) for row in rows]


def _gist(title: str, lead: str | None) -> str:
    return f"{title}. {' '.join(lead.split()[:40])}" if lead else title
