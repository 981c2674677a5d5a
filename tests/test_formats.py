import bz2
import gzip
import io
import json
import tarfile
import zipfile
from contextlib import suppress
from datetime import UTC, datetime

import exports
import pytest
from helpers import column, read
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkb_loaders import sources
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.posts.bluesky import text_of
from graphkb_loaders.registry import detect

TEN = datetime(2024, 5, 3, 10, tzinfo=UTC)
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


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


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


def test_an_x_archive_gives_whole_texts_and_leaves_messages_unopened(kb, write, notes):
    (file,) = kb.load(write("x.zip", zipped(exports.x_archive()))).files
    rows = kb.posts("ida").sort("id")
    assert rows["text"].to_list() == [
        "Salt &amp; pepper <3 https://example.org/?a=1&b=2",
        exports.LONG,
        "RT @ben: his words…",
    ]
    assert (rows["repost"].to_list(), rows["lat"][0], file.skipped) == ([False, False, True], 45.5, 1)
    assert "left 1 file of messages or contacts unopened" in notes


def test_an_archive_is_known_by_its_account_and_two_people_never_merge(kb, write):
    kb.load(write("1.zip", zipped(exports.x_archive("ida", "41"))))
    kb.load(
        write("2.zip", zipped(exports.x_archive("ida_renamed", "41"))),
        write("3.zip", zipped(exports.x_archive("ida", "42"))),
    )
    assert kb.users().select("user", "posts").rows() == [("ida", 3), ("ida (twitter:42)", 3)]
    assert "belongs to 'ida'" in kb.load(write("1.zip", zipped(exports.x_archive())), user="eve").failures[0][1]


def test_the_newer_text_of_an_edited_post_wins_in_any_order(kb, write):
    old = write("old/outbox.json", exports.outbox(exports.toot(1, "teh")))
    new = write("new/outbox.json", exports.outbox(exports.toot(1, "the", updated="2024-05-03T11:00:00Z")))
    assert [(file.added, file.updated) for file in kb.load(old, new, old).files] == [(1, 0), (0, 1)]
    kb.load(old)
    assert kb.posts()["text"].to_list() == ["the"]


def test_the_versions_of_an_edited_tweet_are_one_post(kb, write):
    first = (int(TEN.timestamp()) * 1000 + 500 - 1288834974657) << 22
    edits = {"edit_info": {"edit": {"editControlInitial": {"editTweetIds": [str(first), str(first + 9)]}}}}
    later = exports.tweet(first + 9, "the", created_at="Fri May 03 10:20:00 +0000 2024", **edits)
    for tweets in ([later], [exports.tweet(first, "teh")]):
        kb.load(write("x.zip", zipped(exports.x_archive(tweets=tweets))))
    assert kb.posts().select("text", "time").rows() == [("the", TEN)]


def test_bluesky_containers_overlap_without_repeats_and_deletions_apply(kb, write):
    kb.load(
        *(
            write(f"{format}/{exports.FILES[format][0]}", exports.FILES[format][1])
            for format in exports.FILES
            if "bluesky" in format
        )
    )
    assert kb.posts()["repost"].to_list() == [False, True]
    kb.load(write("later.jsonl", [exports.event("delete", "3k")]))
    assert kb.posts()["repost"].to_list() == [True]


def test_wrong_byte_offsets_do_not_garble_a_bluesky_post():
    facet = {"index": {"byteStart": 2, "byteEnd": 19}, "features": [{"uri": "https://example.org/teapots"}]}
    assert text_of(exports.SKEET | {"facets": [facet]}) == SKEET["text"]


def test_one_zip_may_hold_several_kinds_and_other_archives(kb, write):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        archive.add(write("outbox.json", exports.FILES["mastodon-archive"][1]), "outbox.json")
    searches = json.dumps([{"title": "Searched", "time": "2024-01-01", "description": "x"}])
    files = {
        "a/run.gpx": exports.FILES["gpx"][1],
        "a/toots.tar.gz": tar.getvalue(),
        "a/x.jpg": "?",
        "Takeout/My Activity/a.json": searches,
    }
    report = kb.load(write("all.zip", zipped(files)))
    assert ([(file.kind, file.added) for file in report.files], report.failures) == ([("fixes", 1), ("posts", 1)], [])


