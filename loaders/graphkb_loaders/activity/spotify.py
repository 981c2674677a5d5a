"""Spotify's streaming history, the short and the extended one. Each gives the end of a play."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.sources import Source

_NAMES = [
    ("master_metadata_track_name", "master_metadata_album_artist_name"),
    ("episode_name", "episode_show_name"),
    ("audiobook_chapter_title", "audiobook_title"),
    ("trackName", "artistName"),
    ("episodeName", "podcastName"),
    ("chapterName", "audiobookName"),
]


def detect(source: Source) -> bool:
    """Say whether this is a list of plays."""
    return has_keys(source.head, "ts", "ms_played") or has_keys(source.head, "endTime", "msPlayed")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the plays that were not incognito."""
    return batches_from("activity", objects(source), _play, Options(), utc=True)


def _play(play: Any) -> Iterator[Record]:
    title, creator = next(((play[title], play.get(by)) for title, by in _NAMES if play.get(title)), (None, None))
    ended, length = ("ts", "ms_played") if "ts" in play else ("endTime", "msPlayed")
    row = {"source": "spotify", "title": title, "creator": creator, "end": play[ended]}
    yield (
        "activity",
        row | {"action": None if play.get("incognito_mode") else "listen", "duration_s": float(play[length]) / 1000},
    )
