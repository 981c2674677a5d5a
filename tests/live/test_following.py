"""Following accounts and feeds, against stand-ins."""

import json
import threading
import time

import pytest
from exports import outbox
from helpers import column, found_in
from networks import Bluesky, Feed, Mastodon

from graphkb import GraphkbError
from graphkb.live import hosts, mastodon


def texts(kb, user="ada"):
    return sorted(kb.posts(user)["text"])


def errors(kb):
    return kb.sync()["error"].drop_nulls().to_list()


@pytest.fixture
def server(kb):
    with Mastodon().running() as server:
        kb.add_follow("ada", server.address)
        yield server


@pytest.fixture
def sky(kb, monkeypatch):
    with Bluesky().running() as sky:
        for name in ("GRAPHKB_BLUESKY_URL", "GRAPHKB_PLC_URL"):
            monkeypatch.setenv(name, sky.url)
        kb.add_follow("ada", f"@{sky.handle}")
        yield sky


def test_mastodon_stays_current_through_edits_deletions_and_a_long_pause(kb, server):
    ids = [server.post(f"early {n}") for n in range(130)]
    assert errors(kb) == [] and len(texts(kb)) == 130
    for n in range(150):
        server.post(f"late {n}")
    server.edit(ids[3], "changed")
    for id in (ids[0], ids[50], ids[-1]):
        del server.statuses[id]
    server.post("secret", visibility="direct")
    assert errors(kb) == []
    assert texts(kb) == sorted(each["content"][3:-4] for each in server.statuses.values() if "secret" not in str(each))
    (row,) = kb.follows().to_dicts()
    assert (row["user"], row["address"], row["error"]) == ("ada", server.address, None)
    assert time.time() - row["synced"].timestamp() < 60
    assert kb.loads()["load"].to_list() == [row["follow"]]


def test_sweeps_take_turns_through_a_long_account_and_no_gap_stays(kb, server, monkeypatch):
    monkeypatch.setattr(mastodon, "SWEEP_PAGES", 1)
    first, *_ = (server.post(f"early {n}") for n in range(170))
    kb.sync()
    assert len(texts(kb)) == 170
    del server.statuses[first]
    for n in range(200):
        server.post(f"late {n}")
    kb.sync()
    assert len(texts(kb)) == 370
    for _ in range(9):
        kb.sync()
    assert len(texts(kb)) == 369 and "early 0" not in texts(kb)


def test_a_post_that_a_page_only_leaves_out_is_not_deleted(kb, server):
    ids = [server.post(f"post {n}") for n in range(3)]
    kb.sync()
    server.fault = lambda path, query: path.endswith("7/statuses") and (200, [], {})
    assert errors(kb) == [] and len(texts(kb)) == 3
    server.fault = lambda path, query: (500, {}, {})
    del server.statuses[ids[0]]
    assert errors(kb) == ["127.0.0.1 answered 500"] and len(texts(kb)) == 3
    server.fault = None
    assert errors(kb) == [] and len(texts(kb)) == 2


def test_a_post_from_an_archive_and_from_following_is_one_and_stays_deleted(kb, server, write):
    status = server.statuses[id := server.post("twice")]
    note = {"id": status["uri"], "content": status["content"], "published": status["created_at"], "to": ["as:Public"]}
    archive = write("outbox.json", outbox({"type": "Create", "actor": server.actor, "object": note}))
    kb.load(archive)
    kb.sync()
    assert (texts(kb), kb.loads()["records"].to_list()) == (["twice"], [1, 1])
    del server.statuses[id]
    kb.sync()
    kb.load(archive)
    assert texts(kb) == []


def test_a_short_rate_limit_is_waited_for_and_a_long_one_is_resumed(kb, server, monkeypatch):
    for n in range(200):
        server.post(f"post {n}")
    server.limit = (4, 3)
    monkeypatch.setattr(hosts, "PATIENCE_S", 0)
    assert "rate limit" in errors(kb)[0] and 0 < len(texts(kb)) < 200
    asked = len(server.asked)
    assert "rate limit" in errors(kb)[0] and len(server.asked) == asked
    monkeypatch.undo()
    server.limit = (2, 1)
    time.sleep(4.1)
    assert (errors(kb), len(texts(kb)), server.over) == ([], 200, 0)


def test_bluesky_stays_current_and_is_fetched_only_when_it_has_changed(kb, sky):
    keys = [sky.post(f"post {n}") for n in range(3)]
    sky.records["app.bsky.feed.repost/3r"] = {
        "subject": {"uri": "at://did:plc:b/app.bsky.feed.post/1"},
        "createdAt": "2025-03-05T00:00:00Z",
    }
    kb.sync()
    kb.sync()
    assert texts(kb) == ["", "post 0", "post 1", "post 2"]
    assert sum(path.endswith("getRepo") for path, _ in sky.asked) == 1
    del sky.records[keys[0]], sky.records["app.bsky.feed.repost/3r"]
    sky.records[keys[1]]["text"] = "changed"
    assert errors(kb) == [] and texts(kb) == ["changed", "post 2"]
    sky.post("more")
    sky.fault = lambda path, query: path.endswith("getRepo") and (200, sky.repository()[:-40], {})
    assert "cut short" in errors(kb)[0] and texts(kb) == ["changed", "post 2"]