@pytest.mark.parametrize("shape", ["json", "jsonl", "csv", "gz", "gpx"])
def test_a_truncated_file_loads_what_it_can_and_says_where_it_broke(kb, write, cli, shape):
    rows = [
        {"timestamp": f"2024-05-03T10:{n // 60:02}:{n % 60:02}Z", "latitudeE7": 15000000 + n, "longitudeE7": 25000001}
        for n in range(900)
    ]
    table = "time,lat,lon,accuracy\n" + "".join(f"{row['timestamp']},1.5,2.5000001,12\n" for row in rows)
    points = "".join(f'<trkpt lat="1.5" lon="2.5000001"><time>{row["timestamp"]}</time></trkpt>' for row in rows)
    whole = {
        "json": json.dumps({"locations": rows}).encode(),
        "jsonl": "".join(
            json.dumps({"time": row["timestamp"], "lat": 1.5, "lon": 2.5000001}) + "\n" for row in rows
        ).encode(),
        "csv": table.encode()[:-7],
        "gz": gzip.compress(table.encode()),
        "gpx": f"<gpx>{points}</gpx>".encode(),
    }[shape]
    outcome = cli(
        kb, "load", write("cut", whole if shape == "csv" else whole[: len(whole) * 7 // 9 - 5]), "--format", "json"
    )
    assert outcome.status == 1
    assert "breaks off" in outcome.err or "cut short" in outcome.err
    assert 500 < outcome.json[0]["added"] < 900
    assert kb.fixes()["lon"].unique().to_list() == [2.5000001]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"locations": [{"latitudeE7": ' + "[1," * 40_000, "nested over"),
        ('{"locations": [{"latitudeE7": "' + "x" * 65_000_000, "one record is over the limit"),
        ("time,text\n2024-01-01," + "x" * 17_000_000, "over the limit"),
        (bz2.compress(b"time,text\n" + b"\n" * 3_000_000), "expands to over"),
        ('<!DOCTYPE gpx [<!ENTITY a "aa">]><gpx>&a;</gpx>', "entity declarations"),
    ],
    ids=["nesting", "record", "line", "expansion", "entities"],
)
def test_files_past_the_limits_are_refused(write, monkeypatch, content, cause):
    monkeypatch.setattr(sources, "FREE_BYTES", 1_000_000)
    with pytest.raises(InputError, match=cause):
        read(write("big", content))


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"Takeout/Timeline/Settings.json": "{}"}, "export the Timeline from the phone"),
        ({"posts/your_posts_1.html": "<html>"}, "request it again, in JSON"),
        ({"data/js/tweets/2012_01.js": "Grailbird.data.tweets_2012_01 = []"}, "before 2019"),
    ],
)
def test_an_export_without_records_says_why(kb, write, files, advice):
    ((_, why),) = kb.load(write("export.zip", zipped(files))).failures
    assert advice in why


def test_a_study_has_a_folder_for_each_participant(kb, write):
    write("study/p01/x.zip", zipped(exports.x_archive()))
    write("study/p01/run.gpx", exports.FILES["gpx"][1])
    write("study/p02.zip", zipped({"run.gpx": exports.FILES["gpx"][1]}))
    stray = write("study/whose.gpx", exports.FILES["gpx"][1])
    report = kb.load(stray.parent, user_from_folder=True)
    assert kb.users().select("user", "posts", "fixes").rows() == [("p01", 3, 1), ("p02", 0, 1)]
    assert report.failures == [(str(stray), "it names nobody, and lies in no participant's folder")]
    assert (
        sum(file.added for file in kb.load(stray.parent / "p01", stray.parent / "p02.zip", user_from_folder=True).files)
        == 0
    )


def test_the_shared_samples_give_their_expected_answers(kb, wipe, shared):
    for name, expected in json.loads((shared / "formats/expected.json").read_text(encoding="utf-8")).items():
        wipe()
        report = kb.load(shared / "formats" / name)
        kind, first = expected["kind"], expected["first"]
        own = [file for file in report.files if file.kind == kind]
        assert (report.failures, {file.format for file in own}) == ([], {expected["format"]}), name
        assert sum(file.added for file in own) == expected["count"] + expected.get("reposts", 0), name
        assert sum(file.skipped for file in own) == expected.get("skipped") or "skipped" not in expected, name
        if kind in ("posts", "fixes"):
            rows = (kb.posts().filter(repost=False) if kind == "posts" else kb.fixes()).sort("time")
            assert rows["user"].n_unique() == expected.get("people", 1), name
            row = rows.row(0, named=True)
            assert "also_text" not in expected or expected["also_text"] in rows["text"], name
        else:
            label, time = ("News", "time") if kind == "news" else ("CheckIn", "start")
            (row,) = column(
                kb,
                (
                    f"MATCH (n:{label} WHERE n.{time} IS NOT NULL) RETURN "
                    f"n {{.*, time: n.{time}}} ORDER BY n.{time} LIMIT 1"
                ),
            )
            if kind == "checkins":
                row |= {"lat": None, "lon": None, "place": row["venue"], **row.get("location", {})}
                row["text"] = kb.posts().filter(time=row["time"])["text"].item()
        assert row["time"] == datetime.fromisoformat(first["time_utc"]), name
        compared = first.keys() & row.keys()
        assert {field: row[field] for field in compared} == {field: first[field] for field in compared}, name
