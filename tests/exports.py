"""Small invented exports of each service."""

import gzip
import hashlib
import json
from datetime import UTC, datetime

import cbor2

DID, OTHER = "did:plc:inventedaaaaaaaaaaaaaaaa", "did:plc:inventedbbbbbbbbbbbbbbbb"
LONG = "A long post about knitting socks. " * 12 + "The end."
WHEN = "Fri May 03 10:00:00 +0000 2024"
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"


def script(name, items):
    return f"window.YTD.{name}.part0 = {json.dumps(items, indent=2)}"


def tweet(number, text, **more):
    return {"id_str": str(number), "created_at": WHEN, "full_text": text, **more}


def x_archive(handle="ida", account="41", tweets=None):
    links = {
        "urls": [{"url": "https://t.co/a1", "expanded_url": "https://example.org/?a=1&b=2"}],
        "media": [{"url": "https://t.co/a12"}],
    }
    tweets = tweets or [
        tweet(
            1,
            "Salt &amp;amp; pepper &lt;3 https://t.co/a1 https://t.co/a12",
            entities=links,
            coordinates={"coordinates": ["45.5", "-122.6"]},
        ),
        tweet(2, LONG[:200] + "… https://t.co/zz"),
        tweet(3, "RT @ben: his words…"),
        tweet(4, "too early", created_at="Sat Jan 01 00:00:00 +0000 2000"),
    ]
    note = {"noteTweet": {"createdAt": "2024-05-03T10:00:01.000Z", "core": {"text": LONG, "urls": []}}}
    return {
        "data/tweets.js": script("tweets", [{"tweet": each} for each in tweets]),
        "data/account.js": script("account", [{"account": {"accountId": account, "username": handle}}]),
        "data/note-tweet.js": script("note_tweet", [note]),
        "data/direct-messages.js": script("tweets", [{"tweet": tweet(9, "SECRET")}]),
    }


def toot(number, content, to=(PUBLIC,), **more):
    note = {
        "id": f"https://m.example/users/olle/statuses/{number}",
        "published": "2024-05-03T10:00:00Z",
        "content": content,
        "to": list(to),
        "cc": [],
    }
    return {"type": "Create", "actor": "https://m.example/users/olle", "object": note | more}


def outbox(*activities):
    return {"id": "outbox.json", "type": "OrderedCollection", "orderedItems": list(activities)}


SKEET = {
    "text": "Thé ☕ example.org/te...",
    "createdAt": "2024-05-03T12:00:00.1234567+02:00",
    "facets": [{"index": {"byteStart": 9, "byteEnd": 26}, "features": [{"uri": "https://example.org/teapots"}]}],
}
REPOST = {"subject": {"uri": f"at://{OTHER}/app.bsky.feed.post/9"}, "createdAt": "2024-05-04T00:00:00Z"}


