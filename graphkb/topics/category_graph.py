"""A topic set in the graph: its anchors, each category's nearest topics, and what lies below each topic."""

from dataclasses import dataclass
from itertools import count
from typing import Any

from graphkb.store.store import Store
from graphkb.topics.labels import EvidenceKind
from graphkb.topics.topic_sets import TopicSet

MEMBER_STEPS = 3
"""Further down, categories drift off their topic."""
MEMBERS_OF_EACH_KIND = 300


@dataclass(frozen=True)
class Member:
    """An article or category that helps to define a topic."""

    topic: str
    kind: EvidenceKind
    path: tuple[str, ...]
    text: str


def current_wiki(store: Store) -> dict[str, Any] | None:
    if not store.home.exists:
        return None
    wiki: dict[str, Any] | None = store.graph.read("wiki/state")[0]["wiki"]
    return wiki


def wiki_version(wiki: dict[str, Any] | None) -> str:
    return f"{wiki['name']}:{wiki['digest']}" if wiki else "none"


def place_topics(store: Store, topic_set: TopicSet) -> None:
    """Store the set's topics and every category's nearest ones, unless they are stored for today's wiki."""
    graph, key, wiki = store.graph, topic_set.key, current_wiki(store)
    if graph.read("topics/placed", key=key, wiki=wiki_version(wiki))[0]["topics"] == len(topic_set.topics):
        return
    with store.home.writing(), store.reporter.task("Finding nearest topics"):
        graph.write_in_batches("topics/unplace", key=key)
        topics = [{"name": topic.name, "anchors": list(topic.anchors(wiki))} for topic in topic_set.topics]
        graph.write("topics/anchor", key=key, set=topic_set.name, topics=topics)
        for steps in count(1):
            if not graph.write_in_batches("topics/nearest_level", key=key, steps=steps)[0]["reached"]:
                break
        graph.write("topics/mark_placed", key=key, wiki=wiki_version(wiki))


def members(store: Store, topic_set: TopicSet) -> list[Member]:
    """The categories nearest to each topic, and their articles. Only these are ever embedded."""
    place_topics(store, topic_set)
    rows = store.graph.read("topics/members", key=topic_set.key, steps=MEMBER_STEPS, most=MEMBERS_OF_EACH_KIND)
    return [Member(row["topic"], row["kind"], tuple(row["path"]), _gist(row["path"][0], row["lead"])) for row in rows]


def _gist(title: str, lead: str | None) -> str:
    return f"{title}. {' '.join(lead.split()[:40])}" if lead else title
