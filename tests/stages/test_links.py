import pytest
from helpers import HOSTILE, column, posts, small_wiki
from hypothesis import given
from hypothesis import strategies as st
from things import write_things

from graphkb import GraphkbError
from graphkb.text.phrases import words_of

STORED = "MATCH (p:Post)-[r:REFERS_TO]->(a) RETURN [p.text, r.start, r.end, a.title, r.score] ORDER BY p.text, r.start"
LINKED = {
    "The probe is now in orbit around Mercury, so close to the Sun": {"Mercury": "Mercury (planet)"},
    "Too much Mercury in that fish, it is a toxic metal": {"Mercury": "Mercury (element)"},
    "Nobody could sing like Mercury, what a rock band that was": {"Mercury": "Freddie Mercury"},
    "Test drove the new Jaguar, what an engine": {"Jaguar": "Jaguar Cars"},
    "A jaguar hunting its prey deep in the rainforest": {"jaguar": "Jaguar"},
    "😀 come on lena hartvig, win this race": {"lena hartvig": "Lena Hartvig"},
    "Pole for #LenaHartvig &amp; @omardessai": {"LenaHartvig": "Lena Hartvig", "omardessai": "Omar Dessai"},
    "Hartvig's lap record, then Northgate Rovers!": {
        "Hartvig": "Lena Hartvig",
        "Northgate Rovers": "Northgate Rovers F.C.",
    },
    "A new album by John Tarrant": {"John Tarrant": "John Tarrant"},
    "Had lunch with John and then we went shopping": {},
    "John is coming round for dinner": {},
    "Thanks to John Pickering for fixing my roof": {},
    "https://example.org/Lena_Hartvig and hartvig@example.org": {},
    HOSTILE: {},
    "": {},
}


def wiki_of(write, articles):
    rows = [{"title": title, "text": text, "categories": []} for title, text in articles.items()]
    return write("few/articles.jsonl", rows)


def linked(kb, *texts):
    return {
        text: {text[link["start"] : link["end"]]: link["title"] for link in links}
        for _, text, links in kb.link(*texts).iter_rows()
    }


def test_context_chooses_the_meaning_and_a_friend_is_not_famous(kb, write, cli):
    kb.load(write_things(write))
    assert linked(kb, *LINKED) == LINKED
    table = write("texts.csv", "ID;Text\n7;Go Lena Hartvig\n")
    ((row),) = cli(kb, "link", "--file", table, "--format", "json").json
    assert (row["id"], row["links"][0]["start"], row["links"][0]["end"]) == ("7", 3, 15)
    assert 0.5 < row["links"][0]["score"] <= 1
    assert not list(kb.home.glob("fitted/articles/*")) + list(kb.home.glob("users/*"))


def test_the_stage_stores_what_link_says_and_follows_the_wiki(kb, write):
    texts = [text for text in LINKED if text]
    kb.load(write_things(write), write("a.jsonl", posts("ada", *texts) + posts("ben", texts[0])))
    kb.analyze("links")
    alone = [[text, *link.values()] for text in (texts[0], *texts) for link in kb.link(text)["links"][0]]
    assert column(kb, STORED) == sorted(alone)
    kb.load(write("thingwiki/aliases-2.tsv", "John Pickering\tJohn Ashby\t50\n"))
    kb.query("MATCH (a:Article {title: 'Omar Dessai'}) SET a.disambiguation = true", write=True)
    kb.analyze("links")
    titles = {row[3] for row in column(kb, STORED)}
    assert "John Ashby" in titles and "Omar Dessai" not in titles


def test_a_wiki_without_aliases_links_by_titles_and_says_how_to_do_better(kb, write, notes):
    with pytest.raises(GraphkbError, match="fetch simplewiki"):
        kb.link("Mara Quill")
    kb.load(small_wiki(write))
    kb.query("CREATE (:Redirect {title: 'Quill Trio', target: 'Mara Quill'})", write=True)
    text = "Saw the Quill Trio and then Northgate Rovers"
    assert linked(kb, text) == {text: {"Quill Trio": "Mara Quill", "Northgate Rovers": "Northgate Rovers"}}
    assert "has no aliases" in notes


