"""The tables that Port sends for a participant. Studies change their columns, so several names are known for each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from graphkb_loaders.activity.google import Actions
from graphkb_loaders.activity.netflix import series_of
from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import YES
from graphkb_loaders.tables.columns import plain_heading

_ACTIONS = {
    r"search": "search",
    r"like": "like",
    r"browser": "browse",
    r"watch|view": "watch",
    r"stream|listen": "listen",
}
_NOT_READ = re.compile(r"(^|_)(ads?|conversations?|messages?|comments?|chatgpt)(_|$)")
_COLUMNS = {
    "time": "timestamp starttime datetime date time",
    "title": "searchterm query title tweet text caption",
    "creator": "channel channelname author creator artist accountname",
    "url": "url link",
    "hours": "duration",
    "ad": "ad",
    "preview": "supplementalvideotype",
}


def detect(source: Source) -> bool:
    """Say whether this is a donation of tables."""
    head = source.head
    starts = re.match(r'\s*\[\s*\{\s*"(youtube|tiktok|netflix|chrome|instagram|facebook|chatgpt|x)_\w+"\s*:\s*\[', head)
    return is_array(head) and (bool(starts) or has_keys(head, "deleted row count"))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the actions of each table whose id names one. Conversations and ads are passed over."""
    for _, donated in items(source, "item", alone=False):
        for id, table in donated.items() if isinstance(donated, dict) else ():
            action = next((action for word, action in _ACTIONS.items() if re.search(word, id)), None)
            if action is None or _NOT_READ.search(id) or not isinstance(table, list):
                continue
            rows, platform = [_fields(row) for row in table], id.partition("_")[0]
            actions = Actions(map(_as_googles, rows)) if platform == "youtube" else None
            for batch in batches_from(
                "activity", enumerate(rows, 1), partial(_row, platform, action, actions), options
            ):
                series = batch.rows.with_columns(creator=series_of(pl.col("title")))
                yield replace(batch, rows=series) if platform == "netflix" else batch


def _fields(row: Any) -> dict[str, Any]:
    cells = {plain_heading(name): value for name, value in row.items()} if isinstance(row, dict) else {}
    return {
        field: next((cells[name] for name in names.split() if cells.get(name)), None)
        for field, names in _COLUMNS.items()
    }


def _as_googles(row: dict[str, Any]) -> dict[str, Any]:
    channel = [{"name": row["creator"], "url": True}] if row["creator"] else None
    return {
        "header": "YouTube",
        "title": row["title"],
        "titleUrl": row["url"],
        "time": row["time"],
        "subtitles": channel,
    }


def _row(platform: str, action: str, actions: Actions | None, row: dict[str, Any]) -> Iterator[Record]:
    if str(row["ad"]).lower() in YES or row["preview"]:
        yield "activity", {}
    elif actions is not None:
        yield from actions.of(_as_googles(row))
    else:
        seconds = row["hours"] and 3600 * float(row["hours"]) if platform == "netflix" else None
        yield "activity", row | {"action": action, "source": platform, "duration_s": seconds}
