"""The formats of posts, each on an invented file."""

import json
from datetime import UTC, datetime

import pytest
from helpers import read

from graphkb_loaders.base import InputError
from graphkb_loaders.sources import zstd

NOON = datetime(2024, 5, 6, 12, tzinfo=UTC)
SECOND, ISO, SPELLED = int(NOON.timestamp()), "2024-05-06T12:00:00Z", "Mon May 06 12:00:00 +0000 2024"


def posts_in(file, *columns, **options):
    return [tuple(post[name] for name in columns) for post in read(file, **options)[0]["posts"]]


def test_reddit_s_dump_is_unpacked_and_unescaped_and_its_markers_are_no_text_and_no_person(write):
    rows = [
        {"id": "a", "author": "kit", "body": "Fish &amp; chips", "parent_id": "t3_b"},
        {"id": "b", "author": "kit", "title": "Cod?", "selftext": "[removed]", "subreddit_type": "private"},
        {"id": "c", "author": "[deleted]", "body": "Haddock"},
        {"id": "d", "author": "kit", "body": "[deleted]"},
    ]
    lines = "".join(
        json.dumps(row | {"subreddit": "fish", "created_utc": SECOND, "edited": False}) + "\n" for row in rows
    )
    file = write("RC.zst", zstd.compress(lines.encode()))
    assert posts_in(file, "user", "text", "reply_to", "public", "source", "time") == [
        ("kit", "Fish & chips", "b", True, "reddit", NOON),
        ("kit", "Cod?", None, False, "reddit", NOON),
    ]
    assert [line for line, _ in read(file)[1]] == [3, 4]


def test_reddit_s_export_holds_posts_of_an_unknown_audience(write):
    text = "id,permalink,date,ip,subreddit,gildings,title,url,body\n"
    text += "b,/r/x,2024-05-06 12:00:00 UTC,10.0.0.1,x,0,Cod?,/r/x,A &amp; B\n"
    assert posts_in(write("posts.csv", text), "text", "audience_unknown", "time") == [("Cod?\n\nA &amp; B", True, NOON)]


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        (
            "id,author_id,author.username,created_at,text,source,referenced_tweets.retweeted.id,entities.urls\n"
            f'1,7,kit,{ISO},Fish\\n&amp; https://t.co/a,App,,"[""https://example.org/""]"\n2,7,kit,{ISO},Theirs,App,9,\n',
            None,
        ),
        (
            "id,created_at,user_screen_name,user_name,user_id,text,tweet_type,urls\n"
            f'1,{SPELLED},kit,Kit Smith,7,"Fish\n&amp; https://t.co/a",original,https://example.org/\n'
            f"2,{SPELLED},kit,Kit Smith,7,Theirs,retweet,\n",
            None,
        ),
        (
            "id,created_at,date,time,timezone,user_id,username,tweet,retweet\n"
            '1,2024-05-06 20:00:00 CST,2024-05-06,20:00:00,+0800,7,kit,"Fish\n& https://example.org/",False\n'
            "2,2024-05-06 20:00:00 CST,2024-05-06,20:00:00,+0800,7,kit,Theirs,True\n",
            None,
        ),
    ],
    ids=["twarc-csv", "twarc1", "twint"],
)
def test_collectors_tables_give_the_same_tweets(write, text, offset):
    assert posts_in(
        write("t.csv", text), "id", "text", "repost", "user", "handle", "account_id", "source", "time", "utc_offset_min"
    ) == [
        ("1", "Fish\n& https://example.org/", False, None, "kit", "7", "twitter", NOON, offset),
        ("2", "Theirs", True, None, "kit", "7", "twitter", NOON, offset),
    ]


def test_a_collector_s_table_keeps_what_a_study_has_added_to_it_whatever_its_headings_case(write):
    text = f"Participant,Visibility,Author Username,Created At,Text\np1,friends,kit,{ISO},A &amp; B\n"
    assert posts_in(write("t.csv", text), "user", "public", "text") == [("p1", False, "A & B")]
    with pytest.raises(InputError, match="no column is headed 'Subject'"):
        read(write("t.csv", text), columns={"user": "Subject"})


