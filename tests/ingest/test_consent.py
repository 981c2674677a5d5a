"""Consent holds from before a person's first file until after they are forgotten."""

from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest
from helpers import DAY, GOAL, JAZZ, MONDAY, column, found_in, posts
from hypothesis import given
from hypothesis import strategies as st

from graphkb import GraphkbError
from graphkb.ingest import erasure
from graphkb.ingest.consent import within
from graphkb.store.attributes import Window
from graphkb.store.model import own_links, personal_labels

AGREE = {"agree": lambda _: True, "erase": False}
TOKYO, LIMA = "35.68,139.69", "-12.05,-77.04"


@pytest.fixture
def forgets_quickly(monkeypatch):
    """Deletes people as on another server, which spares the shared one a rebuild."""

    def delete(store, additions, without):
        named = {"users": without, "added": additions.erased, "labels": personal_labels(), "links": own_links()}
        store.graph.write_in_batches("ingest/forget/delete", **named)
        store.graph.write("ingest/forget/pending", erasure=None)

    monkeypatch.setattr(erasure, "rebuild", delete)


def test_a_window_that_is_given_before_the_files_keeps_later_records_out(kb, write, notes):
    report = kb.set_attributes(write("people.csv", "user,arm,consent_until\nP07,app,2025-03-03\nP08,control,\n"))
    assert (report.users, report.unmatched, kb.users().is_empty()) == ([], ["P07", "P08"], True)
    kb.load(write("p.jsonl", posts("P07", JAZZ, "Too late", step=DAY)))
    assert (kb.posts()["text"].to_list(), "1 record outside their person's consent" in notes) == ([JAZZ], True)
    assert kb.users().select("user", "arm").rows() == [("P07", "app")]
    assert kb.awaited().rows() == [("P08", "control")]


@pytest.mark.parametrize("name", ["p07", "P7", "P007"])
def test_a_name_that_is_nearly_an_awaited_one_is_refused_until_the_table_is_corrected(kb, write, name):
    kb.set_attributes(write("people.csv", "user,consent_until\nP07,2025-03-03\n"))
    file = write("p.jsonl", posts(name, JAZZ, "Too late", step=DAY))
    ((_, why),) = kb.load(file).failures
    assert ("awaited 'P07'" in why, kb.users().is_empty(), kb.loads().is_empty()) == (True, True, True)
    kb.set_attributes(write("again.csv", f"user,arm\n{name},app\n"))
    kb.load(file)
    assert (kb.posts()["text"].to_list(), kb.awaited().is_empty()) == ([JAZZ], True)


def test_renaming_someone_to_an_awaited_name_heeds_that_window(kb, write):
    kb.set_attributes(write("people.csv", "user,arm,consent_until\nP07,app,2025-03-03\nP08,control,2025-03-04\n"))
    kb.load(write("p.jsonl", posts("ada", JAZZ, GOAL, step=DAY)))
    with pytest.raises(GraphkbError, match="ada has records outside"):
        kb.rename_user("ada", "P07")
    kb.rename_user("ada", "P08")
    assert (kb.users().select("user", "arm").rows(), kb.awaited()["user"].to_list()) == ([("P08", "control")], ["P07"])


@pytest.mark.parametrize("window_first", [True, False])
def test_with_no_zone_a_day_is_on_each_records_own_clock(kb, write, window_first):
    times = ["2025-03-31T23:30-05:00", "2025-04-01T00:30+09:00", "2025-03-01T00:30+09:00", "2025-02-28T23:30-05:00"]
    texts = "user,time,text\n" + "".join(f"ada,{time},{'out' if n % 2 else 'in'}\n" for n, time in enumerate(times))
    fixes = f"user,time,lat,lon\nada,2025-03-31T15:30Z,{TOKYO}\nada,2025-04-01T04:30Z,{LIMA}\n"
    window = write("w.csv", "user,consent_from,consent_until\nada,2025-03-01,2025-03-31\n")
    steps = [
        lambda: kb.set_attributes(window, **AGREE),
        lambda: kb.load(write("posts.csv", texts), write("fixes.csv", fixes)),
    ]
    for step in steps if window_first else reversed(steps):
        step()
    assert (kb.posts()["text"].to_list(), kb.fixes()["lat"].to_list()) == (["in", "in"], [-12.05])


@given(st.integers(-2000, 2000), st.integers(-720, 840), st.booleans())
def test_a_record_is_kept_just_if_its_time_is_not_after_the_end(minutes, offset_min, local):
    end = datetime(2025, 3, 31, 12, tzinfo=UTC)
    time = end + timedelta(minutes=minutes)
    on_its_clock = time.astimezone(timezone(timedelta(minutes=offset_min))).replace(tzinfo=UTC)
    rows = pl.DataFrame({"user": ["ada", "ben"], "time": time, "utc_offset_min": offset_min})
    kept = within(rows, {"ada": Window(until=end.replace(tzinfo=None) if local else end)})
    assert kept["user"].to_list() == ["ada"] * ((on_its_clock if local else time) <= end) + ["ben"]


