"""The posts, reels and stories of an Instagram download in JSON, and those of Threads."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.posts.facebook import repaired
from graphkb_loaders.sources import Source

_ARCHIVED, _STORIES, _THREADS = "ig_archived_post_media", "ig_stories", "text_post_app_text_posts"
_WRAPPER = re.compile(rf'\s*\{{\s*"(ig_reels_media|ig_igtv_media|{_ARCHIVED}|{_STORIES}|{_THREADS})"\s*:')


def detect(source: Source) -> bool:
    """Likes and saved posts have a `title` too, which is another account's name. They have no `media`."""
    head = source.head
    bare = is_array(head) or bool(re.fullmatch(r"posts_\d+\.json", source.path.name))
    posts = bare and has_keys(head, "uri", "creation_timestamp") and re.search(r'"media"\s*:\s*\[', head)
    return bool(_WRAPPER.match(head) or posts)


def name(source: Source) -> str:
    """Return the network."""
    return "threads" if _key(source) == _THREADS else "instagram"


def _key(source: Source) -> str | None:
    return found[1] if (found := _WRAPPER.match(source.head)) else None


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts, whose audience is unknown. Those that the person has archived are hidden from everyone."""
    key, network = _key(source), name(source)
    seconds: Counter[object] = Counter()

    def convert(entry: Any) -> Iterator[Record]:
        # With one picture, the caption and the time are the picture's.
        holders = [entry, *entry.get("media", ())]
        time = next(
            each["creation_timestamp"]
            for each in [*holders, {"creation_timestamp": None}]
            if "creation_timestamp" in each
        )
        seconds[time] += 1
        yield (
            "posts",
            {
                "id": f"{'story' if key == _STORIES else network}-{time}-{seconds[time]}",
                "time": time,
                "text": repaired(next((each["title"] for each in holders if each.get("title")), None)),
                "source": network,
                "audience_unknown": True,
                "public": key != _ARCHIVED,
            },
        )

    path = f"{key}.item" if key else "item" if is_array(source.head) else ""
    return batches_from("posts", items(source, path), convert, options)
