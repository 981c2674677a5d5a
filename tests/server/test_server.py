import hashlib
import itertools
import socket
import time
from http.server import BaseHTTPRequestHandler

import pytest
import yaml
from helpers import JAZZ, ROOT, column, posts, serving

from graphkb import GraphkbError
from graphkb.core.progress import Reporter
from graphkb.server import config, java, runtime


def test_the_server_is_on_loopback_with_every_safety_setting(kb):
    server = kb._store.server
    assert server.has_relay()
    listening = {
        main: [
            (link.laddr.ip.removeprefix("::ffff:"), link.laddr.port)
            for program in java.programs(server.folder, main)
            for link in program.net_connections()
            if link.status == "LISTEN"
        ]
        for main in (java.SERVER_CLASS, java.RELAY_MODULE)
    }
    assert list(listening.values()) == [[("127.0.0.1", server.ports.bolt)], [("127.0.0.1", server.ports.http)]]
    actual = {row["name"]: row["value"] for row in kb.query("SHOW SETTINGS YIELD name, value").rows}
    public = {name: value for name, value in config.safety_settings().items() if not name.startswith("internal.")}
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


def test_when_the_mirror_is_busy_every_thread_waits_as_long_as_it_asks(tmp_path, monkeypatch, notes):
    jars, asked = {f"org/x/j{n}/1/j{n}-1.jar": hashlib.sha256(b"jar").hexdigest() for n in range(30)}, []
    numbers = itertools.count()

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            busy = next(numbers) == 0
            asked.append(time.monotonic())
            time.sleep(0 if busy else 0.05)
            self.send_response(429 if busy else 200)
            self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(b"jar")

    with serving(Mirror) as address:
        monkeypatch.setenv("GRAPHKB_CACHE", str(tmp_path))
        monkeypatch.setenv(runtime.MIRROR_VARIABLE, address)
        assert len(list((runtime.install(notes, jars) / "lib").iterdir())) == 30
    assert sum(moment >= asked[0] + 1 for moment in asked) > 10
    assert notes.notes == ["The server is busy (HTTP 429); waiting 1 s."]


def test_docker_compose_has_the_same_version_and_safety_settings():
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["neo4j"]
    assert service["image"] == f"neo4j:{runtime.NEO4J_VERSION}-community"
    assert "NEO4J_AUTH" not in service["environment"]
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    policy = {"dbms.security.http_static_content_security_policy_header": config.browser_policy(7687)}
    for name, value in (config.safety_settings() | policy).items():
        assert service["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value
