"""Every query of the catalogue, on a graph that is small enough to check by eye."""

import ast
import random
import re
from datetime import UTC, date, datetime
from importlib import resources

import pytest

from graphkb.store.queries import catalogue, parse_query

GRAPH = """
CREATE (ada:User {name: 'ada', fixes: 9}), (ben:User {name: 'ben'}),
  (music:Topic {name: 'music', active: true}), (sports:Topic {name: 'sports', active: true}),
  (m:Category {title: 'Music', shortcut: false}), (j:Category {title: 'Jazz', shortcut: false}),
  (i:Category {title: 'Musical instruments', shortcut: false}), (sax:Article {title: 'Saxophone'}),
  (sax)-[:IN_CATEGORY]->(j)-[:SUBCATEGORY_OF]->(m)<-[:SUBCATEGORY_OF]-(i), (music)-[:ANCHORED_AT]->(m),
  (m)-[:NEAREST_TOPIC {steps: 0}]->(music), (j)-[:NEAREST_TOPIC {steps: 1, via: 'Music'}]->(music),
  (ada)-[:POSTED]->(one:Post {id: 'ada-1', key: 'k1', text: 'sax solo',
      time: datetime('2025-03-03T10:00Z'), public: true, repost: false}),
  (ada)-[:POSTED]->(two:Post {key: 'k2', text: 'ciao', time: datetime('2025-04-01T20:00Z'), public: true,
      repost: false}),
  (ada)-[:POSTED]->(secret:Post {key: 'k3', text: 'secret', time: datetime('2025-04-02T20:00Z'),
      public: false, repost: false}),
  (one)-[:ABOUT {score: 0.6, rank: 1, words: ['sax']}]->(music), (one)-[:ABOUT {score: 0.3, rank: 2}]->(sports),
  (secret)-[:ABOUT {score: 1.0, rank: 1}]->(music), (one)-[:MATCHES {score: 0.5, topic: 'music', via: 'Jazz'}]->(sax),
  (one)-[:USES {weight: 1.0, enriched: false}]->(word:Word {text: 'saxophone'})<-[:USES {weight: 1.0,
      enriched: false}]-(secret),
  (one)-[:USES {weight: 1.0, enriched: true}]->(:Word {text: 'tour'}), (two)-[:USES {weight: 0.5,
      enriched: false}]->(word),
  (one)-[:CODED {score: 0.7, rank: 1, words: ['solo'], kind: 'name', path: []}]
    ->(:Topic {name: 'enjoys', set: 'tone', codebook: 'tone', active: false})<-[:CODED {score: 0.9, rank: 1}]-(secret),
  (one)-[:ENRICHED_BY {score: 0.7}]->(:News {title: 'Tour announced'}),
  (one)-[:WRITTEN_IN]->(:Language {code: 'en'}), (two)-[:WRITTEN_IN]->(:Language {code: 'it'}),
  (one)-[:MENTIONS]->(tag:Entity:Hashtag {key: 'hashtag:#jazz', name: '#jazz', kind: 'hashtag'})<-[:MENTIONS]-(secret),
  (one)-[:POSTED_AT {local: true}]->(:Hour {hour: 11}),
  (ada)-[:INTERESTED_IN {weight: 1.0, posts: 1}]->(music)<-[:INTERESTED_IN {weight: 0.4, posts: 2}]-(ben),
  (ada)-[:SIMILAR_TO {score: 0.8}]->(ben), (ada)-[:ANALYSED]->(:Analysis {stage: 'topics', settings: '{}'}),
  (ada)-[:HAS_THEME]->(theme:Theme {context: 'hashtag-time', rank: 1, posts: 4, hours: ['10-12']}),
  (word)<-[:INCLUDES {weight: 1.0}]-(theme)-[:INCLUDES {weight: 1.0}]->(tag),
  (ada)-[:MADE]->(visit:Visit {start: datetime('2025-03-03T09:10Z'),
      end: datetime('2025-03-03T11:10Z'), utc_offset_min: 60})
    -[:AT]->(work:Place {id: 'p1', role: 'work', caption: 'work', kind: 'school', role_since: date('2025-03-03'),
      role_until: date('2025-03-07'), important: true,
                         importance: 1.0, intensity_s: 7200, frequency: 2, area_m: 50.0})
    -[:NEXT {count: 3}]->(cafe:Place {id: 'p2', name: 'Café', caption: 'Café', important: false}),
  (ada)-[:TRAVELLED]->(trip:Trip {start: datetime('2025-03-03T11:10Z'), end: datetime('2025-03-03T11:40Z'),
      mode: 'bike', distance_m: 6400})-[:HAS_LEG]->(:Leg {start: datetime('2025-03-03T11:10Z'),
      end: datetime('2025-03-03T11:40Z'), mode: 'bike', distance_m: 6400}),
  (visit)-[:THEN]->(trip)-[:THEN]->(:Visit)-[:AT]->(cafe),
  (one)-[:DURING]->(visit), (ben)-[:INTERACTS_WITH {replies: 1, reposts: 0, mentions: 0}]->(ada),
  (two)-[:REPLIES_TO {after_s: 60}]->(one),
  (mara:Article {title: 'Mara Quill'})-[:IN_CATEGORY]->(pianists:Category {title: 'Pianists', shortcut: false})
    -[:SUBCATEGORY_OF]->(j), (:Article {title: 'Teo Lark'})-[:IN_CATEGORY]->(pianists),
  (one)-[:REFERS_TO {start: 4, end: 8, score: 1.0}]->(mara)<-[:REFERS_TO {start: 0, end: 4, score: 1.0}]-(two),
  (one)-[:REFERS_TO {start: 0, end: 3, score: 1.0}]->(sax)<-[:REFERS_TO {start: 0, end: 3, score: 1.0}]-(secret),
  (ada)-[:INTERESTED_IN {weight: 1.0, posts: 2}]->(mara)<-[:INTERESTED_IN {weight: 0.25, posts: 2}]-(ben),
  (ada)-[:ACTIVATES {weight: 0.5, posts: 2, articles: ['Mara Quill', 'Saxophone']}]->(j)
"""


