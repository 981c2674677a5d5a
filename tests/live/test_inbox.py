"""The inbox, with replays of each app's requests."""

import base64
import json
import shutil
import socket
import subprocess
import time
import zipfile
from urllib.parse import parse_qs, unquote, urlsplit

import polars as pl
import pytest
import requests
from crawling import parsed
from helpers import DAY, column, found_in
from hypothesis import given
from hypothesis import strategies as st
from phones import ONE_FIX, T0, feature, owntracks

from graphkb import GraphkbError, KnowledgeBase, Server
from graphkb.live import inbox as limits
from graphkb_loaders.locations.fixes import fix_batch
from graphkb_loaders.locations.phones import KEPT, fixes_of, messages_of, timed


@pytest.fixture
def inbox(kb):
    """Nothing takes its fixes in until a test calls `sync`."""
    with Server(kb, "127.0.0.1:0") as server:
        yield server.inbox


def phone(kb, inbox, user="ada", app="owntracks"):
    return kb.add_device(user, app=app, url=inbox).rows[0]


def stored(kb):
    kb.sync()
    return kb.fixes()


def test_each_app_is_understood_and_answered_as_it_needs_and_a_repeat_adds_nothing(kb, inbox):
    replies = {"owntracks": "[]", "overland": '{"result":"ok"}', "gpslogger": "", "traccar": ""}
    for name, (app, request) in ONE_FIX.items():
        url = phone(kb, inbox, name, app)["url"]
        for _ in range(2):
            answer = requests.request("GET" if app == "gpslogger" and "params" in request else "POST", url, **request)
            assert (answer.status_code, answer.text) == (200, replies[app]), name
    rows = stored(kb).select("user", pl.col("time").dt.epoch("s"), "lat", "lon", "accuracy_m", "speed_m_s").rows()
    assert sorted(rows) == sorted((name, T0, 53.8, -1.55, 12, 10) for name in ONE_FIX)
    assert kb.fixes("gpslogger")["utc_offset_min"].to_list() == [60]
    assert kb.devices()["error"].count() == 0 and found_in(kb.home, "homewifi") == []


def test_the_secret_may_come_in_four_ways_and_is_stored_nowhere(kb, inbox, tmp_path):
    secret = phone(kb, inbox)["path"].rpartition("/")[2]
    form = {"id": secret, "lat": 1, "lon": 2, "timestamp": T0 - 60}
    for request in (
        {"auth": ("anyone", secret), "json": owntracks(1, username="ben", device=secret)},
        {"headers": {"Authorization": f"Bearer {secret}"}, "json": owntracks(2)},
        {"data": form},
    ):
        assert requests.post(inbox, **request).status_code == 200
    assert found_in(kb.home, secret) == []
    assert stored(kb)["user"].to_list() == ["ada"] * 3 and found_in(kb.home, secret) == []
    kb.db.backup(tmp_path / "backup.zip")
    assert [name for name in zipfile.ZipFile(tmp_path / "backup.zip").namelist() if "spool" in name] == []


def test_an_unknown_or_withdrawn_secret_is_refused_and_owntracks_keeps_its_fix(kb, inbox):
    old = phone(kb, inbox)
    new = kb.renew_device("ada", url=inbox).rows[0]
    assert requests.post(new["url"], json=owntracks()).status_code == 200
    assert kb.remove_device(old["device"]) == 1
    for url in (old["url"], new["url"], inbox, f"{inbox}/api/users"):
        assert requests.post(url, json=owntracks(1)).status_code == 503
    for app, request in ONE_FIX.values():
        assert requests.post(f"{inbox}/{app}/wrong", **request).status_code in (401, 503)
    assert (len(stored(kb)), len(kb.devices()), len(kb.loads())) == (1, 0, 1)