def test_snscrape_and_zeeschuimer_give_whole_texts_and_know_a_retweet(write):
    scraped = {"_type": "snscrape.modules.twitter.Tweet", "id": 1, "date": ISO, "user": {"id": 7, "username": "kit"}}
    theirs = scraped | {"id": 9, "content": "Theirs", "user": {"id": 8, "username": "jo"}}
    lines = [
        scraped
        | {"rawContent": "Long https://t.co/a", "links": [{"tcourl": "https://t.co/a", "url": "https://example.org/"}]},
        scraped | {"id": 2, "content": "RT @jo: The…", "retweetedTweet": theirs},
    ]

    def captured(id, text, handle, **legacy):
        user = {"user_results": {"result": {"core": {"screen_name": handle}}}}
        return {
            "rest_id": id,
            "core": user,
            "legacy": {"created_at": SPELLED, "full_text": text, "user_id_str": "7", **legacy},
        }

    note = {
        "text": "Long https://t.co/a",
        "entity_set": {"urls": [{"url": "https://t.co/a", "expanded_url": "https://example.org/"}]},
    }
    about = {"source_platform": "twitter.com", "timestamp_collected": 1}
    capture = [
        about | {"data": captured("1", "Lo", "kit") | {"note_tweet": {"note_tweet_results": {"result": note}}}},
        captured(
            "2", "RT @jo: The…", "kit", retweeted_status_result={"result": {"tweet": captured("9", "Theirs", "jo")}}
        )
        | {"__import_meta": about},
        about | {"data": captured("3", "Buy", "shop") | {"promoted": True}},
    ]
    for file in (write("a.jsonl", lines), write("b.jsonl", capture)):
        assert posts_in(file, "id", "text", "repost_of", "handle", "time") == [
            ("1", "Long https://example.org/", None, "kit", NOON),
            ("2", "RT @jo: Theirs", "9", "kit", NOON),
        ]


def test_zeeschuimer_s_other_networks_say_who_could_see_a_post(write):
    lines = [
        ("tiktok.com", {"id": "1", "desc": "Knots", "createTime": str(SECOND), "author": "kit", "forFriend": True}),
        ("threads.net", {"code": "C1", "taken_at": SECOND, "user": {"username": "kit"}, "caption": None}),
    ]
    file = write("z.jsonl", [{"source_platform": site, "timestamp_collected": 1, "data": data} for site, data in lines])
    assert posts_in(file, "user", "source", "text", "public", "time") == [
        ("kit", "tiktok", "Knots", False, NOON),
        ("kit", "threads", "", True, NOON),
    ]


def test_a_retweet_of_the_api_v2_gets_the_original_s_whole_text(write):
    tweet = {
        "id": "2",
        "author_id": "7",
        "created_at": ISO,
        "text": "RT @jo: The…",
        "referenced_tweets": [{"type": "retweeted", "id": "9"}],
    }
    page = {"data": [tweet], "includes": {"tweets": [{"id": "9", "author_id": "8", "text": "Theirs"}]}}
    assert posts_in(write("a.jsonl", [page]), "text", "author_reposted") == [("RT @jo: Theirs", "8")]


def test_long_posts_of_one_second_that_start_alike_each_get_their_own_note(write):
    start = "The same forty and more characters open both of these, "
    notes = [{"noteTweet": {"createdAt": ISO, "core": {"text": f"{start}{end} and so on"}}} for end in ("one", "two")]
    tweets = [
        {"tweet": {"id": str(n), "created_at": SPELLED, "full_text": text}}
        for n, text in enumerate([f"{start}two…", f"{start}one…", "…"])
    ]
    write("data/note-tweet.js", f"window.YTD.note_tweet.part0 = {json.dumps(notes)}")
    file = write("data/community-tweet.js", f"window.YTD.community_tweet.part0 = {json.dumps(tweets)}")
    assert posts_in(file, "text") == [(f"{start}two and so on",), (f"{start}one and so on",), ("…",)]


