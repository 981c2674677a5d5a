import io
from xml.etree import ElementTree

import exports
import igraph
import pytest
from helpers import HOSTILE, column, posts, read


def references(path):
    names = ("reply_to", "author_replied_to", "repost_of", "author_reposted", "mentioned")
    return [{name: post[name] for name in names if post[name]} for post in read(path)[0]["posts"]]


BEN = {"user_mentions": [{"screen_name": "Ben", "id_str": "42"}]}
ACTOR, SKEET = "https://other.example/users/pia", f"at://{exports.OTHER}/app.bsky.feed.post/9"
V2 = {"id": "1", "author_id": "41", "created_at": "2024-05-03T10:00:00Z", "text": "So true"}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "tweets.js",
            exports.script(
                "tweets",
                [
                    exports.tweet(1, "@Ben yes", in_reply_to_status_id_str="7", in_reply_to_user_id="42", entities=BEN),
                    exports.tweet(2, "RT @ben: his words", entities=BEN),
                    exports.tweet(3, "Look https://x.com/cy/status/8?s=20"),
                ],
            ),
            [
                {"reply_to": "7", "author_replied_to": "42", "mentioned": "42"},
                {"author_reposted": "42", "mentioned": "42"},
                {"repost_of": "8", "author_reposted": "cy"},
            ],
        ),
        (
            "v1.jsonl",
            [exports.tweet(1, "RT", user={"id": 41}, retweeted_status=exports.tweet(7, "Hi", user={"id": 42}))],
            [{"repost_of": "7", "author_reposted": "42"}],
        ),
        (
            "v2.jsonl",
            [
                {
                    "data": [V2 | {"referenced_tweets": [{"type": "quoted", "id": "7"}]}],
                    "includes": {"tweets": [{"id": "7", "author_id": "42"}]},
                }
            ],
            [{"repost_of": "7", "author_reposted": "42"}],
        ),
        (
            "outbox.json",
            exports.outbox(
                exports.toot(1, "@pia hej", inReplyTo=f"{ACTOR}/statuses/7", tag=[{"type": "Mention", "href": ACTOR}])
            ),
            [{"reply_to": f"{ACTOR}/statuses/7", "author_replied_to": ACTOR, "mentioned": ACTOR}],
        ),
        (
            "jetstream.jsonl",
            [
                exports.event("create", "1", exports.SKEET | {"reply": {"parent": {"uri": SKEET}}}),
                exports.event("create", "2", exports.REPOST, "app.bsky.feed.repost"),
            ],
            [
                {"reply_to": SKEET, "author_replied_to": exports.OTHER},
                {"repost_of": SKEET, "author_reposted": exports.OTHER},
            ],
        ),
        ("a.csv", "time;text;In reply to\n2024-05-03;Yes;7.0\n", [{"reply_to": "7"}]),
    ],
)
def test_readers_keep_what_a_post_replies_to_reposts_and_quotes(write, name, content, expected):
    assert references(write(name, content)) == expected


def said(user, id, text, **more):
    return posts(user, text, source="twitter")[0] | {"id": id} | more


def test_ties_follow_public_posts_on_one_network(kb, write):
    first = [
        said("ada", "1", "A thought"),
        said("ada", "2", "For friends, @ben", public=False),
        said("ada", "3", "And another", reply_to="1"),
        said("ada", "4", "Ask @BEN, or @cy, or write to me@ben.example"),
        said("ben", "5", "@ada yes", reply_to="3"),
        said("ben", "6", "RT @ada: Ask @cy"),
        said("ben", "7", "Shh", reply_to="2"),
        said("cy", "1", "@ada @ben hello", source="mastodon", reply_to="3"),
    ]
    kb.load(write("a.jsonl", first))
    assert kb.ties().rows() == [("ada", "ben", 0, 0, 1), ("ben", "ada", 1, 1, 0)]
    replies = "MATCH (reply)-[:REPLIES_TO]->(parent) RETURN reply.id + '>' + parent.id ORDER BY reply.id"
    assert column(kb, replies) == ["3>1", "5>3"]
    kb.query("MATCH (one:Post {id: '7'}), (other:Post {id: '6'}) CREATE (one)-[:REPLIES_TO]->(other)", write=True)

    kb.load(write("b.jsonl", [said("cy", "8", "Now here too"), said("ada", "3", "And another", public=False)]))
    assert kb.ties().rows() == [("ada", "ben", 0, 0, 1), ("ada", "cy", 0, 0, 1), ("ben", "ada", 0, 1, 1)]
    assert column(kb, replies) == ["7>6"]


def test_accounts_are_matched_by_id_and_loading_an_export_again_fills_in_its_replies(kb, write):
    def archive(handle, account, *tweets):
        for name, text in exports.x_archive(handle, account, list(tweets)).items():
            folder = write(f"{handle}/{name}", text).parent
        return folder

    strangers = {"user_mentions": [{"screen_name": "ben", "id_str": "99"}]}
    kb.load(archive("ben", "42", exports.tweet(7, "Hello")), archive("ida", "41", exports.tweet(1, "Yes")))
    assert kb.ties().is_empty()
    reply = exports.tweet(1, "Yes", in_reply_to_status_id_str="7", in_reply_to_user_id_str="42")
    (loaded,) = kb.load(archive("ida", "41", reply, exports.tweet(2, "@ben, the other one", entities=strangers))).files
    assert (loaded.added, loaded.updated, kb.ties().rows()) == (1, 1, [("ida", "ben", 1, 0, 0)])


