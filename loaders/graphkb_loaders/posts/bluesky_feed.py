"""Pages of Bluesky's `getAuthorFeed`."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.posts import bluesky
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is a saved author feed."""
    return has_keys(source.head, "feed", "post", "did", "record")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts and reposts."""
    seen = set()

    def convert(entry: Any) -> Iterator[Record]:
        post, reason = entry["post"], entry.get("reason")
        if str(dig(reason, "$type")).endswith("#reasonRepost"):
            by = reason["by"]
            yield bluesky.repost(
                by["did"], post["uri"], reason["indexedAt"], by.get("handle"), bluesky.text_of(post["record"])
            )
        # A pinned post comes twice.
        elif post["uri"] not in seen:
            seen.add(post["uri"])
            author = post["author"]
            yield bluesky.post(author["did"], post["uri"].rpartition("/")[2], post["record"], author.get("handle"))

    return batches_from(
        "posts", items(source, "item.feed.item" if is_array(source.head) else "feed.item"), convert, options
    )
