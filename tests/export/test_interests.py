import polars as pl
import pytest
from helpers import DAY, posts
from rdflib import Graph
from things import write_things

from graphkb.read.pseudonyms import Pseudonyms
from graphkb.read.viewer import Viewer
from graphkb.text.kinds import article_kind
from graphkb.text.local_places import article_may_be_local, category_may_be_local

TOPICS = """PREFIX wi: <http://purl.org/ontology/wi/core#> PREFIX gkb: <urn:graphkb:vocabulary#>
SELECT ?topic
WHERE { [] wi:preference [ wi:topic ?topic ; gkb:kind ?kind ] FILTER(?kind IN ("article", "gathering")) }"""
LOCAL = ["Quarry Lane", "Otterby", "Fenwick Academy", "Gallow Tarn"]


def topics(turtle):
    return {str(topic) for (topic,) in Graph().parse(data=turtle).query(TOPICS)}


def test_an_export_names_interests_by_their_own_iris_and_leaves_out_local_places(kb, write):
    texts = ["Go Lena Hartvig", "Go Omar Dessai", *(f"A long walk past {name} with the dog" for name in LOCAL)]
    kb.load(write_things(write), write("a.jsonl", posts("ada", *texts * 4, step=DAY)))
    assert set(LOCAL) < set(kb.profile(by="interests")["term"])
    pages = ["Lena_Hartvig", "Omar_Dessai", "Category:Racing_drivers"]
    default, exact = kb.export(), kb.export(exact_places=True)
    assert topics(default) == {
        f"urn:graphkb:data/{path}"
        for path in ("article/Lena_Hartvig", "article/Omar_Dessai", "category/Racing_drivers")
    }
    assert "<http://www.wikidata.org/entity/Q42>" in default
    assert [(name in default, name in exact) for name in LOCAL] == [(False, True)] * len(LOCAL)
    assert "Go Lena Hartvig" in kb.export(post_text=True) and "Go Lena" not in default
    for name, base in (
        ("enwiki", "http://dbpedia.org/resource/"),
        ("simplewiki", "https://simple.wikipedia.org/wiki/"),
    ):
        kb.query("MATCH (wiki:Wiki) SET wiki.name = $name", {"name": name}, write=True)
        assert topics(kb.export()) == {base + page for page in pages}
    hashed = kb.export(pseudonymise=write("key", "k" * 32))
    assert len(topics(hashed)) == 3
    assert not any(word in hashed for word in ("Hartvig", "Q42", "Otterby"))


def test_an_interest_is_hidden_if_the_person_checks_in_there_however_the_venue_is_spelled(kb, write):
    kb.load(write_things(write), write("a.jsonl", posts("ada", *["Go Lena Hartvig", "Go Omar Dessai"] * 4, step=DAY)))
    kb.load(write("c.csv", "user,time,lat,lon,venue\nada,2025-03-03T12:00:00Z,53.8,-1.5,the LENA HARTVIG (bar)\n"))
    assert [name in kb.export() for name in ("Lena_Hartvig", "Omar_Dessai")] == [False, True]


def test_pseudonymised_tables_hash_the_categories_that_may_be_local(tmp_path, notes):
    viewer, titles = Viewer("owner", pseudonyms=Pseudonyms(tmp_path / "key", notes)), ["People from Otterby", "Jazz"]
    expected = [viewer.table("profile", pl.DataFrame({"term": titles[:1]}), kind="words").item(), "Jazz"]
    assert expected != titles
    assert viewer.table("profile", pl.DataFrame({"term": titles}), kind="categories")["term"].to_list() == expected
    similar = pl.DataFrame({"by": "strength-topics", "shared": [titles]})
    assert viewer.table("similar", similar)["shared"].to_list() == [expected]


@pytest.mark.parametrize(
    ("title", "lead", "categories", "kind", "local"),
    [
        ("Ann Lane", "Ann Lane (born 1970) is a Welsh ski jumper from Otterby.", [], "person", False),
        ("Ugo Rana", "Ugo Rana è un ciclista.", ["Nati nel 1970"], "person", False),
        ("Otterby City", "Otterby City is a football club based in Otterby.", [], "organisation", False),
        ("Mill Road (film)", "", [], "other", False),
        ("Sonnet", "A sonnet is a poem of fourteen lines.", [], "other", False),
        ("Improvisation", None, [], None, False),
        ("Spain", "Spain is a country in Europe.", ["Countries"], "location", False),
        ("St Oda's", "St Oda's is a small primary school and nursery.", [], "premises", True),
        ("The Plough", "The Plough is a pub company and brewery.", ["Pubs in Kent"], "organisation", True),
        ("Otter Works", "Otter Works is a power plant near Otterby.", [], None, True),
        ("Mars", "Mars is the fourth planet in the Solar System.", [], "other", False),
        ("Tinker's Cut", "Tinker's Cut is a ginnel.", [], None, True),
        ("Via Rana", "Via Rana è una strada di Udine.", ["Strade di Udine"], None, True),
    ],
)
def test_in_doubt_an_article_may_be_a_local_place(title, lead, categories, kind, local):
    assert article_kind(title, lead, categories) == kind
    assert article_may_be_local({"title": title, "lead": lead, "categories": categories, "kind": kind}, "en") == local


def test_a_category_of_places_or_of_one_small_place_is_local():
    titles = ["Villages in Kent", "People from Otterby", "Football clubs in England", "Jazz musicians"]
    assert list(map(category_may_be_local, titles)) == [True, True, False, False]
