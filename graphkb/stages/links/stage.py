"""The `links` stage: the articles that each post refers to, into the graph."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from graphkb.core.background import write_in_background
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.types import Row
from graphkb.stages.embedding_ahead import embed_ahead
from graphkb.stages.links.linker import Linker, Text
from graphkb.store.graph import Graph, Run
from graphkb.store.stages import LINKS
from graphkb.store.status import Fingerprint, current_wiki
from graphkb.store.store import Store

_POSTS_A_TRANSACTION = 10_000
_POSTS_TOGETHER = 5000
_EMBEDDING_SHARE = 0.8
"""Of the progress bar."""


class _Post(NamedTuple):
    key: str
    text: Text
    stored: list[list[Any]]
    """Each link's start, end, title and score."""


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Link these users' posts, and store what differs."""
    graph, wiki = store.graph, current_wiki(store)
    if wiki is None:
        for user, fingerprint in users.items():
            graph.transaction(partial(fingerprint.record, user=user))
        return
    linker = Linker(store, wiki, settings.topics.model)
    linker.note_if_no_aliases()
    total = embed_ahead(store, settings.topics.model, users)

    def write(user: str, posts: list[_Post], links: list[list[Row]], advance: Advance) -> None:
        _write_links(graph, user, posts, links)
        graph.transaction(partial(users[user].record, user=user))
        advance(len(posts) * (1 - _EMBEDDING_SHARE))

    def writes(advance: Advance) -> Iterator[Callable[[], None]]:
        # Each batch scans the wiki's names once, so people with few posts share one.
        waiting: dict[str, list[_Post]] = {}
        for number, user in enumerate(users, 1):
            waiting[user] = _read(graph, linker, user, lambda done: advance(done * _EMBEDDING_SHARE))
            if number == len(users) or sum(map(len, waiting.values())) >= _POSTS_TOGETHER:
                links = iter(linker.link([post.text for posts in waiting.values() for post in posts]))
                for name, posts in waiting.items():
                    yield partial(write, name, posts, list(islice(links, len(posts))), advance)
                waiting = {}

    with store.reporter.task("Linking posts", total) as advance:
        write_in_background(writes(advance))


def _read(graph: Graph, linker: Linker, user: str, advance: Advance) -> list[_Post]:
    """The others are read apart, so that they never change a public post's links."""
    posts = []
    for group in graph.read("stages/links/posts", user=user):
        texts = linker.read([text for _, text, _ in group["posts"]], user, advance)
        posts += [_Post(key, text, stored) for (key, _, stored), text in zip(group["posts"], texts, strict=True)]
    return posts


def _write_links(graph: Graph, user: str, posts: list[_Post], links: list[list[Row]]) -> None:
    def write(rows: list[tuple[_Post, list[list[Any]]]], run: Run) -> None:
        run("store/analysis/unrecord", users=[user], stages=[LINKS.name])
        if again := [post.key for post, _ in rows if post.stored]:
            run("stages/links/unlink", keys=again)
        run("stages/links/write", rows=[[post.key, new] for post, new in rows if new])

    found = ([list(link.values()) for link in some] for some in links)
    changes = [(post, new) for post, new in zip(posts, found, strict=True) if new != sorted(post.stored)]
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        graph.transaction(partial(write, changes[start : start + _POSTS_A_TRANSACTION]))