FIRST, SECOND = datetime(2025, 3, 3, 10, tzinfo=UTC), datetime(2025, 4, 1, 20, tzinfo=UTC)


ANSWERS = {
    "analyses": [("topics", "{}", 1)],
    # A category of two passes on 1 / sqrt(6), which a bare article multiplies by log(2) * sqrt(20).
    "articles_to_read": [
        ("Teo Lark", pytest.approx(1.2655, abs=1e-4), "Mara Quill", ["Mara Quill", "Pianists", "Teo Lark"], None, 0)
    ],
    "betweenness": [("saxophone", "Word", 1, False), ("tour", "Word", 0, False)],
    "category_contents": [("Category", "Pianists"), ("Article", "Saxophone")],
    "category_path": [(2, ["Jazz", "Music", "Musical instruments"])],
    "codebook_posts": [("ada", "ada-1", FIRST, "sax solo", 0.7, ["solo"], [])],
    "codebook_topics": [("tone", "enjoys", 1, 1)],
    "distinctive_interests": [("Mara Quill", "article", 0.75, 1, 1), ("Jazz", "category", 0.5, 0.5, 0)],
    # The leading eigenvector of the path tour - one - saxophone - two, with weights 1, 1 and 0.5.
    "eigenvector": [("saxophone", "Word", 1), ("tour", "Word", pytest.approx(0.8828, abs=1e-4))],
    "explore_user": [
        (["ada", "music"], ["ada", "sax solo", "music"], ["sax solo", "Saxophone", "Jazz", "Music", "music"])
    ],
    "first_interests": [("ada", ["Mara Quill"]), ("ben", ["Mara Quill"])],
    "hashtag_users": [("ada", 1, FIRST, FIRST)],
    "homes_and_work": [("ada", "work", date(2025, 3, 3), date(2025, 3, 7), "p1")],
    "journeys": [("work", "Café", 3)],
    "kinds_of_place": [("school", 1, 2, 2)],
    "travel_modes": [("bike", 1, 6.4, 0.5)],
    "usual_trips": [("work", "Café", "bike", 1, 30, 6.4)],
    "communities": [(1, 2, ["ada", "ben"])],
    # Ben has 0.15, and Ada that and 0.85 of his.
    "pagerank": [("ada", 0.649123), ("ben", 0.350877)],
    "thread": [("ada-1", "ada", FIRST, "sax solo", None), (None, "ada", SECOND, "ciao", "ada-1")],
    "threads": [("ada-1", "ada", FIRST, "sax solo", 1, 1, 1)],
    "ties_and_interests": [("topics", 1, 1, 0, None), ("articles", 1, 1, 0, None)],
    "languages": [("en", 1), ("it", 1)],
    "news_behind": [(FIRST, "sax solo", ["tour"], ["Tour announced"])],
    "overview": [("ada", 1, "music"), ("ben", 0.4, "music")],
    "people": [("ada", 3, 9, 0, 1), ("ben", 0, 0, 0, 0)],
    "posting_hours": [(11, True, 1)],
    "similar_users": [("ben", 0.8, ["music"], ["Mara Quill"])],
    "strength": [("saxophone", "Word", 1), ("tour", "Word", 0.666667)],
    "topic_posts": [("ada-1", FIRST, "sax solo", 0.6, "Saxophone")],
    "topic_trend": [(date(2025, 3, 1), 1, 1)],
    "topics": [("music", ["Music"], 3, 1), ("sports", [], 0, 0)],
    "topics_above": [("music", 1, ["Jazz", "Music"])],
    "topics_together": [("music", "sports", 1)],
    "typical_weekday": [(10, "work", 1), (11, "work", 1)],
    "unlabelled": [(SECOND, "it", "ciao")],
    "user_categories": [("Jazz", 1, 1), ("Music", 0.5, 1)],
    "user_entities": [("#jazz", 1)],
    # Jazz has an article and a subcategory, so it takes 2/3 of Saxophone's 1. Against Mara Quill's 2, that is 1/√10.
    "user_interests": [
        ("Mara Quill", 1, "article", 2, ["Mara Quill"], ["Mara Quill"], FIRST, SECOND),
        (
            "Jazz",
            0.21693,
            "category",
            2,
            ["Mara Quill", "Saxophone"],
            ["Mara Quill", "Pianists", "Jazz"],
            FIRST,
            SECOND,
        ),
    ],
    "user_network": [
        ("k1", "Post", "saxophone", "Word", 1),
        ("k1", "Post", "tour", "Word", 1),
        ("k2", "Post", "saxophone", "Word", 0.5),
    ],
    "user_places": [("p1", None, "work", 2, 2, 50, 1)],
    "user_themes": [("hashtag-time", 1, 4, ["saxophone"], ["#jazz"], ["10-12"])],
    "user_topics": [("music", 1, 1), ("sports", 0.5, 1)],
    "user_words": [("saxophone", 1, 2)],
    "who_shares": [("ada", 1, 1), ("ben", 0.4, 2)],
    "why_interest": [
        (None, SECOND, "ciao", "ciao", 1, None, ["Mara Quill"]),
        ("ada-1", FIRST, "sax solo", "solo", 1, None, ["Mara Quill"]),
    ],
    "why_label": [
        ("ada", "sax solo", "music", 0.6, 0.5, ["sax"], ["Saxophone", "Jazz", "Music"]),
        ("ada", "sax solo", "sports", 0.3, None, None, None),
    ],
    "word_posts": [("ada", SECOND, "ciao"), ("ada", FIRST, "sax solo")],
    "written_and_taken_in": [("music", 1, 0.5, 0, None), ("sports", 1, 0.5, 0, None)],
    "written_at": [("music", 1, "sax solo"), ("sports", 1, "sax solo")],
}