def test_mastodon_s_api_gives_plain_text_after_the_warning_and_no_direct_message(write):
    actor = "https://a.example/users/kit"
    status = {
        "uri": f"{actor}/statuses/1",
        "created_at": "2024-05-06 12:00:00+00:00",
        "content": "<p>A &amp; B</p>",
        "visibility": "private",
    }
    status |= {"account": {"id": 7, "acct": "kit", "url": "https://a.example/@kit"}, "spoiler_text": "fish"}
    boost = status | {"uri": f"{actor}/statuses/2/activity", "visibility": "public", "content": "", "reblog": status}
    saved = {
        "account": status["account"],
        "favourites": [status],
        "statuses": [status, boost, status | {"visibility": "direct"}],
    }
    file = write("a.json", json.dumps(saved))
    assert posts_in(file, "text", "account_id", "public", "repost") == [
        ("fish\n\nA & B", actor, False, False),
        ("fish\n\nA & B", actor, True, True),
    ]
    assert len(read(file)[0]["messages"]) == 1


def test_a_bluesky_post_is_no_later_than_when_it_was_seen_but_may_be_earlier(write):
    def post(key, claimed):
        record = {"text": key, "createdAt": claimed}
        return {
            "uri": f"at://did:plc:a/app.bsky.feed.post/{key}",
            "author": {"did": "did:plc:a"},
            "record": record,
            "indexedAt": ISO,
        }

    found = {"posts": [post("a", "2090-01-01T00:00:00Z"), post("b", "2011-01-01T00:00:00Z")]}
    assert [(text, time.year) for text, time in posts_in(write("a.json", json.dumps(found)), "text", "time")] == [
        ("a", 2024),
        ("b", 2011),
    ]
    listed = {
        "records": [
            {
                "uri": "at://did:plc:a/app.bsky.feed.post/3ksdfpzqc2222",
                "value": {"text": "c", "createdAt": "2090-01-01T00:00:00Z"},
            }
        ]
    }
    assert posts_in(write("b.json", json.dumps(listed)), "time")[0][0].year == 2024


def test_facebook_s_groups_have_captions_and_shares_but_no_empty_records(write):
    def photos(*captions):
        return [{"data": [{"media": {"title": "Album", "description": caption}} for caption in captions]}]

    records = [
        {"data": [{"post": "CrÃªpes"}], "attachments": photos("CrÃªpes", "Batter")},
        {"data": [{}], "title": "Kit updated her status."},
        {"attachments": [{"data": [{"external_context": {"url": ""}}]}]},
    ]
    file = write("group.json", json.dumps({"group_posts_v2": [each | {"timestamp": SECOND} for each in records]}))
    assert posts_in(file, "text", "repost", "audience_unknown") == [("Crêpes\n\nBatter", False, True), ("", True, True)]


@pytest.mark.parametrize(
    ("key", "network", "public"),
    [
        (None, "instagram", True),
        ("ig_archived_post_media", "instagram", False),
        ("text_post_app_text_posts", "threads", True),
    ],
)
def test_an_entry_of_instagram_or_threads_is_one_post_of_an_unknown_audience(write, key, network, public):
    picture = {"uri": "a.jpg", "creation_timestamp": SECOND, "title": ""}
    entries = [
        {"media": [picture | {"title": "CrÃªpes"}]},
        {"media": [picture, picture], "title": "Two", "creation_timestamp": SECOND},
    ]
    file = write("a.json", json.dumps({key: entries} if key else entries))
    assert posts_in(file, "text", "source", "public", "audience_unknown", "time") == [
        (text, network, public, True, NOON) for text in ("Crêpes", "Two")
    ]
    assert len(set(posts_in(file, "id"))) == 2
