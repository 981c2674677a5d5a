import pytest
from crawling import parsed
from helpers import DAY, GOAL, ITALIAN, JAZZ, MONDAY, firsts, posts

from graphkb import GraphkbError, KnowledgeBase
from graphkb.store.files import FACTS, POST_EMBEDDINGS

BREAD = [
    "My sourdough bread finally rose",
    "Baking sourdough bread with rye flour today",
    "The crust on this sourdough loaf is perfect",
    "Fed the sourdough starter, bread tomorrow",
]
DOGS = ["Walked the dog in the rain", "Our puppy is the best dog", "The dog chewed my slippers again"]
SECRETS = [f"The divorce lawyer {word} about the divorce" for word in ("called", "wrote", "asked", "warned me")]


@pytest.fixture
def cohort(kb, write, two):
    ada = posts("ada", JAZZ, *BREAD[:2], *DOGS, "Good morning everyone")
    private = posts("ada", *SECRETS, start=MONDAY + DAY, public=False)
    kb.load(write("a.jsonl", ada + private + posts("ben", GOAL, *BREAD[2:]) + posts("gio", ITALIAN)))
    kb.analyze("topics", topics=two)
    return kb


def test_search_finds_meaning_across_languages_and_only_public_posts(cohort, cli, write):
    found = cli(cohort, "search", "soccer", "--top", 2, "--format", "json").json
    assert (list(found[0]), {row["text"] for row in found}) == (
        ["user", "id", "time", "text", "score", "has_words"],
        {GOAL, ITALIAN},
    )
    assert cohort.search("Brot backen", language="de", top=1)["text"].item() in BREAD
    assert set(cohort.search("soccer", user="ada", top=99)["user"]) == {"ada"}
    assert not set(SECRETS) & set(cohort.search("divorce", top=99)["text"])
    assert cohort.search("divorce", top=1, non_public=True)["text"].item() in SECRETS
    assert cohort.similar("gio", top=1)["other"].item() == "ben"
    cohort.load(write("b.jsonl", posts("ben", "Our flight to Lisbon is delayed", start=MONDAY + DAY)))
    assert "Lisbon" in cohort.search("airport", top=1)["text"].item()
    assert "give some words" in cli(cohort, "search", "?!").err
    with KnowledgeBase(cohort.home, pseudonymise=write("key", "k" * 32)) as hidden, pytest.raises(GraphkbError):
        hidden.search("soccer")


def test_discover_names_what_the_set_misses_and_saves_a_set_that_labels_it(cohort, cli, tmp_path):
    bread, dogs = cohort.discover().to_dicts()
    assert (bread["name"], bread["posts"], bread["users"], dogs["words"]) == ("sourdough_bread", 4, 2, ["dog"])
    assert len(bread["examples"]) == 3 and set(bread["examples"]) < set(BREAD)
    assert "divorce_lawyer" in cohort.discover(non_public=True)["name"]
    file = tmp_path / "found.toml"
    assert "choose from" in cli(cohort, "discover", "--save", file, "--choose", "knitting").err
    assert "sourdough_bread" in cli(cohort, "discover", "--save", file, "--choose", "sourdough_bread").out
    assert "exists" in cli(cohort, "discover", "--save", file).err
    cohort.analyze("topics", topics=file)
    assert firsts(cohort.posts("ben")) == [None, "sourdough_bread", "sourdough_bread"]
    assert cohort.discover(user="gio").is_empty()


def test_a_text_on_two_networks_is_found_and_counted_once(kb, write, two):
    copies = posts("ada", *BREAD, *DOGS, source="mastodon") + posts("ada", *BREAD, *DOGS, source="x", start=MONDAY + 60)
    kb.load(write("a.jsonl", copies))
    kb.analyze("topics", topics=two)
    assert sorted(kb.search("bread", top=99)["text"]) == sorted(BREAD + DOGS)
    assert len(kb.search("bread", top=99, reposts=True)) == len(copies) // 2
    assert kb.discover()["posts"].to_list() == [len(BREAD), len(DOGS)]


def test_an_index_that_is_old_or_gone_gives_nothing_away_and_is_made_again(cohort):
    def explored():
        return parsed(cohort.pages(), "/search?q=saxophone").text()

    assert JAZZ in explored()
    for kind in (FACTS, POST_EMBEDDINGS):
        for file in cohort._store.home.files(kind, "ada"):
            file.unlink()
        assert "Search needs an analysis to find the posts of ada." in explored() and GOAL in explored()
        assert cohort.search("saxophone", top=1)["text"].item() == JAZZ
    cohort.query("MATCH (post:Post {text: $text}) SET post.public = false", {"text": JAZZ}, write=True)
    assert JAZZ not in explored() and DOGS[0] in explored()