def test_in_a_sample_of_a_wiki_a_frequent_name_is_not_taken_for_its_namesake(kb, write):
    articles = {
        "Democrats (Brazil)": "Democrats was a political party.",
        "Flo Rida": "Flo Rida (born 1979) is an American rapper.",
        "Tomas Brandvold": "Tomas Brandvold (born 1995) is a footballer.",
    }
    kb.load(wiki_of(write, articles))
    party = "The Democrats are the party that blocked the vote"
    assert linked(kb, party) == {party: {"Democrats": "Democrats (Brazil)"}}
    kb.load(wiki_of(write, articles | {f"Asteroid {n}": "A rock." for n in range(3000)}))
    expected = {
        party: {},
        "An American summer in Florida": {},
        "New song by Flo Rida": {"Flo Rida": "Flo Rida"},
        "What a goal by Brandvold": {"Brandvold": "Tomas Brandvold"},
    }
    assert linked(kb, *expected) == expected


def test_a_country_or_city_that_the_wiki_lacks_is_not_taken_for_its_namesake(kb, write):
    articles = {
        "Portugal, My Love": "Portugal, My Love is a drama film by Ines Quaresma about a lighthouse keeper.",
        "West Glasgow, Ohio": "West Glasgow is a village in Ohio.",
        "Tucson, Arizona": "Tucson is a city in Arizona.",
    }
    kb.load(wiki_of(write, articles))
    expected = {
        "Watching the drama unfold in Portugal": {},
        "Back in Glasgow, which is no village": {},
        "Quaresma's lighthouse keeper in Portugal, what a film": {"Portugal": "Portugal, My Love"},
        "What a city Tucson is": {"Tucson": "Tucson, Arizona"},
    }
    assert linked(kb, *expected) == expected


def test_long_texts_are_linked_in_batches_and_a_wiki_of_categories_links_nothing(kb, write, monkeypatch):
    kb.load(write("thingwiki/categories.tsv", "Jazz\tMusic\n"))
    assert linked(kb, "Jazz in Spain") == {"Jazz in Spain": {}}
    kb.load(write_things(write))
    monkeypatch.setattr("graphkb.stages.links.linker.CHARS_A_BATCH", 3000)
    texts = ["and so it went on " * count + "with Omar Dessai" for count in (0, 400, 1, 900)]
    assert linked(kb, *texts) == {text: {"Omar Dessai": "Omar Dessai"} for text in texts}


@pytest.mark.parametrize(
    ("articles", "expected"),
    [
        (
            {
                "Verdi Calcio": "Il Verdi Calcio è una squadra che gioca ogni partita del campionato in casa.",
                "Casa": "La casa è il luogo in cui vive una famiglia con i suoi figli.",
                "Orsa (fiume)": "L'Orsa è un fiume che nasce in montagna, e la sua acqua arriva al mare.",
                "Orsa (cantante)": "Orsa è una cantante che ha inciso un disco e molte canzoni.",
            },
            {
                "Stasera resto a casa per la partita del Verdi Calcio": {"Verdi Calcio": "Verdi Calcio"},
                "Che belle le canzoni del nuovo disco di Orsa": {"Orsa": "Orsa (cantante)"},
            },
        ),
        (
            {"青葉丸山城": "青葉丸山城は、山の上にある古い城である。", "Южный Маяк": ""},
            {
                "今日は青葉丸山城に行きました": {"青葉丸山城": "青葉丸山城"},
                "Мы видели Южный Маяк": {"Южный Маяк": "Южный Маяк"},
            },
        ),
    ],
    ids=["Italian", "other scripts"],
)
def test_a_wiki_in_another_language_links_too(kb, write, articles, expected):
    kb.load(
        write("wiki/a.jsonl", [{"title": title, "text": text, "categories": []} for title, text in articles.items()])
    )
    assert linked(kb, *expected) == expected


@given(
    st.lists(st.text(st.sampled_from("aZé9 _#@'’.&;-\n\x00😀\u0301東ア") | st.characters(codec="utf-8")), max_size=4)
)
def test_offsets_count_the_characters_of_the_text(texts):
    for row, start, end, written in words_of(texts).select("row", "start", "end", "written").iter_rows():
        assert texts[row][start:end] == written
