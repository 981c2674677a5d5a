"""The `entities` stage: each post's hashtags, links and mentions, and the people, organisations and places it names."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.types import Link
from graphkb.read.articles import described
from graphkb.stages.links.linker import lexicon_of
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.graph import Run
from graphkb.store.status import current_wiki
from graphkb.text import tags
from graphkb.text.clean import plain
from graphkb.text.names import KINDS, Name, find_names

TAGS = {"hashtag": tags.hashtags, "link": tags.links, "mention": tags.mentions}
FACETS = (*TAGS, *KINDS)


class Entities(RecordMethod):
    """Names come from a post's links and a gazetteer, or from a neural recogniser."""

    fills = shown = ("entities",)

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """They follow the post's links."""
        return timelines.table.select("said", "subjects")

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Find the tags and the names."""
        self.fill(timelines.posts(rows))

    def fill(self, posts: Sequence[Post]) -> None:
        """Do that for any posts or items that have their links."""
        for post, names in zip(posts, self.names_in(posts), strict=True):
            tagged = ((facet, tag) for facet, find in TAGS.items() for tag in find(post.said))
            post.entities = tuple(sorted({*tagged, *((each.kind, each.name) for each in names)}))

    def names_in(self, posts: Sequence[Post]) -> list[list[Name]]:
        """Return the people, organisations and locations that each post names."""
        if self.settings.concepts.entities == "neural":
            from graphkb.text.neural_names import find_names_neurally

            return find_names_neurally([plain(post.said) for post in posts])
        links = list(map(_names_linked, posts))
        new = {link.title for some in links for link in some} - self._kinds.keys()
        self._kinds.update((title, article["kind"]) for title, article in described(self.store, new).items())
        return [
            find_names(post.said, some, self._kinds, self._first_names) for post, some in zip(posts, links, strict=True)
        ]

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their entities."""
        numbers: dict[tuple[str, str], int] = {}
        rows = [
            [post.key, [numbers.setdefault(each, len(numbers)) for each in post.entities]]
            for post in posts
            if post.entities
        ]
        run("stages/concepts/write_mentions", rows=rows, entities=list(map(list, numbers)))

    @cached_property
    def _kinds(self) -> dict[str, str | None]:
        return {}

    @cached_property
    def _first_names(self) -> frozenset[str]:
        wiki = current_wiki(self.store)
        return lexicon_of(self.store, wiki).first_names() if wiki else frozenset()


def _names_linked(post: Post) -> list[Link]:
    """A common noun that is linked only since its author keeps using it is no name."""
    alone = {link.start for link in post.links}
    return [
        Link(each.start, each.end, each.title, each.score)
        for each in post.subjects
        if each.title and (each.start in alone or not post.said[each.start : each.end].islower())
    ]
