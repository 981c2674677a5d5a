import polars as pl
import pytest
from helpers import DAY, MONDAY, posts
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
        ("Brexit", None, [], None, False),
        ("2031 Otter Cup", "The 2031 Otter Cup was held in Otterby.", [], None, False),
        ("Via Rana", "Via Rana è una strada di Udine.", ["Strade di Udine"], None, True),
    ],
)
def test_in_doubt_an_article_may_be_a_local_place(title, lead, categories, kind, local):
    assert article_kind(title, lead, categories) == kind
    assert article_may_be_local({"title": title, "lead": lead, "categories": categories, "kind": kind}, "en") == local


def test_a_category_of_places_or_of_one_small_place_is_local():
    titles = ["Villages in Kent", "People from Otterby", "Football clubs in England", "Jazz musicians"]
    assert list(map(category_may_be_local, titles)) == [True, True, False, False]


def test_what_is_popular_is_no_local_place_unless_it_says_so():
    def local(title, lead, popular):
        article = {"title": title, "lead": lead, "categories": [], "kind": article_kind(title, lead, [])}
        return article_may_be_local(article, "it", popular)

    assert [local("Premio Rana", "Il Premio Rana è un premio.", popular) for popular in (False, True)] == [True, False]
    assert local("Mill Street", None, True) and local("Otterby", "Otterby is a village.", True)


def test_an_export_counts_the_local_interests_that_it_leaves_out_and_takes_a_period(kb, write, notes):
    rows = posts("ada", "A walk through Otterby", "Back in Otterby for the fair", step=DAY)
    rows += posts("ada", "A great lap by Lena Hartvig", "Lena Hartvig won again", start=MONDAY + 60 * DAY, step=DAY)
    kb.load(write_things(write), write("a.jsonl", rows))
    text = kb.export()
    assert "Otterby" not in text and "Left out 1 interest that may be local" in " ".join(notes.notes)
    assert 'gkb:first "2025-05-02"^^xsd:date' in text and "Racing_drivers" in text
    early = kb.export(local_interests=True, until="2025-04-01")
    assert "Otterby" in early and "Hartvig" not in early