def test_a_message_of_no_use_holds_up_nothing_and_shows_as_an_error(kb, inbox):
    url = phone(kb, inbox)["url"]
    for body in ("", json.dumps({"_type": "configuration", "password": "hunter2"}), "id=1&timestamp=1741000000"):
        assert requests.post(url, data=body).status_code == 200
    assert kb.devices().select("error", pl.col("heard").is_not_null()).rows() == [(None, True)]
    for body, why in (
        ("{cut", "not valid JSON"),
        ("[" * 100_000, "nested"),
        (json.dumps({"_type": "encrypted", "data": "x"}), "encryption key"),
        (json.dumps(owntracks(tst="01/02/2025")), "no readable time"),
        (json.dumps(owntracks(lat=999)), "out of range"),
    ):
        assert requests.post(url, data=body).status_code == 200
        assert stored(kb).is_empty() and why in kb.devices()["error"][0]
    requests.post(url, json=owntracks())
    assert len(stored(kb)) == 1 and kb.devices()["error"][0] is None and found_in(kb.home, "hunter2") == []


def test_the_limits_lie_above_overlands_largest_batch(kb, inbox, monkeypatch):
    url = phone(kb, inbox, app="overland")["url"]
    batch = {"locations": [feature(T0 + n, 53.8, wifi="x" * 400) for n in range(1000)]}
    assert requests.post(url, json=batch).json() == {"result": "ok"}
    assert requests.post(url, data=b" " * (limits.MOST_BYTES + 1)).status_code == 413
    monkeypatch.setattr(limits, "MESSAGES_A_MINUTE", 1)
    assert 503 in {requests.post(url, json=batch).status_code for _ in range(3)}
    assert requests.post(phone(kb, inbox, "ben")["url"], json=owntracks()).status_code == 200
    assert len(stored(kb)) == 1001


def test_fixes_and_stated_legs_equal_those_of_a_file_however_they_are_cut(kb, inbox, write):
    motions = (
        [["stationary"]] * 3 + [["walking"]] * 7 + [["running"]] * 2 + [[]] + [["driving"]] * 6 + [["walking"]] * 3
    )
    features = [feature(T0 + 60 * n + 900 * (n > 16), 53.8 + n / 500, motion=each) for n, each in enumerate(motions)]
    kb.load(write("batch.json", {"locations": features}), user="file")
    url = phone(kb, inbox, "live", "overland")["url"]
    for start, end in ((0, 4), (4, 5), (5, 11), (4, 9), (11, 13), (13, 17), (17, 20), (20, 22)):
        requests.post(url, json={"locations": features[start:end]})
        kb.sync()
    legs = "MATCH (:User {name: $user})-[:STATED]->(leg) RETURN [leg.start, leg.end, leg.mode] ORDER BY leg.start"
    assert kb.fixes("live").drop("user").equals(kb.fixes("file").drop("user"))
    assert column(kb, legs, user="live") == column(kb, legs, user="file") and len(column(kb, legs, user="file")) == 4


def test_nothing_outside_consent_is_written(kb, inbox, write):
    kb.set_attributes(write("awaited.csv", "user,consent_until\nada,2025-03-03T12:00Z\n"))
    url = phone(kb, inbox)["url"]
    assert [requests.post(url, json=owntracks(n, lon=lon)).status_code for n, lon in ((0, 1), (99, 7.654321))] == [
        200
    ] * 2
    assert found_in(kb.home, "7.654321") == [] and "consent" in kb.devices()["error"][0]
    kb.set_attributes(write("wider.csv", "user,consent_until\nada,2025-03-04\n"))
    requests.post(url, json=owntracks(99, lon=2))
    assert stored(kb)["lon"].to_list() == [1, 2]


def test_a_device_is_one_load_that_follows_its_person(kb, inbox):
    first, second = phone(kb, inbox), phone(kb, inbox)
    kb.rename_user("ada", "Ada L")
    for n, each in enumerate([first, first, second]):
        requests.post(each["url"], json=owntracks(n, tst=T0 + n * 40 * DAY))
    with KnowledgeBase(kb.home) as later:
        assert later.loads("Ada L").select("load", "records").rows() == [(first["device"], 2), (second["device"], 1)]
    requests.post(first["url"], json=owntracks(9))
    assert kb.unload(first["device"]) == 3
    assert requests.post(first["url"], json=owntracks(10)).status_code == 503 and len(stored(kb)) == 1


