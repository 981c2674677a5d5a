"""`serve` as a process, beside other commands and through kills."""

import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import requests
from helpers import JAZZ, column, command_line, found_in, free_port
from networks import Mastodon
from phones import owntracks, until

from graphkb import GraphkbError


@contextmanager
def serving(kb, port):
    """Yields the process, and a browser that is logged in."""
    line = command_line(kb.home, "serve", "--no-open", "--inbox", f"127.0.0.1:{port}")
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process, requests.Session() as browser:
        try:
            browser.origin = browser.get(process.stdout.readline().strip()).url
            yield process, browser
        finally:
            process.kill()


def fixes(kb, user):
    with suppress(GraphkbError):
        return column(kb, "MATCH (user:User {name: $user}) RETURN user.fixes", user=user)[0]


def test_what_comes_reaches_the_pages_whatever_happens_beside_it(spare, tmp_path):
    port = free_port()
    ada, ben = (
        spare.add_device(user, app="owntracks", url=f"http://127.0.0.1:{port}").rows[0]["url"]
        for user in ("ada", "quillon")
    )
    with Mastodon().running() as network, serving(spare, port) as (process, browser):
        spare.add_follow("ada", network.address)
        network.post(JAZZ)
        for n in range(30):
            assert requests.post(ada, json=owntracks(n, lat=53.8)).ok
        until(lambda: "saxophone" in browser.get(f"{browser.origin}posts?user=ada&topic=music").text)
        until(lambda: "29 min" in browser.get(f"{browser.origin}visits?user=ada").text)

        spare._store.server.process().kill()
        assert requests.post(ada, json=owntracks(30)).ok and requests.post(ben, json=owntracks(lon=7.654321)).ok
        until(lambda: fixes(spare, "ada") == 31)

        with subprocess.Popen(command_line(spare.home, "forget", "quillon", "--yes")) as forgetting:
            sent = 31
            while forgetting.poll() is None:
                assert requests.post(ada, json=owntracks(sent)).ok
                requests.post(ben, json=owntracks(sent, lon=7.654321))
                sent += 1
                with suppress(subprocess.TimeoutExpired):
                    forgetting.wait(0.2)
        assert forgetting.returncode == 0 and requests.post(ben, json=owntracks()).status_code == 503
        until(lambda: fixes(spare, "ada") == sent)
        spare.db.backup(tmp_path / "backup.zip")
        with spare._store.writing("test"):
            assert found_in(spare.home, "7.654321") == found_in(spare.home, "quillon") == []
            assert requests.post(ada, json=owntracks(sent)).ok
            process.kill()
    with serving(spare, port) as (process, _):
        until(lambda: fixes(spare, "ada") == sent + 1)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0 and not psutil.pid_exists(process.pid)
    assert spare.follows()["user"].to_list() == spare.devices()["user"].to_list() == ["ada"]
