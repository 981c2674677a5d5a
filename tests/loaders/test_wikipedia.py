import polars as pl
import pytest

from graphkb.ingest.wiki.shortcuts import is_shortcut
from graphkb_loaders.wikipedia.titles import category_iri
from graphkb_loaders.wikipedia.wikitext import Wikitext, is_disambiguation

MARKUP = Wikitext({6: "Datei", 14: "Kategorie", 10: "Vorlage"})


def test_dbpedia_s_iris_are_spelled_its_way():
    assert category_iri('Café (A & B), "100%"').endswith("Category:Café_(A_&_B),_%22100%25%22")


def test_wikitext_becomes_prose():
    text = (
        "{|\n|a\n|}\n[[File:A.jpg|thumb|A [[b]]]]'''Tea''' &amp; "
        "[https://example.org cake] ({{IPA|x}}) in [[Leeds]].\n== Next ==\n* More"
    )
    assert MARKUP.opening(text, 99) == "Tea & cake in Leeds. More"


@pytest.mark.parametrize(
    ("text", "prose", "targets"),
    [
        (
            "An owl is a [[wikt:nocturnal|nocturnal]] [[w:bird|bird]] that can [[wikt:hoot]].",
            "An owl is a nocturnal bird that can hoot.",
            [],
        ),
        (
            "[[9:05 to Otterby]] and [[Re:Think]] are films.",
            "9:05 to Otterby and Re:Think are films.",
            ["9:05 to Otterby", "Re:Think"],
        ),
        ("[[File: Owl.jpg|thumb|An [[owl]]]] Owls fly. [[ Kategorie : Owls]] [[fr:Hibou]]", "Owls fly.", ["Owl"]),
        (
            "[[Datei:Owl|mini|An owl]][[Bild:Owl.png|mini]]Owls [[fr:Hibou|fly]] in [[:Category:Woods|woods]].",
            "Owls fly in woods.",
            [],
        ),
        ("{{nihongo|'''Nara'''|奈良|Nara}} is a city of {{convert|276|km2|sqmi}}.", "Nara is a city of 276 km2.", []),
        ("A {{lang|fr|[[crêpe|crêpe]]}} is {{nowrap|very thin}}.{{cite|a=b}}", "A crêpe is very thin.", ["Crêpe"]),
        ("<imagemap>Owl.jpg|rect 1 2 3 4</imagemap>Owls fly.\n== Other websites ==\n* Owl site", "Owls fly.", []),
    ],
)
def test_the_words_of_links_and_of_templates_in_prose_stay(text, prose, targets):
    assert MARKUP.opening(text, 99) == prose
    assert [target for _, target in MARKUP.anchors(text)] == targets


def test_only_a_real_mark_makes_a_disambiguation_page():
    marks = (
        "{{Disambiguation}}",
        "{{Place name disambiguation}}",
        "{{Italic disambiguation}}",
        "<!-- {{disambig}} -->",
    )
    assert list(map(is_disambiguation, marks)) == [True, True, False, False]


def test_a_subject_is_no_shortcut_for_how_its_title_starts():
    subjects = ["Category 5 Atlantic hurricanes", "Category theory", "All Elite Wrestling"]
    others = ["Basic English 850 words", "All stub articles", "All pages needing cleanup", "Category redirects"]
    assert (
        pl.select(is_shortcut(pl.lit(pl.Series(subjects + others)))).to_series().to_list() == [False] * 3 + [True] * 4
    )
