"""Articles as news-please saves them. Its dates have lost their zone, so UTC is only an assumption."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is JSON from news-please."""
    return has_keys(source.head, "date_publish", "source_domain")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the articles as news."""
    return batches_from("news", objects(source), _convert, options)


def _convert(item: Any) -> Iterator[Record]:
    text = item.get("maintext") or item.get("text") or item.get("description")
    about = {"url": item.get("url"), "source": item.get("source_domain"), "time": item.get("date_publish")}
    yield "news", about | {"title": item.get("title"), "text": text}
