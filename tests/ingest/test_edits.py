"""Results follow what analysts change with `query --write`."""

import pytest
from helpers import ARTICLES, GOAL, JAZZ, column, posts, small_wiki

from graphkb.store.stages import STAGES

ON_POSTS = STAGES.keys() - {"items", "actions", "places", "trips", "codebooks"}
ON_FACTS = {"profiles", "concepts", "days", "similarity"}


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        ("MATCH (p:Post) WHERE p.text CONTAINS 'jazz' SET p.public = false", ON_POSTS),
        ("MATCH (:User)-->(p {repost: false}) SET p += {utc_offset_min: 60}", ON_POSTS),
        ("MATCH (p {repost: false}) WITH p LIMIT 1 DETACH DELETE p", ON_POSTS),
        ("MATCH (c {venue: 'Office'}) SET c.category = 'work'", {"clock", "places", "whereabouts", *ON_FACTS}),
        (
            "MATCH (a {title: 'Saxophone'}) SET a.text = 'Brass'",
            {"candidates", "links", "topics", "entities", *ON_FACTS},
        ),
        ("MATCH (u:User) SET u.timezone = 'Asia/Tokyo'", {"clock", *ON_FACTS}),
        ("MATCH (u:User)-->(p:Post) SET u.arm = 'a', p.code = 1 CREATE (p)-[:CODED_AS]->(:Code)", set()),
        ("MATCH (a:Article) SET a.checked = true", set()),
    ],
)
def test_a_change_makes_just_the_results_stale_that_rest_on_it(kb, write, change, stale):
    kb.load(
        small_wiki(write),
        write("a.jsonl", posts("ada", JAZZ, GOAL)),
        write("c.csv", "user,time,venue\nada,2025-03-03,Office\n"),
    )
    kb.analyze()
    kb.query(change, write=True)
    assert {stage.stage for stage in kb.analyze() if stage.analysed} == stale


def test_a_revised_post_stays_revised_and_leaves_the_profile(kb, write):
    file = write("a.jsonl", posts("ada", JAZZ, f"{GOAL} at 12 Elm Road"))
    kb.load(file)
    assert set(kb.profile()["term"]) == {"music", "sports"}
    kb.query(
        "MATCH (p:Post) SET p.public = NOT p.text CONTAINS 'jazz', p.text = replace(p.text, ' at 12 Elm Road', '')",
        write=True,
    )
    kb.load(file)
    assert (kb.profile()["term"].to_list(), kb.posts()["text"].to_list()) == (["sports"], [JAZZ, GOAL])
    kb.load(write("b.jsonl", posts("ada", JAZZ, f"{GOAL} at 12 Elm Road", public=False)))
    assert (
        column(kb, "MATCH (p:Post) WHERE p.public OR p:PublicOwnPost OR toString(p.versions) CONTAINS 'Elm' RETURN p")
        == []
    )


def test_a_wiki_of_the_same_name_and_size_is_seen_to_be_another(kb, write):
    kb.load(small_wiki(write), write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze("topics")
    other = small_wiki(write, "new/tinywiki")
    write("new/tinywiki/articles.jsonl", [ARTICLES[0] | {"title": "Saxophone solo"}, *ARTICLES[1:]])
    kb.query("MATCH (a:Article {title: 'Penalty kick'}) SET a.checked = true", write=True)
    kb.load(other, replace_wiki=True)
    kb.analyze("topics")
    assert kb.posts()["topics"][0][0]["evidence"] == "Saxophone solo"
    assert column(kb, "MATCH (a:Article {checked: true})-->(c) RETURN c.title") == ["Football"]
    assert len(kb.loads().filter(kind="wikipedia")) == 2
