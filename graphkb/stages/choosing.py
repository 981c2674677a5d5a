"""From the options of `analyze` to the settings that the home records."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graphkb.core.errors import one_of
from graphkb.core.settings import PLACE_METHODS, TOPIC_METHODS, Settings
from graphkb.core.topic_sets import BUILT_IN, load_topic_set
from graphkb.core.types import StrPath
from graphkb.store.home import write_text
from graphkb.store.store import Store


def settings_from(
    store: Store,
    topics: StrPath | None = None,
    place_size_m: float | None = None,
    method: str | Sequence[str] | None = None,
    entities: str | None = None,
    **labelling: Any,
) -> Settings:
    """The home's settings with these choices, checked. A topic file is named by its full path.

    Each `method` is one of labelling or one of finding places, which its name tells.
    """
    place_method = None
    for name in [method] if isinstance(method, str) else method or ():
        if name.lower() in map(str.lower, PLACE_METHODS):
            place_method = name
        else:
            labelling["method"] = one_of("method", name.lower(), [*TOPIC_METHODS, *PLACE_METHODS])
    if topics is not None:
        load_topic_set(str(topics))
        labelling["set"] = topics if topics in BUILT_IN else str(Path(str(topics)).expanduser().resolve())
    if (model := labelling.get("model")) is not None:
        from graphkb.text.embedding import load_embedder

        labelling["model"] = str(Path(model).resolve()) if Path(model).is_dir() else model
        load_embedder(labelling["model"], store.reporter)
    return (
        store.home.settings()
        .changed("topics", **labelling)
        .changed("places", size_m=place_size_m, method=place_method)
        .changed("concepts", entities=entities)
    )


def adopt(store: Store, settings: Settings) -> None:
    """Record the settings. A topic file is copied in, so that the home does not depend on where it lay."""
    home = store.home
    if settings == home.settings():
        return
    with home.writing():
        if settings.topics.set != home.settings().topics.set and settings.topics.set not in BUILT_IN:
            topic_set = load_topic_set(settings.topics.set)
            write_text(home.folder("topics") / f"{topic_set.name}.toml", topic_set.text)
            settings = settings.changed("topics", set=f"topics/{topic_set.name}.toml")
        home.record(settings)
