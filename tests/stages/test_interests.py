from helpers import DAY, HOUR, MONDAY, column, posts
from things import write_things

LENA, OMAR, ROVERS = "A great lap by Lena Hartvig", "A great lap by Omar Dessai", "What a match for Northgate Rovers"


def terms(kb, user="ada", **options):
    return kb.profile(user, by="interests", **options)["term"].to_list()


def test_interests_are_what_a_person_returns_to_and_the_categories_that_gather_them(kb, write):
    travels = [f"News from {name} today" for name in ("France", "Spain", "Italy", "Norway")] * 2
    rows = posts("ada", *[LENA] * 7, *[OMAR] * 3, *travels, "A new album by John Tarrant", step=9 * DAY)
    rows += posts("ada", *(f"{ROVERS} {n}" for n in range(30)), start=MONDAY + 300 * DAY + 20 * HOUR, step=60)
    rows += posts(
        "ada",
        *(f"A new album by Freddie Mercury, take {n}" for n in range(9)),
        start=MONDAY + 1,
        step=DAY,
        public=False,
    )
    kb.load(write_things(write), write("a.jsonl", rows + posts("ben", OMAR, OMAR, ROVERS, step=DAY)))

    profile = {row["term"]: row for row in kb.profile("ada", by="interests").to_dicts()}
    weights = [profile[term]["weight"] for term in ("Lena Hartvig", "Omar Dessai", "Northgate Rovers F.C.")]
    assert weights == sorted(weights, reverse=True) and weights[0] == 1
    assert [term for term, row in profile.items() if row["kind"] == "category"] == ["Racing drivers"]
    assert [profile["Racing drivers"][name] for name in ("posts", "articles", "path")] == [
        10,
        ["Lena Hartvig", "Omar Dessai"],
        ["Lena Hartvig", "Racing drivers"],
    ]
    assert not {"John Tarrant", "Freddie Mercury"} & set(profile)
    for term, row in profile.items():
        why = kb.query("why_interest", {"user": "ada", "interest": term}).rows
        assert len(why) == row["posts"] and all(each["path"][-1:] in ([term], []) for each in why)

    assert terms(kb, non_public=True)[0] == "Freddie Mercury"
    assert terms(kb, half_life_days=10)[0] == "Northgate Rovers F.C."
    assert terms(kb, hours="20") == terms(kb, since="2025-12-01") == ["Northgate Rovers F.C."]
    assert terms(kb, every="quarter", top=1) == ["Lena Hartvig", "Omar Dessai", "Northgate Rovers F.C."]

    (pair,) = kb.similar("ada").to_dicts()
    assert pair["shared"][0] == "Omar Dessai" and pair["interests"] == ["Omar Dessai"]
    assert kb.similar("ada", "ben", by="interests")["shared"].to_list() == [["Omar Dessai"]]
    key = write("key", "k" * 32)
    for table in (kb.profile(by="interests", pseudonymise=key), kb.similar("ada", "ben", pseudonymise=key)):
        assert len(table) and "Dessai" not in table.write_ndjson()

    kb.unload(*kb.loads().filter(kind="wikipedia")["load"])
    assert terms(kb) == column(kb, "MATCH ()-[r:REFERS_TO|ACTIVATES]->() RETURN r") == []


def test_a_category_of_very_many_counts_less_than_one_of_few_in_any_language(kb):
    kb.query(
        """CREATE (ada:User {name: 'ada'})
        WITH ada UNWIND [['Maat', 400, 6], ['Kuljettajat', 8, 3]] AS each
        CREATE (category:Category {title: each[0], shortcut: false})
        WITH ada, each, category UNWIND range(1, each[1]) AS number
        CREATE (article:Article {title: each[0] + number})-[:IN_CATEGORY]->(category)
        WITH ada, article, number WHERE number <= each[2] UNWIND [1, 2] AS day
        CREATE (ada)-[:POSTED]->(:Post {key: article.title + day, text: '', public: true, repost: false,
          time: datetime({year: 2025, month: 1, day: day})})-[:REFERS_TO {start: 0, end: 1, score: 1.0}]->(article)""",
        write=True,
    )
    rows = kb.query("user_interests", {"user": "ada"}).rows
    assert [row["term"] for row in rows[-2:]] == ["Kuljettajat", "Maat"]


def test_interests_can_be_asked_for_one_place(demo):
    assert terms(demo, at="work")[0] in ("Ilse Okonkwo", "Halden Observatory", "Exoplanet", "#astronomy")
    assert "Mara Quill" in terms(demo, top=3) and "Mara Quill" not in terms(demo, at="work")
