"""Storing topic sets beside the main one, and taking them away."""

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.topic_sets import BUILT_IN, TopicSet, load_topic_set
from graphkb.core.types import StrPath
from graphkb.store.files import CODEBOOK
from graphkb.store.store import Store

MAX_CODEBOOKS = 20


def add_codebook(store: Store, file: StrPath) -> TopicSet:
    """Copy a topic file in, in the place of any codebook of that name."""
    home, topic_set = store.home, load_topic_set(str(file))
    if topic_set.name in BUILT_IN and str(file) not in BUILT_IN:
        raise GraphkbError(f"{topic_set.name} is the name of a built-in set; give the file another name")
    home.create()
    with store.writing("codebook add"):
        if topic_set.name == home.topic_set().name:
            raise GraphkbError(f"{topic_set.name} is the main set; `analyze --topics {file}` changes that")
        if len(home.codebooks().keys() | {topic_set.name}) > MAX_CODEBOOKS:
            raise GraphkbError(f"a home holds {MAX_CODEBOOKS} codebooks at most; `codebook remove` takes one away")
        write_text(home.new_file(CODEBOOK, f"{topic_set.name}.toml"), topic_set.text)
    return topic_set


def remove_codebook(store: Store, name: str) -> None:
    """Delete a codebook's file. People's work on it stays, and holds again if it is added again."""
    store.home.file(CODEBOOK, f"{name}.toml").unlink()
