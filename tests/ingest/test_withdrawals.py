"""Posts that stop counting: those that are deleted, and the copies of one on other networks."""

from helpers import column, posts

from graphkb.store.cross_posts import copies_among


def event(did, operation, collection, key, **record):
    commit = {"operation": operation, "collection": f"app.bsky.feed.{collection}", "rkey": key}
    commit["record"] = record | {"createdAt": "2025-03-01T09:00:00Z"}
    return {"did": did, "time_us": 1_740_820_000_000_000, "kind": "commit", "commit": commit}


def test_an_undone_repost_and_a_deleted_account_go_in_whichever_order_the_files_come(kb, write, wipe):
    subject = {"uri": "at://did:plc:x/app.bsky.feed.post/1"}
    first = [event(did, "create", "repost", "r", subject=subject) for did in ("did:plc:a", "did:plc:b")]
    first += [event(did, "create", "post", "p", text=did) for did in ("did:plc:c", "did:plc:d")]
    second = [event("did:plc:a", "delete", "repost", "r")]
    for did, status in (("did:plc:c", "deleted"), ("did:plc:d", "deactivated")):
        second.append(
            {"did": did, "time_us": 1, "kind": "account", "account": {"did": did, "active": False, "status": status}}
        )
    files = [write("1.jsonl", first), write("2.jsonl", second)]
    for order in (files, files[::-1]):
        wipe()
        assert not kb.load(*order, user="ada").failures
        assert sorted(column(kb, "MATCH (post:Post) RETURN post.account")) == ["bluesky:did:plc:b", "bluesky:did:plc:d"]


def test_a_stream_s_delete_notice_removes_its_tweet_and_no_other_post_with_that_id(kb, write):
    tweet = {
        "id_str": "20",
        "created_at": "Mon Mar 03 12:00:00 +0000 2025",
        "text": "Gone",
        "user": {"id_str": "7", "screen_name": "kit"},
    }
    files = [write("a.jsonl", [tweet]), write("diary.csv", "id,date,text\n20,2025-03-03,Mine\n")]
    kb.load(*files)
    kb.load(write("b.jsonl", [{"delete": {"status": {"id_str": "20", "user_id_str": "7"}}}]))
    kb.load(*files)
    assert kb.posts()["text"].to_list() == ["Mine"]


def test_a_text_on_two_networks_counts_once_until_one_is_unloaded(kb, write):
    one = write("one.jsonl", posts("ada", "The marmalade has set! https://a.example", "A kayak", source="mastodon"))
    kb.load(one, write("two.jsonl", posts("ada", "the marmalade has set @jo", start=1_740_960_060, source="twitter")))
    counting = "MATCH (post:PublicOwnPost) RETURN post.source ORDER BY post.time"
    assert column(kb, counting) == ["mastodon", "mastodon"]
    weights = dict(kb.profile("ada", by="words").select("term", "weight").iter_rows())
    assert weights["marmalade"] == weights["kayak"]
    kb.unload(one)
    assert column(kb, counting) == ["twitter"]


def test_a_copy_is_on_another_network_within_minutes_and_may_be_cut_short():
    long = "A text that is long enough to be cut off by one network, but not by the other"
    written = [(0, "a", long[:60] + "…"), (1, "b", long), (2, "b", long), (3, "c", "A text"), (5000, "c", long)]
    rows = [
        {"element": n, "second": second, "source": source, "text": text, "audience_unknown": None}
        for n, (second, source, text) in enumerate(written)
    ]
    assert list(copies_among(rows)) == [0]
