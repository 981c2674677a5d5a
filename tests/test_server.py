import hashlib
import re
import socket
import tomllib
from http.server import BaseHTTPRequestHandler

import pytest
import yaml
from helpers import JAZZ, ROOT, column, posts, serving

from graphkb import GraphkbError, KnowledgeBase
from graphkb.core.progress import Reporter
from graphkb.server import config, runtime
from graphkb.store.schema import require_version


def test_the_server_is_on_loopback_with_every_safety_setting(kb):
    server = kb._store.server
    listening = {link.laddr.ip for link in server.process().net_connections() if link.status == "LISTEN"}
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    actual = {row["name"]: row["value"] for row in kb.query("SHOW SETTINGS YIELD name, value").rows}
    public = {
        name: value for name, value in config.safety_settings(server.ports).items() if not name.startswith("internal.")
    }
    assert {name: actual[name] for name in public} == public
    assert column(kb, "RETURN gds.version()") == [runtime.GDS_VERSION]
    assert len(server.password) == 32
    assert server.password not in " ".join(server.process().cmdline())


def test_the_server_recovers_from_a_kill_a_stale_pid_file_and_a_taken_port(spare, write, cli):
    spare.load(write("a.jsonl", posts("ada", JAZZ)))
    server = spare._store.server
    process, ports = server.process(), server.ports
    process.kill()
    process.wait()
    (server.folder / "run" / "neo4j.pid").write_text("1")
    assert cli(spare, "db", "status", "--format", "json").json[0]["running"] is False
    with socket.create_server(("127.0.0.1", ports.bolt)):
        assert cli(spare, "posts", "--format", "json").json[0]["text"] == JAZZ
    assert server.ports.bolt != ports.bolt
    assert (spare.db.stop(), spare.db.stop()) == (True, False)


def test_an_interrupted_or_damaged_download_is_finished_next_time(tmp_path, monkeypatch):
    files = {f"/org/x/{name}/1/{name}-1.jar": name.encode() * 99 for name in "ab"}
    jars = {path[1:]: hashlib.sha256(content).hexdigest() for path, content in files.items()}
    asked, broken = [], ["/org/x/b/1/b-1.jar"]

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(files[self.path][: 9 if self.path in broken else None])

    with serving(Mirror) as address:
        monkeypatch.setenv("GRAPHKB_CACHE", str(tmp_path))
        monkeypatch.setenv(runtime.MIRROR_VARIABLE, address)
        with pytest.raises(GraphkbError, match="again to resume"):
            runtime.install(Reporter(), jars)
        broken.clear()
        asked.clear()
        lib = runtime.install(Reporter(), jars) / "lib"
        assert asked == ["/org/x/b/1/b-1.jar"]
        (lib / "x-a-1.jar").write_bytes(b"damaged")
        runtime.install(Reporter(), jars)
    assert sorted(jar.read_bytes() for jar in lib.iterdir()) == sorted(files.values())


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
        attempts.append(run("ingest/load/fixes", rows=[{"user": f"try {len(attempts)}", "digest": "x"}]))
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


def test_docker_compose_has_the_same_version_and_safety_settings():
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["neo4j"]
    assert service["image"] == f"neo4j:{runtime.NEO4J_VERSION}-community"
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    for name, value in config.safety_settings(config.Ports(7687, 7474)).items():
        assert service["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        file.parent.relative_to(ROOT).as_posix()
        for top in ("graphkb", "loaders", "cypher")
        for file in (ROOT / top).rglob("__init__.py")
    ]
    assert sorted(listed) == sorted(
        re.sub("^cypher", "graphkb.cypher", name.removeprefix("loaders/").replace("/", ".")) for name in found
    )
