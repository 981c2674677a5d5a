"""The likes in an archive of X. They have neither a time nor an author."""

import html
import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import items
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is `like.js`."""
    return bool(re.match(r"\s*window\.YTD\.like\.part\d+\s*=", source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the likes."""
    return batches_from("activity", items(source, "item", script=True), _like, options)


def _like(item: Any) -> Iterator[Record]:
    like = item["like"]
    text = html.unescape(like.get("fullText") or "")
    # X puts a notice in the place of a post that is gone.
    row = {"title": None if "{learnmore}" in text else text, "url": f"https://x.com/i/status/{like['tweetId']}"}
    yield "activity", row | {"action": "like", "source": "x"}
