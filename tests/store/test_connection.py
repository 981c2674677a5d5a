import pytest
from helpers import JAZZ, column, posts

from graphkb import GraphkbError, KnowledgeBase
from graphkb.store.schema import require_version


def test_a_home_can_use_another_server_through_routing(kb, spare, write, notes, monkeypatch):
    """The shared server stands in for the other one, and gets its own mark back afterwards."""
    uri = kb.db.status().uri.replace("bolt", "neo4j")
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong")
    with pytest.raises(GraphkbError, match="refused the user name or password"):
        spare.db.connect(uri)
    monkeypatch.setenv("NEO4J_PASSWORD", kb._store.server.password)
    with pytest.raises(GraphkbError, match="belongs to another home"):
        spare.db.connect(uri)
    (mark,) = column(kb, "MATCH (h:Home) RETURN properties(h)")
    try:
        kb.query("MATCH (h:Home) DELETE h CREATE (:Stranger)", write=True)
        with pytest.raises(GraphkbError, match="not graphkb's"):
            spare.db.connect(uri)
        kb.query("MATCH (s:Stranger) DELETE s", write=True)
        assert spare.db.connect(uri, "neo4j").running
        spare.run(write("a.jsonl", posts("ada", JAZZ) + posts("ben", "zyzzyva jazz")))
        assert spare.profile("ada", "betweenness-words").height == 5
        spare.forget("ben")
        assert "deleting erases nothing" in notes
        assert (
            column(kb, "MATCH (u:User) RETURN u.name"),
            column(kb, "MATCH (w:Word {text: 'zyzzyva'}) RETURN w"),
        ) == (["ada"], [])
        assert spare._store.server.process() is None
    finally:
        kb.query(
            "OPTIONAL MATCH (h:Home) DELETE h WITH count(*) AS gone CREATE (mine:Home) SET mine = $mark",
            {"mark": mark},
            write=True,
        )


def test_a_transient_error_is_retried(kb):
    from neo4j.exceptions import ServiceUnavailable

    attempts = []

    def work(run):
        attempts.append(
            run("ingest/load/claim", loads=[{"id": "l", "time": 0, "modified": 0, "users": [f"try {len(attempts)}"]}])
        )
        if len(attempts) == 1:
            raise ServiceUnavailable("the connection broke")

    kb._store.graph.transaction(work)
    assert column(kb, "MATCH (u:User) RETURN u.name") == ["try 1"]


def test_a_stray_neo4j_uri_is_ignored(kb, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    assert KnowledgeBase(kb.home).db.status().uri == kb.db.status().uri


def test_an_old_server_is_named():
    require_version("2025.06.1")
    with pytest.raises(GraphkbError, match=r"Neo4j 5\.9\.0, and graphkb needs 5\.26"):
        require_version("5.9.0")


@pytest.mark.parametrize(
    ("change", "undo", "cause"),
    [
        ("h.schema_version = 99", "h.schema_version = 2", "upgrade graphkb"),
        ("h.was = h.id, h.id = 'x'", "h.id = h.was, h.was = null", "another home"),
    ],
)
def test_a_newer_or_foreign_database_is_refused(kb, change, undo, cause):
    kb.query(f"MATCH (h:Home) SET {change}", write=True)
    try:
        with pytest.raises(GraphkbError, match=cause):
            KnowledgeBase(kb.home).users()
    finally:
        kb.query(f"MATCH (h:Home) SET {undo}", write=True)
