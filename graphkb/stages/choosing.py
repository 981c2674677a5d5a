"""From the options of a command to settings, and recording those in the home."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphkb.core.errors import one_of
from graphkb.core.paths import write_text
from graphkb.core.settings import PLACE_METHODS, TOPIC_METHODS, Settings, TopicSettings
from graphkb.core.topic_sets import BUILT_IN, TopicSet, load_topic_set
from graphkb.core.types import StrPath
from graphkb.store.files import CODEBOOK, TOPIC_SET
from graphkb.store.store import Store


@dataclass(frozen=True)
class Labelling:
    """Choices of how posts are labelled. Where one is None, the home's setting holds."""

    topics: StrPath | None = None
    method: str | None = None
    model: str | None = None
    enrichment: str | None = None
    cutoff: str | None = None
    news_days: float | None = None
    news_part: str | None = None

    def applied(self, settings: Settings) -> Settings:
        """Return these settings with the choices in place, checked."""
        chosen = dataclasses.asdict(self)
        topics = chosen.pop("topics")
        return settings.changed("topics", chosen | {"set": topics and str(topics)})

    def resolved(self, store: Store) -> tuple[TopicSettings, TopicSet]:
        """Return the settings and the topic set to label with, without recording them."""
        settings = self.applied(store.home.settings()).topics
        home = store.home
        if self.topics is None or (self.topics not in BUILT_IN and _is_stored(store, self.topics)):
            return settings, home.topic_set(self.topics)
        return settings, load_topic_set(settings.set)


def _is_stored(store: Store, name: StrPath) -> bool:
    return str(name) in (store.home.topic_set().name, *store.home.codebooks())


def settings_from(
    store: Store,
    labelling: Labelling,
    methods: str | Sequence[str] | None,
    place_size_m: float | None,
    entities: str | None,
) -> Settings:
    """Return the home's settings with these choices, checked. Files are named by their full paths.

    Each of `methods` is one of labelling or one of finding places, which its name tells.
    """
    place_method = None
    for name in [methods] if isinstance(methods, str) else methods or ():
        if name.lower() in map(str.lower, PLACE_METHODS):
            place_method = name
        else:
            labelling = dataclasses.replace(
                labelling, method=one_of("method", name.lower(), [*TOPIC_METHODS, *PLACE_METHODS])
            )
    if (topics := labelling.topics) is not None and str(topics) == store.home.topic_set().name:
        labelling = dataclasses.replace(labelling, topics=None)
    elif topics is not None:
        topics = store.home.file(CODEBOOK, f"{topics}.toml") if _is_stored(store, topics) else topics
        load_topic_set(str(topics))
        labelling = dataclasses.replace(
            labelling, topics=topics if topics in BUILT_IN else Path(topics).expanduser().resolve()
        )
    if (model := labelling.model) is not None:
        from graphkb.text.embedding import load_embedder

        model = str(Path(model).resolve()) if Path(model).is_dir() else model
        load_embedder(model, store.reporter)
        labelling = dataclasses.replace(labelling, model=model)
    return (
        labelling.applied(store.home.settings())
        .changed("places", {"size_m": place_size_m, "method": place_method})
        .changed("concepts", {"entities": entities})
    )


def adopt(store: Store, chosen: Callable[[], Settings]) -> None:
    """Record the `chosen` settings. A topic file is copied in, so that the home does not depend on where it lay."""
    home = store.home
    if chosen() == home.settings():
        return
    with store.writing("analyze"):
        # Another command may have changed some settings during the wait.
        settings = chosen()
        if settings.topics.set != home.settings().topics.set and settings.topics.set not in BUILT_IN:
            topic_set = load_topic_set(settings.topics.set)
            file = home.new_file(TOPIC_SET, f"{topic_set.name}.toml")
            write_text(file, topic_set.text)
            settings = settings.changed("topics", {"set": file.relative_to(home.path).as_posix()})
        home.record(settings)
