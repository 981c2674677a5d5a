from importlib.util import find_spec

import pytest
from helpers import HOUR, MONDAY, THEMES, column, planted, posts, small_wiki

from graphkb.text.neural_names import find_names_neurally


def themes_of(frame):
    return [
        {facet: rows["term"].to_list() for (facet,), rows in theme.group_by("facet")}
        for theme in frame.partition_by("theme")
    ]


def test_planted_contexts_are_recovered_straight_after_loading(kb, write):
    kb.load(write("a.jsonl", planted()))
    found = kb.concepts("ada", "hashtags,time")
    assert found.equals(kb.concepts("ada", "hashtag,time"))
    themes = {theme["hashtag"][0]: theme for theme in themes_of(found)}
    assert (themes.keys(), found["theme"].max()) == (THEMES.keys(), 3)
    for tag, (hour, words) in THEMES.items():
        assert set(themes[tag]["concept"][:7]) == {tag[1:], *words}
        assert (themes[tag]["hashtag"], themes[tag]["time"]) == ([tag], [f"{hour:02}-{hour + 2:02}"])
        assert [tag in text for text in themes[tag]["example"]] == [True] * 3
    assert column(kb, "RETURN COUNT { (:Theme|Topic) }") == [0]


@pytest.mark.parametrize("ranking", ["contrast", "printed"])
@pytest.mark.parametrize("focus", ["#Cycling", "18-20"])
def test_a_focus_asks_about_one_entity(kb, write, ranking, focus):
    kb.load(write("a.jsonl", planted()))
    (theme,) = themes_of(kb.concepts("ada", "time" if focus[0] != "#" else "hashtag", focus, ranking))
    assert set(theme["concept"][:7]) == {"cycling", *THEMES["#cycling"][1]}


def test_a_window_and_a_half_life_favour_the_recent_theme(kb, write):
    rows = planted(300)
    kb.load(write("a.jsonl", [row for number, row in enumerate(rows) if number % 3 == (number >= 200)]))
    assert themes_of(kb.concepts("ada"))[0]["hashtag"] == ["#linkeddata"]
    assert themes_of(kb.concepts("ada", half_life_days=30))[0]["hashtag"] == ["#cycling"]
    recent = themes_of(kb.concepts("ada", since=rows[170]["time"][:10], until="2030-01-01"))
    assert [theme["hashtag"] for theme in recent] == [["#cycling"], ["#linkeddata"]]


@pytest.mark.parametrize(
    ("rows", "message"), [(planted(9), "Too little"), (planted(300, noise_only=True), "chance would not explain")]
)
def test_too_little_data_or_mere_noise_gets_a_message(kb, write, notes, rows, message):
    kb.load(write("a.jsonl", rows))
    assert kb.concepts("ada").is_empty()
    assert message in notes


def test_the_visited_place_is_a_facet(demo):
    at_work = next(theme for theme in themes_of(demo.concepts("ada", "place,time")) if theme.get("place") == ["work"])
    assert "astronomy" in at_work["concept"]


def test_the_tweetonomy_is_in_the_graph_with_typed_entities(kb, write):
    text = (
        "In Lisbon Mara Quill's trio met @Ben and Northgate Rovers "
        "#Jazz https://example.org/a. Nice to be Reading again"
    )
    kb.load(
        small_wiki(write),
        write("a.jsonl", posts("ada", text.replace("Lisbon", "Lisbon,"), start=MONDAY + 5 * HOUR, source="x")),
    )
    kb.analyze("concepts")
    assert sorted(
        column(
            kb,
            (
                "MATCH (:Post {source: 'x'})-[:MENTIONS]->(e) RETURN "
                "[l IN labels(e) WHERE l <> 'Entity'][0] + ' ' + e.name"
            ),
        )
    ) == [
        "Hashtag #jazz",
        "Link https://example.org/a",
        "Location Lisbon",
        "Mention @ben",
        "Organisation Northgate Rovers",
        "Person Mara Quill",
    ]
    assert column(kb, "MATCH ()-[at:POSTED_AT]->(h) RETURN [h.hour, at.local]") == [[5, False]]


@pytest.mark.skipif(not find_spec("transformers"), reason="needs the `models` extra")
def test_the_neural_recogniser_needs_no_wiki():
    (names,) = find_names_neurally(["Ottilie Brandt joined Siemens in Munich"])
    assert [name[2:] for name in names] == [
        ("person", "Ottilie Brandt"),
        ("organisation", "Siemens"),
        ("location", "Munich"),
    ]
