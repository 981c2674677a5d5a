import re
from urllib.parse import urlencode

import pytest
from crawling import parsed

from graphkb import GraphkbError


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Intruder)",
        "CALL () { CREATE (:Intruder) } IN TRANSACTIONS",
        "DROP CONSTRAINT post_key",
        "CREATE USER eve SET PASSWORD 'longenough1'",
        "CALL gds.graph.export('g', {dbName: 'copy'})",
    ],
)
def test_a_query_cannot_write_unless_asked(kb, query):
    with pytest.raises(GraphkbError, match=r"would change the graph|no procedure"):
        kb.query(query)


def test_a_query_reads_no_file_and_fetches_no_address(kb, write):
    own_server = kb.db.status().browser
    for address, cause in ((write("secret.csv", "a\n").as_uri(), "allow_csv_import"), (own_server, "block")):
        with pytest.raises(GraphkbError, match=cause):
            kb.query("LOAD CSV FROM $address AS row RETURN row", {"address": address})


@pytest.mark.parametrize(
    ("name", "typed", "spelled"),
    [
        ("topic_trend", {"topic": "Music"}, {"topic": "music"}),
        ("topic_trend", {"topic": " Photo and film"}, {"topic": "photo_and_film"}),
        ("who_shares", {"interest": "lantern hall"}, {"interest": "Lantern Hall"}),
        ("why_interest", {"user": "ada", "interest": "#Astronomy"}, {"interest": "#astronomy"}),
        ("written_at", {"user": "ada", "place": "lantern hall"}, {"place": "Lantern Hall"}),
        ("category_path", {"source": "jazz", "target": "MUSIC"}, {"source": "Jazz", "target": "Music"}),
        ("codebook_posts", {"codebook": "Tone", "code": "Enjoys"}, {"codebook": "tone", "code": "enjoys"}),
        ("user_entities", {"user": "ada", "kind": "Person"}, {"kind": "person"}),
    ],
)
def test_a_name_may_be_typed_in_any_case(demo, name, typed, spelled):
    assert demo.query(name, typed).rows == demo.query(name, typed | spelled).rows != []


@pytest.mark.parametrize(
    ("name", "typed", "hint"),
    [
        ("topic_trend", {"topic": "musik"}, "unknown topic 'musik'; .*music"),
        ("who_shares", {"interest": "lantern hal"}, "the nearest are Lantern Hall"),
        ("topics_above", {"title": "zzz"}, "unknown category 'zzz'; no name is like it"),
        ("written_at", {"user": "ada", "place": "pub"}, "choose from Lantern Hall, home, work"),
        ("strength", {"user": "ada", "network": "people"}, "choose from words, topics"),
        ("user_words", {"user": "ada", "enriched": "yes"}, "must be true or false"),
        *(
            ("first_interests", {"top": top}, "top must be a whole")
            for top in ("-1", "1.5", "x", "null", "true", "9" * 30)
        ),
    ],
)
def test_a_value_that_cannot_be_meant_gets_a_hint_in_a_command_and_in_a_form(demo, cli, name, typed, hint):
    outcome = cli(demo, "query", name, *(f"--param={key}={text}" for key, text in typed.items()))
    assert outcome.status != 0 and re.search(hint, outcome.err)
    form = parsed(demo.pages(), "/query?" + urlencode({"name": name} | {f"p.{key}": typed[key] for key in typed}))
    assert re.search(hint, form.css_first("[role=alert]").text(), re.I)