def car():
    blocks = []

    def block(value):
        data = cbor2.dumps(value)
        cid = b"\x01\x71\x12\x20" + hashlib.sha256(data).digest()
        blocks.append(cid + data)
        return cbor2.CBORTag(42, b"\0" + cid)

    left = block({"l": None, "e": [{"p": 0, "k": b"app.bsky.feed.like/1", "v": block({"a": 1}), "t": None}]})
    entries = [
        {"p": 0, "k": b"app.bsky.feed.post/3k", "v": block(SKEET), "t": None},
        {"p": 14, "k": b"repost/3m", "v": block(REPOST), "t": None},
    ]
    header = cbor2.dumps({"roots": [block({"did": DID, "data": block({"l": left, "e": entries})})], "version": 1})
    framed = (
        (bytes([len(part)]) if len(part) < 128 else bytes([len(part) % 128 + 128, len(part) // 128])) + part
        for part in [header, *blocks[::-1]]
    )
    return b"".join(framed)


def event(operation, key, record=None, collection="app.bsky.feed.post"):
    commit = {"operation": operation, "collection": collection, "rkey": key, "record": record}
    return {"did": DID, "time_us": 1714730400000000, "kind": "commit", "commit": commit}


def mangled(text):
    return text.encode().decode("latin-1")


def warc(html, content_type="text/html"):
    payload = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Encoding: gzip\r\n\r\n".encode() + html
    head = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: "
        "2024-05-05T00:00:00Z\r\nWARC-Target-URI: https://news.example/a\r\n"
    )
    return gzip.compress(f"{head}Content-Length: {len(payload)}\r\n\r\n".encode() + payload + b"\r\n\r\n", mtime=0)


V2 = {
    "id": "7",
    "text": "cut…",
    "note_tweet": {"text": "whole &amp; sound"},
    "author_id": "41",
    "created_at": "2024-05-03T10:00:00.000Z",
}
OWNTRACKS = {"_type": "location", "lat": 1.5, "lon": 2.5, "tst": 1714730400, "vel": 36, "SSID": "a b"}
SPAN = {"startTime": "2024-05-03T12:00:00.000+02:00", "endTime": "2024-05-03T13:00:00.000+02:00"}
PAGE = (
    '<meta charset="iso-8859-1"><meta property="article:published_time" '
    'content="2024-05-03T12:00:00+02:00"><nav><p>Menu</p></nav><h1>Café</h1><p>Open.</p>'
)
LABELS = [
    {"label": "Nachricht", "value": mangled("Schön")},
    {"label": "Orte", "dict": [{"label": "Nom", "value": "Bad"}, {"label": "Koordinaten", "value": "(1.5 , 2.5)"}]},
]

# Each format's file name and content.
FILES = {
    "x-archive": ("tweet.js", script("tweet", [tweet(1, "bare")])),
    "twitter-v1": (
        "a.jsonl",
        [
            {"limit": {"track": 1}},
            tweet(1, "cut", extended_tweet={"full_text": "whole"}, user={"id_str": "41", "protected": True}),
        ],
    ),
    "twitter-v2": (
        "a.json",
        [
            {"data": [V2], "includes": {"users": [{"id": "41", "username": "ida"}], "tweets": [V2 | {"id": "8"}]}},
            {"errors": []},
        ],
    ),
    "mastodon-archive": (
        "outbox.json",
        outbox(
            toot(
                1,
                (
                    '<p>a &amp; b <a href="https://m.example/tags/x">#<span>x</span>'
                    '</a></p><p>c<br><a href="https://example.org/long">exa…</a></p>'
                ),
                to=("https://m.example/users/olle/followers",),
            )
        ),
    ),
    "bluesky-car": ("repo.car", car()),
    "bluesky-feed": (
        "a.json",
        {"feed": [{"post": {"uri": f"at://{DID}/app.bsky.feed.post/3k", "author": {"did": DID}, "record": SKEET}}] * 2},
    ),
    "bluesky-jetstream": (
        "a.jsonl",
        [event("create", "3k", SKEET), event("create", "oops", SKEET), event("delete", "oops")],
    ),
    "facebook-posts": (
        "a.json",
        json.dumps(
            [
                {
                    "timestamp": 1714730400,
                    "data": [{"update_timestamp": 1714730400}, {"post": mangled("Für @[1:2048:Zoë] 😀")}],
                }
            ]
        ),
    ),
    "facebook-checkins": ("check-ins.json", {"timestamp": 1714730400, "label_values": LABELS}),
    "swarm-export": (
        "a.json",
        {
            "count": 1,
            "items": [
                {"id": "c1", "createdAt": "2024-05-03 10:00:00.000000", "timeZoneOffset": 120, "venue": {"name": "Bad"}}
            ],
        },
    ),
    "google-records": (
        "a.json",
        {"locations": [{"timestampMs": "1714730400000", "latitudeE7": 15000000, "longitudeE7": 2**32 - 25000000}]},
    ),
    "google-semantic": (
        "a.json",
        {
            "timelineObjects": [
                {
                    "placeVisit": {
                        "location": {"semanticType": "TYPE_WORK"},
                        "centerLatE7": 15000000,
                        "centerLngE7": 25000000,
                        "duration": {"startTimestamp": SPAN["startTime"], "endTimestamp": SPAN["endTime"]},
                    }
                }
            ]
        },
    ),
    "google-timeline-android": (
        "a.json",
        {
            "semanticSegments": [
                SPAN
                | {
                    "startTimeTimezoneUtcOffsetMinutes": 540,
                    "visit": {"topCandidate": {"placeLocation": {"latLng": "1.5°, 2.5°"}}},
                }
            ]
        },
    ),
    "google-timeline-ios": (
        "a.json",
        json.dumps(
            [
                {
                    "startTime": "2024-05-03T09:30:00Z",
                    "endTime": "2024-05-03T11:30:00Z",
                    "timelinePath": [{"point": "geo:1.5,2.5", "durationMinutesOffsetFromStartTime": "30"}] * 2,
                }
            ]
        ),
    ),
    "google-timeline-edits": (
        "a.json",
        {
            "timelineEdits": [
                {
                    "rawSignal": {
                        "signal": {
                            "position": {
                                "point": {"latE7": 15000000, "lngE7": 25000000},
                                "accuracyMm": 4500,
                                "timestamp": "2024-05-03T10:00:00Z",
                            }
                        }
                    }
                }
            ]
        },
    ),
    "gpx": (
        "a.xml",
        (
            '<gpx xmlns="x"><wpt lat="9" lon="9"><time>2020-01-01T00:00:00Z</time></wpt><trk><trkseg>'
            '<trkpt lat="1.5" lon="2.5"><time>2024-05-03T12:00:00+02:00</time></trkpt></trkseg></trk></gpx>'
        ),
    ),
    "geolife": (
        "Data/020/Trajectory/a.plt",
        "Geolife trajectory\n" + "x\n" * 5 + "1.5,2.5,0,-777,0,2024-05-03,10:00:00\n",
    ),
    "owntracks-rec": (
        "rec/pia/phone/a.rec",
        (
            f"2024-05-03T10:00:00Z  *  {json.dumps(OWNTRACKS)}\n"
            f"2024-05-03T10:00:00Z\tx\t{json.dumps(OWNTRACKS | {'_type': 'waypoint'})}\n"
        ),
    ),
    "owntracks-json": ("a.json", {"data": [OWNTRACKS]}),
    "overland": (
        "a.json",
        {
            "locations": [
                {
                    "geometry": {"coordinates": [2.5, 1.5]},
                    "properties": {"timestamp": "2024-05-03T03:00:00-0700", "speed": -1},
                }
            ]
        },
    ),
    "rss": (
        "a.xml",
        (
            "<rss><channel><item><title>A &amp; B</title><description>&lt;b&gt;Open.&lt;/b&gt;</description>"
            "<pubDate>Fri, 03 May 2024 06:00:00 EDT</pubDate></item></channel></rss>"
        ),
    ),
    "atom": (
        "a.xml",
        (
            '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A</title>'
            "<summary>Open.</summary><updated>2024-05-03T10:00:00Z</updated></entry></feed>"
        ),
    ),
    "news-please": (
        "a.json",
        {"title": "A", "text": "Open.", "source_domain": "news.example", "date_publish": "2024-05-03 10:00:00"},
    ),
    "signal-1m": (
        "a.jsonl",
        [{"id": "1", "title": "A", "content": "Open.", "published": "2024-05-03T10:00:00Z", "media-type": "Blog"}],
    ),
    "warc": ("a.warc.gz", warc(PAGE.encode("latin-1"))),
}


TEN = datetime(2024, 5, 3, 10, tzinfo=UTC)
