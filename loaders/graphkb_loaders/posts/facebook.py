"""The posts of a Facebook export in JSON. A post with a place is a check-in too."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, Skip, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.sources import Source

_WRAPPERS = {
    "status_updates": "status_updates.item",
    "group_posts_v2": "group_posts_v2.item",
    "group_posts": "group_posts.activity_log_data.item",
}


def detect(source: Source) -> bool:
    """Comments and reactions have the same shape, so without a text among the first posts the name decides."""
    head = source.head
    if _path(head):
        return True
    texts = re.search(r'"data"\s*:\s*\[\s*(\{[^{}]*\}\s*,\s*)*\{\s*"post"\s*:', head)
    return is_array(head) and (
        source.path.name.startswith("your_posts") or (has_keys(head, "timestamp") and bool(texts))
    )


def _path(head: str) -> str | None:
    return next(
        (path for key, path in _WRAPPERS.items() if has_keys(head[:200] if "group" in key else head, key)), None
    )


def repaired(text: str | None) -> str | None:
    """Facebook escapes each UTF-8 byte as if it were a character."""
    try:
        return text and text.encode("latin-1").decode("utf-8")
    except UnicodeError:
        return text


def post_row(time: object, text: str | None, number: int = 1, kind: str = "facebook") -> dict[str, Any]:
    """Posts have no id, so their second stands in. An edit then replaces the text that was stored."""
    plain = re.sub(r"@\[\d+:\d+:([^\]]*)\]", r"\1", repaired(text) or "")
    return {
        "id": f"{kind}-{time}-{number}",
        "time": time,
        "text": plain,
        "source": "facebook",
        "audience_unknown": True,
    }


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts, whose audience is unknown."""
    seconds: Counter[object] = Counter()
    path = "item" if is_array(source.head) else str(_path(source.head))
    kind = "facebook-group" if path.startswith("group") else "facebook"

    def convert(item: Any) -> Iterator[Record]:
        time, data = item["timestamp"], item.get("data") or []
        seconds[time] += 1
        attached = [
            each for attachment in item.get("attachments") or () for each in attachment.get("data") or () if each
        ]
        place = next((each["place"] for each in attached if "place" in each), None)
        where = {"lat": dig(place, "coordinate", "latitude"), "lon": dig(place, "coordinate", "longitude")}
        edited = max((each["update_timestamp"] for each in data if "update_timestamp" in each), default=None)
        text = next((each["post"] for each in data if "post" in each), None) or ""
        if any("comment" in each for each in data):
            raise Skip("a comment")
        if not (text or attached):
            raise Skip("an empty record, with no text, picture, link or place")
        for caption in filter(None, (dig(each, "media", "description") for each in attached)):
            text = text if caption.strip() in text else f"{text}\n\n{caption}".strip()
        shared = not text and all(dig(each, "external_context", "url") == "" for each in attached)
        yield "posts", post_row(time, text, seconds[time], kind) | where | {"edited": edited, "repost": shared}
        if place:
            yield "checkins", where | {"time": time, "venue": repaired(place.get("name"))}

    return batches_from("posts", items(source, path), convert, options)
