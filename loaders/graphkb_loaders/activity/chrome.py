"""Chrome's history, as Takeout has it."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is a browser's history."""
    return has_keys(source.head, "Browser History")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the visits to pages of the web."""
    return batches_from("activity", items(source, "Browser History.item", alone=False), _visit, options, utc=True)


def _visit(visit: Any) -> Iterator[Record]:
    row = {"source": "chrome", "time": visit["time_usec"], "title": visit.get("title"), "url": visit["url"]}
    yield "activity", row | {"action": "browse" if visit["url"].startswith("http") else None}