@pytest.mark.parametrize("heading", ["consent_to", "Consent end", "ConsentUntil", "consent end date", "End of consent"])
def test_other_spellings_of_a_windows_end_are_obeyed(kb, write, heading):
    kb.load(write("p.jsonl", posts("ada", JAZZ, GOAL, step=DAY)))
    assert kb.set_attributes(write("w.csv", f"user,{heading}\nada,2025-03-03\n"), **AGREE).deleted == {"ada": 1}


def test_a_date_about_consent_that_is_no_window_is_pointed_out(kb, write, notes):
    kb.set_attributes(write("w.csv", "user,consent_given,withdrawn_on\nada,true,2025-03-03\n"))
    assert ("'withdrawn_on' is an ordinary attribute" in notes, "consent_given" in notes) == (True, False)


def test_codes_that_lost_their_zeros_fit_the_one_person_who_has_them(kb, write):
    kb.load(write("p.jsonl", [post for user in ("0071", "08", "008") for post in posts(user, JAZZ)]))
    assert kb.set_attributes(write("a.csv", "user,arm\n71,app\n")).users == ["0071"]
    with pytest.raises(GraphkbError, match="could be any of 008, 08"):
        kb.set_attributes(write("b.csv", "user,arm\n8,app\n"))


def test_merged_people_keep_the_stricter_end_and_hear_what_differed(kb, write, notes):
    kb.load(write("p.jsonl", posts("phone", JAZZ) + posts("ada", GOAL)))
    kb.set_attributes(write("w.csv", "user,arm,consent_until\nphone,app,2025-03-10\nada,control,2025-12-31\n"))
    kb.merge_users("phone", into="ada")
    kb.load(write("later.jsonl", posts("phone", "Too late", start=MONDAY + 30 * DAY)))
    assert (len(kb.posts()), kb.users()["arm"].to_list(), "They differ in arm" in notes) == (2, ["control"], True)


def test_someone_who_was_forgotten_comes_back_only_when_that_is_asked_for(kb, write, notes, forgets_quickly):
    for user in ("7", "Quillfeather"):
        write(f"study/{user}/posts.jsonl", posts(user, f"{JAZZ} {user[0]}"))
    people = write("people.csv", "user,arm\n7,app\nQuillfeather,app\nWithdrew,control\n")
    kb.load(study := people.with_name("study"), user_from_folder=True)
    kb.set_attributes(people)
    kb.forget("Quillfeather", "Withdrew")
    assert kb.load(study, user_from_folder=True).failures == []
    kb.set_attributes(people)
    assert (kb.users()["user"].to_list(), kb.awaited().is_empty()) == (["7"], True)
    assert "Stored nothing of Quillfeather" in notes
    assert [file for file in found_in(kb.home, "uillfeather") if "neo4j" not in file.parts] == []
    ((_, why),) = kb.load(study / "Quillfeather", user="quillfeather").failures
    assert "--readmit" in why
    kb.load(study, user_from_folder=True, readmit=True)
    assert kb.users()["user"].to_list() == ["7", "Quillfeather"]


def test_forgetting_takes_reposts_along_for_good_and_says_what_others_wrote(kb, write, notes, forgets_quickly):
    hers, his = {"source": "x", "account_id": "1", "handle": "pia_o"}, {"source": "x", "account_id": "2"}
    file = write(
        "p.jsonl",
        posts("pia", "My landlord", **hers)
        + posts("rolf", "RT @pia_o: My landlord", start=1e9, repost=True, **his)
        + posts("rolf", "My landlord", start=1.1e9, repost=True, author_reposted="1", **his)
        + posts("rolf", "Poor you, @pia_o", start=1.2e9, **his)
        + posts("rolf", "RT @pia_o.example: Rain", start=1.3e9, repost=True, **his),
    )
    kb.load(file)
    kb.forget("pia")
    assert ("Deleted 2 reposts" in notes, "1 post may quote" in notes) == (True, True)
    kb.load(file, write("renamed.jsonl", posts("P09", "My landlord again", **hers)))
    assert kb.posts()["text"].to_list() == ["Poor you, @pia_o", "RT @pia_o.example: Rain"]


def test_a_path_that_may_name_a_forgotten_person_is_veiled_and_still_unloads(kb, write, forgets_quickly):
    for user, day in ((7, 11), (7, 12), (8, 12), (12, 11)):
        file = write(f"12 weeks/{user}/2025-03-{day}.csv", f"time,text\n2025-03-{day},Hello from {user}\n")
    kb.load(study := file.parents[1], user_from_folder=True)
    kb.forget("12")
    assert not kb.loads()["path"].str.contains(r"12 weeks|-12\.").any()
    assert kb.unload(study / "7") == 2
    assert column(kb, "MATCH (user:User) RETURN user.name") == ["8"]
    assert kb.unload(study / "8" / "2025-03-12.csv") == 1


def test_forgetting_names_the_topic_files_in_the_home(kb, write, two, notes, forgets_quickly):
    kb.load(write("p.jsonl", posts("ada", JAZZ)))
    kb.analyze("places", topics=two)
    kb.forget("ada")
    assert "so check topics/two.toml" in notes
