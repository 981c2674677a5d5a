"""Files that would be stored as something they are not: messages as posts, a blog as news, local times as UTC."""

import json
import shutil

import pytest
from helpers import column

from graphkb.core.errors import GraphkbError

DAY = "2025-03-01T10:00:00Z"
BLOG = f"time,title,text\n{DAY},Quince,A glut this year\n"
TOKYO, LEEDS = "35.68,139.77", "53.8,-1.55"


def stored(kb):
    return sorted(column(kb, "MATCH (n) WHERE n:Post OR n:News RETURN n.text"))


def test_of_a_reddit_export_whose_files_are_all_named_only_what_was_posted_is_stored(kb, write, notes):
    files = {
        "comments": f"id,permalink,date,ip,subreddit,gildings,link,parent,body\nc1,,{DAY},,jam,0,,,Add lemon\n",
        "messages": f"id,permalink,thread_id,date,ip,from,to,subject,body\nm1,,t,{DAY},,kit,jo,Hi,A secret\n",
        "chat_history": "message_id,created_at,updated_at,username,message,channel_url,subreddit,conversation_type\n"
        f"1,{DAY},,jo,Another,u,,direct\n2,{DAY},,kit,A third,u,,direct\n",
        "drafts": f"id,title,body,kind,created\nd1,Unsent,Never said,self,{DAY}\n",
    }
    report = kb.load(*[write(f"export/{name}.csv", text) for name, text in files.items()], user="kit")
    assert stored(kb) == ["Add lemon"]
    assert "Stored none of 3 direct messages" in notes
    assert [why for _, why in report.failures] == ["a part of the export that is not used"]
    assert len(kb.loads()) == 1


@pytest.mark.parametrize(
    ("name", "headings", "said"),
    [
        ("a.csv", "Sender Name,Recipient", "going by 'Recipient'"),
        ("a.csv", "senderId,conversationId", "going by 'senderId' and 'conversationId'"),
        ("a.csv", "user,chat_id", "going by 'chat_id'"),
        ("a.csv", "user,conversation_id", "the column 'conversation_id' suggests private messages"),
        ("a.csv", "id,from", "the column 'from' suggests"),
        ("a.csv", "status,to", "the column 'to' suggests"),
        ("my inbox.csv", "id,user", "the name 'my inbox.csv' suggests"),
        ("inbox.csv", "id,title", "the name 'inbox.csv' suggests"),
        ("chats/2025.csv", "id,user", "the name 'chats' suggests"),
    ],
)
def test_a_table_of_messages_is_not_stored_and_the_sign_is_named(kb, cli, write, name, headings, said):
    file = write(name, f"time,text,{headings}\n{DAY},A secret,a,b\n")
    for options in ([], ["--dry-run"]):
        assert said in cli(kb, "load", file, *options).err
    kb.load(file.parent)
    assert stored(kb) == []


def test_posts_and_positions_are_not_taken_for_messages(kb, write):
    report = kb.load(
        write("a.csv", f"time,text,conversation_id,like_count\n{DAY},One,7,2\n"),
        write("b.csv", f"time,text,from_user,to_user,retweets\n{DAY},Five,kit,jo,0\n"),
        write("messages.csv", f"time,text,public\n{DAY},Two,yes\n"),
        write("p2 (by mail)/a.csv", f"time,text\n{DAY},Three\n"),
        write("daily-mail.csv", f"time,title,text,outlet\n{DAY},Rain,Four,Daily Mail\n"),
        write("from mail.csv", f"time,lat,lon,from,to\n{DAY},{LEEDS},home,work\n"),
    )
    assert (report.failures, stored(kb)) == ([], ["Five", "Four", "One", "Three", "Two"])


