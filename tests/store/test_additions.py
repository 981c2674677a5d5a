"""What analysts add to the graph is told from graphkb's own, and survives being written out and read in."""

from helpers import GOAL, JAZZ, posts, small_wiki, whole_graph

from graphkb.store.additions import Additions, read_additions, write_additions

ADD = """
MATCH (ada:User)-[posted:POSTED]->(post:Post WHERE post.text CONTAINS 'jazz'), (jazz:Category {title: 'Jazz'})
SET ada:Participant, ada.born = date('1990-01-02'), posted.seen = true,
    post.`odd name` = [1.5, 0.0 / 0.0], jazz.note = ''
CREATE (post)-[:CODED_AS {by: ['a', 'b']}]->(:Theme {name: 'art'})-[:ABOUT]->(jazz),
       (jazz)<-[:INTERESTED_IN {says: 'so'}]-(ada),
       (:Category:Person {name: 'friend'})<-[:KNOWS]-(),
       (:`Odd label` {
         at: datetime('2025-10-26T02:30:00.123456789+01:00[Europe/Rome]'), utc: datetime('2025-01-01T00:00Z'),
         local: localdatetime('2025-01-01T10:00'), clock: time('10:00+02:00'), wall: localtime('10:00'),
         long: duration({months: 14, days: -3, nanoseconds: 5}), none: [], big: 9007199254740993, bytes: $bytes,
         where: point({latitude: 1, longitude: 2, height: 3}), flat: [point({x: 1, y: 2})]
       })
"""


def test_the_demo_holds_nothing_that_is_not_declared(demo):
    found = read_additions(demo._store.graph)
    # The study's attributes are carried as additions are.
    assert [sorted(each["properties"]) for each in found.amended] == [["age", "arm"]] * 8
    assert found == Additions(amended=found.amended)


def test_additions_of_every_type_come_back_as_they_were(kb, wipe, write):
    files = small_wiki(write), write("a.jsonl", posts("ada", JAZZ, GOAL))
    kb.load(*files)
    kb.query(ADD, {"bytes": b"\0\xff"}, write=True)
    kb.query("CREATE INDEX by_name FOR (n:Theme) ON (n.name)", write=True)
    before, text = whole_graph(kb), read_additions(kb._store.graph).to_json()
    kb.query("DROP INDEX by_name", write=True)
    wipe()
    kb.load(*files)
    try:
        write_additions(kb._store.graph, Additions.from_json(text))
        assert whole_graph(kb) == before
        assert kb.query("MATCH (n:`Odd label`) RETURN n.at.timezone AS zone, n.at.nanosecond AS ns").rows == [
            {"zone": "Europe/Rome", "ns": 123456789}
        ]
    finally:
        kb.query("DROP INDEX by_name", write=True)


def test_a_backup_names_the_additions_that_it_cannot_hold(kb, write, notes, tmp_path):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze("topics")
    kb.query(
        "MATCH ()-[about:ABOUT]->(topic) SET about.right = true, topic.colour = 'red' CREATE (:Code)-[:IS]->(topic)",
        write=True,
    )
    kb.db.backup(tmp_path / "b.zip")
    assert "()-[:IS]->(Topic) (1), (Post)-[:ABOUT]->(Topic) (1), Topic.colour (1)" in notes
