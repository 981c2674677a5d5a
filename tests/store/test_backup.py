import json
import subprocess
import time
import zipfile
from contextlib import suppress

import psutil
import pytest
from helpers import (
    FORMATS,
    HOSTILE,
    JAZZ,
    MONDAY,
    TWO_TOPICS,
    command_line,
    commute,
    fixes_csv,
    logged,
    posts,
    tables,
    whole_graph,
)
from maps import write_map

from graphkb import GraphkbError
from graphkb.server import java
from graphkb.store.records import KINDS

SOURCE = [*(kind.label for kind in KINDS.values() if kind.label not in (None, "Home")), "Code"]


FIXTURE = FORMATS / "1" / "backup.zip"


def is_importing(home):
    # One of Neo4j's programs may end just after it is listed.
    with suppress(psutil.Error):
        return any("import" in each.cmdline() for each in java.programs(home))
    return False


def test_a_backup_carries_everything_to_another_home(kb, spare, write, cohort, tmp_path):
    odd = posts(
        'a "b",\\',
        HOSTILE + '\r\n"',
        " x\\",
        account_id="1",
        source="x",
        lat=-1e-7,
        lon=180,
        utc_offset_min=-210,
        public=False,
    )
    kb.load(
        cohort,
        write("odd.jsonl", odd),
        write("n.csv", "title,time,outlet\nBridge,,Courier\n"),
        write("c.csv", "time,venue\n2025-03-03T10:00:00.5Z,Café\n"),
    )
    kb.load(write_map(tmp_path / "town.osm.pbf", ({"amenity": "school", "name": "Hill School"}, 2000, 0, 200)))
    kb.load(
        write("legs.csv", "user,time,lat,lon,mode\nada,2025-02-01T10:00Z,1,1,bus\nada,2025-02-01T10:05Z,1,1.1,bus\n")
    )
    kb.set_attributes(write("people.csv", "user,born,consent_from\nben,1990-05-17,2025-01-01\n"))
    kb.load(write("empty.json", json.dumps([{"timestamp": int(MONDAY), "data": [{"post": ""}]}])))
    kb.analyze(topics=write("two.toml", TWO_TOPICS))
    kb.train(write("l.csv", f"text,label\n{JAZZ} number 1,sports\n"))
    kb.correct("name", kb.places("ada")["place"][0], "Nest")
    kb.load(write("earlier.csv", fixes_csv(logged(commute(1, start=MONDAY - 10**6)))))
    kb.set_timezone("ben", "Asia/Tokyo")
    kb.mark(kb.posts("cy")["id"][0], "wrong", "music")
    kb.query("MATCH (u:User {name: 'ada'}) SET u.arm = 'control' CREATE (u)-[:CODED_AS]->(:Code {n: 1})", write=True)
    expected = tables(kb)
    kb.db.backup(tmp_path / "b.zip")
    assert kb._store.server.password.encode() not in (tmp_path / "b.zip").read_bytes()
    with pytest.raises(GraphkbError, match="holds data already"):
        kb.db.restore(tmp_path / "b.zip")
    with subprocess.Popen(command_line(spare.home, "db", "restore", tmp_path / "b.zip")) as killed:
        while not is_importing(spare.home):
            assert killed.poll() is None
            time.sleep(0.05)
        killed.kill()
    spare.db.restore(tmp_path / "b.zip")
    assert kb.loads().equals(spare.loads())
    assert tables(spare) == expected
    assert [mark["verdict"] for mark in spare.marks().rows] == ["wrong"]
    assert whole_graph(spare, SOURCE) == whole_graph(kb, SOURCE)


def test_a_newer_or_damaged_backup_is_refused(spare, tmp_path, write):
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("backup.json", '{"schema_version": 99}')
    with pytest.raises(GraphkbError, match="upgrade graphkb"):
        spare.db.restore(tmp_path / "new.zip")
    with pytest.raises(GraphkbError, match="cut short"):
        spare.db.restore(write("cut.zip", FIXTURE.read_bytes()[:-99]))
