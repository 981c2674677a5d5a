"""Where the labelled posts that `train` was given are kept. They are source data: fitted models come from them."""

import hashlib
from pathlib import Path

from graphkb.core.hashing import key_of
from graphkb.core.topic_sets import TopicSet
from graphkb.store.home import Home


def training_set_file(home: Home, topic_set: TopicSet) -> Path:
    """By the set's name, so that the examples outlast changes to its anchors."""
    return home.path / "training" / f"{key_of(topic_set.name)[:16]}.parquet"


def training_version(home: Home, topic_set: TopicSet) -> str | None:
    file = training_set_file(home, topic_set)
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file.exists() else None