def brief(value):
    """A node by its caption, a relationship by its weight, and a path by its nodes."""
    if isinstance(value, dict):
        return next(value[name] for name in ("name", "title", "text", "weight") if name in value)
    return (
        [brief(item) for item in value if not (isinstance(item, dict) and "type" in item)]
        if isinstance(value, list)
        else value
    )


@pytest.mark.parametrize("name", catalogue())
def test_each_query_answers_as_its_header_says(kb, name):
    kb.query(GRAPH, write=True)
    query = catalogue()[name]
    answer = kb.query(
        name, {parameter.name: parameter.example for parameter in query.parameters if not parameter.optional}
    )
    assert [tuple(map(brief, row.values())) for row in answer.rows] == ANSWERS[name]
    assert answer.columns == query.returns.partition(";")[0].split(", ")


def strings_in_the_source():
    """Every string, and for each f-string that starts as a path does, a pattern with a group for each of its fields."""
    strings, patterns = set(), set()
    for file in resources.files("graphkb").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                strings.add(node.value.removeprefix("pipeline/"))
            elif isinstance(node, ast.JoinedStr):
                parts = [re.escape(each.value) if isinstance(each, ast.Constant) else r"(\w+)" for each in node.values]
                if re.match(r"\w+/", pattern := "".join(parts).removeprefix("pipeline/")):
                    patterns.add(pattern)
    return strings, patterns


