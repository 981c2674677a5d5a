import bz2
import gzip
import json
from contextlib import suppress

import exports
import pytest
from exports import TEN
from helpers import read
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkb_loaders import sources
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.posts.bluesky import text_of
from graphkb_loaders.registry import detect

HERE = {"lat": 1.5, "lon": 2.5}


SKEET = {
    "text": "Thé ☕ https://example.org/teapots",
    "utc_offset_min": 120,
    "id": f"at://{exports.DID}/app.bsky.feed.post/3k",
}


EXPECTED = {
    "x-archive": {"posts": [{"text": "bare"}]},
    "twitter-v1": {"posts": [{"text": "whole", "account_id": "41", "public": False}]},
    "twitter-v2": {"posts": [{"text": "whole & sound", "handle": "ida"}]},
    "mastodon-archive": {
        "posts": [{"text": "a & b #x\n\nc\nhttps://example.org/long", "public": False, "handle": "olle"}]
    },
    "bluesky-car": {"posts": [SKEET, {"repost": True}]},
    "bluesky-feed": {"posts": [SKEET]},
    "bluesky-jetstream": {"posts": [SKEET], "deletions": [{}]},
    "facebook-posts": {"posts": [{"text": "Für Zoë 😀"}]},
    "facebook-checkins": {"checkins": [HERE | {"venue": "Bad"}], "posts": [{"text": "Schön"}]},
    "swarm-export": {"checkins": [{"venue": "Bad", "lat": None, "utc_offset_min": 120}]},
    "google-records": {"fixes": [{"lat": 1.5, "lon": -2.5}]},
    "google-semantic": {"fixes": [HERE], "checkins": [{"category": "work", "end": TEN.replace(hour=11)}]},
    "google-timeline-android": {"fixes": [HERE | {"utc_offset_min": 540}], "checkins": [HERE]},
    "google-timeline-ios": {"fixes": [HERE]},
    "google-timeline-edits": {"fixes": [HERE | {"accuracy_m": 4.5}]},
    "gpx": {"fixes": [HERE | {"utc_offset_min": 120}]},
    "geolife": {"fixes": [HERE | {"user": "020"}]},
    "owntracks-rec": {"fixes": [HERE | {"user": "pia", "speed_m_s": 10.0}]},
    "owntracks-json": {"fixes": [HERE]},
    "overland": {"fixes": [HERE | {"speed_m_s": None, "utc_offset_min": -420}]},
    "rss": {"news": [{"title": "A & B", "text": "Open."}]},
    "atom": {"news": [{"text": "Open."}]},
    "news-please": {"news": [{"text": "Open."}]},
    "signal-1m": {"news": [{"kind": "blog"}]},
    "warc": {"news": [{"title": "Café", "text": "Open."}]},
}


@pytest.mark.parametrize("format", exports.FILES)
def test_each_format_is_recognised_and_read(write, format):
    path = write(*exports.FILES[format])
    tables, skipped = read(path)
    assert detect(sources.Source.of(path), Options()).format == format
    assert (tables.keys(), skipped) == (EXPECTED[format].keys(), [])
    for table, rows in EXPECTED[format].items():
        assert [{name: row[name] for name in wanted} for row, wanted in zip(tables[table], rows, strict=True)] == rows
    assert next(iter(tables.values()))[0]["time"].replace(microsecond=0) == TEN


JUNK = st.sampled_from([None, True, -1, 1e400, 10**30, "", "x", "\ud83d", "9" * 400, [], [[]], [None], {}, {"a": {}}])


def replaced(value, path, junk):
    """The value with something inside it replaced."""
    if not path or not value or not isinstance(value, dict | list):
        return junk
    key = (list(value) if isinstance(value, dict) else range(len(value)))[path[0] % len(value)]
    copy = value.copy()
    copy[key] = replaced(value[key], path[1:], junk)
    return copy


@pytest.mark.parametrize("format", exports.FILES)
@settings(max_examples=30)
@given(data=st.data())
def test_a_damaged_file_gives_rows_or_a_clear_error(write, format, data):
    name, content = exports.FILES[format]
    content = json.loads(content) if isinstance(content, str) and content.startswith("[") else content
    if isinstance(content, dict | list) and data.draw(st.booleans()):
        content = json.dumps(
            replaced(content, data.draw(st.lists(st.integers(0, 9), min_size=1, max_size=7)), data.draw(JUNK))
        )
    else:
        whole = write(name, content).read_bytes()
        whole = gzip.decompress(whole) if name.endswith(".gz") else whole
        at = data.draw(st.integers(0, len(whole)))
        content = (
            whole[:at] + data.draw(st.binary(max_size=3)) + whole[at + data.draw(st.sampled_from([0, 1, 9, 10**6])) :]
        )
    with suppress(InputError):
        assert all(abs(row["lat"]) <= 90 and row["time"] for row in read(write(name, content))[0].get("fixes", []))


def test_wrong_byte_offsets_do_not_garble_a_bluesky_post():
    facet = {"index": {"byteStart": 2, "byteEnd": 19}, "features": [{"uri": "https://example.org/teapots"}]}
    assert text_of(exports.SKEET | {"facets": [facet]}) == SKEET["text"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"locations": [{"latitudeE7": ' + "[1," * 40_000, "nested over"),
        ('{"locations": [{"latitudeE7": "' + "x" * 5_000_000, "one record is over the limit"),
        ("time,text\n2024-01-01," + "x" * 17_000_000, "over the limit"),
        (bz2.compress(b"time,text\n" + b"\n" * 3_000_000), "expands to over"),
        ('<!DOCTYPE gpx [<!ENTITY a "aa">]><gpx>&a;</gpx>', "entity declarations"),
    ],
    ids=["nesting", "record", "line", "expansion", "entities"],
)
def test_files_past_the_limits_are_refused(write, monkeypatch, content, cause):
    monkeypatch.setattr(sources, "FREE_BYTES", 1_000_000)
    monkeypatch.setattr("graphkb_loaders.json_stream.MAX_ITEM_BYTES", 4_000_000)
    with pytest.raises(InputError, match=cause):
        read(write("big", content))
