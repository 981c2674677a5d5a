"""Commands and threads that use one home at the same time."""

import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import pytest
import requests
from helpers import (
    DAY,
    GOAL,
    JAZZ,
    MONDAY,
    column,
    command_line,
    commute,
    fixes_csv,
    found_in,
    logged,
    planted,
    posts,
    small_wiki,
    tables,
)

from graphkb import Explorer, GraphkbError, KnowledgeBase
from graphkb.core.progress import Reporter
from graphkb.ingest import erasure

MOMENT = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"


@contextmanager
def started(kb, *words):
    line = command_line(kb.home, *words)
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


class Waiting(Reporter):
    def __init__(self):
        self.began = threading.Event()

    def note(self, message):
        if message.startswith("Waiting"):
            self.began.set()


def test_a_second_command_says_for_what_it_waits_and_then_does_its_work(kb, write):
    with ExitStack() as stack:
        with kb._store.writing("db backup"):
            second = stack.enter_context(started(kb, "load", write("a.jsonl", posts("ada", JAZZ))))
            said = second.stderr.readline()
            assert re.match(rf"Waiting, because `db backup` \(process \d+, since {MOMENT}\) is changing", said)
            assert kb.users().is_empty()
        second.communicate()
    assert (second.returncode, kb.users()["user"].to_list()) == (0, ["ada"])


def test_ctrl_c_ends_the_wait_and_leaves_the_lock_with_its_holder(kb, write):
    file = write("a.jsonl", posts("ada", JAZZ))
    with kb._store.writing("analyze"):
        for _ in range(2):
            with started(kb, "load", file) as second:
                assert "`analyze`" in second.stderr.readline()
                second.send_signal(signal.SIGINT)
                assert (second.wait(), second.stderr.read().startswith("graphkb: interrupted")) == (130, True)
    assert kb.users().is_empty()


def test_the_lock_names_the_command_and_nobody(kb, write):
    kb.load(file := write("zebedee.jsonl", posts("zebedee", JAZZ)))
    seen = []

    def refuse(question):
        seen.extend(len(found_in(kb.home / "locks", word)) for word in ("unload", "zebedee"))
        return False

    with pytest.raises(GraphkbError):
        kb.unload(file, user="zebedee", agree=refuse)
    assert seen == [1, 0]


def test_a_current_profile_can_be_read_while_another_command_changes_the_home(kb, write):
    kb.load(write("a.jsonl", posts("ada", JAZZ) + posts("ben", JAZZ)))
    kb.analyze()
    kb.load(write("b.jsonl", posts("ben", GOAL, start=MONDAY + DAY)))
    with ExitStack() as stack:
        with kb._store.writing("load"):
            current, stored, waiting = (
                stack.enter_context(started(kb, "profile", *words)) for words in (["ada"], ["ben", "--stored"], ["ben"])
            )
            assert "music" in current.communicate()[0]
            out, err = stored.communicate()
            assert ("music" in out, "sports" in out) == (True, False)
            assert re.search(f"results of 'ben' are out of date, and date from {MOMENT}", err)
            assert "Waiting, because `load`" in waiting.stderr.readline()
        assert "sports" in waiting.communicate()[0]


def test_stored_reads_give_the_old_answers_with_their_age_and_work_nothing_out(kb, write, notes):
    def answers(kb):
        found = [kb.profile(), kb.profile(by="interests"), kb.similar(), kb.visits(), kb.places(), kb.trips()]
        return [each.to_dicts() for each in (*found, kb.panel(), kb.ties(), kb.search("jazz", top=1))]

    log = fixes_csv(logged(commute(3), interval_s=120))
    kb.load(small_wiki(write), write("a.jsonl", planted(30) + posts("ben", JAZZ)), write("f.csv", log))
    began = datetime.now(UTC)
    kb.analyze()
    times = column(kb, "MATCH (analysis:Analysis) RETURN analysis.time.epochSeconds")
    assert int(began.timestamp()) <= min(times) <= max(times) <= datetime.now(UTC).timestamp()
    kb.query("MATCH (analysis:Analysis) SET analysis.time = datetime('2020-06-15T12:00Z')", write=True)
    before = answers(kb)
    later = fixes_csv(logged(commute(2, start=MONDAY + 5 * DAY), interval_s=120))
    kb.load(write("b.jsonl", posts("ben", GOAL, start=MONDAY + DAY) + posts("cy", GOAL)), write("g.csv", later))
    with KnowledgeBase(kb.home, notes, stored=True) as stored, ThreadPoolExecutor() as pool:
        with kb._store.writing("load"):
            assert pool.submit(answers, stored).result() == before
        assert "out of date, and date from 2020-06-1" in notes
        assert "Results of 'cy' are not stored" in notes
        assert stored.users()["topic_music"].is_null().to_list() == [False, False, True]
        for user in ("ada", "ben", "cy"):
            stored.concepts(user)
            stored.profile(user, by="words")
            stored.similar(user)
        assert set(column(kb, "MATCH (analysis:Analysis) RETURN analysis.time.year")) == {2020}
        stored.analyze()
        assert "penalty" in stored.profile("ben", by="words")["term"]


