"""TikTok's export, in JSON or as text. A video is only an address."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import has_keys, is_json, items
from graphkb_loaders.sources import Source

_PARTS = ("Activity", "Your Activity", "Likes and Favorites")
_LISTS = {
    **dict.fromkeys(["Video Browsing History.VideoList", "Watch History.VideoList"], "watch"),
    **dict.fromkeys(["Search History.SearchList", "Searches.SearchList"], "search"),
    **dict.fromkeys(["Like List.ItemFavoriteList", "Favorite Videos.FavoriteVideoList"], "like"),
}
_TEXTS = {
    **dict.fromkeys(["watch history", "browsing history", "video browsing history", "kijkgeschiedenis"], "watch"),
    **dict.fromkeys(["searches", "search history", "zoekopdrachten"], "search"),
    **dict.fromkeys(["like list", "favorite videos", "likelijst"], "like"),
}
_DATED = re.compile(r"\s*[^:\n]+: (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)")


def detect(source: Source) -> bool:
    """The sections come in any order, so the name counts too."""
    head = source.head
    if not is_json(head):
        return source.path.stem.casefold() in _TEXTS and bool(_DATED.match(head))
    named = bool(re.fullmatch(r"user_data_tiktok.*\.json", source.path.name))
    return named or any(has_keys(head, name.partition(".")[2]) for name in _LISTS)


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the watches, searches and likes. The file's other sections, such as messages, are passed over."""
    if not is_json(source.head):
        action = _TEXTS[source.path.stem.casefold()]
        yield from batches_from("activity", _paragraphs(source), partial(row_of, action), options, utc=True)
        return
    paths = {f"{part}.{path}": action for part, (path, action) in product(_PARTS, _LISTS.items())}
    held = _keys_in(source, {key for path in paths for key in path.split(".")})
    for path, action in paths.items():
        if held.issuperset(path.split(".")):
            entries = items(source, f"{path}.item", alone=False)
            yield from batches_from("activity", entries, partial(row_of, action), options, utc=True)


def row_of(action: str, entry: Any) -> Iterator[Record]:
    """Yield the row of an entry with a date, and a link or a search term."""
    fields = {name.casefold(): value for name, value in entry.items()}
    what = {"title": fields["searchterm"]} if action == "search" else {"url": fields.get("link") or fields["videolink"]}
    yield "activity", {"action": action, "source": "tiktok", "time": fields["date"], **what}


def _keys_in(source: Source, keys: set[str]) -> set[str]:
    """Each list that is looked for takes a pass over the file, and this quicker one spares most."""
    held, text = set[str](), ""
    with source.text() as stream:
        while block := stream.read(1 << 20):
            text = text[-50:] + block
            held |= {key for key in keys if f'"{key}"' in text}
    return held


def _paragraphs(source: Source) -> Iterator[tuple[int, Any]]:
    """The names of fields are translated, so they go by their order."""
    date = None
    for number, line in source.lines():
        if date is not None:
            value = line.partition(": ")[2].strip()
            yield number, {"date": date, "link": value, "searchterm": value}
        date = found[1] if date is None and (found := _DATED.match(line)) else None
