"""Who could see a post."""

import exports
import pytest
from helpers import read

from graphkb_loaders.base import Options
from graphkb_loaders.registry import detect
from graphkb_loaders.sources import Source


@pytest.mark.parametrize(
    ("heading", "shown", "hidden"),
    [
        ("Privacy", ["public", "", "Everyone", "no"], ["friends", "Only me", "yes"]),
        ("audience", ["PUBLIC", "unlisted"], ["followers", "custom"]),
        ("private", ["no", "FALSCH", "0", ""], ["WAHR", "x", "private", "maybe", "1"]),
        ("Is Protected", ["false"], ["true"]),
        ("public", ["WAHR", "yes", "1"], ["FALSCH", "friends"]),
    ],
)
def test_a_post_is_public_only_if_its_cell_says_so_or_nothing(write, heading, shown, hidden):
    text = f"time,text,{heading}\n" + "".join(f"2025-01-01,hi,{value}\n" for value in shown + hidden)
    assert [row["public"] for row in read(write("a.csv", text))[0]["posts"]] == [True] * len(shown) + [False] * len(
        hidden
    )


def test_any_of_several_columns_hides_a_post_and_a_direct_message_is_no_post(write):
    text = "time,text,visibility,private,protected\n" + "".join(
        f"2025-01-01,hi,{cells}\n" for cells in ("public,no,no", "public,no,yes", "direct,no,no")
    )
    tables, _ = read(write("a.csv", text))
    assert ([row["public"] for row in tables["posts"]], tables["messages"]) == ([True, False], [{"time": None}])


def test_mastodon_s_direct_messages_are_not_read_as_posts(write):
    audiences = [[exports.PUBLIC], ["https://m.example/users/olle/followers"], ["https://m.example/users/pia"], []]
    tables, _ = read(
        write("outbox.json", exports.outbox(*(exports.toot(n, "hi", to) for n, to in enumerate(audiences))))
    )
    assert ([row["public"] for row in tables["posts"]], len(tables["messages"])) == ([True, False], 2)


@pytest.mark.parametrize(
    ("name", "items", "public"),
    [
        ("twitter-circle-tweet", [{"tweet": {"id_str": "2"}}], [True, False]),
        ("protected-history", [], [True, True]),
        ("protected-history", [("2024-06-01", "Protect"), ("2024-01-01", "Unprotect")], [False, False]),
        ("protected-history", [("2024-01-01", "Protect"), ("2024-06-01", "Unprotect")], [True, True]),
    ],
)
def test_tweets_for_a_circle_or_of_a_protected_account_are_not_public(write, name, items, public):
    if name == "protected-history":
        items = [
            {"protectedHistory": {"protectedAt": f"{day}T00:00:00.000Z", "action": action}} for day, action in items
        ]
    write(f"{name}.js", exports.script(name.replace("-", "_"), items))
    file = write("tweets.js", exports.script("tweets", [{"tweet": exports.tweet(number, "hi")} for number in (1, 2)]))
    (batch,) = detect(Source.of(file), Options()).batches()
    assert batch.rows["public"].to_list() == public


@pytest.mark.parametrize("format", ["csv", "json", "parquet"])
def test_what_posts_writes_of_each_audience_is_loaded_again(kb, cli, write, tmp_path, format):
    unknown = "id,permalink,date,subreddit,body\nc1,,2025-01-01,jam,Unknown\n"
    files = write("a.csv", unknown), write("b.csv", "time,text,public\n2025-01-02,Open,yes\n2025-01-03,Closed,no\n")
    kb.load(*files, user="kit")
    saved = tmp_path / f"saved.{format}"
    if format == "parquet":
        kb.posts().write_parquet(saved)
    else:
        saved.write_text(cli(kb, "posts", "--format", format).out, encoding="utf-8")
    kb.unload(*files)
    kb.load(saved)
    assert kb.posts().select("text", "public", "audience_unknown").rows() == [
        ("Unknown", True, True),
        ("Open", True, False),
        ("Closed", False, False),
    ]
