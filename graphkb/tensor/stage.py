"""The `concepts` stage: each post's entities and hour, and each user's themes in the paper's contexts."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial

from graphkb.progress import Advance
from graphkb.settings import Settings
from graphkb.store.background import write_in_background
from graphkb.store.selection import Selection
from graphkb.store.situations import posts_of, with_hours
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store
from graphkb.tensor.resources import resources_of, tweetonomy
from graphkb.tensor.themes import Theme, find_themes
from graphkb.tensor.tweetonomy import PAPER_CONTEXTS, Tweetonomy
from graphkb.tensor.writing import ENTITIES, write_entities, write_themes


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    waiting: deque[Callable[[dict[str, list[Theme]]], None]] = deque()

    def prepared(user: str, advance: Advance) -> Tweetonomy:
        # Without the stored languages, so that the themes do not depend on whether topics were analysed first.
        posts = with_hours(store, user, posts_of(store, user)).with_columns(weight=1.0, language=None)
        resources = resources_of(store, posts, [*ENTITIES, "time"], settings.concepts.entities)
        own = posts.select(Selection().shown.arg_true()).to_series().to_list()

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
    return {"-".join(context): find_themes(data, context) for context in PAPER_CONTEXTS}
