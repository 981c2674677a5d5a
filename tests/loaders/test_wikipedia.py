from graphkb_loaders.wikipedia.titles import category_iri
from graphkb_loaders.wikipedia.wikitext import opening


def test_dbpedia_s_iris_are_spelled_its_way():
    assert category_iri('Café (A & B), "100%"').endswith("Category:Café_(A_&_B),_%22100%25%22")


def test_wikitext_becomes_prose():
    text = (
        "{|\n|a\n|}\n[[File:A.jpg|thumb|A [[b]]]]'''Tea''' &amp; "
        "[https://example.org cake] ({{IPA|x}}) in [[Leeds]].\n== Next ==\n* More"
    )
    assert opening(text, 99) == "Tea & cake in Leeds. More"