def test_the_silent_come_first_in_the_table_and_on_the_page(kb, inbox):
    people = {"ada": [0, 1, 3], "ben": [8, 20], "cy": [], "<dee>": [70]}
    for url, ages in [(phone(kb, inbox, user)["url"], ages) for user, ages in people.items()]:
        for age in ages:
            requests.post(url, json=owntracks(tst=round(time.time() - age * DAY)))
    assert kb.devices()["waiting"].sum() == 6
    kb.sync()
    expected = [("cy", True, 0), ("<dee>", True, 0), ("ben", True, 1), ("ada", False, 3)]
    assert kb.devices().select("user", "silent", "days").rows() == expected
    rows = [" ".join(row.text().split()) for row in parsed(kb.pages(), "/collection").css("#sources tr")[1:]]
    assert [row.split()[0] for row in rows] == [each[0] for each in expected]
    assert "8 days ago silent" in rows[2] and "silent" not in rows[3]


def test_each_link_sets_its_app_up(kb, cli):
    rows = {
        app: kb.add_device("ada", app=app, url="https://in.example/x/").rows[0]
        for app in ("owntracks", "overland", "traccar")
    }
    assert all(row["url"] == f"https://in.example/x{row['path']}" for row in rows.values())
    settings = json.loads(base64.b64decode(unquote(rows["owntracks"]["link"].partition("inline=")[2])))
    assert (settings["_type"], settings["mode"], settings["url"]) == ("configuration", 3, rows["owntracks"]["url"])
    assert parse_qs(urlsplit(rows["overland"]["link"]).query)["url"] == [rows["overland"]["url"]]
    assert rows["traccar"]["link"].partition("?")[0] == rows["traccar"]["url"]
    printed = cli(kb, "device", "add", "ben", "--app", "GPSLogger")
    assert "%LAT" in printed.out and "█" in printed.out and "--url" in printed.err


def test_off_loopback_plain_http_is_refused_and_only_one_serves(kb, inbox):
    for address, why in (("0.0.0.0:0", "unencrypted"), ("8470", "HOST:PORT"), ("127.0.0.1:0", "already")):
        with pytest.raises(GraphkbError, match=why), Server(kb, address):
            pass


def test_a_request_that_cannot_be_parsed_is_not_logged(kb, inbox, caplog, capfd):
    path = phone(kb, inbox)["path"]
    with socket.create_connection(("127.0.0.1", urlsplit(inbox).port)) as connection:
        connection.sendall(f"POST {path} x y HTTP/1.1\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)
    assert path not in caplog.text + "".join(capfd.readouterr())


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl")
def test_with_a_certificate_it_speaks_https(kb, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    made = "req -x509 -newkey rsa:2048 -nodes -subj /CN=inbox -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *made.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    with Server(kb, "127.0.0.1:0", cert=cert, key=key) as server:
        assert requests.post(phone(kb, server.inbox)["url"], json=owntracks(), verify=str(cert)).text == "[]"
    assert server.inbox.startswith("https://") and len(stored(kb)) == 1


VALUES = st.recursive(
    st.none() | st.floats() | st.text(max_size=8) | st.sampled_from([T0, 53.8, "location", "2025-13-45T10:00Z"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["coords", "timestamp", "coordinates"]), inner)
    ),
    max_leaves=4,
)
KEYS = st.sampled_from(["_type", "lat", "lon", "tst", "vel", "acc", "location", "locations", "properties", "timestamp"])


@given(st.dictionaries(KEYS, VALUES), st.sampled_from([{}, owntracks(), feature(T0, 1)]))
def test_no_message_can_spoil_those_beside_it(odd, base):
    fixes, _ = fixes_of(messages_of({}, json.dumps(base | odd).encode()), "traccar", "phone")
    assert all(fix.keys() <= set(KEPT) for fix in fixes)
    (sound,), _ = fixes_of([owntracks()], "owntracks", "phone")
    rows = fix_batch(timed([*(("odd", fix) for fix in fixes), ("sound", sound)])).rows
    assert rows.filter(user="sound").select(pl.col("time").dt.epoch("s"), "lat").rows() == [(T0, 53.8)]
