"""Where the labelled posts that `train` was given are kept. They are source data: fitted models come from them."""

import hashlib
from pathlib import Path

from graphkb.core.hashing import key_of
from graphkb.core.topic_sets import TopicSet
from graphkb.store.files import TRAINING_SET
from graphkb.store.home import Home


def training_set_file(home: Home, topic_set: TopicSet) -> Path:
    """Return the file for a topic set. It goes by the set's name, so that it outlasts changes to the anchors."""
    return home.file(TRAINING_SET, f"{key_of(topic_set.name)[:16]}.parquet")


def training_version(home: Home, topic_set: TopicSet) -> str | None:
    """Return a fingerprint of a topic set's labelled posts, or None if it has none."""
    file = training_set_file(home, topic_set)
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file.exists() else None
