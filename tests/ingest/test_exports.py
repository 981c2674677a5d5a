import gzip
import io
import json
import tarfile
import zipfile
from datetime import datetime

import exports
import pytest
from exports import TEN
from helpers import column

from graphkb_loaders.archives import UNOPENED


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_an_x_archive_gives_whole_texts_and_leaves_messages_unopened(kb, write):
    report = kb.load(write("x.zip", zipped(exports.x_archive())))
    (file,) = report.files
    assert [why for path, why in report.ignored if "messages" in path] == [UNOPENED]
    rows = kb.posts("ida").sort("id")
    assert rows["text"].to_list() == [
        "Salt &amp; pepper <3 https://example.org/?a=1&b=2",
        exports.LONG,
        "RT @ben: his words…",
    ]
    assert (rows["repost"].to_list(), rows["lat"][0], file.skipped) == ([False, False, True], 45.5, 1)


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
