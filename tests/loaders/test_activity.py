"""The formats of activity, on invented files."""

import json
from datetime import UTC, datetime
from operator import itemgetter

import pytest
from helpers import read

NOON = datetime(2025, 3, 3, 12, tzinfo=UTC)
VIDEO = "https://www.youtube.com/watch?v=abc123"


def actions(path, **options):
    tables, skipped = read(path, **options)
    assert not skipped
    return [itemgetter("time", "action", "title", "creator", "url")(row) for row in tables["activity"]]


def watched(title, **more):
    channel = [{"name": "Late Set", "url": "https://www.youtube.com/channel/1"}]
    return {
        "header": "YouTube",
        "title": title,
        "titleUrl": f"{VIDEO}&t=9",
        "subtitles": channel,
        "time": "2025-03-03T12:00:00Z",
        **more,
    }


@pytest.mark.parametrize("title", ["Watched Brushes & sticks", "Brushes & sticks angesehen"])
def test_youtube_in_any_language_and_without_its_ads(write, title):
    records = [watched(title), watched(title, details=[{"name": "From Google Ads"}])]
    assert actions(write("history.json", json.dumps(records))) == [
        (NOON, "watch", "Brushes & sticks", "Late Set", VIDEO)
    ]


def test_youtubes_page_gives_what_its_json_does(write):
    page = (
        '<html><body><div class="outer-cell"><p class="mdl-typography--title">YouTube<br></p>'
        f'<div class="content-cell">Watched\xa0<a href="{VIDEO}">Brushes &amp; sticks</a><br>'
        '<a href="https://www.youtube.com/channel/1">Late Set</a><br>Mar 3, 2025, 1:00:00 PM CET<br></div>'
        '<div class="content-cell"><b>Products:</b><br>&emsp;YouTube<br></div></div></body></html>'
    )
    assert actions(write("history.html", page)) == [(NOON, "watch", "Brushes & sticks", "Late Set", VIDEO)]


def test_a_play_starts_before_its_end_and_brief_or_incognito_ones_are_not_kept(write):
    play = {"ts": "2025-03-03T12:03:00Z", "ms_played": 180_000, "ip_addr": "192.0.2.1"}
    play |= {"master_metadata_track_name": "Slow Tide", "master_metadata_album_artist_name": "Mara Quill"}
    plays = [play, play | {"ms_played": 29_999}, play | {"incognito_mode": True}]
    assert actions(write("plays.json", json.dumps(plays))) == [(NOON, "listen", "Slow Tide", "Mara Quill", None)]


def test_a_browsed_address_loses_its_query_and_a_mailbox_its_title(write):
    pages = {"https://me:pw@example.org/a?token=1#b": "Bread", "https://mail.example.org/u/0/x": "Re: your results"}
    visits = [{"url": url, "title": title, "time_usec": int(NOON.timestamp()) * 10**6} for url, title in pages.items()]
    assert actions(write("History.json", {"Browser History": visits})) == [
        (NOON, "browse", "Bread", None, "https://example.org/a"),
        (NOON, "browse", None, None, "https://mail.example.org"),
    ]


def test_netflix_gives_one_profile_without_previews(write):
    table = write(
        "ViewingActivity.csv",
        "Profile Name,Start Time,Duration,Title,Supplemental Video Type\n"
        "Ada,2025-03-03 12:00:00,00:40:00,Tarn: Season 1: Thaw (Episode 2),\n"
        "Ada,2025-03-03 13:00:00,00:01:00,Tarn (Trailer),TRAILER\n"
        "Ben,2025-03-03 14:00:00,01:40:00,Overpass,\n",
    )
    assert actions(table, profile="ada") == [(NOON, "watch", "Tarn: Season 1: Thaw (Episode 2)", "Tarn", None)]


def test_tiktoks_messages_are_passed_over(write):
    export = {
        "Direct Messages": {"Chat History": [{"Date": "2025-03-03 12:00:00", "Content": "hush"}]},
        "Activity": {"Search History": {"SearchList": [{"Date": "2025-03-03 12:00:00", "SearchTerm": "sourdough"}]}},
    }
    assert actions(write("user_data_tiktok.json", export)) == [(NOON, "search", "sourdough", None, None)]


def test_a_length_that_may_be_thousands_is_not_taken_for_a_brief_play(write):
    tables, skipped = read(
        write("seen.csv", 'action,title,duration_s\nlisten,Slow Tide,"1,210"\nlisten,Overpass,0:20:10\n')
    )
    assert [row["duration_s"] for row in tables["activity"]] == [1210]
    assert "write it like 1210" in str(skipped)
