"""Saved answers of Bluesky's API: `getAuthorFeed`, `searchPosts`, `getPosts` and `listRecords`."""

import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.posts import bluesky
from graphkb_loaders.sources import Source

_LIST = re.compile(r'"(feed|posts|records)"\s*:\s*\[')


def detect(source: Source) -> bool:
    """Say whether this is such an answer, or a list of the posts in one."""
    head = source.head
    record = has_keys(head, "did", "record") or has_keys(head, "value")
    listed = bool(_LIST.search(head[:1000])) or is_array(head) or has_keys(head, "indexedAt")
    return (
        record
        and listed
        and has_keys(head, "uri")
        and bool(re.search(r"at://[^\"]*/app\.bsky\.feed\.(re)?post/", head))
    )


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts and reposts."""
    seen = set()

    def convert(entry: Any) -> Iterator[Record]:
        post, reason = entry.get("post", entry), entry.get("reason")
        did, collection, key = post["uri"].removeprefix("at://").split("/")
        if str(dig(reason, "$type")).endswith("#reasonRepost"):
            by, own = reason["by"], reason.get("uri", "").rpartition("/")[2]
            record = {"subject": post, "createdAt": reason["indexedAt"]}
            yield bluesky.repost(by["did"], own, record, by.get("handle"), text=bluesky.text_of(post["record"]))
        elif collection == bluesky.REPOST:
            yield bluesky.repost(did, key, post["value"])
        # A pinned post comes twice.
        elif collection == bluesky.POST and post["uri"] not in seen:
            seen.add(post["uri"])
            yield bluesky.post(
                did, key, post.get("record") or post["value"], dig(post, "author", "handle"), post.get("indexedAt")
            )

    wrapper = _LIST.search(source.head[:1000])
    path = ["item"] * is_array(source.head) + ([wrapper[1], "item"] if wrapper else [])
    return batches_from("posts", items(source, ".".join(path)), convert, options)