def test_every_query_file_documents_its_parameters_and_is_used():
    root, (strings, patterns) = resources.files("graphkb.cypher"), strings_in_the_source()

    def is_used(name):
        """Some are named after a kind of record, or the like, which is then a string of its own."""
        fitting = filter(None, (re.fullmatch(pattern, name) for pattern in patterns))
        return name in strings or any(strings.issuperset(found.groups()) for found in fitting)

    assert not any(map(is_used, ["store/nonesuch", "ingest/records/create_nonesuch", "ingest/wiki/nonesuch"]))
    for file in root.rglob("*.cypher"):
        query = parse_query(file.stem, file.read_text(encoding="utf-8"))
        body = re.sub(r"//.*", "", query.text)
        assert query.purpose, file
        assert {parameter.name for parameter in query.parameters} == set(re.findall(r"\$([a-z_]+)", body)), file
        name = file.relative_to(root).with_suffix("").as_posix().removeprefix("pipeline/")
        assert name.startswith("catalogue/") or is_used(name), file


def test_only_one_query_defines_which_posts_count():
    """Others may store the three properties, or give one as a column of its own name. None may decide by them."""
    root, naming = resources.files("graphkb.cypher"), {}
    for file in root.rglob("*.cypher"):
        body = re.sub(r"//.*", "", file.read_text(encoding="utf-8"))
        body = re.sub(r"(?<![\w.])(coalesce\()?post\.(\w+)(, false\))? AS \2\b(?=,|\n)", "", body)
        body = re.sub(r"\b(\w+): row\.\1\b", "", body)
        name = "(?:public|audience_unknown|repost)"
        if found := re.findall(rf"\.`?{name}\b|\b{name}`?\s*:|\[\s*['\"]{name}['\"]\s*\]", body):
            naming[file.relative_to(root).with_suffix("").as_posix()] = found
    assert naming == {
        "pipeline/store/records/mark_posts": [".public", ".repost", ".audience_unknown"],
        # How many reposts are stored, and what a migration reads and writes.
        "pipeline/read/users": [".repost"],
        "pipeline/store/migrations/posts": [".public", ".repost"],
        "pipeline/store/migrations/records_of_user": [".audience_unknown"],
    }


def test_communities_do_not_depend_on_the_order_in_which_people_were_loaded(kb, wipe):
    """In a ring every cut is as good as another, so the method's order decides."""
    names = [f"user{number:02}" for number in range(12)]
    ring = """MATCH (user:User), (other:User) WHERE other.name = $next[user.name]
              CREATE (user)-[:INTERACTS_WITH {replies: 1, reposts: 0, mentions: 0}]->(other)"""
    found = []
    for seed in range(4):
        wipe()
        order = random.Random(seed).sample(names, len(names))
        kb.query("UNWIND $order AS name CREATE (:User {name: name})", {"order": order}, write=True)
        kb.query(ring, {"next": dict(zip(names, names[1:] + names[:1], strict=True))}, write=True)
        found.append([row["users"] for row in kb.query("communities").rows])
    assert (len(found[0]) > 1, sorted(user for group in found[0] for user in group)) == (True, names)
    assert found[1:] == found[:-1]