@pytest.mark.parametrize(
    ("hers", "his", "tied"),
    [
        ([], ["7,2025-03-01,true"], True),
        ([], ["7,2025-03-06,true"], False),
        (["7,2025-03-02,false"], ["7,2025-03-01,true"], False),
        (["6,2025-03-02,true"], ["6,2025-03-01,true", "7,2025-03-01,true"], False),
    ],
    ids=["earlier", "later", "her own hidden post", "each numbers their own"],
)
def test_a_short_id_leads_to_another_s_post_only_if_nothing_speaks_against_it(kb, write, hers, his, tied):
    for user, rows in (
        ("ada", [*(f"{row}," for row in hers), "8,2025-03-05,true,7"]),
        ("ben", [f"{row}," for row in his]),
    ):
        table = "text,id,time,public,reply_to\n" + "".join(f"Hm,{row}\n" for row in rows)
        kb.load(write(f"{user}.csv", table), user=user)
    assert kb.ties().rows() == [("ada", "ben", 1, 0, 0)] * tied
    assert len(column(kb, "MATCH ()-[link:REPLIES_TO]->() RETURN link.after_s")) == tied


def test_the_handles_of_a_table_make_ties_and_leave_its_posts_as_they_are(kb, write):
    rows = [said("p1", "1", "Hi @Wren, @twin and @p3"), said("p2", "2", "Thanks @finch")]
    rows += [said("p3", "3", "Hm"), said("p4", "4", "Hm")]
    kb.load(write("bare.jsonl", rows))
    assert kb.ties().rows() == [("p1", "p3", 0, 0, 1)]
    handles = ["@Finch", "https://x.com/wren", "twin", "twin"]
    file = write("a.jsonl", [row | {"handle": handle} for row, handle in zip(rows, handles, strict=True)])
    assert kb.load(file).files[0].added == 0
    assert kb.ties().rows() == [("p1", "p2", 0, 0, 1), ("p2", "p1", 0, 0, 1)]

    mention = exports.tweet(9, "Hello @finch", entities={"user_mentions": [{"screen_name": "finch", "id_str": "99"}]})
    kb.load(write("v1.jsonl", [mention | {"user": {"id": 41, "screen_name": "ida"}}]))
    assert kb.ties("ida").rows() == [("ida", "p1", 0, 0, 1)]
    kb.load(file)
    assert len(column(kb, "MATCH (account:Account) RETURN account.key")) == 5
    kb.unload(file)
    assert column(kb, "MATCH (account:Account) RETURN account.handle") == ["ida"]


def test_a_mastodon_handle_needs_its_server(kb, write):
    kb.load(write("outbox.json", exports.outbox(exports.toot(1, "Hej"))))
    kb.load(
        write(
            "a.jsonl",
            [
                said(user, user, text, source="mastodon")
                for user, text in (("ada", "@olle"), ("ben", "@olle@m.example"))
            ],
        )
    )
    assert kb.ties().rows() == [("ben", "olle", 0, 0, 1)]


def test_graphml_and_pagerank_agree_with_igraph(demo, cli, tmp_path):
    (tmp_path / "ties.graphml").write_text(cli(demo, "ties", "--format", "graphml").out, encoding="utf-8")
    graph = igraph.Graph.Read_GraphML(str(tmp_path / "ties.graphml"))
    assert (graph.ecount(), set(graph.vs["arm"])) == (len(demo.ties()), {"app", "control"})
    ours = {row["user"]: row["pagerank"] for row in demo.query("pagerank").rows}
    assert ours == pytest.approx(dict(zip(graph.vs["label"], graph.pagerank(weights="weight"), strict=True)), abs=1e-5)
    assert all(row["tied"] > row["others"] for row in demo.query("ties_and_interests").rows)
    assert "ada" not in demo.ties(format="graphml", pseudonymise=tmp_path / "key").replace("data", "")


def test_names_stay_text_in_graphml(kb, write):
    kb.load(write("a.jsonl", [said(HOSTILE, "1", "Hi"), said("ben", "2", "Yes", reply_to="1")]))
    edge = ElementTree.parse(io.StringIO(kb.ties(format="graphml"))).find(".//{*}edge")
    assert (edge.get("source"), edge.get("target")) == ("ben", HOSTILE)


@pytest.mark.parametrize("order", [["both"], ["old", "new"], ["new", "old"], ["long"]])
def test_every_handle_that_an_account_has_had_makes_ties(kb, write, monkeypatch, order):
    old, new = (
        said("ada", id, "Peas", account_id="41", handle=handle, time=time)
        for id, handle, time in (("1", "at_uni", "2021-01-01"), ("2", "writes", "2021-06-01"))
    )
    rows = {"both": [new, old], "old": [old], "new": [new], "long": [old, new]}
    if order == ["long"]:
        monkeypatch.setattr("graphkb_loaders.tables.records.BATCH_ROWS", 1)
    kb.load(write("ben.jsonl", [said("ben", "3", "Hi @at_uni"), said("ben", "4", "Hi @Writes")]))
    for name in order:
        kb.load(write(f"{name}.jsonl", rows[name]))
        ties = kb.ties().rows()
    assert ties == [("ben", "ada", 0, 0, 2)]
    if "old" in order:
        kb.unload(write("old.jsonl", rows["old"]))
        assert kb.ties().rows() == [("ben", "ada", 0, 0, 1)]


def test_reddit_names_people_with_u(kb, write):
    texts = ["Ask u/ada_b, or not", "(/u/Ada\\_B)", "reddit.com/u/ada_b", "menu/ada_b", "r/ada_b"]
    rows = [*posts("ada_b", "Hi", source="reddit"), *posts("ben", *texts, source="reddit")]
    kb.load(write("a.jsonl", [*rows, said("ada_b", "1", "Hi"), said("cy", "2", "On Reddit I am u/ada_b")]))
    assert kb.ties().rows() == [("ben", "ada_b", 0, 0, 2)]