@pytest.mark.parametrize(
    "table",
    [
        BLOG,
        f"time,title,text,source\n{DAY},Quince,A glut this year,WordPress\n",
        f"time,title,text,source,section\n{DAY},Quince,A glut this year,,\n",
    ],
)
def test_a_titled_table_that_could_be_either_is_refused_until_an_option_says_which(kb, write, tmp_path, table):
    file = write("in/kit/entries.csv", table)
    packed = shutil.make_archive(tmp_path / "packed", "zip", file.parent)
    for path in (file, file.parent, packed):
        for dry_run in (False, True):
            ((_, why),) = kb.load(path, dry_run=dry_run).failures
            assert "--user" in why
            assert "--news" in why
    assert stored(kb) == []
    assert [each.kind for each in kb.load(file, news=True).files] == ["news"]
    assert [each.kind for each in kb.load(file, user="kit").files] == ["posts"]
    assert stored(kb) == ["Quince\n\nA glut this year"]


def test_news_takes_no_user_and_no_table_that_names_one(kb, write):
    with pytest.raises(GraphkbError, match="either --user or --news"):
        kb.load(write("a.csv", BLOG), user="kit", news=True)
    files = [write(f"{who}.csv", f"time,title,text,{who}\n{DAY},Quince,A glut,kit\n") for who in ("author", "user")]
    assert [each.kind for each in kb.load(*files, news=True).files] == ["news", "posts"]


@pytest.mark.parametrize(
    ("table", "guessed"),
    [
        (f"time,title,source\n{DAY},Rain,Courier\n{DAY},Sun,Herald\n", False),
        (f"time,title,source,section\n{DAY},Rain,Courier,Weather\n", False),
        (f"time,title,source\n{DAY},Rain,Courier\n", True),
        ("title,text\nRain,All week\n", True),
    ],
)
def test_news_needs_no_option_and_a_guess_is_said(kb, write, notes, table, guessed):
    assert [(each.kind, each.added > 0) for each in kb.load(write("a.csv", table)).files] == [("news", True)]
    assert ("read as news" in notes) == guessed


@pytest.mark.parametrize(
    ("table", "options", "said"),
    [
        (f"time,lat,lon\n2025-03-01 10:00,{TOKYO}\n", {}, True),
        (f"time,lat,lon,venue\n1 March 2025 10:00,{TOKYO},Kiosk\n", {}, True),
        (f"time,lat,lon,timezone\n2025-03-01 10:00,{TOKYO},\n2025-03-01 11:00,{TOKYO},JST\n", {}, True),
        (f"time,lat,lon\n2025-03-01 10:00,{TOKYO}\n", {"timezone": "Asia/Tokyo"}, False),
        (f"time,lat,lon\n2025-03-01 10:00,{LEEDS}\n", {}, False),
        (f"time,lat,lon\n{DAY},{TOKYO}\n1740823300,{TOKYO}\n2025-03-01 20:00+09:00,{TOKYO}\n", {}, False),
        (f"time_utc,lat,lon\n2025-03-01 10:00,{TOKYO}\n", {}, False),
        ('<gpx><trk><trkpt lat="35.68" lon="139.77"><time>2025-03-01T10:00:00</time></trkpt></trk></gpx>', {}, False),
    ],
)
@pytest.mark.parametrize("dry_run", [False, True])
def test_positions_whose_times_name_no_zone_are_told_theirs(kb, write, notes, table, options, said, dry_run):
    assert not kb.load(write("a.txt", table), dry_run=dry_run, **options).failures
    assert ("--timezone Asia/Tokyo" in notes, "name no zone" in notes) == (said, said)


@pytest.mark.parametrize(("year", "listed", "said"), [(2023, False, True), (2023, True, False), (2021, False, False)])
def test_an_x_archive_from_circle_s_time_that_does_not_list_its_posts_says_so(kb, write, notes, year, listed, said):
    tweet = {"id_str": "1", "full_text": "Frost", "created_at": f"{year}-01-05T10:00:00Z"}
    file = write("x/data/tweets.js", f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}])}")
    if listed:
        write("x/data/twitter-circle-tweet.js", "window.YTD.twitter_circle_tweet.part0 = []")
    kb.load(file.parents[1], user="kit")
    assert (stored(kb), "no list of Circle posts" in notes) == (["Frost"], said)
