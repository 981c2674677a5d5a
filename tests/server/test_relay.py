import os
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import neo4j
import pytest
import requests
from helpers import JAZZ, column, posts
from neo4j.exceptions import AuthError, Neo4jError
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from graphkb.server import java
from graphkb.server.relay.access import TICKET_LASTS_S, Access
from graphkb.server.relay.bolt import REFUSAL, NotBolt, Passwords, read_only

HANDSHAKE = bytes.fromhex("6060b017 000001ff 00080805 00020404 00000003")


@contextmanager
def through_relay(access, password=None, scheme="bolt"):
    """The Python driver, which has no WebSockets, as a client of the relay."""

    class Bridge(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                connect(f"ws://{urlsplit(access.url).netloc}", proxy=None) as relay,
                suppress(ConnectionClosed, OSError),
            ):
                threading.Thread(target=self.answer, args=(relay,), daemon=True).start()
                while piece := self.request.recv(999):
                    relay.send(piece)

        def answer(self, relay):
            with suppress(ConnectionClosed, OSError):
                for piece in relay:
                    self.request.sendall(piece)
            with suppress(OSError):
                self.request.shutdown(socket.SHUT_RDWR)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Bridge) as bridge:
        threading.Thread(target=bridge.serve_forever, args=(0.01,), daemon=True).start()
        auth = ("neo4j", password or Path(access.password_file).read_text())
        try:
            with neo4j.GraphDatabase.driver(f"{scheme}://127.0.0.1:{bridge.server_address[1]}", auth=auth) as driver:
                yield driver
        finally:
            bridge.shutdown()


def answer(driver, query, database="neo4j", parameters=None):
    with driver.session(database=database) as session:
        return session.run(query, parameters).value()


WRITES = [
    ("neo4j", "MATCH (n) DETACH DELETE n"),
    ("neo4j", "MATCH (n:Post) CALL (n) { DETACH DELETE n } IN TRANSACTIONS"),
    ("neo4j", "MATCH (n:Post) CALL (n) { SET n.text = '' } IN 2 CONCURRENT TRANSACTIONS"),
    ("neo4j", "CREATE INDEX mine FOR (n:Mine) ON n.x"),
    ("neo4j", "CALL db.createLabel('Mine')"),
    ("neo4j", "CREATE USER eve SET PASSWORD 'long enough' CHANGE NOT REQUIRED"),
    ("neo4j", "DROP USER neo4j"),
    ("system", "ALTER USER neo4j SET PASSWORD 'long enough'"),
    ("system", "USE neo4j MATCH (n) DETACH DELETE n"),
]


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_the_relay_reads_and_refuses_every_way_to_write(kb, write, scheme):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    with through_relay(kb.browse(), scheme=scheme) as driver:
        for database, query in WRITES:
            with pytest.raises(Neo4jError, match=r"(?i)read.access.mode|not allowed"):
                answer(driver, query, database)
        with pytest.raises(Neo4jError, match="read access mode"):
            driver.execute_query("CREATE (:Mine)")
        for procedure in ("gds.graph.export('g', {dbName: 'copy'})", "gds.degree.write('g', {writeProperty: 'x'})"):
            with pytest.raises(Neo4jError, match="no procedure"):
                answer(driver, f"CALL {procedure}")
        values = [1.5, "é" * 100_000, neo4j.time.Date(2025, 3, 3), {"none": None}]
        assert answer(driver, "UNWIND $values AS value RETURN value", parameters={"values": values}) == values
        assert answer(driver, "MATCH (post:Post) RETURN post.text") == [JAZZ]
        assert answer(driver, "SHOW USERS", "system") == ["neo4j"]


def test_the_relay_lets_nobody_end_the_work_of_others(kb):
    with through_relay(kb.browse()) as driver:
        for query in (
            "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
            "SHOW TRANSACTIONS YIELD transactionId AS id terminate /* it's */ transaction id YIELD message RETURN 1",
            "\\u0054ERMINATE // now\nTRANSACTION 'neo4j-transaction-0'",
            "CALL dbms.`killConnections`(['bolt-0'])",
        ):
            with pytest.raises(Neo4jError, match=REFUSAL):
                answer(driver, query)
        assert answer(driver, "RETURN 'terminate transactions'") == ["terminate transactions"]


def test_each_password_opens_only_its_own_door_and_wrong_tries_lock_nobody_out(kb):
    access, server = kb.browse(), kb._store.server
    for password in (server.password, "a", "b", "c"):
        with through_relay(access, password) as driver, pytest.raises(Neo4jError, match=r"Security\."):
            answer(driver, "RETURN 1")
    with through_relay(access) as driver:
        assert answer(driver, "RETURN 1") == [1]
    auth = ("neo4j", Path(access.password_file).read_text())
    with neo4j.GraphDatabase.driver(kb.db.status().uri, auth=auth) as driver, pytest.raises(AuthError):
        answer(driver, "RETURN 1")


def test_the_relay_serves_no_http_api_no_other_file_and_no_other_site(kb):
    origin = kb.browse().url.partition("/browser")[0]
    assert requests.get(origin).json()["bolt_direct"] == origin.replace("http", "bolt")
    assert "Neo4j Browser" in requests.get(kb.db.status().browser).text
    for path in ("/db/neo4j/tx/commit", "/browser/graphkb/..%2Fpassword", "/META-INF/MANIFEST.MF"):
        assert requests.get(origin + path).status_code == 404
    with pytest.raises(InvalidStatus, match="403"), connect(f"ws{origin[4:]}", origin="http://127.0.0.1:1", proxy=None):
        pass


def test_only_bolt_5_and_its_known_messages_pass():
    passwords, reset = Passwords("a", "b"), bytes.fromhex("0002 b00f 0000")
    pieces = [bytes([byte]) for byte in HANDSHAKE + bytes(2) + reset]
    assert list(read_only(pieces, passwords)) == [bytes.fromhex("6060b017 00000000 00080805") + bytes(8), reset]
    for message in ("0002 b042 0000", "0003 b111c0 0000", "0002 b310 0000", "0001 01 0000"):
        with pytest.raises(NotBolt):
            list(read_only([HANDSHAKE, bytes.fromhex(message)], passwords))


def test_a_ticket_expires(tmp_path):
    access = Access(tmp_path)
    access.prepare()
    old, then = access.new_ticket(), time.time() - TICKET_LASTS_S - 1
    os.utime(next(tmp_path.glob("relay/tickets/*")), (then, then))
    assert (access.redeem(old), access.redeem(access.new_ticket())) == (False, True)


def test_the_relay_comes_back_after_forget_or_a_kill_and_ends_with_the_server(spare, write):
    spare.load(write("a.jsonl", posts("ada", JAZZ) + posts("ben", JAZZ)))
    access, server = spare.browse(), spare._store.server
    password = Path(access.password_file).read_text()
    spare.forget("ada")
    assert column(spare, "MATCH (user:User) RETURN user.name") == ["ben"]
    with through_relay(access, password) as driver:
        assert answer(driver, "MATCH (user:User) RETURN user.name") == ["ben"]
    java.end_programs(server.folder, java.RELAY_MODULE)
    with through_relay(spare.browse()) as driver:
        assert answer(driver, "RETURN 1") == [1]
        server.process().kill()
        deadline = time.monotonic() + 10
        while java.programs(server.folder):
            assert time.monotonic() < deadline
            time.sleep(0.1)
