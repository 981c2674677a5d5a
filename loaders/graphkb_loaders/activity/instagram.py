"""What someone liked, saved, viewed and searched for on Instagram, in the older shape and the newer."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.posts.facebook import repaired
from graphkb_loaders.sources import Source

_BY_KEY = {
    **{"likes_media_likes": "like", "saved_saved_media": "like", "searches_keyword": "search"},
    **{"impressions_history_posts_seen": "watch", "impressions_history_videos_watched": "watch"},
}
_BY_NAME = {
    **{"liked_posts": "like", "saved_posts": "like", "posts_viewed": "watch", "videos_watched": "watch"},
    **{"recent_searches": "search", "word_or_phrase_searches": "search"},
}
_WRAPPER = re.compile(rf'\s*\{{\s*"({"|".join(_BY_KEY)})"\s*:')


def detect(source: Source) -> bool:
    """All of the newer files have one shape, ads too, so their names decide."""
    return bool(_WRAPPER.match(source.head)) or (source.path.stem in _BY_NAME and has_keys(source.head, "label_values"))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the actions. Labels are translated, so values go by their place."""
    if found := _WRAPPER.match(source.head):
        return batches_from("activity", items(source, f"{found[1]}.item"), partial(_older, _BY_KEY[found[1]]), options)
    entries = items(source, "item" if is_array(source.head) else "")
    return batches_from("activity", entries, partial(_newer, _BY_NAME[source.path.stem]), options)


def _older(action: str, entry: Any) -> Iterator[Record]:
    parts = [*entry.get("string_list_data", ()), *entry.get("string_map_data", {}).values()]
    time, url, value = (
        next((each[name] for each in parts if each.get(name)), None) for name in ("timestamp", "href", "value")
    )
    named = {"title": repaired(value)} if action == "search" else {"creator": repaired(entry.get("title") or value)}
    yield "activity", {"action": action, "source": "instagram", "time": time, "url": url, **named}


def _newer(action: str, entry: Any) -> Iterator[Record]:
    labels = entry["label_values"]
    url = next((each["href"] for each in labels if each.get("href")), None)
    title = next((each["value"] for each in labels if each.get("value") and not each.get("href")), None)
    # A hashtag has only a name, and the owner an address, a name and a user name.
    owner = next((fields for each in labels if len(fields := dig(each, "dict", 0, "dict") or ()) > 1), None)
    named = {"title": repaired(title), "creator": repaired(dig(owner, -1, "value"))}
    yield "activity", {"action": action, "source": "instagram", "time": entry["timestamp"], "url": url, **named}
