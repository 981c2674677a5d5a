"""Swarm (Foursquare) check-ins, from the export or from the API. A shout is also a post."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Tips and photos have the same wrapper, and no time zone."""
    head = source.head
    return has_keys(head, "items", "createdAt", "timeZoneOffset") or (
        has_keys(head, "count", "items") and source.path.name.startswith("checkins")
    )


def name(source: Source) -> str:
    """Return the name of the variant: the API's answer or the export."""
    return "swarm-api" if has_keys(source.head, "response", "checkins") else "swarm-export"


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the check-ins, and their shouts as posts."""
    path = "response.checkins.items.item" if name(source) == "swarm-api" else "items.item"
    # Its times are UTC without saying so, whatever zone is given for other files.
    return batches_from("checkins", items(source, path), _convert, Options())


def _convert(item: Any) -> Iterator[Record]:
    spot = next(
        (each for each in (dig(item, "venue", "location"), item.get("location"), item) if dig(each, "lat") is not None),
        None,
    )
    row = {
        "time": item["createdAt"],
        "utc_offset_min": item.get("timeZoneOffset"),
        "lat": dig(spot, "lat"),
        "lon": dig(spot, "lng"),
    }
    venue = dig(item, "venue", "name") or dig(item, "location", "name")
    yield "checkins", row | {"venue": venue, "category": dig(item, "venue", "categories", 0, "name")}
    if item.get("shout"):
        public = not item.get("private") and item.get("visibility") in (None, "public")
        yield "posts", row | {"id": item.get("id"), "text": item["shout"], "source": "swarm", "public": public}