def test_threads_that_load_analyse_and_read_at_once_give_the_same_as_in_turn(kb, write, wipe):
    wiki, users = small_wiki(write), ("ada", "ben", "cy")
    files = {
        user: [write(f"{user}{day}.jsonl", posts(user, JAZZ, GOAL, start=MONDAY + day * DAY)) for day in range(2)]
        for user in users
    }

    def work(user):
        for file in files[user]:
            kb.load(file)
            kb.classify(JAZZ)
            kb.analyze()
            kb.similar()
        return kb.profile(user).to_dicts(), kb.search("football", user=user)["id"].to_list()

    kb.load(wiki)
    with ThreadPoolExecutor(len(users)) as pool:
        at_once = list(pool.map(work, users)), tables(kb)
    wipe()
    kb.load(wiki)
    assert at_once == (list(map(work, users)), tables(kb))


def test_a_command_that_waited_keeps_the_settings_that_were_chosen_meanwhile(kb, write):
    kb.load(write("f.csv", fixes_csv(logged(commute(1), interval_s=300))))
    with KnowledgeBase(kb.home, waiting := Waiting()) as other, ThreadPoolExecutor() as pool:
        with kb._store.writing("analyze"):
            second = pool.submit(other.analyze, "places", place_size_m=120)
            waiting.began.wait()
            kb.analyze("places", topics="thesis5")
        second.result()
    settings = kb._store.home.settings()
    assert (settings.places.size_m, settings.topics.set) == (120, "thesis5")


def test_a_command_that_waited_first_finishes_the_deletion_that_broke_off(kb, write, monkeypatch):
    kb.load(file := write("a.jsonl", posts("ada", JAZZ)))
    with KnowledgeBase(kb.home, waiting := Waiting()) as other, ThreadPoolExecutor() as pool:
        other.users()
        with kb._store.writing("unload"), monkeypatch.context() as patch:
            second = pool.submit(other.load, file)
            waiting.began.wait()
            patch.setattr(erasure, "unload", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                kb.unload(str(file))
        second.result()
    assert kb.posts()["text"].to_list() == [JAZZ]


def test_the_explorer_shows_stored_results_and_refuses_a_correction_while_another_command_writes(kb, write):
    kb.load(write("f.csv", fixes_csv(logged(commute(2), interval_s=120))))
    form = {"action": "name", "place": kb.places()["place"][0], "value": "The attic"}
    kb.load(write("g.csv", fixes_csv(logged(commute(1, start=MONDAY + 3 * DAY), interval_s=120))))
    with Explorer(kb) as explorer, requests.Session() as browser:
        origin = browser.headers["Origin"] = explorer.address.partition("/?")[0]
        with kb._store.writing("load"):
            assert re.search(f"what is stored, which dates from {MOMENT}", browser.get(explorer.address).text)
            refused = browser.post(f"{origin}/correct", form)
        assert (refused.status_code, "`load`" in refused.text, kb.corrections().rows) == (503, True, [])
        assert browser.post(f"{origin}/correct", form).status_code == 200
    assert "The attic" in kb.places()["name"]


def test_an_open_explorer_outlives_forget(spare, write):
    spare.load(write("a.jsonl", posts("ada", JAZZ) + posts("zebedee", GOAL)))
    with Explorer(spare) as explorer, requests.Session() as browser:
        origin = explorer.address.partition("/?")[0]
        assert "zebedee" in browser.get(explorer.address).text
        with KnowledgeBase(spare.home) as other:
            other.forget("zebedee")
        after = browser.get(f"{origin}/posts")
    assert (after.status_code, JAZZ in after.text, "zebedee" in after.text) == (200, True, False)
