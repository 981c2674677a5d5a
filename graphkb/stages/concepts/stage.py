"""The `concepts` stage: each post's entities and hour, and each user's themes in the paper's contexts."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial

from graphkb.core.background import write_in_background
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.read.context import having, posts_of, with_hours
from graphkb.read.viewer import OWNER
from graphkb.stages.concepts.resources import resources_of, tweetonomy
from graphkb.stages.concepts.writing import ENTITIES, write_entities, write_themes
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb.tensor.themes import Theme, find_themes
from graphkb.tensor.tweetonomy import PAPER_CONTEXTS, Tweetonomy


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Store each user's entities, hours and themes."""
    waiting: deque[Callable[[dict[str, list[Theme]]], None]] = deque()

    def prepared(user: str, advance: Advance) -> Tweetonomy:
        # Without the stored languages, so that the themes do not depend on whether topics were analysed first.
        posts = with_hours(store, user, posts_of(store, user)).with_columns(weight=1.0, language=None)
        resources = resources_of(store, posts, [*ENTITIES, "time"], settings.concepts.entities)
        own = posts.select(having(OWNER.counted).arg_true()).to_series().to_list()

        def write(themes: dict[str, list[Theme]]) -> None:
            write_entities(store, user, posts, resources)
            store.graph.transaction(partial(write_themes, user, themes, posts["key"][own].to_list(), users[user]))
            advance(1)

        waiting.append(write)
        return tweetonomy(posts[own], {facet: [each[row] for row in own] for facet, each in resources.items()})

    with store.reporter.task("Finding concepts", len(users)) as advance:
        found = store.workers.map(paper_themes, (prepared(user, advance) for user in users))
        write_in_background(partial(waiting.popleft(), themes) for themes in found)


def paper_themes(data: Tweetonomy) -> dict[str, list[Theme]]:
    """Return the themes in each of the paper's three contexts."""
    return {"-".join(context): find_themes(data, context) for context in PAPER_CONTEXTS}