def test_a_host_that_is_only_found_has_to_be_public_and_https(kb, sky):
    with Bluesky().running() as other:
        for scheme, why in (("http", "not HTTPS"), ("https", "not a public host")):
            sky.server, sky.fault = other.url.replace("http", scheme), None
            assert why in errors(kb)[0]
            target, sky.server = f"{sky.server}/xrpc/x", None
            sky.fault = lambda path, query, target=target: "xrpc" in path and (302, b"", {"Location": target})
            assert why in errors(kb)[0]
        assert other.asked == []


def test_a_server_that_hangs_holds_up_no_other(kb, server, sky, monkeypatch):
    monkeypatch.setattr(hosts, "SILENCE_S", 60)
    released = threading.Event()
    server.fault = lambda path, query: released.wait(60) and (503, {}, {})
    sky.post("meanwhile")
    syncing = threading.Thread(target=kb.sync)
    syncing.start()
    try:
        while syncing.is_alive() and not column(kb, "MATCH (post:Post) RETURN post.text"):
            time.sleep(0.1)
        assert syncing.is_alive()
    finally:
        released.set()
        syncing.join()
    released.clear()
    monkeypatch.setattr(hosts, "SILENCE_S", 0.3)
    assert errors(kb) == ["127.0.0.1 does not answer in time"]
    released.set()


def test_a_feed_is_news_of_nobody_and_keeps_what_has_left_it(kb, cli):
    with Feed("One", "Two").running() as feed:
        assert cli(kb, "follow", "add", f"{feed.url}/rss").status == 0
        kb.sync()
        kb.sync()
        feed.titles = ["Two", "Three"]
        assert [row["user"] for row in cli(kb, "sync", "--format", "json").json] == [None]
        assert sorted(column(kb, "MATCH (news:News) RETURN news.title")) == ["One", "Three", "Two"]
        with pytest.raises(GraphkbError, match="news belongs to nobody"):
            kb.add_follow("ada", f"{feed.url}/rss")
        assert kb.remove_follow(f"{feed.url}/rss") == 3 and kb.sync().is_empty()


def test_what_cannot_be_followed_says_why_and_stores_nobody(kb, server):
    for address, why in ((f"{server.url}/@nobody", "404"), ("just words", "give a person"), (server.address, "'ada'")):
        with pytest.raises(GraphkbError, match=why):
            kb.add_follow("ben", address)
    kb.add_follow("ada", server.address)
    assert (kb.users()["user"].to_list(), len(kb.follows())) == (["ada"], 1)


def test_consent_and_forgetting_hold_for_a_follow(spare, write):
    with Mastodon("quillon", "https://m.example/users/quillon").running() as server:
        for text in ("tooearly", "inside"):
            server.post(text)
        spare.add_follow("quillon", server.address)
        spare.set_attributes(write("people.csv", "user,consent_from\nquillon,2025-03-03T01:30Z\n"))
        spare.sync()
        assert texts(spare, "quillon") == ["inside"] and found_in(spare.home, "tooearly") == []
        assert "quillon" not in json.dumps(spare.manifest(pseudonymise=spare.home.with_name("key")), default=str)
        spare.forget("quillon")
        server.asked.clear()
        assert spare.sync().is_empty() and server.asked == [] and found_in(spare.home, "quillon") == []
        with pytest.raises(GraphkbError, match="forgotten"):
            spare.add_follow("quillon", server.address)


@pytest.mark.parametrize("parent_first", [True, False])
def test_a_reply_to_an_account_with_a_numbered_id_makes_a_tie_and_a_thread(kb, server, parent_first):
    with Mastodon("bo", "https://m.example/ap/users/22").running() as newer:
        earlier = newer.post("hello")
        kb.add_follow("bo", newer.address)
        kb.sync()
        kb.analyze("ties")
        bo = {"id": "22", "username": "bo", "acct": "bo", "url": "https://m.example/@bo"}
        parent = earlier if parent_first else earlier + 1
        server.post("hi", mentions=[bo])
        server.post("yes", mentions=[bo], in_reply_to_id=str(parent), in_reply_to_account_id="22")
        kb.sync()
        assert kb.ties().rows() == [("ada", "bo", 1, 0, 1)]
        newer.post("later")
        kb.sync()
        kb.analyze("ties")
    assert column(kb, "MATCH ()-[:REPLIES_TO]->(post) RETURN post.text") == ["hello" if parent_first else "later"]
